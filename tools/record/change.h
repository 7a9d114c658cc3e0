/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether a GEMM's or a job's speed has changed between two runs, or only seems to. */
#ifndef CHANGE_H
#define CHANGE_H

#include "record.h"

/* @gemm is one of @after's, and @before has one of that mode and size. */
bool gemm_has_changed(const struct card_record *before, const struct card_record *after,
		      const struct gemm *gemm);

/* Sums up a job's timed runs. Sorts @values. If any of them is unknown, so is the result. */
struct estimate estimate_from(double *values, int count);

bool estimate_has_changed(const struct estimate *before, int runs_before,
			  const struct estimate *after, int runs_after);

#endif
