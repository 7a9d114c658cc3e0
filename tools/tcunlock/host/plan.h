/* SPDX-License-Identifier: GPL-2.0-only */
/* What the settings and the boot guard, taken together, mean for the next boot. */
#ifndef PLAN_H
#define PLAN_H

#include "boot_guard.h"
#include "rules/choice.h"

enum plan {
	PLAN_NONE,		/* the owner has not chosen yet */
	PLAN_DISABLED,
	PLAN_TRIPPED,
	PLAN_TRIAL_OVER,
	PLAN_DRY_RUN,		/* from here on, the next boot tries the cards */
	PLAN_TRIAL,
	PLAN_EVERY_BOOT,
};

enum plan plan_of(const struct settings *settings, const struct guard *guard);

static inline bool is_armed(enum plan plan)
{
	return plan >= PLAN_DRY_RUN;
}

/* Whether the plan has changed since this boot began, so that no boot has followed it yet. */
bool plan_is_new(void);
void plan_set_new(void);

#endif
