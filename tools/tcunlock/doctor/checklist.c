// SPDX-License-Identifier: GPL-2.0-only
#include "checklist.h"
#include "checks.h"

/* In the order in which an owner should fix things. */
static void (* const checks[])(struct findings *findings, const struct scenario *scenario) = {
	check_cards, check_holders, check_driver, check_files, check_module, check_signature,
	check_console, check_images, check_loading,
};

void checklist_run(struct findings *findings, const struct scenario *scenario)
{
	size_t i;

	*findings = (struct findings){};
	for (i = 0; i < ARRAY_SIZE(checks); i++)
		checks[i](findings, scenario);
}
