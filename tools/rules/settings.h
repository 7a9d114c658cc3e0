/* SPDX-License-Identifier: GPL-2.0-only */
/* The file that enable and disable keep. Whatever else its owner writes there stays. */
#ifndef SETTINGS_H
#define SETTINGS_H

#include "ledger.h"

#define POWER_OPTION	"NVreg_DynamicPowerManagement"
#define KEEP_AWAKE	POWER_OPTION "=0x00"

/* Where the loader gives the driver that option. */
#define AWAKE_FOLDER	"/run/modprobe.d"
#define AWAKE_NAME	"tcunlock-awake.conf"
#define AWAKE_PATH	AWAKE_FOLDER "/" AWAKE_NAME

#define BATTERY_COST \
	"Keeping it awake costs battery: about 1.6 W on one laptop, by its owner's report."

struct settings {
	char *text;		/* of the whole file; NULL if there is none */
	char *targets;		/* never NULL; a list has the addresses that its cards have now */
	char *guard;		/* NULL if it has never been enabled */
	bool dry_run;
	bool disabled;
	bool save_battery;	/* the owner would rather lose the unlock than keep a GPU awake */
	bool damaged;		/* not plain text, and so taken as disabled, with no targets */
	struct words lines;	/* of the whole file, as modprobe sees them */
	struct words awake;	/* NVIDIA's modules that are to keep an unlocked GPU powered */
	struct words others;	/* the owner's lines */
	struct ledger ledger;
};

/* Returns -errno if the file is there and cannot be read. It then counts as empty. */
int settings_try_read(struct settings *settings);

/* Dies of that error. */
void settings_must_be_read(int err);

static inline void settings_read(struct settings *settings)
{
	settings_must_be_read(settings_try_read(settings));
}

void settings_free(struct settings *settings);

static inline bool settings_enabled(const struct settings *settings)
{
	return settings->guard && !settings->disabled;
}

/* The enable command to print as advice: one that keeps a trial or a dry run what it is. */
const char *settings_enable_command(const struct settings *settings);

/* Returns false, and every card, if the text is not valid. */
bool settings_targets(const struct settings *settings, struct tcu_targets *targets);

/* These change @settings, its text included, but not yet the files. See choice.h too. */
void settings_enable(struct settings *settings, bool once, bool dry_run);
void settings_set_targets(struct settings *settings, const char *targets);

/* After a change to an entry's "chosen". */
void settings_list_chosen(struct settings *settings);

void settings_keep_awake(struct settings *settings, const char *module);
void settings_save_battery(struct settings *settings);
void settings_disable(struct settings *settings);
void settings_forget(struct settings *settings);

/* Whether the file is as @settings would write it. */
bool settings_are_written(const struct settings *settings);

/* Each writes its file, unless it is right already. They complain and return false if not. */
bool settings_write(const struct settings *settings);
bool settings_write_ledger(const struct settings *settings);

#endif
