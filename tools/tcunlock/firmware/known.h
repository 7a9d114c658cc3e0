/* SPDX-License-Identifier: GPL-2.0-only */
/* Files that the module does not load, but that an owner is likely to have. */
#ifndef KNOWN_H
#define KNOWN_H

#include "logic/pins.h"

enum known_kind {
	/* Other unlock projects' forms of NVIDIA's files; convert.c rewraps them. */
	KNOWN_BTL1_BOOTER,
	KNOWN_BARE_BOOTLOADER,
	KNOWN_BARE_DESCRIPTOR,
	KNOWN_BARE_LOADER,

	/* Of no use, and worth saying so. */
	KNOWN_OLD_BOOTER,
	KNOWN_OTHER_PAYLOAD,
};

struct known_file {
	enum tcu_family family;
	enum known_kind kind;
	u32 size;
	const char *sha256;
};

/* Each returns NULL if there is none. */
const struct known_file *known_by_digest(const char *sha256);
const struct tcu_pin *pin_by_digest(const char *sha256);
const struct tcu_pin *pin_by_size(u64 size);

bool is_known_size(u64 size);

extern const char * const role_keywords[TCU_ROLE_COUNT];
extern const char * const role_names[TCU_ROLE_COUNT];

/* "the ada payload", for a pinned or known file; otherwise NULL. The caller frees it. */
char *describe_digest(const char *sha256);

#endif
