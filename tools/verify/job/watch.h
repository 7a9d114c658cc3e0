/* SPDX-License-Identifier: GPL-2.0-only */
/* The cards' telemetry while a job runs. */
#ifndef WATCH_H
#define WATCH_H

#include "record/record.h"

struct watch;

/* Of every card of @record. NVML must have been started. */
struct watch *watch_create(struct record *record);

/* What the cards did in some stretch of time. */
struct work {
	bool was_seen;			/* one of them was busy at some moment */
	double joules[MAX_CARDS];	/* 0 or NaN if unknown */
};

/* Around each timed run. The second gives the work of all that time. */
void watch_start(struct watch *watch);
struct work watch_stop(struct watch *watch);

/* Between those two: the work since the last call, without the time in which a card was idle. */
struct work watch_take_work(struct watch *watch);

/* Puts the load and the conditions of all those runs into each card's job, and frees @watch. */
void watch_finish(struct watch *watch, bool counts_idle_time);

#endif
