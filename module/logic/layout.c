// SPDX-License-Identifier: GPL-2.0-only
/*
 * NVIDIA's layout rules, with the heap sizes that have worked with a payload.
 * The MMU lock is ignored on purpose: NVIDIA honours it on GA100 only, and on
 * a cold GeForce it spans most of VRAM.
 */
#include "layout.h"

#define RANGE_SCALE_MASK	0xf
#define RANGE_SIZE_SHIFT	4
#define RANGE_SIZE_MASK		0x3f
#define RANGE_ECC_RESERVED	BIT(30)

#define VGA_VALID		BIT(3)
#define VGA_ADDRESS_SHIFT	8

/* Only this much, at the top, is scrubbed before the Booter runs. */
#define SCRUBBED_SIZE		SZ_256M
#define FRTS_SIZE		SZ_1M
#define NON_WPR_HEAP_SIZE	SZ_1M

/* FWSEC takes its address as 32 bits' worth of 4 KiB pages. */
#define MAX_VRAM_SIZE		BIT_ULL(44)

#define META_MAGIC_VALUE	0xdc3aae21371a60b3ULL
#define META_REVISION_VALUE	1

/* 64-bit fields. All that follow them are zero. */
enum meta_field {
	META_MAGIC,
	META_REVISION,
	META_PAGE_TREE,
	META_IMAGE_SIZE,
	META_BOOTLOADER_ADDRESS,
	META_BOOTLOADER_SIZE,
	META_BOOTLOADER_CODE,
	META_BOOTLOADER_DATA,
	META_BOOTLOADER_MANIFEST,
	META_SIGNATURE_ADDRESS,
	META_SIGNATURE_SIZE,
	META_RESERVED_START,
	META_NON_WPR_HEAP,
	META_NON_WPR_HEAP_SIZE,
	META_WPR_START,
	META_HEAP,
	META_HEAP_SIZE,
	META_IMAGE_OFFSET,
	META_BOOTLOADER_OFFSET,
	META_FRTS,
	META_FRTS_SIZE,
	META_WPR_END,
	META_VRAM_SIZE,
	META_VGA,
	META_VGA_SIZE,
};

static u64 vram_from_range(u32 value)
{
	u64 size = (u64)(value >> RANGE_SIZE_SHIFT & RANGE_SIZE_MASK) * SZ_1M;

	size <<= value & RANGE_SCALE_MASK;
	return value & RANGE_ECC_RESERVED ? size / 16 * 15 : size;
}

static u64 vram_from_mib(u32 value)
{
	return (u64)value * SZ_1M;
}

static const struct family_rules {
	u64 (*vram_size)(u32 value);
	u32 heap_base;
	u32 heap_per_gib;
} family_rules[TCU_FAMILY_COUNT] = {
	[TCU_TURING]	= { vram_from_range, 104 * SZ_1M, 96 * 1024 },
	[TCU_AMPERE]	= { vram_from_mib, 88 * SZ_1M, 0 },
	[TCU_ADA]	= { vram_from_mib, 88 * SZ_1M, 0 },
};

static u64 vga_workspace(u32 value, u64 vram_size)
{
	u64 address = (u64)(value >> VGA_ADDRESS_SHIFT) * SZ_64K;

	if (!(value & VGA_VALID))
		return vram_size - SZ_1M;
	return address < vram_size - SZ_1M ? vram_size - SZ_128K : address;
}

int tcu_layout_compute(struct tcu_layout *layout, const struct tcu_layout_input *input)
{
	const struct family_rules *rules = &family_rules[input->family];
	u64 vram_size = rules->vram_size(input->vram_register);
	u64 heap_size;

	if (vram_size < SCRUBBED_SIZE || vram_size > MAX_VRAM_SIZE)
		return -ERANGE;

	heap_size = ALIGN(vram_size, SZ_1G) / SZ_1G * rules->heap_per_gib;
	heap_size = rules->heap_base + ALIGN(heap_size, SZ_1M);

	layout->vram_size = vram_size;
	layout->vga = vga_workspace(input->vga_register, vram_size);
	layout->wpr_end = ALIGN_DOWN(layout->vga, SZ_128K);
	layout->frts = layout->wpr_end - FRTS_SIZE;
	layout->bootloader = ALIGN_DOWN(layout->frts - input->bootloader_size, SZ_4K);
	layout->image = ALIGN_DOWN(layout->bootloader - input->image_size, SZ_64K);
	layout->heap = ALIGN_DOWN(layout->image - heap_size, SZ_1M);
	layout->heap_size = ALIGN_DOWN(layout->image - layout->heap, SZ_1M);
	layout->wpr_start = layout->heap - SZ_1M;
	layout->non_wpr = layout->wpr_start - NON_WPR_HEAP_SIZE;

	/* An address that wrapped below zero fails the second test too. */
	if (layout->vga >= vram_size || vram_size - layout->non_wpr > SCRUBBED_SIZE)
		return -ERANGE;
	return 0;
}

static void put_field(u8 *meta, enum meta_field field, u64 value)
{
	tcu_put_le64(meta + field * sizeof(u64), value);
}

void tcu_wpr_meta_fill(u8 *meta, const struct tcu_layout *layout,
		       const struct tcu_boot_sources *sources)
{
	const struct tcu_bootloader *bootloader = sources->bootloader_desc;

	memset(meta, 0, TCU_WPR_META_SIZE);
	put_field(meta, META_MAGIC, META_MAGIC_VALUE);
	put_field(meta, META_REVISION, META_REVISION_VALUE);
	put_field(meta, META_PAGE_TREE, sources->page_tree);
	put_field(meta, META_IMAGE_SIZE, sources->image_size);
	put_field(meta, META_BOOTLOADER_ADDRESS, sources->bootloader);
	put_field(meta, META_BOOTLOADER_SIZE, bootloader->image.size);
	put_field(meta, META_BOOTLOADER_CODE, bootloader->code_offset);
	put_field(meta, META_BOOTLOADER_DATA, bootloader->data_offset);
	put_field(meta, META_BOOTLOADER_MANIFEST, bootloader->manifest_offset);
	put_field(meta, META_RESERVED_START, layout->non_wpr);
	put_field(meta, META_NON_WPR_HEAP, layout->non_wpr);
	put_field(meta, META_NON_WPR_HEAP_SIZE, NON_WPR_HEAP_SIZE);
	put_field(meta, META_WPR_START, layout->wpr_start);
	put_field(meta, META_HEAP, layout->heap);
	put_field(meta, META_HEAP_SIZE, layout->heap_size);
	put_field(meta, META_IMAGE_OFFSET, layout->image);
	put_field(meta, META_BOOTLOADER_OFFSET, layout->bootloader);
	put_field(meta, META_FRTS, layout->frts);
	put_field(meta, META_FRTS_SIZE, FRTS_SIZE);
	put_field(meta, META_WPR_END, layout->wpr_end);
	put_field(meta, META_VRAM_SIZE, layout->vram_size);
	put_field(meta, META_VGA, layout->vga);
	put_field(meta, META_VGA_SIZE, layout->vram_size - layout->vga);
}

void tcu_wpr_meta_set_signature(u8 *meta, u64 address, u64 size)
{
	put_field(meta, META_SIGNATURE_ADDRESS, address);
	put_field(meta, META_SIGNATURE_SIZE, size);
}
