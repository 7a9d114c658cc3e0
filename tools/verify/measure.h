/* SPDX-License-Identifier: GPL-2.0-only */
/* A run: every figure of every chosen card. */
#ifndef MEASURE_H
#define MEASURE_H

#include "options.h"
#include "record.h"

/* Dies if there is nothing to measure. Each card that Ctrl-C cuts short has an error. */
void measure_cards(struct record *record, const struct options *options);

#endif
