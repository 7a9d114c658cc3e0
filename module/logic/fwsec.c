// SPDX-License-Identifier: GPL-2.0-only
/*
 * FWSEC's descriptor and application interface. Parsing checks every range
 * that copying relies on, so a ROM that parses can always be copied.
 */
#include "fwsec.h"

#define DESC_VERSIONED		BIT(0)
#define DESC_VERSION		1
#define DESC_SIZE		2
#define DESC_STORED_SIZE	4

#define V2_VIRTUAL_ENTRY	12
#define V2_INTERFACE		16
#define V2_IMEM_PHYS_BASE	20
#define V2_IMEM_SIZE		24
#define V2_IMEM_VIRT_BASE	28
#define V2_SECURE_BASE		32
#define V2_SECURE_SIZE		36
#define V2_DATA_OFFSET		40
#define V2_DMEM_PHYS_BASE	44
#define V2_DMEM_SIZE		48
#define V2_SIZE			60

#define V3_PKC_OFFSET		8
#define V3_INTERFACE		12
#define V3_IMEM_PHYS_BASE	16
#define V3_IMEM_SIZE		20
#define V3_IMEM_VIRT_BASE	24
#define V3_DMEM_PHYS_BASE	28
#define V3_DMEM_SIZE		32
#define V3_ENGINE_ID_MASK	36
#define V3_UCODE_ID		38
#define V3_SIGNATURE_COUNT	39
#define V3_SIGNATURE_VERSIONS	40
#define V3_SIZE			44
#define ENGINE_ID_MASK_GSP	0x400
#define MAX_UCODE_ID		16

#define INTERFACE_VERSION	0
#define INTERFACE_HEADER_SIZE	1
#define INTERFACE_ENTRY_SIZE	2
#define INTERFACE_ENTRY_COUNT	3
#define INTERFACE_SIZE		4
#define ENTRY_OFFSET		4
#define ENTRY_SIZE		8
#define ENTRY_ID_MAPPER		4

#define MAPPER_COMMAND_OFFSET	8
#define MAPPER_COMMAND_SIZE	12
#define MAPPER_COMMAND		44
#define MAPPER_SIZE		64
#define COMMAND_FRTS		0x15

#define READ_VBIOS_VERSION	0
#define READ_VBIOS_LENGTH	4
#define READ_VBIOS_FLAGS	20
#define READ_VBIOS_SIZE		24
#define READ_VBIOS_FLAGS_VALUE	2
#define REGION_VERSION		0
#define REGION_LENGTH		4
#define REGION_FIRST_PAGE	8
#define REGION_PAGES		12
#define REGION_MEDIA		16
#define REGION_SIZE		20
#define REGION_MEDIA_VRAM	2
#define FRTS_COMMAND_SIZE	(READ_VBIOS_SIZE + REGION_SIZE)
#define FRTS_COMMAND_PADDED	48

static u64 whole_blocks(u64 size)
{
	return ALIGN(size, TCU_FALCON_BLOCK);
}

static u64 image_offset(const struct tcu_fwsec_desc *desc)
{
	return (u64)desc->offset + desc->size;
}

/* Version 3 is copied as whole blocks, whatever follows it in the ROM. */
static u64 image_size(const struct tcu_fwsec_desc *desc)
{
	return desc->version == 3 ? whole_blocks(desc->stored_size) : desc->stored_size;
}

static const char *parse_v2(struct tcu_fwsec_desc *desc, const u8 *raw)
{
	desc->interface_offset = tcu_le32(raw + V2_INTERFACE);
	desc->imem_phys_base = tcu_le32(raw + V2_IMEM_PHYS_BASE);
	desc->imem_size = tcu_le32(raw + V2_IMEM_SIZE);
	desc->imem_virt_base = tcu_le32(raw + V2_IMEM_VIRT_BASE);
	desc->secure_base = tcu_le32(raw + V2_SECURE_BASE);
	desc->secure_size = tcu_le32(raw + V2_SECURE_SIZE);
	desc->data_offset = tcu_le32(raw + V2_DATA_OFFSET);
	desc->dmem_phys_base = tcu_le32(raw + V2_DMEM_PHYS_BASE);
	desc->dmem_size = tcu_le32(raw + V2_DMEM_SIZE);

	/* No unlock has run with another value, and the loader cannot honour one. */
	if (tcu_le32(raw + V2_VIRTUAL_ENTRY) || desc->dmem_phys_base)
		return "FWSEC's entry point or data base is not zero";
	if (desc->secure_size > desc->imem_size || desc->secure_base < desc->imem_virt_base ||
	    !tcu_fits(desc->secure_base - desc->imem_virt_base, whole_blocks(desc->secure_size),
		      whole_blocks(desc->imem_size)))
		return "FWSEC's secure part lies outside its code";
	return NULL;
}

static const char *parse_v3(struct tcu_fwsec_desc *desc, const u8 *raw)
{
	desc->pkc_offset = tcu_le32(raw + V3_PKC_OFFSET);
	desc->interface_offset = tcu_le32(raw + V3_INTERFACE);
	desc->imem_phys_base = tcu_le32(raw + V3_IMEM_PHYS_BASE);
	desc->imem_size = tcu_le32(raw + V3_IMEM_SIZE);
	desc->imem_virt_base = tcu_le32(raw + V3_IMEM_VIRT_BASE);
	desc->dmem_phys_base = tcu_le32(raw + V3_DMEM_PHYS_BASE);
	desc->dmem_size = tcu_le32(raw + V3_DMEM_SIZE);
	desc->engine_id_mask = tcu_le16(raw + V3_ENGINE_ID_MASK);
	desc->ucode_id = raw[V3_UCODE_ID];
	desc->signature_count = raw[V3_SIGNATURE_COUNT];
	desc->signature_versions = tcu_le16(raw + V3_SIGNATURE_VERSIONS);
	desc->data_offset = desc->imem_size;

	if (desc->engine_id_mask != ENGINE_ID_MASK_GSP)
		return "FWSEC is not meant for the GSP falcon";
	if (!desc->ucode_id || desc->ucode_id > MAX_UCODE_ID)
		return "FWSEC's ucode id is out of range";
	if (!desc->signature_count ||
	    desc->signature_count != hweight32(desc->signature_versions) ||
	    desc->size != V3_SIZE + desc->signature_count * TCU_RSA3K_SIZE)
		return "FWSEC's signatures do not match their count";
	if (!tcu_fits(desc->pkc_offset, TCU_RSA3K_SIZE, desc->dmem_size))
		return "FWSEC's signature slot lies outside its data";
	if ((desc->imem_size | desc->imem_virt_base | desc->dmem_phys_base) % TCU_FALCON_BLOCK)
		return "FWSEC is not aligned for DMA";
	return NULL;
}

static const char *check_sizes(const struct tcu_rom *rom, const struct tcu_fwsec_desc *desc)
{
	if (!tcu_fits(image_offset(desc), image_size(desc), rom->chain_size))
		return "FWSEC runs past the end of the ROM";
	if (!desc->imem_size || desc->imem_size > image_size(desc) ||
	    !tcu_fits(desc->data_offset, desc->dmem_size, image_size(desc)))
		return "FWSEC's code or data lies outside its image";
	if (desc->imem_phys_base % TCU_FALCON_BLOCK ||
	    !tcu_fits(desc->imem_phys_base, desc->imem_size, TCU_FALCON_MEMORY_LIMIT) ||
	    !tcu_fits(desc->imem_virt_base, desc->imem_size, TCU_FALCON_MEMORY_LIMIT) ||
	    !tcu_fits(desc->dmem_phys_base, desc->dmem_size, TCU_FALCON_MEMORY_LIMIT))
		return "FWSEC does not fit a falcon's memory";
	return NULL;
}

static bool read_data(const struct tcu_rom *rom, const struct tcu_fwsec_desc *desc, u64 offset,
		      u8 *to, u32 length)
{
	return tcu_fits(offset, length, desc->dmem_size) &&
	       tcu_rom_read(rom, image_offset(desc) + desc->data_offset + offset, to, length);
}

static const char *parse_interface(const struct tcu_rom *rom, struct tcu_fwsec_desc *desc)
{
	u8 header[INTERFACE_SIZE], entry[ENTRY_SIZE], mapper[MAPPER_SIZE];
	u64 offset = (u64)desc->interface_offset + INTERFACE_SIZE;
	unsigned int i;

	if (!read_data(rom, desc, desc->interface_offset, header, sizeof(header)))
		return "FWSEC's interface lies outside its data";
	if (header[INTERFACE_VERSION] != 1 || header[INTERFACE_HEADER_SIZE] != INTERFACE_SIZE ||
	    header[INTERFACE_ENTRY_SIZE] != ENTRY_SIZE || header[INTERFACE_ENTRY_COUNT] < 2)
		return "FWSEC's interface has an unknown format";

	for (i = 0; i < header[INTERFACE_ENTRY_COUNT]; i++, offset += ENTRY_SIZE) {
		if (!read_data(rom, desc, offset, entry, sizeof(entry)))
			return "FWSEC's interface lies outside its data";
		if (tcu_le32(entry) != ENTRY_ID_MAPPER)
			continue;

		desc->mapper_offset = tcu_le32(entry + ENTRY_OFFSET);
		if (!read_data(rom, desc, desc->mapper_offset, mapper, sizeof(mapper)))
			return "FWSEC's mapper lies outside its data";
		desc->command_offset = tcu_le32(mapper + MAPPER_COMMAND_OFFSET);
		desc->command_size = tcu_le32(mapper + MAPPER_COMMAND_SIZE);
		if (desc->command_size < FRTS_COMMAND_SIZE ||
		    !tcu_fits(desc->command_offset, desc->command_size, desc->dmem_size))
			return "FWSEC's command buffer is too small or outside its data";
		return NULL;
	}
	return "FWSEC's interface has no mapper";
}

static bool overlap(u32 a, u32 a_size, u32 b, u32 b_size)
{
	return a < b + b_size && b < a + a_size;
}

static u32 command_length(const struct tcu_fwsec_desc *desc)
{
	return desc->command_size < FRTS_COMMAND_PADDED ? FRTS_COMMAND_SIZE : FRTS_COMMAND_PADDED;
}

/* If one of our writes spoilt another, FWSEC would run a command that we never gave. */
static const char *check_patches(const struct tcu_fwsec_desc *desc)
{
	u32 command = desc->command_offset, length = command_length(desc);

	if (overlap(command, length, desc->mapper_offset, MAPPER_SIZE))
		return "FWSEC's command buffer overlaps its mapper";
	if (desc->version == 3 &&
	    (overlap(desc->pkc_offset, TCU_RSA3K_SIZE, command, length) ||
	     overlap(desc->pkc_offset, TCU_RSA3K_SIZE, desc->mapper_offset, MAPPER_SIZE)))
		return "FWSEC's signature slot overlaps its mapper or command buffer";
	return NULL;
}

int tcu_rom_parse_fwsec(struct tcu_rom *rom, u64 offset)
{
	struct tcu_fwsec_desc desc = { .offset = offset };
	const char *error;
	u8 raw[V2_SIZE];

	/* The shorter version 3 is always followed by a signature. */
	if (!tcu_rom_read(rom, offset, raw, sizeof(raw)))
		return tcu_rom_refuse(rom, "FWSEC's descriptor lies outside the ROM");
	desc.version = raw[0] & DESC_VERSIONED ? raw[DESC_VERSION] : 0;
	desc.size = tcu_le16(raw + DESC_SIZE);
	desc.stored_size = tcu_le32(raw + DESC_STORED_SIZE);

	if (desc.version == 2 && desc.size >= V2_SIZE)
		error = parse_v2(&desc, raw);
	else if (desc.version == 3)
		error = parse_v3(&desc, raw);
	else
		error = "FWSEC's descriptor has an unknown version or size";
	if (!error)
		error = check_sizes(rom, &desc);
	if (!error)
		error = parse_interface(rom, &desc);
	if (!error)
		error = check_patches(&desc);
	if (error)
		return tcu_rom_refuse(rom, error);

	rom->fwsec = desc;
	return 0;
}

/* The generic loader takes version 2's code from its physical base on. */
static u32 code_start(const struct tcu_fwsec_desc *desc)
{
	return desc->version == 2 ? desc->imem_phys_base : 0;
}

u32 tcu_fwsec_data_start(const struct tcu_fwsec_desc *desc)
{
	return whole_blocks(code_start(desc) + desc->imem_size);
}

u32 tcu_fwsec_copy_size(const struct tcu_fwsec_desc *desc)
{
	return tcu_fwsec_data_start(desc) + whole_blocks(desc->dmem_size);
}

static void write_frts_command(const struct tcu_fwsec_desc *desc, u8 *data, u64 frts)
{
	u8 *command = data + desc->command_offset;
	u8 *region = command + READ_VBIOS_SIZE;

	tcu_put_le32(data + desc->mapper_offset + MAPPER_COMMAND, COMMAND_FRTS);

	memset(command, 0, command_length(desc));
	tcu_put_le32(command + READ_VBIOS_VERSION, 1);
	tcu_put_le32(command + READ_VBIOS_LENGTH, READ_VBIOS_SIZE);
	tcu_put_le32(command + READ_VBIOS_FLAGS, READ_VBIOS_FLAGS_VALUE);
	tcu_put_le32(region + REGION_VERSION, 1);
	tcu_put_le32(region + REGION_LENGTH, REGION_SIZE);
	tcu_put_le32(region + REGION_FIRST_PAGE, frts / SZ_4K);
	tcu_put_le32(region + REGION_PAGES, SZ_1M / SZ_4K);
	tcu_put_le32(region + REGION_MEDIA, REGION_MEDIA_VRAM);
}

void tcu_fwsec_copy(const struct tcu_rom *rom, u8 *copy, u64 frts)
{
	const struct tcu_fwsec_desc *desc = &rom->fwsec;
	u8 *data = copy + tcu_fwsec_data_start(desc);

	tcu_rom_read(rom, image_offset(desc), copy + code_start(desc), desc->imem_size);
	tcu_rom_read(rom, image_offset(desc) + desc->data_offset, data,
		     desc->version == 3 ? whole_blocks(desc->dmem_size) : desc->dmem_size);
	write_frts_command(desc, data, frts);
}

int tcu_fwsec_sign(const struct tcu_rom *rom, u8 *copy, u32 fuse)
{
	const struct tcu_fwsec_desc *desc = &rom->fwsec;
	u64 version_bit = BIT_ULL(fls(fuse));
	u32 index;

	if (!(desc->signature_versions & version_bit))
		return -ENOKEY;

	/* Lowest version first; the Booter's signatures run the other way. */
	index = hweight32(desc->signature_versions & (version_bit - 1));
	tcu_rom_read(rom, desc->offset + V3_SIZE + index * TCU_RSA3K_SIZE,
		     copy + tcu_fwsec_data_start(desc) + desc->pkc_offset, TCU_RSA3K_SIZE);
	return 0;
}
