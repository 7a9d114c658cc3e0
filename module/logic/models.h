/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_MODELS_H
#define TCU_MODELS_H

#include "portable.h"

#define TCU_VENDOR_NVIDIA	0x10de

enum tcu_family {
	TCU_TURING,
	TCU_AMPERE,
	TCU_ADA,
	TCU_FAMILY_COUNT
};

/* Bits 28:20 of the chip-id register. */
enum tcu_chip {
	TCU_TU102 = 0x162,
	TCU_TU104 = 0x164,
	TCU_TU106 = 0x166,
	TCU_GA102 = 0x172,
	TCU_GA103 = 0x173,
	TCU_GA104 = 0x174,
	TCU_GA106 = 0x176,
	TCU_GA107 = 0x177,
	TCU_AD102 = 0x192,
	TCU_AD103 = 0x193,
	TCU_AD104 = 0x194,
	TCU_AD106 = 0x196,
	TCU_AD107 = 0x197,
};

struct tcu_model {
	u16 device;
	enum tcu_chip chip;
	const char *name;
};

/* "turing", "ampere" and "ada": the names of the profiles and of their folders. */
extern const char * const tcu_family_names[TCU_FAMILY_COUNT];

/* @class is base class and subclass. Returns NULL for anything unsupported. */
const struct tcu_model *tcu_model_find(u16 vendor, u16 device, u16 class);
enum tcu_family tcu_model_family(const struct tcu_model *model);

#endif
