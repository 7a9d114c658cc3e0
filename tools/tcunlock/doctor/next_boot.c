// SPDX-License-Identifier: GPL-2.0-only
#include "boot/partitions.h"
#include "next_boot.h"

bool next_boot_tries(const struct scenario *scenario, const struct findings *findings,
		     const char *address)
{
	return is_armed(scenario_plan(scenario)) &&
	       scenario_choice(scenario, address) == CHOICE_WANTED &&
	       !findings_first(findings, STOPS, address);
}

static char *describe_armed(const struct scenario *scenario, const struct findings *findings)
{
	const struct finding *obstacle = findings_first(findings, STOPS, NULL);
	const struct settings *settings = scenario->settings;
	bool is_all = is_word(settings->targets, "all");
	struct words others __free(words) = {};
	struct words tried __free(words) = {};
	char *list __free(text) = NULL;
	const struct entry *entry;

	for_each_entry(entry, &settings->ledger)
		if (entry->present)
			words_add(next_boot_tries(scenario, findings, entry->address) ?
				  &tried : &others, "%s", entry->address);
	if (!tried.count)
		return xasprintf("Loading at boot is on, but the next boot unlocks no card [%s].",
				 obstacle ? obstacle->id : "held-by-vfio");

	list = words_join(is_all ? &others : &tried, ",");
	return xasprintf("%s will %s %s%s%s.", is_word(settings->guard, "once") ?
			 "Only the next boot" : "Every boot",
			 settings->dry_run ? "check, but not unlock," : "try to unlock",
			 is_all ? "each supported card" : "", is_all && *list ? " but " : "", list);
}

static char *describe_settings(const struct scenario *scenario, const struct findings *findings)
{
	enum plan plan = scenario_plan(scenario);

	if (!settings_enabled(scenario->settings))
		return xstrdup("Loading at boot is not enabled.");
	if (plan == PLAN_TRIPPED)
		return xstrdup("Loading at boot is enabled, but the boot guard has tripped.");
	if (plan == PLAN_TRIAL_OVER)
		return xstrdup("Loading at boot was enabled for a single boot, and none is left.");
	return describe_armed(scenario, findings);
}

static const char *first_unseen(const struct system *system)
{
	const struct image *image;

	for_each_image(image, system_next_kernel(system))
		if (image->error)
			return image->path;
	return words_find(&system->unchecked.unreadable, "*") ?:
	       words_find(&system->unchecked.unmounted, "*") ?:
	       (has_hidden_copies() ? "the copy that Proxmox boots" : NULL);
}

char *describe_next_boot(const struct scenario *scenario, const struct findings *findings)
{
	char *by_settings __free(text) = describe_settings(scenario, findings);
	const struct finding *doubt = findings_first(findings, SPOILS, NULL);
	const char *unseen = first_unseen(scenario->system);
	const struct image *image;

	/* An older release in the image obeys its own copy of the settings. */
	for_each_image(image, system_next_kernel(scenario->system))
		if (image_fault(image) == IMAGE_OF_OLD_RELEASE && !scenario->will_rebuild)
			return xasprintf("Loading at boot is %s in the settings, but %s %s.",
					 settings_enabled(scenario->settings) ? "on" : "off",
					 image->path, image_fault_texts[IMAGE_OF_OLD_RELEASE]);
	if (doubt && is_armed(scenario_plan(scenario)) && !findings_first(findings, STOPS, NULL))
		return xasprintf("%s That may be in vain [%s].", by_settings, doubt->id);
	if (unseen)
		return xasprintf("%s That is by the settings; %s was not checked.", by_settings,
				 unseen);
	return xstrdup(by_settings);
}
