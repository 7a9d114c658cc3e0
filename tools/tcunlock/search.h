/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding the pinned files among an owner's, by digest. */
#ifndef SEARCH_H
#define SEARCH_H

#include "lib/output.h"
#include "profiles.h"

/* The bytes are kept, so that what was recognised is what gets installed. */
struct find {
	struct find *next;
	const char *sha256;
	struct blob blob;
	char *path;
};

struct search {
	const struct profiles *profiles;
	struct find *finds;

	/* With --json, arrays to fill. Otherwise NULL, and their entries are printed. */
	json_t *searched;
	json_t *notes;		/* on files that were of no use */
};

/* Search @paths, or the usual places if there are none. */
void search_run(struct search *search, char * const *paths, int count);
const struct find *search_result(const struct search *search, const char *sha256);
void search_free(struct search *search);

#endif
