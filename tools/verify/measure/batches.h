/* SPDX-License-Identifier: GPL-2.0-only */
/* The timed batches of one GEMM: how long they may take, and what figure they give. */
#ifndef BATCHES_H
#define BATCHES_H

#include "record/record.h"

/* Products are queued in batches of about this long, so the card never waits for the host. */
#define BATCH_SECONDS	0.04
#define MAX_BATCHES	128

/* This lets the clock rise from idle, and then fall to the power limit. */
#define WARM_UP_SECONDS	0.5

struct batches {
	double tflops[MAX_BATCHES];
	size_t count;
	double seconds;
	double most_seconds;
};

/* How much of the time a mode gets, beside the others. */
double batches_share(enum mode mode);

/*
 * @spent is how long this card's GEMMs have run so far, with their warm-ups.
 * @shares_left adds up the modes still to be timed at this size, this one included.
 */
void batches_init(struct batches *batches, enum mode mode, double spent, double shares_left);
void batches_add(struct batches *batches, double teraflop, double seconds);
bool batches_are_enough(const struct batches *batches);

/* Fills in the speed, the spread and the uncertainty. No batch may be added after it. */
void batches_sum_up(struct batches *batches, struct gemm *gemm);

/* Whether a second size can be timed about as well as the first, which took @spent. */
bool has_time_for_second_size(double spent);

#endif
