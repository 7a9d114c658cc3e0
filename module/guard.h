/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_GUARD_H
#define TCU_GUARD_H

#include "unlock/report.h"

/* Parse the guard parameter, and decide whether this boot may touch a card. */
int tcu_guard_init(const char *mode_name);
bool tcu_guard_is_trial(void);

/* If it may not, say why in @report and return true. */
bool tcu_guard_forbids(struct tcu_report *report);

/* Conclude @report, since a marker could not be written. */
int tcu_guard_blame_store(struct tcu_report *report);

/*
 * The rest call the machine's firmware if they have news for it, and may sleep.
 *
 * Mark the wake that is to come, or say in @report why it may start no firmware.
 * It is @overdue if the last wake left the card capped for want of a marker.
 */
void tcu_guard_mark_wake(struct tcu_report *report, bool overdue);
void tcu_guard_clear_wake(void);

/* Name a card that is at work. Returns false if the guard is on and no marker stands. */
bool tcu_guard_mark(const char *address, enum tcu_step step, bool others);
void tcu_guard_clear(void);

/* Nothing replaces this marker. */
void tcu_guard_mark_lost(const char *address, const struct tcu_report *report);

#endif
