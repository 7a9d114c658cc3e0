// SPDX-License-Identifier: GPL-2.0-only
#include "checklist.h"
#include "health.h"
#include "lib/output.h"
#include "lib/tree.h"
#include "rules/settings_fault.h"

static bool is_valid(const struct settings *settings)
{
	struct settings_fault fault __free(settings_fault) = {};
	struct modprobe modprobe;

	modprobe_read(&modprobe);
	fault = settings_fault_find(settings, &modprobe);
	modprobe_free(&modprobe);
	return !fault.text;
}

void health_read(struct health *health, const char *pci_dump)
{
	char *readable __free(text) = tree_text(SETTINGS_PATH);

	*health = (struct health){};
	survey_take(&health->survey, pci_dump, false);
	if (pci_dump)
		return;
	if (!health->survey.has_bus)
		complain("no card can be seen, because sysfs is not mounted");

	guard_read(&health->guard);
	health->has_settings = readable || !tree_has(SETTINGS_PATH);
	if (health->has_settings) {
		settings_read(&health->settings);
		health->settings_valid = is_valid(&health->settings);
	}
}

void free_health(struct health *health)
{
	free(health->guard.marker);
	settings_free(&health->settings);
	free_survey(&health->survey);
}

/* The settings outrank the module, which may be missing, or have been loaded by hand. */
bool health_expects(const struct health *health, const struct seen_card *card)
{
	const struct facts *facts = &card->facts;

	if (!facts->supported ||
	    ((is_for_guest(facts->card) || facts->choice == CHOICE_FOR_GUEST) && !card->counted))
		return false;
	if (settings_enabled(&health->settings))
		return settings_name(&health->settings, facts->card->address);
	return facts->targeted;
}

/* An unlocked card's rate cannot be read while it sleeps, or while its driver starts. */
bool health_is_degraded(const struct health *health, const struct seen_card *card)
{
	return health_expects(health, card) && !is_good(&card->facts) &&
	       (card->advice.lost || !was_full(&card->facts));
}

bool health_is_guarded(const struct health *health)
{
	return health->guard.available && matches(health->settings.guard, "@(on|once)");
}

/* efivarfs hides the marker that a dead card has left in this boot. */
bool health_guard_tripped(const struct health *health)
{
	return health->guard.marker || (health_is_guarded(health) && health->survey.dead.count);
}

void health_check_next_boot(struct findings *findings)
{
	struct system system __free(system) = {};

	system_read(&system);
	system_read_images(&system);
	checklist_run(findings, &system);
}
