/* SPDX-License-Identifier: GPL-2.0-only */
/* The module's reason keywords in plain words. */
#ifndef REASONS_H
#define REASONS_H

#include "logic/result.h"

#define DO_REPORT	"report it, with the output of 'tcunlock report'."
#define DO_POWER_OFF	"Shut the machine down and switch its power off; a reboot is not enough."
#define DO_POWER_CYCLE \
	"Shut the machine down and start it again (a reboot may not reset the card)."
#define DO_TRY		"Run 'sudo tcunlock try', which lifts the cap and measures the gain."
#define DO_IMPORT \
	"Run 'sudo tcunlock firmware import', which says what is missing and where to get it."
#define DO_IN_GUEST \
	"Run tcunlock inside the guest that gets the card."

struct reason_text {
	const char *explanation;
	const char *next_step;		/* NULL if there is nothing to do */
};

extern const struct reason_text reason_texts[TCU_REASON_COUNT];

/* Returns TCU_REASON_COUNT for NULL, or for a keyword of a later module. */
enum tcu_reason reason_find(const char *keyword);

#endif
