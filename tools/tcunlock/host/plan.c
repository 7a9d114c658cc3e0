// SPDX-License-Identifier: GPL-2.0-only
#include "lib/tree.h"
#include "plan.h"

/* An empty file in /run. */
#define NEW_NAME	"tcunlock.changed"

enum plan plan_of(const struct settings *settings, const struct guard *guard)
{
	bool once = is_word(settings->guard, "once");

	if (!settings_enabled(settings))
		return settings->disabled ? PLAN_DISABLED : PLAN_NONE;
	if (guard->marker && !is_word(settings->guard, "off"))
		return PLAN_TRIPPED;
	if (once && !guard->has_ticket)
		return PLAN_TRIAL_OVER;
	if (settings->dry_run)
		return PLAN_DRY_RUN;
	return once ? PLAN_TRIAL : PLAN_EVERY_BOOT;
}

bool plan_is_new(void)
{
	return tree_has("/run/" NEW_NAME);
}

/* Only advice depends on it, so a failure stops nothing. */
void plan_set_new(void)
{
	if (!plan_is_new())
		tree_write("/run", NEW_NAME, "");
}
