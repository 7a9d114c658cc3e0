/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_SLEEP_H
#define TCU_SLEEP_H

#include "card.h"

extern const struct dev_pm_ops tcu_sleep_ops;
extern struct notifier_block tcu_sleep_notifier;

/* Free what was set aside for @card's wake. */
void tcu_sleep_cancel_restore(struct tcu_card *card);

#endif
