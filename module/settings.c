// SPDX-License-Identifier: GPL-2.0-only
/* The module's parameters, as docs/ABI/sysfs-module-tcunlock describes them. */
#include <linux/module.h>

#include "settings.h"

struct tcu_settings tcu_settings = { .keep_console = true, .resume = true, .guard = "on" };

static char *targets = "all";
module_param(targets, charp, 0444);
MODULE_PARM_DESC(targets, "Cards to unlock: all (default), none, or [DOMAIN:]BUS:SLOT.FUNC,...");

module_param_named(dry_run, tcu_settings.dry_run, bool, 0444);
MODULE_PARM_DESC(dry_run, "Check everything, but write nothing to BAR0 (default: no)");

module_param_named(keep_console, tcu_settings.keep_console, bool, 0444);
MODULE_PARM_DESC(keep_console, "Leave the card that shows the console alone (default: yes)");

module_param_named(together, tcu_settings.together, bool, 0444);
MODULE_PARM_DESC(together, "Start all cards at once, not the first alone (default: no)");

module_param_named(background, tcu_settings.background, bool, 0444);
MODULE_PARM_DESC(background, "End the load before the cards are done (default: no)");

module_param_named(resume, tcu_settings.resume, bool, 0444);
MODULE_PARM_DESC(resume, "Unlock again after suspend (default: yes)");

module_param_named(hibernate, tcu_settings.hibernate, bool, 0444);
MODULE_PARM_DESC(hibernate, "Unlock again after hibernation (default: no)");

module_param_named(guard, tcu_settings.guard, charp, 0444);
MODULE_PARM_DESC(guard, "Boot guard: on (default), off, or once for a single trial boot");

int __init tcu_settings_init(void)
{
	const char *bad;
	int err;

	err = tcu_targets_parse(&tcu_settings.targets, targets, &bad);
	if (err == -E2BIG)
		pr_err("targets: more than %d addresses\n", TCU_MAX_TARGETS);
	else if (err)
		pr_err("targets: \"%.*s\" is not a PCI address; give all, none or a list like 01:00.0,0000:0a:00.0\n",
		       (int)strcspn(bad, ","), bad);
	return err;
}
