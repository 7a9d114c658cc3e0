/* SPDX-License-Identifier: GPL-2.0-only */
/* From a card's ROM, or a dump of one, to its FWSEC program. The ROM is untrusted. */
#ifndef TCU_ROM_H
#define TCU_ROM_H

#include "portable.h"

#define TCU_ROM_WINDOW_SIZE	SZ_1M
#define TCU_FALCON_BLOCK	256
#define TCU_RSA3K_SIZE		384

/*
 * Each word of a card's ROM costs a bus read, so the parser asks for the bytes
 * it needs and no more. It never asks for any beyond @size.
 */
struct tcu_rom_source {
	void (*read)(const struct tcu_rom_source *source, u32 offset, u8 *to, u32 length);
	const void *context;
	u32 size;
};

struct tcu_fwsec_desc {
	u32 offset;			/* from the first image, like all offsets below */
	u32 version;			/* 2 or 3 */
	u32 size;
	u32 stored_size;
	u32 interface_offset;		/* within the data */
	u32 imem_phys_base;
	u32 imem_virt_base;
	u32 imem_size;
	u32 dmem_phys_base;
	u32 dmem_size;
	u32 data_offset;		/* within the program image */

	/* version 2 only */
	u32 secure_base;
	u32 secure_size;

	/* version 3 only */
	u32 pkc_offset;			/* the signature's slot within the data */
	u32 engine_id_mask;
	u32 ucode_id;
	u32 signature_count;
	u32 signature_versions;

	/* from the application interface, within the data */
	u32 mapper_offset;
	u32 command_offset;
	u32 command_size;
};

struct tcu_rom {
	struct tcu_rom_source source;
	const char *error;		/* why the ROM was refused, in plain words */

	/* Filled in this order, as far as the parser got. */
	bool has_flash_header;
	u32 pci_offset;			/* of the first image, in the source */
	u16 device_id;
	u32 image_count;
	u32 chain_size;
	u32 expansion_rom_offset;	/* added to the pointers that lead to FWSEC */
	bool has_version;
	u8 version[5];			/* in the order of printing */
	struct tcu_fwsec_desc fwsec;
};

/* A source for a dump in memory. */
struct tcu_rom_source tcu_rom_from_memory(const u8 *data, u32 size);

/*
 * Returns 0, -ENODATA if the source ends before its image chain does, or
 * -EINVAL. On failure @rom->error says why.
 */
int tcu_rom_parse(struct tcu_rom *rom, struct tcu_rom_source source);

/* For the parser's own files. tcu_rom_read() stays inside the image chain. */
int tcu_rom_walk_chain(struct tcu_rom *rom);
int tcu_rom_parse_fwsec(struct tcu_rom *rom, u64 offset);
bool tcu_rom_read(const struct tcu_rom *rom, u64 offset, u8 *to, u32 length);

static inline int tcu_rom_refuse(struct tcu_rom *rom, const char *why)
{
	rom->error = why;
	return -EINVAL;
}

#endif
