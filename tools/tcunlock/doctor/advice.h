/* SPDX-License-Identifier: GPL-2.0-only */
/* From the facts about one card to what they mean and what to do. */
#ifndef ADVICE_H
#define ADVICE_H

#include "findings.h"
#include "host/cards.h"
#include "host/module_state.h"
#include "host/plan.h"

struct facts {
	const struct pci_card *card;
	const struct entry *entry;	/* in the ledger, or NULL */
	enum choice choice;
	struct card_state state;	/* the snapshot keeps its texts */
	const struct finding *obstacle;	/* to its unlock at the next boot, if doctor was asked */
	bool root_sees_more;		/* than doctor could just now */
	bool from_dump;
	bool module_loaded;
	bool supported;
	bool targeted;
	bool files_installed;
	enum plan plan;
	bool plan_is_new;
	bool only_checks;		/* the settings are those of a dry run */
	bool guard_tripped;
	bool left_out;			/* by the owner's disable, or by a choice of other cards */
	bool saves_battery;
};

struct advice {
	bool lost;			/* it was at full rate, and is no longer */
	const char *outcome;		/* for people: the module's, with what has happened since */
	char *explanation;
	char *next_step;		/* NULL if there is nothing to do */
};

/* The caller frees the explanation and the next step. */
struct advice advise(const struct facts *facts);

/* Whether the card is at full rate now, and can be used. */
bool is_good(const struct facts *facts);

/* What the module's last attempt ended with. */
bool was_full(const struct facts *facts);
bool needs_power_off(const struct facts *facts);

/* The value of @key in the card's entry, or NULL. */
const char *on_record(const struct facts *facts, const char *key);

/* Whether the last attempt on record failed, in this boot or an earlier one. */
bool last_attempt_failed(const struct facts *facts);

/* Whether the rate now is known to be less than full. */
bool is_slowed(const struct facts *facts);

/* Both are NULL for a card that is not supported. */
const char *rate_of(const struct facts *facts);
const char *profile_of(const struct facts *facts);

/* Whether a driver holds the card for a virtual machine, or is going to. */
bool is_for_guest(const struct facts *facts);

#endif
