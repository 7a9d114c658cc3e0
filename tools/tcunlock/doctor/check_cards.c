// SPDX-License-Identifier: GPL-2.0-only
/* The cards: whether there are any, and what is known of them. */
#include "checks.h"
#include "evidence.h"
#include "host/module_state.h"

#define LIST_CARDS	"lspci -Dnn -d 10de:"
#define FIRST_RTX_50_ID	0x2b00

static void report_no_card(struct findings *findings, const struct system *system)
{
	const struct pci_card *other = card_at(&system->cards, 0);

	if (cards_hidden_by_wsl()) {
		found(findings, BLOCKER, "no-card", WSL_HIDES_CARDS);
		fix_with(findings, "tcunlock-verify   # measuring needs only CUDA");
	} else if (!system->has_bus) {
		found(findings, BLOCKER, "no-card",
		      "No card can be seen, because sysfs is not mounted.");
		fix_with(findings, "sudo mount -t sysfs none /sys");
	} else if (other) {
		found(findings, BLOCKER, "no-card",
		      "%s, %s [%04x:%04x], is not supported. tcunlock knows only GeForce RTX 20, 30 and 40 cards%s.",
		      other->address, other->name, TCU_VENDOR_NVIDIA, other->device_id,
		      other->device_id < FIRST_RTX_50_ID ? "" :
		      ", and this is of the RTX 50 generation or later");
		fix_with(findings, LIST_CARDS);
	} else {
		found(findings, BLOCKER, "no-card",
		      "No NVIDIA card is present. A laptop may have its GPU switched off.");
		fix_with(findings, LIST_CARDS);
	}
}

static void report_absent(struct findings *findings, const struct system *system,
			  const struct words *supported)
{
	struct words missing __free(words) = {};
	struct words seen __free(words) = {};
	const char *address;

	module_cards_seen(&seen, "*");
	for_each_word(address, &seen) {
		if (words_has(supported, address) || !settings_name(&system->settings, address))
			continue;
		found(findings, WARNING, "target-absent", "%s has left the bus in this boot.",
		      address);
		fix_with(findings, "sudo tcunlock disable %s   # to keep the module off it", address);
	}

	choice_missing(&missing, &system->settings);
	for_each_word(address, &missing) {
		if (words_has(&seen, address) && !words_has(supported, address))
			continue;
		found(findings, WARNING, "target-absent",
		      "The card that you chose at %s is not in its slot.", address);
		fix_with(findings, "sudo tcunlock disable --gone   # if it is gone for good");
	}
}

static void check_presence(struct findings *findings, const struct system *system)
{
	struct words supported __free(words) = {};
	struct tcu_targets targets;
	const struct pci_card *card;

	for_each_card(card, &system->cards)
		if (card->model)
			words_add(&supported, "%s", card->address);
	if (!supported.count) {
		report_no_card(findings, system);
		return;
	}

	/* check_loading() reports targets that cannot be read. */
	if (!settings_targets(&system->settings, &targets) || system->settings.damaged)
		return;
	if (system_families(system)) {
		report_absent(findings, system, &supported);
		return;
	}
	found(findings, BLOCKER, "target-absent", "None of the cards that are here is chosen.");
	fix_with(findings, "tcunlock status   # then: %s --add ADDRESS",
		 settings_enable_command(&system->settings));
}

static void check_record(struct findings *findings, const struct system *system,
			 const struct pci_card *card)
{
	const struct entry *entry = ledger_find(&system->settings.ledger, card->address);
	enum choice choice = system_choice(system, card->address);

	if (!card->model || !entry)
		return;
	if (choice == CHOICE_WRONG_RESULTS) {
		found(findings, WARNING, "card-wrong-results",
		      "%s gave wrong results at full rate on %s, so no boot unlocks it. An undervolt or overclock that was stable may not be at that rate.",
		      card->address, entry_get(entry, "wrong_results") ?: "an earlier day");
		fix_with(findings, "sudo tcunlock try %s   # after a power-off, and with those undone",
			 card->address);
	} else if (choice >= CHOICE_NOT_NAMED && settings_enabled(&system->settings)) {
		found(findings, NOTE, "card-left-out", "By your choice, %s, %s, stays capped.",
		      card->address, card->name);
		fix_with(findings, "%s --add %s   # only if you want it unlocked",
			 settings_enable_command(&system->settings), card->address);
	}
	if (entry_get(entry, "failed") && !entry_get(entry, "unlocked_since")) {
		found(findings, NOTE, "card-failed", "The last unlock of %s failed, on %s [%s].",
		      card->address, entry_get(entry, "failed"),
		      entry_get(entry, "reason") ?: entry_get(entry, "outcome") ?: "unknown");
		fix_with(findings, "tcunlock report   # please send that to us");
	}
}

static void check_history(struct findings *findings, const struct system *system,
			  const struct pci_card *card)
{
	const struct history *history = history_of(card->device_id);
	bool targeted = system_targets(system, card);

	if (history && (targeted || !card->model)) {
		found(findings, history->in_doubt && targeted ? WARNING : NOTE, history->finding,
		      "%s, %s: %s", card->address, card->name, history->text);
		fix_with(findings, "tcunlock-verify --device %s   # if capped after a reboot: %s",
			 card->address, "sudo tcunlock disable");
	} else if (targeted && evidence_for(card->device_id)->kind < EVIDENCE_NOT_TIMED) {
		found(findings, NOTE, "card-unproven",
		      "%s, %s: we know of no published run on this PCI id. Try it before you enable it.",
		      card->address, card->name);
		fix_with(findings, "sudo tcunlock try %s", card->address);
	}
}

void check_cards(struct findings *findings, struct system *system)
{
	const struct pci_card *card;

	check_presence(findings, system);
	for_each_card(card, &system->cards) {
		check_record(findings, system, card);
		check_history(findings, system, card);
	}
}
