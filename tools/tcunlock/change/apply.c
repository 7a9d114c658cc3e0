// SPDX-License-Identifier: GPL-2.0-only
#include "apply.h"
#include "boot/awake.h"
#include "lib/output.h"
#include "lock.h"
#include "news.h"
#include "rebuild.h"

void apply_read(struct intent *intent)
{
	system_read(&intent->system);
	settings_read(&intent->settings);
	guard_read(&intent->guard);
}

void apply_begin(struct intent *intent, bool check)
{
	*intent = (struct intent){ .check = check };
	lock_take();

	/* By itself, since news is no change to the next boot. */
	if (!check)
		news_remember();
	apply_read(intent);
	intent->ledger_at_begin = ledger_text(&intent->settings.ledger, intent->settings.guard);
}

struct scenario apply_result(struct intent *intent, bool succeeded)
{
	if (intent->check && succeeded)
		return intent_scenario(intent);
	free_system(&intent->system);
	system_read(&intent->system);
	return scenario_of(&intent->system);
}

void free_intent(struct intent *intent)
{
	free_words(&intent->rebuilt);
	free(intent->ledger_at_begin);
	free(intent->guard.marker);
	settings_free(&intent->settings);
	free_system(&intent->system);
}

void apply_needs_ledger(const struct settings *settings)
{
	struct tcu_targets targets;

	if (settings->ledger.fault)
		die(LEDGER_PATH ": %s; see 'tcunlock doctor'", settings->ledger.fault);
	if (!settings_targets(settings, &targets))
		die("targets=%s is not valid; see 'tcunlock doctor'", settings->targets);
}

void apply_needs_cards(const struct system *system, const struct words *addresses)
{
	const struct pci_card *card;
	const char *address;

	for_each_word(address, addresses) {
		for_each_card(card, &system->cards)
			if (card->model && !strcmp(card->address, address))
				break;
		if (!card)
			die(NO_CARD_AT, address);
	}
}

static void keep_awake_if_wanted(struct settings *settings, const struct system *system)
{
	if (awake_is_wanted(settings, system))
		awake_choose(settings, system);
}

void apply_choose(struct settings *settings, const struct system *system, const char *targets,
		  bool once, bool dry_run)
{
	struct entry *entry;

	for_each_entry(entry, &settings->ledger)
		entry_set(entry, ONE_BOOT_KEY, NULL);
	if (targets)
		choice_set(settings, targets);
	settings_enable(settings, once, dry_run);
	keep_awake_if_wanted(settings, system);
}

static bool wants_just(const struct settings *settings, const struct system *system,
		       const struct words *addresses)
{
	const struct pci_card *card;

	for_each_card(card, &system->cards) {
		const char *address = card->address;
		bool wanted = choice_of(settings, &system->modprobe, address) == CHOICE_WANTED;

		if (card->model && wanted != words_has(addresses, address))
			return false;
	}
	return true;
}

void apply_one_boot(struct settings *settings, const struct system *system,
		    const struct words *addresses)
{
	char *list __free(text) = words_join(addresses, ",");
	struct entry *entry;

	if (!wants_just(settings, system, addresses))
		settings_set_targets(settings, list);
	for_each_entry(entry, &settings->ledger) {
		bool is_let_in = words_has(addresses, entry->address) && entry_get(entry, "out");

		entry_set(entry, ONE_BOOT_KEY, is_let_in && entry->present ? "yes" : NULL);
	}
	settings_enable(settings, system->guard.available, false);
	keep_awake_if_wanted(settings, system);
}

/* "all" passes over a card for a guest, so naming that one takes a list. */
static void list_all_and(struct settings *settings, const struct system *system,
			 const char *address)
{
	struct words cards __free(words) = {};
	char *list __free(text) = NULL;
	const struct entry *entry;

	for_each_entry(entry, &settings->ledger)
		if (choice_of(settings, &system->modprobe, entry->address) == CHOICE_WANTED)
			words_add_once(&cards, entry->address);
	words_add(&cards, "%s", address);
	list = words_join(&cards, ",");
	choice_set(settings, list);
	caution("the choice is a list now, so a card that you fit later stays capped");
}

/* A yes to these cards is none to the others, if those were off or had only a single boot. */
void apply_add(struct settings *settings, const struct system *system,
	       const struct words *addresses, bool once, bool dry_run)
{
	char *list __free(text) = words_join(addresses, ",");
	const char *address;

	apply_needs_ledger(settings);
	if (!settings_enabled(settings) || is_word(settings->guard, "once") != once ||
	    settings->dry_run != dry_run)
		choice_set(settings, list);

	for_each_word(address, addresses) {
		choice_add(settings, address);
		if (choice_of(settings, &system->modprobe, address) == CHOICE_FOR_GUEST)
			list_all_and(settings, system, address);
	}
	apply_choose(settings, system, NULL, once, dry_run);
}

void apply_note_change(struct intent *intent)
{
	intent->changed = true;
	if (!intent->check && settings_enabled(&intent->settings))
		plan_set_new();
}

bool apply_ledger(struct intent *intent)
{
	const struct settings *settings = &intent->settings;

	char *text __free(text) = ledger_text(&settings->ledger, settings->guard);

	if (!intent->check && !settings_write_ledger(settings))
		return false;
	if (strcmp(text ?: "", intent->ledger_at_begin ?: "") != 0)
		apply_note_change(intent);
	return true;
}

/* In this order: after a crash in between, the list counts by its addresses, which are fresh. */
bool apply_write(struct intent *intent)
{
	if (!settings_are_written(&intent->settings)) {
		if (!intent->check && !settings_write(&intent->settings))
			return false;
		apply_note_change(intent);
	}
	return apply_ledger(intent);
}

bool apply_images(struct intent *intent)
{
	bool done = rebuild_images(intent);

	if (intent->rebuilt.count)
		apply_note_change(intent);
	return done;
}

bool apply_ticket(struct intent *intent, bool wanted)
{
	if (intent->guard.has_ticket == wanted)
		return true;
	if (!intent->check && !guard_set_ticket(&intent->guard, wanted))
		return false;
	intent->guard.has_ticket = wanted;
	apply_note_change(intent);
	return true;
}

/* The ticket comes last, or an older release in an image could use it, with its own settings. */
bool apply_settings(struct intent *intent)
{
	return apply_write(intent) && apply_images(intent) &&
	       apply_ticket(intent, is_word(intent->settings.guard, "once"));
}

bool apply_reset_guard(struct intent *intent)
{
	struct guard *guard = &intent->guard;

	guard_look_closer(guard);
	if (!guard->marker && !guard_has_wake_marker(guard))
		return true;
	if (!intent->check && !guard_clear_marker(guard))
		return false;
	free(guard->marker);
	guard->marker = NULL;
	apply_note_change(intent);
	return true;
}
