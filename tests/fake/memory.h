/* SPDX-License-Identifier: GPL-2.0-only */
/* Device memory, whose contents are worked out only when they are read. */
#ifndef FAKE_MEMORY_H
#define FAKE_MEMORY_H

#include "card.h"

/* Where some bytes come from. One that is shared never changes. */
struct source {
	int references;
	void (*read)(const struct source *source, uint64_t address, uint8_t *to, size_t size);
	void (*release)(struct source *source);		/* optional; frees what it holds */
};

struct extent {
	uint64_t start, end;
	struct source *source;
};

/* A range of addresses, as extents in order and without gaps. */
struct contents {
	struct extent *extents;
	size_t count;
};

struct allocation {
	struct allocation *next;
	uint64_t start, end;
	struct contents contents;
};

void contents_read(const struct contents *contents, uint64_t address, void *to, size_t size);
void contents_release(struct contents *contents);

uint64_t memory_allocate(struct context *context, size_t size);
bool memory_free(struct context *context, uint64_t address);

/* The allocation that holds the whole range, or NULL. The functions below need one. */
struct allocation *memory_find(const struct context *context, uint64_t address, size_t size);

void memory_write(struct allocation *allocation, uint64_t address, const void *from, size_t size);
void memory_fill(struct allocation *allocation, uint64_t address, uint8_t value, size_t size);

/* Takes over @source, which is the start of a block from zalloc(). */
void memory_cover(struct allocation *allocation, uint64_t address, size_t size,
		  struct source *source);

/* A copy that later writes do not change, and that costs nothing per byte. */
struct contents memory_snapshot(const struct allocation *allocation, uint64_t address, size_t size);

/* The whole allocation as plain bytes, valid until the next write, cover or snapshot. */
uint8_t *memory_map(struct allocation *allocation);

#endif
