/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An unlock resets the card, which ends any console on it. So that card is left alone,
 * unless nvidia-drm is sure to give it another, or the owner can do without.
 */
#ifndef CONSOLE_RULE_H
#define CONSOLE_RULE_H

#include "modprobe.h"

/* What keeps nvidia-drm from giving a console. */
enum console_gap {
	CONSOLE_RETURNS,
	DRM_NOT_INSTALLED,
	DRM_TOO_OLD,
	DRM_BARRED,
	DRM_NOT_CONFIGURED,
	CONSOLE_GAP_COUNT
};

struct console_outlook {
	enum console_gap gap;
	const struct rule *cause;	/* of DRM_BARRED; NULL if that is by nomodeset */
	bool owner_decided;	/* keep_console is set, so the gap does not decide */
	bool left_alone;
};

/*
 * @drm_path is nvidia-drm's file, or NULL if there is none. @parameters is its own account
 * of them, as 'modinfo -F parm' prints it, or NULL if that could not be read.
 */
struct console_outlook console_judge(const struct modprobe *config, const char *drm_path,
				     const char *parameters);

#endif
