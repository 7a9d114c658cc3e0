/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding the pinned files among an owner's, by digest. */
#ifndef SEARCH_H
#define SEARCH_H

#include "finds.h"
#include "progress.h"

/*
 * Add to @finds from @paths, or from the usual places if there are none.
 * Complains and returns false if one of @paths cannot be read.
 */
bool search_run(struct finds *finds, char * const *paths, int count,
		const struct progress *progress);

#endif
