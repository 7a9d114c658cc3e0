// SPDX-License-Identifier: GPL-2.0-only
/*
 * The outer shape of a ROM: an optional flash header, then a chain of images.
 * The PCI "last image" flag is set before the images that hold FWSEC; only
 * NVIDIA's NPDE extension leads on to them.
 */
#include "rom.h"

#define IFR_MAGIC		0x4947564e	/* "NVGI" */
#define IFR_VERSION		5
#define IFR_FIXED_SIZE		6
#define IFR_FIXED_SIZE_MASK	0x7fff
#define IFR_TOTAL_SIZE		8
#define IFR_TOTAL_SIZE_MASK	0xfffff
#define IFR_SIZE		12
#define IFR_DIRECTORY_GAP	4096
#define DIRECTORY_MAGIC		0x44524652	/* "RFRD" */
#define DIRECTORY_FIRST_IMAGE	8

#define IMAGE_MAGIC_PCI		0xaa55
#define IMAGE_MAGIC_NV		0x4e56
#define IMAGE_MAGIC_NV2		0xbb77
#define IMAGE_PCIR_POINTER	0x18
#define IMAGE_HEADER_SIZE	0x1a
#define IMAGE_UNIT		512
#define IMAGE_LAST		BIT(7)
#define MAX_IMAGES		8

#define PCIR_MAGIC		0x52494350	/* "PCIR" */
#define PCIR_MAGIC_NPDS		0x5344504e	/* "NPDS" */
#define PCIR_MAGIC_RGIS		0x53494752	/* "RGIS" */
#define PCIR_DEVICE_ID		0x06
#define PCIR_LENGTH		0x0a
#define PCIR_IMAGE_LENGTH	0x10
#define PCIR_CODE_TYPE		0x14
#define PCIR_FLAGS		0x15
#define PCIR_SIZE		0x16
#define CODE_TYPE_BASE		0x00
#define CODE_TYPE_EXTENSION	0xe0

#define NPDE_MAGIC		0x4544504e	/* "NPDE" */
#define NPDE_ALIGNMENT		16
#define NPDE_REVISION		0x04
#define NPDE_REVISION_1_0	0x100
#define NPDE_REVISION_1_1	0x101
#define NPDE_LENGTH		0x06
#define NPDE_IMAGE_LENGTH	0x08
#define NPDE_FLAGS		0x0a
#define NPDE_SIZE		0x0b

struct image {
	u32 length;
	u16 device_id;
	u8 type;
	bool last;
};

static void read_memory(const struct tcu_rom_source *source, u32 offset, u8 *to, u32 length)
{
	memcpy(to, (const u8 *)source->context + offset, length);
}

struct tcu_rom_source tcu_rom_from_memory(const u8 *data, u32 size)
{
	return (struct tcu_rom_source){ .read = read_memory, .context = data, .size = size };
}

static bool read_source(const struct tcu_rom *rom, u64 offset, u8 *to, u32 length)
{
	if (!tcu_fits(offset, length, rom->source.size))
		return false;
	rom->source.read(&rom->source, offset, to, length);
	return true;
}

static bool read_source_word(const struct tcu_rom *rom, u64 offset, u32 *value)
{
	u8 word[4];

	if (!read_source(rom, offset, word, sizeof(word)))
		return false;
	*value = tcu_le32(word);
	return true;
}

bool tcu_rom_read(const struct tcu_rom *rom, u64 offset, u8 *to, u32 length)
{
	return tcu_fits(offset, length, rom->chain_size) &&
	       read_source(rom, rom->pci_offset + offset, to, length);
}

static int ends_early(struct tcu_rom *rom)
{
	rom->error = "truncated: the ROM ends before its image chain does";
	return -ENODATA;
}

static bool is_image_magic(u16 magic)
{
	return magic == IMAGE_MAGIC_PCI || magic == IMAGE_MAGIC_NV || magic == IMAGE_MAGIC_NV2;
}

static int find_first_image(struct tcu_rom *rom)
{
	u32 directory, magic;
	u8 ifr[IFR_SIZE];
	u64 pointer;

	if (!read_source(rom, 0, ifr, sizeof(ifr)))
		return tcu_rom_refuse(rom, "too short to be a ROM");
	if (is_image_magic(tcu_le16(ifr)))
		return 0;
	if (tcu_le32(ifr) != IFR_MAGIC)
		return tcu_rom_refuse(rom, "starts with neither a PCI image nor a flash header");
	rom->has_flash_header = true;

	switch (ifr[IFR_VERSION]) {
	case 1:
	case 2:
		pointer = (tcu_le16(ifr + IFR_FIXED_SIZE) & IFR_FIXED_SIZE_MASK) + 4;
		break;
	case 3:
		if (!read_source_word(rom, tcu_le32(ifr + IFR_TOTAL_SIZE) & IFR_TOTAL_SIZE_MASK,
				      &directory))
			return ends_early(rom);
		pointer = (u64)directory + IFR_DIRECTORY_GAP;
		if (!read_source_word(rom, pointer, &magic) || magic != DIRECTORY_MAGIC)
			return tcu_rom_refuse(rom, "the flash header leads to no directory");
		pointer += DIRECTORY_FIRST_IMAGE;
		break;
	default:
		return tcu_rom_refuse(rom, "unknown flash header version");
	}

	if (!read_source_word(rom, pointer, &rom->pci_offset))
		return ends_early(rom);
	if (rom->pci_offset % 4)
		return tcu_rom_refuse(rom, "the first image is misaligned");
	return 0;
}

static void apply_npde(const struct tcu_rom *rom, u64 offset, struct image *image)
{
	u8 npde[NPDE_SIZE];
	u16 revision;
	u32 length;

	if (!read_source(rom, offset, npde, sizeof(npde)) || tcu_le32(npde) != NPDE_MAGIC)
		return;
	revision = tcu_le16(npde + NPDE_REVISION);
	if (revision != NPDE_REVISION_1_0 && revision != NPDE_REVISION_1_1)
		return;

	length = tcu_le16(npde + NPDE_IMAGE_LENGTH) * IMAGE_UNIT;
	if (tcu_le16(npde + NPDE_LENGTH) >= NPDE_SIZE)
		image->last = npde[NPDE_FLAGS] & IMAGE_LAST;
	else if (length < image->length)
		image->last = false;
	image->length = length;
}

static int read_image(struct tcu_rom *rom, u32 offset, struct image *image)
{
	u8 header[IMAGE_HEADER_SIZE], pcir[PCIR_SIZE];
	u64 start = (u64)rom->pci_offset + offset;
	u32 pointer, magic;

	if (!read_source(rom, start, header, sizeof(header)))
		return ends_early(rom);
	if (!is_image_magic(tcu_le16(header)))
		return tcu_rom_refuse(rom, "an image in the chain has no signature");

	pointer = tcu_le16(header + IMAGE_PCIR_POINTER);
	if (!read_source(rom, start + pointer, pcir, sizeof(pcir)))
		return ends_early(rom);
	magic = tcu_le32(pcir);
	if (magic != PCIR_MAGIC && magic != PCIR_MAGIC_NPDS && magic != PCIR_MAGIC_RGIS)
		return tcu_rom_refuse(rom, "an image in the chain has no PCI data structure");

	image->length = tcu_le16(pcir + PCIR_IMAGE_LENGTH) * IMAGE_UNIT;
	image->device_id = tcu_le16(pcir + PCIR_DEVICE_ID);
	image->type = pcir[PCIR_CODE_TYPE];
	image->last = pcir[PCIR_FLAGS] & IMAGE_LAST;
	apply_npde(rom, start + ALIGN(pointer + tcu_le16(pcir + PCIR_LENGTH), NPDE_ALIGNMENT),
		   image);

	if (!image->length)
		return tcu_rom_refuse(rom, "an image in the chain has no length");
	return 0;
}

int tcu_rom_walk_chain(struct tcu_rom *rom)
{
	u32 offset = 0, count = 0, base_length = 0, extension_offset = 0;
	bool has_extension = false;
	struct image image;
	int err;

	err = find_first_image(rom);
	if (err)
		return err;

	do {
		if (count == MAX_IMAGES)
			return tcu_rom_refuse(rom, "the chain has more than eight images");
		err = read_image(rom, offset, &image);
		if (err)
			return err;

		if (!count++)
			rom->device_id = image.device_id;
		if (image.type == CODE_TYPE_BASE && !base_length)
			base_length = image.length;
		if (image.type == CODE_TYPE_EXTENSION && !has_extension) {
			extension_offset = offset;
			has_extension = true;
		}

		offset += image.length;
		if (offset > TCU_ROM_WINDOW_SIZE)
			return tcu_rom_refuse(rom, "the chain is longer than the 1 MiB ROM window");
		if (!tcu_fits(rom->pci_offset, offset, rom->source.size))
			return ends_early(rom);
	} while (!image.last);

	rom->image_count = count;
	rom->chain_size = offset;

	/* The ROM's own pointers leave out what lies between, normally the EFI image. */
	if (has_extension && base_length) {
		if (extension_offset < base_length)
			return tcu_rom_refuse(rom, "an extension image precedes the base image");
		rom->expansion_rom_offset = extension_offset - base_length;
	}
	return 0;
}
