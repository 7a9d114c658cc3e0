/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The record of each card: what its owner has chosen for it, and what has gone wrong with it.
 * A card is known by its model and its place in the PCI tree, since a new drive can shift
 * every bus number. It is in /etc because the loader may run before /var is mounted.
 *
 * The file has a line of KEY=VALUE words for each card. Keys that we do not know are kept.
 */
#ifndef LEDGER_H
#define LEDGER_H

#include "lib/address.h"
#include "lib/words.h"
#include "own_files.h"

#define LEDGER_NAME	"cards"
#define LEDGER_PATH	LEDGER_FOLDER "/" LEDGER_NAME

struct entry {
	char address[ADDRESS_SIZE];	/* now, or when it was last seen */
	bool present;
	bool replaced;			/* a card of another model is in its place */
	bool chosen;			/* it is on the owner's list; see choice.h */
	struct words facts;
};

/* Every supported card that is there now, and every card on record. */
struct ledger {
	struct entry *entry;
	size_t count;
	char *fault;			/* why the file cannot be trusted, or NULL */
};

static inline struct entry *entry_at(const struct ledger *ledger, size_t index)
{
	return index < ledger->count ? &ledger->entry[index] : NULL;
}

#define for_each_entry(each, ledger) \
	for (size_t e_ = 0; ((each) = entry_at(ledger, e_)); e_++)

void ledger_read(struct ledger *ledger);
void ledger_free(struct ledger *ledger);

/* The card that is at @address, or else one that was; or NULL. */
struct entry *ledger_find(const struct ledger *ledger, const char *address);

/* The same, but it adds an entry for whichever card turns up there. Earlier pointers go stale. */
struct entry *ledger_find_or_add(struct ledger *ledger, const char *address);

void ledger_remove(struct ledger *ledger, struct entry *entry);

/* NULL if it has none. */
const char *entry_get(const struct entry *entry, const char *key);

/* NULL removes it, and then @key may be a pattern. @value has no blanks. */
void entry_set(struct entry *entry, const char *key, const char *value);

/* Whether it says more than which card it is. */
bool entry_has_news(const struct entry *entry);

/* The file's text: of every card with @all, or else of those with news. NULL if there are none. */
char *ledger_text(const struct ledger *ledger, bool all);

/* NULL removes the file. Returns 0 or -errno. */
int ledger_write(const char *text);

#endif
