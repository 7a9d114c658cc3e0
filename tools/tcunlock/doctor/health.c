// SPDX-License-Identifier: GPL-2.0-only
#include "health.h"
#include "lib/output.h"
#include "rules/settings_fault.h"

bool health_can_be_seen(const struct system *system)
{
	if (!system->has_bus)
		complain("no card can be seen, because sysfs is not mounted");
	return system->has_bus;
}

/* The settings outrank the module, which may be missing, or have been loaded by hand. */
bool health_expects(const struct system *system, const struct seen_card *card)
{
	const struct facts *facts = &card->facts;

	if (!facts->supported || (is_for_guest(facts) && !card->counted))
		return false;
	if (settings_enabled(&system->settings))
		return settings_name(&system->settings, facts->card->address);
	return facts->targeted;
}

/* An unlocked card's rate cannot be read while it sleeps, or while its driver starts. */
bool health_is_degraded(const struct system *system, const struct seen_card *card)
{
	return health_expects(system, card) && !is_good(&card->facts) &&
	       (card->advice.lost || !was_full(&card->facts));
}

bool health_settings_are_valid(const struct system *system)
{
	struct settings_fault fault __free(settings_fault) =
		settings_fault_find(&system->settings, &system->modprobe);

	return !fault.text;
}

bool health_is_guarded(const struct system *system)
{
	return system->guard.available && matches(system->settings.guard, "@(on|once)");
}

/* efivarfs hides the marker that a dead card has left in this boot. */
bool health_guard_tripped(const struct system *system)
{
	return system->guard.marker || (health_is_guarded(system) && system->dead.count);
}
