/* SPDX-License-Identifier: GPL-2.0-only */
/* The installed files, judged by the copy of each that a kernel would load. */
#ifndef STORE_H
#define STORE_H

#include "base/digest.h"
#include "lib/blob.h"
#include "lookup.h"

#define PINS_END	(tcu_pins + tcu_pin_count)

enum file_state { FILE_MISSING, FILE_OK, FILE_WRONG, FILE_UNREADABLE, FILE_STATE_COUNT };

/* One profile's folder. */
struct store {
	enum tcu_family family;
	struct stored {
		enum file_state state;
		char *elsewhere;		/* its path, unless it is our own copy */
		char sha256[SHA256_HEX_SIZE];	/* empty unless it was read */
	} *files;				/* use store_file() */
};

static inline struct stored *store_file(const struct store *store, const struct tcu_pin *pin)
{
	return &store->files[pin - tcu_pins];
}

/* Where it lies on this machine. The caller frees it. */
char *store_folder(enum tcu_family family);

void store_read(struct store *store, enum tcu_family family);

/* The same, but a large file that has not changed keeps the digest that an earlier run found. */
void store_recall(struct store *store, enum tcu_family family);
void store_free(struct store *store);

/*
 * The file on which @role stands or falls, or NULL if the profile has no such
 * role. Like the module, this passes over a missing file but not a wrong one.
 */
const struct tcu_pin *store_choice(const struct store *store, enum tcu_role role);
bool store_complete(const struct store *store);

/* A bit for each role that has no file at all, not even a wrong one. */
unsigned int store_missing(const struct store *store);

/* Refuses bytes that are not @pin's. Complains and returns false on failure. */
bool store_install(struct store *store, const struct tcu_pin *pin, const struct blob *contents);

/* Whether our own folder has @pin, even if a kernel would take another copy first. */
bool store_has_own(const struct store *store, const struct tcu_pin *pin);

/* Change @store as store_install() would, and write nothing. */
void store_pretend(struct store *store, const struct tcu_pin *pin);

/* A quick opinion, which judges the large files by their size alone. */
bool store_looks_complete(enum tcu_family family);

#endif
