// SPDX-License-Identifier: GPL-2.0-only
/* The cards: whether there are any, and what is known of them. */
#include "checks.h"
#include "evidence.h"

#define FIRST_RTX_50_ID	0x2b00

static void report_no_card(struct findings *findings, const struct system *system)
{
	const struct pci_card *other = card_at(&system->cards, 0);

	if (cards_hidden_by_wsl()) {
		found(findings, NO_CARD, WSL_HIDES_CARDS " tcunlock-verify can still measure it.");
	} else if (!system->has_bus) {
		found(findings, NO_CARD, "No card can be seen, because sysfs is not mounted.");
		fix_with(findings, "sudo mount -t sysfs none /sys");
	} else if (other) {
		found(findings, NO_CARD,
		      "%s, %s [%04x:%04x], is not supported. tcunlock knows only GeForce RTX 20, 30 and 40 cards%s.",
		      other->address, other->name, TCU_VENDOR_NVIDIA, other->device_id,
		      other->device_id < FIRST_RTX_50_ID ? "" :
		      ", and this is of the RTX 50 generation or later");
	} else {
		found(findings, NO_CARD,
		      "No NVIDIA card is present. A laptop may have its GPU switched off.");
	}
}

static void report_absent(struct findings *findings, const struct scenario *scenario,
			  const struct words *supported)
{
	const struct words *seen = &scenario->system->seen;
	struct words missing __free(words) = {};
	const char *address;

	for_each_word(address, seen) {
		if (words_has(supported, address) || !settings_name(scenario->settings, address))
			continue;
		found(findings, CARD_ABSENT, "%s has left the bus in this boot.", address);
		fix_with(findings, "sudo tcunlock disable %s   # to keep the module off it",
			 address);
	}

	choice_missing(&missing, scenario->settings);
	for_each_word(address, &missing) {
		if (words_has(seen, address) && !words_has(supported, address))
			continue;
		found(findings, CARD_ABSENT, "The card that you chose at %s is not in its slot.",
		      address);
		fix_with(findings, "sudo tcunlock disable --gone   # if it is gone for good");
	}
}

static void check_presence(struct findings *findings, const struct scenario *scenario)
{
	struct words supported __free(words) = {};
	struct tcu_targets targets;
	const struct pci_card *card;

	for_each_card(card, &scenario->system->cards)
		if (card->model)
			words_add(&supported, "%s", card->address);
	if (!supported.count) {
		report_no_card(findings, scenario->system);
		return;
	}

	/* check_loading() reports targets that cannot be read. */
	if (!settings_targets(scenario->settings, &targets) || scenario->settings->damaged)
		return;
	if (scenario_families(scenario)) {
		report_absent(findings, scenario, &supported);
		return;
	}
	found(findings, NONE_CHOSEN, "None of the cards that are here is chosen.");
	fix_with(findings, "%s --add %s   # if you want that one",
		 settings_enable_command(scenario->settings), supported.word[0]);
}

static void check_record(struct findings *findings, const struct scenario *scenario,
			 const struct pci_card *card)
{
	const struct entry *entry = ledger_find(&scenario->settings->ledger, card->address);
	enum choice choice = scenario_choice(scenario, card->address);

	if (!card->model || !entry)
		return;
	if (choice == CHOICE_WRONG_RESULTS) {
		found(findings, CARD_WRONG_RESULTS,
		      "%s gave wrong results at full rate on %s, so no boot unlocks it. An undervolt or overclock that was stable may not be at that rate.",
		      card->address, entry_get(entry, "wrong_results") ?: "an earlier day");
		fix_with(findings, "sudo tcunlock try %s   # after a power-off, with those undone",
			 card->address);
	} else if (choice >= CHOICE_NOT_NAMED && settings_enabled(scenario->settings)) {
		found(findings, CARD_LEFT_OUT, "By your choice, %s, %s, stays capped.",
		      card->address, card->name);
		fix_with(findings, "%s --add %s   # only if you want it unlocked",
			 settings_enable_command(scenario->settings), card->address);
	}
	if (entry_get(entry, "failed") && !entry_get(entry, "unlocked_since")) {
		found(findings, CARD_FAILED,
		      "The last unlock of %s failed, on %s [%s]. 'tcunlock report' has the details.",
		      card->address, entry_get(entry, "failed"),
		      entry_get(entry, "reason") ?: entry_get(entry, "outcome") ?: "unknown");
	}
}

static void check_history(struct findings *findings, const struct scenario *scenario,
			  const struct pci_card *card)
{
	const struct history *history = history_of(card->device_id);
	bool targeted = scenario_targets(scenario, card);

	if (history && (targeted || !card->model)) {
		found(findings, history->finding, "%s, %s: %s", card->address, card->name,
		      history->text);
		note_unless(findings, history->in_doubt && targeted);
	} else if (targeted && evidence_for(card->device_id)->kind < EVIDENCE_NOT_TIMED) {
		found(findings, CARD_UNPROVEN,
		      "%s, %s: we know of no published run on this PCI id. Use 'tcunlock try' before you enable it.",
		      card->address, card->name);
	}
}

void check_cards(struct findings *findings, const struct scenario *scenario)
{
	const struct pci_card *card;

	check_presence(findings, scenario);
	for_each_card(card, &scenario->system->cards) {
		check_record(findings, scenario, card);
		check_history(findings, scenario, card);
	}
}
