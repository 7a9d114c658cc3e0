/* SPDX-License-Identifier: GPL-2.0-only */
/* The owner's next step after a run. */
#ifndef ADVICE_H
#define ADVICE_H

#include "record/record.h"

/* Prints nothing if there is none. */
void print_advice(const struct record *record);

#endif
