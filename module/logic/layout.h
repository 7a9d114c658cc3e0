/* SPDX-License-Identifier: GPL-2.0-only */
/* Where things go at the top of VRAM, and the metadata that tells the Booter so. */
#ifndef TCU_LAYOUT_H
#define TCU_LAYOUT_H

#include "container.h"
#include "models.h"

#define TCU_WPR_META_SIZE	256

struct tcu_layout_input {
	enum tcu_family family;
	u32 vram_register;		/* raw; its encoding depends on the family */
	u32 vga_register;		/* raw; 0 if the card has no display */
	u32 bootloader_size;
	u32 image_size;
};

/* VRAM addresses, from the top down. */
struct tcu_layout {
	u64 vram_size;
	u64 vga;
	u64 wpr_end;
	u64 frts;
	u64 bootloader;
	u64 image;
	u64 heap;
	u64 heap_size;
	u64 wpr_start;
	u64 non_wpr;
};

/* What the Booter fetches from host memory, by DMA address. */
struct tcu_boot_sources {
	u64 page_tree;
	u64 image_size;
	u64 bootloader;
	const struct tcu_bootloader *bootloader_desc;
};

/* Returns -ERANGE if the registers make no sense or the result would not fit. */
int tcu_layout_compute(struct tcu_layout *layout, const struct tcu_layout_input *input);

/* Fills all of @meta but the signature, which changes during a run. */
void tcu_wpr_meta_fill(u8 *meta, const struct tcu_layout *layout,
		       const struct tcu_boot_sources *sources);
void tcu_wpr_meta_set_signature(u8 *meta, u64 address, u64 size);

#endif
