// SPDX-License-Identifier: GPL-2.0-only
/*
 * The ROM parser on the made-up ROMs, in forms and with damage that the real
 * dumps do not show. The tool's suite has the real ones.
 */
#include <kselftest_harness.h>

#include "files.h"
#include "logic/fwsec.h"

#define DAMAGE_ROUNDS	200000
#define HEADER_ROOM	0x2000
#define FRTS		0x1ffa00000ULL

FIXTURE(rom) {
	u8 *data;
	size_t size;
	struct tcu_rom intact;
};

FIXTURE_VARIANT(rom) {
	const char *file;
	u32 version;
};

FIXTURE_VARIANT_ADD(rom, turing) { "turing.rom", 2 };
FIXTURE_VARIANT_ADD(rom, ampere) { "ampere.rom", 3 };
FIXTURE_VARIANT_ADD(rom, ada) { "ada.rom", 3 };

static int parse(struct tcu_rom *rom, const u8 *data, size_t size)
{
	return tcu_rom_parse(rom, tcu_rom_from_memory(data, size));
}

static const char *refusal(const u8 *data, size_t size)
{
	struct tcu_rom rom;

	return parse(&rom, data, size) ? rom.error : "accepted";
}

/* Exactly the size asked for, so that the sanitizer sees any write beyond it. */
static u8 *make_copy(const struct tcu_rom *rom)
{
	u8 *copy = calloc(1, tcu_fwsec_copy_size(&rom->fwsec));

	if (!copy)
		abort();
	tcu_fwsec_copy(rom, copy, FRTS);
	return copy;
}

FIXTURE_SETUP(rom)
{
	self->data = read_file("TCU_FIXTURES", variant->file, &self->size);
	ASSERT_EQ(0, parse(&self->intact, self->data, self->size));
	ASSERT_EQ(variant->version, self->intact.fwsec.version);
}

FIXTURE_TEARDOWN(rom)
{
	free(self->data);
}

TEST_F(rom, frts_command)
{
	static const u32 expected[] = { 1, 24, 0, 0, 0, 2, 1, 20, FRTS >> 12, 0x100, 2, 0 };
	const struct tcu_fwsec_desc *desc = &self->intact.fwsec;
	u8 *copy = make_copy(&self->intact), *data = copy + tcu_fwsec_data_start(desc);
	size_t i;

	EXPECT_EQ(0, memcmp(copy, self->data + desc->offset + desc->size, desc->imem_size));
	EXPECT_EQ(0x15, tcu_le32(data + desc->mapper_offset + 44));
	for (i = 0; i < ARRAY_SIZE(expected); i++)
		EXPECT_EQ(expected[i], tcu_le32(data + desc->command_offset + i * sizeof(u32)));
	free(copy);
}

TEST_F(rom, flash_headers)
{
	static u8 flash[TCU_ROM_WINDOW_SIZE];
	size_t size = HEADER_ROOM + self->size;
	struct tcu_rom rom;

	memcpy(flash + HEADER_ROOM, self->data, self->size);
	tcu_put_le32(flash, 0x4947564e);
	tcu_put_le32(flash + 4, 0x20 << 16 | 2 << 8);
	tcu_put_le32(flash + 0x24, HEADER_ROOM);
	ASSERT_EQ(0, parse(&rom, flash, size));
	EXPECT_EQ(HEADER_ROOM, rom.pci_offset);
	EXPECT_EQ(self->intact.fwsec.offset, rom.fwsec.offset);

	tcu_put_le32(flash + 0x24, HEADER_ROOM + 2);
	EXPECT_STREQ("the first image is misaligned", refusal(flash, size));
	flash[5] = 3;
	EXPECT_STREQ("the flash header leads to no directory", refusal(flash, size));
	flash[5] = 4;
	EXPECT_STREQ("unknown flash header version", refusal(flash, size));
}

TEST_F(rom, every_truncation_is_refused)
{
	struct tcu_rom rom;
	size_t size;

	for (size = 12; size < self->intact.chain_size; size++)
		ASSERT_EQ(-ENODATA, parse(&rom, self->data, size));
	EXPECT_STREQ("too short to be a ROM", refusal(self->data, 11));
}

TEST_F(rom, damage_is_named)
{
	const struct tcu_fwsec_desc *desc = &self->intact.fwsec;
	u8 *bit = memmem(self->data, self->size, "\377\270BIT", 6);
	u8 *data = self->data + desc->offset + desc->size + desc->data_offset;

	/* From the inside out, so that each is the first that the parser meets. */
	tcu_put_le32(data + desc->mapper_offset + 12, 40);
	EXPECT_STREQ("FWSEC's command buffer is too small or outside its data",
		     refusal(self->data, self->size));
	tcu_put_le32(self->data + desc->offset + 4, 0xffffff00);
	EXPECT_STREQ("FWSEC runs past the end of the ROM", refusal(self->data, self->size));
	self->data[desc->offset + 1] = 4;
	EXPECT_STREQ("FWSEC's descriptor has an unknown version or size",
		     refusal(self->data, self->size));

	for (; bit; bit = memmem(bit + 1, self->data + self->size - bit - 1, "\377\270BIT", 6))
		bit[8] = 0;
	EXPECT_STREQ("there is no BIT table", refusal(self->data, self->size));
	self->data[0] = 0;
	EXPECT_STREQ("starts with neither a PCI image nor a flash header",
		     refusal(self->data, self->size));
}

TEST_F(rom, the_command_may_touch_the_mapper_but_not_overlap_it)
{
	static const char overlaps[] = "FWSEC's command buffer overlaps its mapper";
	const struct tcu_fwsec_desc *desc = &self->intact.fwsec;
	u8 *data = self->data + desc->offset + desc->size + desc->data_offset;
	u8 *command_offset = data + desc->mapper_offset + 8;

	tcu_put_le32(command_offset, desc->mapper_offset - 48);
	EXPECT_STREQ("accepted", refusal(self->data, self->size));
	tcu_put_le32(command_offset, desc->mapper_offset - 47);
	EXPECT_STREQ(overlaps, refusal(self->data, self->size));
	tcu_put_le32(command_offset, desc->mapper_offset + 63);
	EXPECT_STREQ(overlaps, refusal(self->data, self->size));
	tcu_put_le32(command_offset, desc->mapper_offset + 64);
	EXPECT_STRNE(overlaps, refusal(self->data, self->size));
}

TEST_F(rom, whatever_parses_can_be_copied)
{
	int round, accepted = 0, refused = 0;
	struct tcu_rom rom;

	srandom(1);
	for (round = 0; round < DAMAGE_ROUNDS; round++) {
		/* Every other round aims at the descriptor, where the sizes are. */
		size_t offset = round % 2 ? random() % self->size :
					    self->intact.fwsec.offset + (size_t)random() % 60;
		u8 intact = self->data[offset], *copy;

		self->data[offset] = random();
		if (parse(&rom, self->data, self->size)) {
			ASSERT_NE(NULL, rom.error);
			refused++;
		} else {
			copy = make_copy(&rom);
			if (rom.fwsec.version == 3)
				tcu_fwsec_sign(&rom, copy, random() % 8);
			free(copy);
			accepted++;
		}
		self->data[offset] = intact;
	}
	EXPECT_GT(accepted, 0);
	EXPECT_GT(refused, 0);
}

TEST(signature_follows_the_fuse)
{
	size_t size;
	u8 *data = read_file("TCU_FIXTURES", "ampere.rom", &size), *copy, *slot, *signatures;
	struct tcu_rom rom;

	/* Versions 0, 2 and 3 in place of 0, 1 and 2, so that index and version differ. */
	ASSERT_EQ(0, parse(&rom, data, size));
	data[rom.fwsec.offset + 40] = 0xd;
	ASSERT_EQ(0, parse(&rom, data, size));
	copy = make_copy(&rom);
	slot = copy + tcu_fwsec_data_start(&rom.fwsec) + rom.fwsec.pkc_offset;
	signatures = data + rom.fwsec.offset + 44;

	ASSERT_EQ(0, tcu_fwsec_sign(&rom, copy, 0));
	EXPECT_EQ(0, memcmp(slot, signatures, TCU_RSA3K_SIZE));
	ASSERT_EQ(0, tcu_fwsec_sign(&rom, copy, 0x3));
	EXPECT_EQ(0, memcmp(slot, signatures + TCU_RSA3K_SIZE, TCU_RSA3K_SIZE));
	EXPECT_EQ(-ENOKEY, tcu_fwsec_sign(&rom, copy, 0x1));
	EXPECT_EQ(-ENOKEY, tcu_fwsec_sign(&rom, copy, 0xffffffff));
	free(copy);
	free(data);
}

TEST(the_signature_may_not_overlap_the_command)
{
	static const char overlaps[] =
		"FWSEC's signature slot overlaps its mapper or command buffer";
	size_t size;
	u8 *data = read_file("TCU_FIXTURES", "ampere.rom", &size), *pkc_offset;
	struct tcu_rom rom;

	ASSERT_EQ(0, parse(&rom, data, size));
	pkc_offset = data + rom.fwsec.offset + 8;

	tcu_put_le32(pkc_offset, rom.fwsec.mapper_offset + 63);
	EXPECT_STREQ(overlaps, refusal(data, size));
	tcu_put_le32(pkc_offset, rom.fwsec.mapper_offset + 64);
	EXPECT_STREQ("accepted", refusal(data, size));
	tcu_put_le32(pkc_offset, rom.fwsec.command_offset - TCU_RSA3K_SIZE);
	EXPECT_STREQ("accepted", refusal(data, size));
	tcu_put_le32(pkc_offset, rom.fwsec.command_offset - TCU_RSA3K_SIZE + 1);
	EXPECT_STREQ(overlaps, refusal(data, size));
	free(data);
}

TEST_HARNESS_MAIN
