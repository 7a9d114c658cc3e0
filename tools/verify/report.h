/* SPDX-License-Identifier: GPL-2.0-only */
/* Cards and comparisons as text. */
#ifndef REPORT_H
#define REPORT_H

#include "compare.h"

void print_card(const struct card *card);
void print_comparison(const struct comparison *comparison);

#endif
