/* SPDX-License-Identifier: GPL-2.0-only */
/* A run: every figure of every chosen card. */
#ifndef MEASURE_H
#define MEASURE_H

#include "options.h"
#include "record.h"

/* Dies if there is nothing to measure. An interrupt is the error of each card that it cuts short. */
void measure_cards(struct record *record, const struct options *options);

#endif
