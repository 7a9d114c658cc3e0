/* SPDX-License-Identifier: GPL-2.0-only */
/* A run: every figure of every chosen card. */
#ifndef MEASURE_H
#define MEASURE_H

#include "logic/targets.h"
#include "record/record.h"

#define WSL_DEVICE	"/dev/dxg"
#define MODULE_FOLDER	"/sys/class/tcunlock/%s/"

/* The part of the command line that says what to measure, and with what. */
struct run_options {
	struct tcu_targets devices;
	bool quick;
	int size;			/* 0 for the usual ones */
	int soak_seconds;
	const char *cublas;
	const char *root;
};

/* How a soak, which can last for days, hands over what it has found so far. */
struct soak_hooks {
	void (*save)(void);
	void (*cards_done)(int count);
};

/* Dies if there is nothing to measure. Each card that Ctrl-C cuts short has an error. */
void measure_cards(struct record *record, const struct run_options *options,
		   const struct soak_hooks *hooks);

/* Measure the cards of @record once more, into the empty record @again. */
void measure_again(struct record *again, const struct record *record,
		   const struct run_options *options);

#endif
