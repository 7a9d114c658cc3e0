// SPDX-License-Identifier: GPL-2.0-only
#include <time.h>

#include "host/boot_guard.h"
#include "host/module_state.h"
#include "lib/tree.h"
#include "lock.h"
#include "news.h"
#include "rules/choice.h"

static void set_today(struct entry *entry, const char *key)
{
	char date[sizeof("1970-01-01")];
	time_t now = time(NULL);

	if (strftime(date, sizeof(date), "%F", localtime(&now)))
		entry_set(entry, key, date);
}

/* A word of a later module, or of a spoilt marker, must not spoil the file. */
static void set_word(struct entry *entry, const char *key, const char *value)
{
	entry_set(entry, key, matches(value, "+([-a-z0-9_])") ? value : NULL);
}

static void start_failure(struct entry *entry, const char *outcome, const char *reason,
			  const char *step)
{
	entry_set(entry, "@(registers_*|unlocked_since)", NULL);
	set_today(entry, "failed");
	set_word(entry, "outcome", outcome);
	set_word(entry, "reason", reason);
	set_word(entry, "step", step);
}

static void note_attempt(struct entry *entry, const struct card_state *state)
{
	char *folder __free(text) = xasprintf("/sys/class/tcunlock/%s/", entry->address);
	struct words registers __free(words) = {};
	const char *path;

	if (matches(state->outcome, "@(failed|needs-power-off)")) {
		start_failure(entry, state->outcome, state->reason, state->step);
		tree_glob(&registers, "%sregisters_*/*", folder);
	} else if (is_word(state->outcome, "unlocked") && entry_get(entry, "failed")) {
		entry_set(entry, "unlocked_since", "yes");
	}

	for_each_word(path, &registers) {
		char *value __free(text) = tree_line("%s", path);

		set_word(entry, path + strlen(folder), value);
	}
}

/* The module's own account is fuller, if it came in time. A marker stays for many boots. */
static void note_marker(struct ledger *ledger, const struct guard *guard)
{
	char *address __free(text) = guard_card(guard);
	char *state __free(text) = guard_field(guard, "state");
	char *reason __free(text) = guard_field(guard, "reason");
	char *step __free(text) = guard_field(guard, "step");
	const char *outcome = is_word(state, "running") ? "hung" : state;
	struct entry *entry;

	for_each_entry(entry, ledger) {
		bool is_suspect = address ? entry == ledger_find(ledger, address) :
					    entry->present && !entry_get(entry, "out");

		if (is_suspect && outcome &&
		    (!is_word(entry_get(entry, "outcome"), outcome) ||
		     entry_get(entry, "unlocked_since")))
			start_failure(entry, outcome, reason, step);
	}
}

static void gather(struct ledger *ledger, const struct guard *guard)
{
	struct card_state state;
	struct entry *entry;

	if (guard->marker)
		note_marker(ledger, guard);
	for_each_entry(entry, ledger) {
		card_state_read(&state, entry->address);
		if (entry->present)
			note_attempt(entry, &state);

		/* A single boot is over once its ticket is used, and its card is not unlocked. */
		if (!guard->has_ticket && !is_word(state.rate, "full"))
			entry_set(entry, ONE_BOOT_KEY, NULL);
		card_state_free(&state);
	}
}

static void note_results(struct entry *entry, bool right)
{
	const char *wrong = choice_names[CHOICE_WRONG_RESULTS];

	entry_set(entry, ONE_BOOT_KEY, NULL);
	if (!right) {
		set_today(entry, "wrong_results");
		entry_set(entry, "out", wrong);
	} else if (is_word(entry_get(entry, "out"), wrong)) {
		entry_set(entry, "out", choice_names[CHOICE_LEFT_OUT]);
	}
}

void news_remember_results(const char *address, bool right)
{
	struct settings settings;
	struct guard guard;

	lock_take();
	settings_read(&settings);
	guard_read(&guard);
	gather(&settings.ledger, &guard);
	if (address)
		note_results(ledger_find_or_add(&settings.ledger, address), right);
	settings_write_ledger(&settings);
	free(guard.marker);
	settings_free(&settings);
	lock_release();
}

void news_remember(void)
{
	news_remember_results(NULL, true);
}
