/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_PINS_H
#define TCU_PINS_H

#include "models.h"

/* A pinned file is TCU_FIRMWARE_DIR/FAMILY/NAME under the firmware path. */
#define TCU_FIRMWARE_DIR	"tcunlock"

/* In the order of loading: the small files first, so that a miss costs little. */
enum tcu_role {
	TCU_ROLE_PAYLOAD,
	TCU_ROLE_BOOTER,
	TCU_ROLE_BOOTLOADER,
	TCU_ROLE_GENERIC_LOADER,
	TCU_ROLE_GSP_IMAGE,
	TCU_ROLE_COUNT
};

struct tcu_pin {
	enum tcu_family family;
	enum tcu_role role;
	const char *name;
	u32 size;
	const char *sha256;	/* lower-case hex */
};

extern const struct tcu_pin tcu_pins[];
extern const size_t tcu_pin_count;

/*
 * The files that can fill @role, the preferred one first: pass NULL as @after
 * for the first. A family has no pin for a role that it does not need.
 */
const struct tcu_pin *tcu_pin_next(enum tcu_family family, enum tcu_role role,
				   const struct tcu_pin *after);

#endif
