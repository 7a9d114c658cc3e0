/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which cards the owner has chosen. targets= in the settings is "all", or a list of addresses.
 * The ledger knows which cards that list meant when it was written, and which are left out.
 */
#ifndef CHOICE_H
#define CHOICE_H

#include "modprobe.h"
#include "settings.h"

enum choice {
	CHOICE_WANTED,
	CHOICE_FOR_GUEST,	/* only "all" takes it in, and it is set aside for a guest */
	CHOICE_NOT_NAMED,
	CHOICE_LEFT_OUT,
	CHOICE_WRONG_RESULTS,	/* it gave those at full rate, and the owner has not asked again */
	CHOICE_COUNT
};

/* The last two are also the values of an entry's "out". */
extern const char * const choice_names[CHOICE_COUNT];

/* An entry with this key is not out of the single boot that is armed. It stays out of others. */
#define ONE_BOOT_KEY	"one_boot"

/* Of the card at @address, whether or not boots are enabled. */
enum choice choice_of(const struct settings *settings, const struct modprobe *config,
		      const char *address);

/* Whether our own two files take it in, for a guest or not. */
bool settings_name(const struct settings *settings, const char *address);

/* Add the last address of each card that is chosen, and is not there. */
void choice_missing(struct words *addresses, const struct settings *settings);

/* These change @settings, but not yet the files. All but the first leave other cards alone. */
void choice_set(struct settings *settings, const char *targets);
void choice_add(struct settings *settings, const char *address);
void choice_leave_out(struct settings *settings, const char *address);
void choice_forget_missing(struct settings *settings);

#endif
