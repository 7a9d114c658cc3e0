// SPDX-License-Identifier: GPL-2.0-only
/* The payload and NVIDIA's files, for each targeted generation. */
#include "checks.h"
#include "firmware/inventory.h"
#include "firmware/known.h"
#include "firmware/sources.h"

#define IMPORT	"sudo tcunlock firmware import PATH"

static void advise_import(struct findings *findings, const struct scenario *scenario,
			  unsigned int families)
{
	const struct pci_card *card;

	if (!scenario->system->is_untouched)
		fix_with(findings, IMPORT);
	for_each_card(card, &scenario->system->cards)
		if (card->model && families & BIT(tcu_model_family(card->model)))
			about_card(findings, card->address);
}

static void check_role(struct findings *findings, const struct scenario *scenario,
		       const struct store *store, enum tcu_role role)
{
	char *step __free(text) = role_next_step(store, role);
	const struct tcu_pin *pin = store_choice(store, role);
	const struct tcu_pin *best = tcu_pin_next(store->family, role, NULL);
	const char *profile = tcu_family_names[store->family];

	if (store_missing(store) & BIT(role))
		return;

	if (step) {
		found(findings, WRONG_FILE, "For %s, %s", profile, step);
		advise_import(findings, scenario, BIT(store->family));
	} else if (pin != best) {
		found(findings, UNPROVEN_FILE,
		      "For %s, %s will be used. It should work, but nearly all published hardware runs used %s, which the payload's publisher provides.",
		      profile, pin->name, best->name);
		advise_import(findings, scenario, BIT(store->family));
	}
}

void check_files(struct findings *findings, const struct scenario *scenario)
{
	unsigned int missing[TCU_FAMILY_COUNT] = {}, lacking = 0;
	struct words sentences __free(words) = {};
	char *text __free(text) = NULL;
	enum tcu_family family;
	enum tcu_role role;

	for (family = 0; family < TCU_FAMILY_COUNT; family++) {
		if (!(scenario_families(scenario) & BIT(family)))
			continue;
		missing[family] = store_missing(&scenario->store[family]);
		lacking |= missing[family] ? BIT(family) : 0;
		for (role = 0; role < TCU_ROLE_COUNT; role++)
			check_role(findings, scenario, &scenario->store[family], role);
	}
	if (!lacking)
		return;

	describe_missing(&sentences, missing);
	text = words_join(&sentences, " ");
	found(findings, LACKS_FILE, "%s", text);
	advise_import(findings, scenario, lacking);
}
