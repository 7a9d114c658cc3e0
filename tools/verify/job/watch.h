/* SPDX-License-Identifier: GPL-2.0-only */
/* The cards' telemetry while a job runs. */
#ifndef WATCH_H
#define WATCH_H

#include "record/record.h"

/* To every card of @record, which has at most MAX_CARDS. NVML must have been started. */
void watch_attach(struct record *record);

/* What the cards did in some stretch of time. */
struct work {
	bool was_seen;			/* one of them was busy at some moment */
	double joules[MAX_CARDS];	/* 0 or NaN if unknown */
};

/* Around each timed run. The second gives the work of all that time. */
void watch_start(void);
struct work watch_stop(void);

/* Between those two: the work since the last call, without the time in which a card was idle. */
struct work watch_take_work(void);

/* Puts the load and the conditions of all those runs into each card's job. */
void watch_finish(bool counts_idle_time);

#endif
