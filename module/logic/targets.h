/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_TARGETS_H
#define TCU_TARGETS_H

#include "portable.h"

#define TCU_MAX_TARGETS	32

struct tcu_address {
	u32 domain;
	u8 bus;
	u8 slot;
	u8 function;
};

struct tcu_targets {
	bool all;
	unsigned int count;
	struct tcu_address addresses[TCU_MAX_TARGETS];
};

/*
 * Parse "all", "none" or [DOMAIN:]BUS:SLOT.FUNCTION with commas between. A
 * missing domain is 0. On -EINVAL or -E2BIG, @bad points at the entry at fault.
 */
int tcu_targets_parse(struct tcu_targets *targets, const char *text, const char **bad);
bool tcu_targets_match(const struct tcu_targets *targets, const struct tcu_address *address);

#endif
