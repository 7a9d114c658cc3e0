// SPDX-License-Identifier: GPL-2.0-only
/* From a ROM to a signed copy of FWSEC. */
#include <ctype.h>

#include "fuzz.h"
#include "logic/fwsec.h"

#define FRTS		0x1ffa00000ULL
#define MAX_IMAGES	8
#define IMAGE_UNIT	512
#define FALCON_MEMORY	SZ_128K
#define V3_SIGNATURES	44
#define MAPPER_COMMAND	44
#define COMMAND_FRTS	0x15
#define COMMAND_PADDED	48

static const u32 frts_command[] = { 1, 24, 0, 0, 0, 2, 1, 20, FRTS / SZ_4K, SZ_1M / SZ_4K, 2 };

/* On a card, a read beyond the source would be one of some other register. */
static void read_inside(const struct tcu_rom_source *source, u32 offset, u8 *to, u32 length)
{
	assert((u64)offset + length <= source->size);
	memcpy(to, (const u8 *)source->context + offset, length);
}

static const u8 *in_chain(const struct tcu_rom *rom, u64 offset, u64 length)
{
	assert(offset + length <= rom->chain_size);
	return (const u8 *)rom->source.context + rom->pci_offset + offset;
}

static void check_refusal(const struct tcu_rom *rom, int err)
{
	const char *next;

	assert(err == -EINVAL || err == -ENODATA);
	assert(rom->error && *rom->error);
	for (next = rom->error; *next; next++)
		assert(isprint((unsigned char)*next));
}

static void check_chain(const struct tcu_rom *rom)
{
	assert(!rom->error);
	assert(rom->image_count >= 1 && rom->image_count <= MAX_IMAGES);
	assert(rom->pci_offset % 4 == 0 && rom->chain_size % IMAGE_UNIT == 0);
	assert(rom->chain_size <= TCU_ROM_WINDOW_SIZE);
	assert((u64)rom->pci_offset + rom->chain_size <= rom->source.size);
	assert(rom->expansion_rom_offset < rom->chain_size);
}

static void check_descriptor(const struct tcu_fwsec_desc *desc)
{
	u32 data_start = tcu_fwsec_data_start(desc), size = tcu_fwsec_copy_size(desc);

	assert(desc->version == 2 || desc->version == 3);
	assert((u64)desc->imem_phys_base + desc->imem_size <= FALCON_MEMORY);
	assert((u64)desc->dmem_phys_base + desc->dmem_size <= FALCON_MEMORY);
	assert(data_start % TCU_FALCON_BLOCK == 0 && size % TCU_FALCON_BLOCK == 0);
	assert(desc->imem_size && desc->imem_size <= data_start);
	assert((u64)data_start + desc->dmem_size <= size && size <= 2 * FALCON_MEMORY);
}

/* Whatever the ROM says, FWSEC is told to set up FRTS, and where. */
static void check_command(const struct tcu_fwsec_desc *desc, const u8 *data)
{
	size_t i;

	assert(tcu_le32(data + desc->mapper_offset + MAPPER_COMMAND) == COMMAND_FRTS);
	for (i = 0; i < ARRAY_SIZE(frts_command); i++)
		assert(tcu_le32(data + desc->command_offset + i * sizeof(u32)) == frts_command[i]);
}

/* Apart from the command, the copy is the ROM's program. */
static void check_copy(const struct tcu_rom *rom, const u8 *copy)
{
	const struct tcu_fwsec_desc *desc = &rom->fwsec;
	u64 image = (u64)desc->offset + desc->size;
	const u8 *code = copy + (desc->version == 2 ? desc->imem_phys_base : 0);
	const u8 *data = copy + tcu_fwsec_data_start(desc);
	const u8 *original = in_chain(rom, image + desc->data_offset, desc->dmem_size);
	u8 *expected = duplicate((struct tcu_bytes){ original, desc->dmem_size });
	u32 mapper_command = desc->mapper_offset + MAPPER_COMMAND;

	memcpy(expected + mapper_command, data + mapper_command, sizeof(u32));
	memcpy(expected + desc->command_offset, data + desc->command_offset,
	       desc->command_size < COMMAND_PADDED ? sizeof(frts_command) : COMMAND_PADDED);
	assert(!memcmp(code, in_chain(rom, image, desc->imem_size), desc->imem_size));
	assert(!memcmp(data, expected, desc->dmem_size));
	check_command(desc, data);
	free(expected);
}

/* Each fuse version that the descriptor lists gets the next signature, and no other gets any. */
static void check_signatures(const struct tcu_rom *rom, u8 *copy)
{
	const struct tcu_fwsec_desc *desc = &rom->fwsec;
	const u8 *data = copy + tcu_fwsec_data_start(desc);
	u64 next = (u64)desc->offset + V3_SIGNATURES;
	unsigned int version;

	for (version = 0; version <= 32; version++) {
		bool is_listed = desc->signature_versions & BIT_ULL(version);
		int err = tcu_fwsec_sign(rom, copy, BIT_ULL(version) - 1);

		assert(err == (is_listed ? 0 : -ENOKEY));
		if (err)
			continue;
		assert(!memcmp(data + desc->pkc_offset, in_chain(rom, next, TCU_RSA3K_SIZE),
			       TCU_RSA3K_SIZE));
		next += TCU_RSA3K_SIZE;
	}
	assert(next == (u64)desc->offset + desc->size);
	check_command(desc, data);
}

bool fuzz_target(struct tcu_bytes input)
{
	struct tcu_rom rom;
	u8 *copy;
	int err;

	err = tcu_rom_parse(&rom, (struct tcu_rom_source){ read_inside, input.data, input.size });
	if (err) {
		check_refusal(&rom, err);
		return false;
	}
	check_chain(&rom);
	check_descriptor(&rom.fwsec);

	copy = must(calloc(1, tcu_fwsec_copy_size(&rom.fwsec)));
	tcu_fwsec_copy(&rom, copy, FRTS);
	check_copy(&rom, copy);
	if (rom.fwsec.version == 3)
		check_signatures(&rom, copy);
	free(copy);
	return true;
}
