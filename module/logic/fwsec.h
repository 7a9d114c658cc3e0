/* SPDX-License-Identifier: GPL-2.0-only */
/* From a parsed ROM to a runnable copy of FWSEC, the program that sets up WPR2. */
#ifndef TCU_FWSEC_H
#define TCU_FWSEC_H

#include "rom.h"

/* IMEM has at most 511 blocks, and no falcon has more DMEM than that. */
#define TCU_FALCON_MEMORY_LIMIT	SZ_128K

/* No ROM that parses has a larger copy. */
#define TCU_FWSEC_COPY_MAX	(2 * TCU_FALCON_MEMORY_LIMIT)

/* The copy is one buffer: the code, then the data at a 256-byte boundary. */
u32 tcu_fwsec_data_start(const struct tcu_fwsec_desc *desc);
u32 tcu_fwsec_copy_size(const struct tcu_fwsec_desc *desc);

/* Fill the zeroed buffer @copy, and tell the program to put FRTS at @frts. */
void tcu_fwsec_copy(const struct tcu_rom *rom, u8 *copy, u64 frts);

/*
 * Version 3 only: insert the signature that suits @fuse, the raw fuse word of
 * the descriptor's ucode id. Returns -ENOKEY if the ROM has none.
 */
int tcu_fwsec_sign(const struct tcu_rom *rom, u8 *copy, u32 fuse);

#endif
