/* SPDX-License-Identifier: GPL-2.0-only */
/* Measuring, which tcunlock-verify does for us. It keeps the baselines, and compares. */
#ifndef VERIFIER_H
#define VERIFIER_H

#include <jansson.h>

#include "lib/words.h"
#include "record/verdict.h"

/*
 * Run it on @cards, with @more arguments. It prints its results, or with @json adds them to the
 * report that is there, or to null. @ctrl_c is as for child_run_as_user().
 */
enum status verifier_run(const struct words *cards, const struct words *more, bool *ctrl_c,
			 json_t **json);

#endif
