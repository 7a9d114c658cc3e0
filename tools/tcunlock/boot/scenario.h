/* SPDX-License-Identifier: GPL-2.0-only */
/* A machine, and the settings by which to judge its next boot: the saved ones, or wanted ones. */
#ifndef SCENARIO_H
#define SCENARIO_H

#include "system.h"

struct scenario {
	const struct system *system;
	const struct settings *settings;
	const struct guard *guard;
	const struct store *store;	/* one for each generation */
	bool will_rebuild;		/* so an image that is due, and has an owner, is no fault */
};

/* With nothing changed. */
static inline struct scenario scenario_of(const struct system *system)
{
	return (struct scenario){ system, &system->settings, &system->guard, system->store, false };
}

static inline enum plan scenario_plan(const struct scenario *scenario)
{
	return plan_of(scenario->settings, scenario->guard);
}

static inline enum choice scenario_choice(const struct scenario *scenario, const char *address)
{
	return choice_of(scenario->settings, &scenario->system->modprobe, address);
}

/* Whether the card is supported and the settings name it, enabled or not. */
bool scenario_targets(const struct scenario *scenario, const struct pci_card *card);

/* Add each targeted card that is there now, was earlier in this boot, or is on record. */
void scenario_expected_cards(struct words *addresses, const struct scenario *scenario);

/* The generations of the targeted cards, a bit for each. */
unsigned int scenario_families(const struct scenario *scenario);

#endif
