/* SPDX-License-Identifier: GPL-2.0-only */
/* Bad news goes into the ledger, so that it outlives the power-off that it calls for. */
#ifndef NEWS_H
#define NEWS_H

#include <stdbool.h>

/* What the module and the guard have to say. Both wait for the lock, and complain on failure. */
void news_remember(void);

/* Also a measurement's word. Wrong results keep the card out; right ones leave it to the owner. */
void news_remember_results(const char *address, bool right);

#endif
