/* SPDX-License-Identifier: GPL-2.0-only */
/* What a search has found so far, and so what it still needs. */
#ifndef FINDS_H
#define FINDS_H

#include "inventory.h"
#include "known.h"

/* The bytes are kept, so that what was recognised is what gets installed. */
struct find {
	struct find *next;
	const char *sha256;
	struct blob blob;
	char *path;
};

struct finds {
	const struct inventory *inventory;
	struct find *newest;
};

void free_finds(struct finds *finds);

/* Each returns NULL if there is none. */
const struct find *find_by_digest(const struct finds *finds, const char *sha256);
const struct find *find_part(const struct finds *finds, enum tcu_family family,
			     enum known_kind kind);

/* Whether finding @pin would gain anything, over what is installed or already found. */
bool finds_need(const struct finds *finds, const struct tcu_pin *pin);

/* The size of the largest such file, or 0 if nothing is needed. */
size_t finds_largest_need(const struct finds *finds);

/* Keep the file from @path, and take over its @blob. @sha256 must outlive the search. */
void finds_add(struct finds *finds, const char *sha256, struct blob *blob, const char *path);

/* Add what can be made of the other projects' forms that have been found. */
void finds_convert(struct finds *finds, enum tcu_family family);

#endif
