// SPDX-License-Identifier: GPL-2.0-only
/*
 * The worked layouts: addresses from other projects' logs of real cards, or
 * worked out from NVIDIA's rules where a log leaves one out.
 */
#include <kselftest_harness.h>

#include "logic/layout.h"

#define ROUNDS		500000
#define NO_WORKSPACE	0x1
#define VGA_VALID	0x8
#define TU10X_610	0x1bfadc8
#define TU10X_570	0x1b34ea0
#define GA10X_610	84226048
#define GA10X_570	63541248

static const struct worked {
	struct tcu_layout_input input;
	struct tcu_layout expected;
} worked[] = {
	{ { TCU_ADA, 8188, NO_WORKSPACE, 36864, GA10X_610 },
	  { 0x1ffc00000, 0x1ffb00000, 0x1ffb00000, 0x1ffa00000, 0x1ff9f7000, 0x1fa9a0000,
	    0x1f5100000, 0x5800000, 0x1f5000000, 0x1f4f00000 } },
	{ { TCU_AMPERE, 24564, NO_WORKSPACE, 24576, GA10X_610 },
	  { 0x5ff400000, 0x5ff300000, 0x5ff300000, 0x5ff200000, 0x5ff1fa000, 0x5fa1a0000,
	    0x5f4900000, 0x5800000, 0x5f4800000, 0x5f4700000 } },
	{ { TCU_ADA, 8188, NO_WORKSPACE, 36864, GA10X_570 },
	  { 0x1ffc00000, 0x1ffb00000, 0x1ffb00000, 0x1ffa00000, 0x1ff9f7000, 0x1fbd50000,
	    0x1f6500000, 0x5800000, 0x1f6400000, 0x1f6300000 } },
	{ { TCU_AMPERE, 24564, NO_WORKSPACE, 24576, GA10X_570 },
	  { 0x5ff400000, 0x5ff300000, 0x5ff300000, 0x5ff200000, 0x5ff1fa000, 0x5fb560000,
	    0x5f5d00000, 0x5800000, 0x5f5c00000, 0x5f5b00000 } },
	{ { TCU_TURING, 0x188, NO_WORKSPACE, 0x1000, TU10X_610 },
	  { 0x180000000, 0x17ff00000, 0x17ff00000, 0x17fe00000, 0x17fdff000, 0x17e200000,
	    0x177900000, 0x6900000, 0x177800000, 0x177700000 } },
	{ { TCU_TURING, 0x188, NO_WORKSPACE, 0x1000, TU10X_570 },
	  { 0x180000000, 0x17ff00000, 0x17ff00000, 0x17fe00000, 0x17fdff000, 0x17e2c0000,
	    0x177900000, 0x6900000, 0x177800000, 0x177700000 } },
	{ { TCU_TURING, 0x208, NO_WORKSPACE, 0x6000, TU10X_610 },
	  { 0x200000000, 0x1fff00000, 0x1fff00000, 0x1ffe00000, 0x1ffdfa000, 0x1fe1f0000,
	    0x1f7800000, 0x6900000, 0x1f7700000, 0x1f7600000 } },
};

static int compute(struct tcu_layout *layout, enum tcu_family family, u32 vram, u32 vga)
{
	const struct tcu_layout_input input = { family, vram, vga, 0x1000, TU10X_610 };

	return tcu_layout_compute(layout, &input);
}

TEST(worked_layouts)
{
	struct tcu_layout got;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(worked); i++) {
		ASSERT_EQ(0, tcu_layout_compute(&got, &worked[i].input));
		EXPECT_EQ(0, memcmp(&got, &worked[i].expected, sizeof(got)))
			TH_LOG("layout %zu has its image at %#llx", i, got.image);
	}
}

TEST(turing_heap_grows_with_memory)
{
	static const struct { u32 range, gib, heap_mib; } sizes[] = {
		{ 0x288, 10, 105 }, { 0x2c8, 11, 106 }, { 0x308, 12, 106 },
		{ 0x2c9, 22, 107 }, { 0x309, 24, 107 },
	};
	struct tcu_layout got;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(sizes); i++) {
		ASSERT_EQ(0, compute(&got, TCU_TURING, sizes[i].range, NO_WORKSPACE));
		EXPECT_EQ((u64)sizes[i].gib << 30, got.vram_size);
		EXPECT_EQ((u64)sizes[i].heap_mib << 20, got.heap_size);
	}
}

TEST(turing_ecc_takes_a_sixteenth)
{
	struct tcu_layout got;

	ASSERT_EQ(0, compute(&got, TCU_TURING, 0x40000208, NO_WORKSPACE));
	EXPECT_EQ(0x1e0000000, got.vram_size);
}

TEST(valid_workspace)
{
	struct tcu_layout got;

	/* An 11 GiB card as logged, whose workspace is far down and so is moved. */
	ASSERT_EQ(0, compute(&got, TCU_TURING, 0x2c8, 0x20e09));
	EXPECT_EQ(0x2bfee0000, got.frts);

	ASSERT_EQ(0, compute(&got, TCU_AMPERE, 8192, 0x1fff509));
	EXPECT_EQ(0x1fff50000, got.vga);
	EXPECT_EQ(0x1fff40000, got.wpr_end);
}

TEST(nonsense_is_refused)
{
	struct tcu_layout_input input = { TCU_ADA, 8192, NO_WORKSPACE, 0x1000, 170 << 20 };
	struct tcu_layout got;

	EXPECT_EQ(-ERANGE, compute(&got, TCU_AMPERE, 0, NO_WORKSPACE));
	EXPECT_EQ(-ERANGE, compute(&got, TCU_AMPERE, 255, NO_WORKSPACE));
	EXPECT_EQ(-ERANGE, compute(&got, TCU_AMPERE, 0xbadf5040, NO_WORKSPACE));
	EXPECT_EQ(-ERANGE, compute(&got, TCU_TURING, 0x008, NO_WORKSPACE));
	EXPECT_EQ(-ERANGE, compute(&got, TCU_AMPERE, 8192, 0x2000009));

	/* Past the scrubbed top of memory, and then past the bottom of all of it. */
	EXPECT_EQ(-ERANGE, tcu_layout_compute(&got, &input));
	input.vram_register = 256;
	input.image_size = 0xf0000000;
	EXPECT_EQ(-ERANGE, tcu_layout_compute(&got, &input));
}

TEST(metadata)
{
	static const u64 expected[TCU_WPR_META_SIZE / sizeof(u64)] = {
		0xdc3aae21371a60b3, 1, 0xa000, GA10X_610, 0xb000, 36864, 0x4800, 0x800, 0,
		0xc000, 64000, 0x1f4f00000, 0x1f4f00000, 0x100000, 0x1f5000000, 0x1f5100000,
		0x5800000, 0x1fa9a0000, 0x1ff9f7000, 0x1ffa00000, 0x100000, 0x1ffb00000,
		0x1ffc00000, 0x1ffb00000, 0x100000,
	};
	const struct tcu_bootloader bootloader = { { NULL, 36864 }, 0x4800, 0x800, 0 };
	const struct tcu_boot_sources sources = { 0xa000, GA10X_610, 0xb000, &bootloader };
	u8 meta[TCU_WPR_META_SIZE];
	size_t i;

	memset(meta, 0xff, sizeof(meta));
	tcu_wpr_meta_fill(meta, &worked[0].expected, &sources);
	tcu_wpr_meta_set_signature(meta, 0xc000, 64000);
	for (i = 0; i < ARRAY_SIZE(expected); i++)
		EXPECT_EQ(expected[i], tcu_le64(meta + i * sizeof(u64)))
			TH_LOG("at byte %zu", i * sizeof(u64));
}

static u32 random_word(void)
{
	return (u32)random() << 16 ^ random();
}

/* Of any magnitude, which a uniform word is not. */
static u32 random_size(void)
{
	return random_word() >> random() % 32;
}

static struct tcu_layout_input random_input(void)
{
	struct tcu_layout_input input = { .family = random() % TCU_FAMILY_COUNT };
	struct tcu_layout plain;

	input.vram_register = input.family == TCU_TURING ? random_word() : random_size();
	input.vga_register = random_size();
	input.bootloader_size = random_size();
	input.image_size = random_size();

	/* A workspace counts only in the last MiB, where chance would never put it. */
	if (random() % 2 && !compute(&plain, input.family, input.vram_register, NO_WORKSPACE))
		input.vga_register = (plain.vram_size / SZ_64K - random() % 20) << 8 | VGA_VALID;
	return input;
}

/* From the top down: each is aligned, ends before the last begins, and wastes little. */
static void check_regions(struct __test_metadata *_metadata, const struct tcu_layout *layout,
			  const struct tcu_layout_input *input)
{
	const struct { u64 start, size, alignment; } regions[] = {
		{ layout->wpr_end, 0, SZ_128K },
		{ layout->frts, SZ_1M, SZ_128K },
		{ layout->bootloader, input->bootloader_size, SZ_4K },
		{ layout->image, input->image_size, SZ_64K },
		{ layout->heap, layout->heap_size, SZ_1M },
		{ layout->wpr_start, SZ_1M, SZ_1M },
		{ layout->non_wpr, SZ_1M, SZ_1M },
	};
	u64 top = layout->vga;
	size_t i;

	ASSERT_LT(top, layout->vram_size);
	ASSERT_LE(layout->vram_size - top, SZ_1M);
	for (i = 0; i < ARRAY_SIZE(regions); top = regions[i++].start) {
		ASSERT_EQ(0, regions[i].start % regions[i].alignment);
		ASSERT_LE(regions[i].start, top);
		ASSERT_LE(regions[i].size, top - regions[i].start);
		ASSERT_LT(top - regions[i].start - regions[i].size, regions[i].alignment);
	}
	ASSERT_LE(layout->vram_size - top, SZ_256M);
}

TEST(any_layout_is_ordered_aligned_and_disjoint)
{
	int round, accepted = 0;
	struct tcu_layout got;

	srandom(1);
	for (round = 0; round < ROUNDS; round++) {
		struct tcu_layout_input input = random_input();
		int err = tcu_layout_compute(&got, &input);

		if (err) {
			ASSERT_EQ(-ERANGE, err);
			continue;
		}
		check_regions(_metadata, &got, &input);
		ASSERT_GE(got.heap_size, 88 * SZ_1M);
		ASSERT_EQ(0, got.frts / SZ_4K >> 32);
		accepted++;
	}
	EXPECT_GT(accepted, ROUNDS / 10);
	EXPECT_LT(accepted, ROUNDS - ROUNDS / 10);
}

TEST(every_memory_size_up_to_64_gib_has_room)
{
	struct tcu_layout_input input = { TCU_ADA, 256, NO_WORKSPACE, 36864, GA10X_610 };
	struct tcu_layout got;

	for (; input.vram_register <= 64 * 1024; input.vram_register++) {
		ASSERT_EQ(0, tcu_layout_compute(&got, &input));
		ASSERT_EQ((u64)input.vram_register * SZ_1M, got.vram_size);
		check_regions(_metadata, &got, &input);
	}
}

TEST_HARNESS_MAIN
