// SPDX-License-Identifier: GPL-2.0-only
#include "scenario.h"

bool scenario_targets(const struct scenario *scenario, const struct pci_card *card)
{
	return card->model && settings_name(scenario->settings, card->address);
}

void scenario_expected_cards(struct words *addresses, const struct scenario *scenario)
{
	const struct pci_card *card;
	const char *address;

	choice_missing(addresses, scenario->settings);
	for_each_word(address, &scenario->system->seen)
		if (settings_name(scenario->settings, address))
			words_add_once(addresses, address);
	for_each_card(card, &scenario->system->cards)
		if (scenario_targets(scenario, card))
			words_add_once(addresses, card->address);
}

unsigned int scenario_families(const struct scenario *scenario)
{
	unsigned int families = 0;
	const struct pci_card *card;

	for_each_card(card, &scenario->system->cards)
		if (scenario_targets(scenario, card))
			families |= BIT(tcu_model_family(card->model));
	return families;
}
