// SPDX-License-Identifier: GPL-2.0-only
#include "container.h"
#include "rom.h"

/* Each of these structures is an array of 32-bit words. */
enum { BIN_MAGIC, BIN_VERSION, BIN_SIZE, BIN_HEADER, BIN_IMAGE, BIN_IMAGE_SIZE, BIN_WORDS };

enum {
	HS_SIGNATURES, HS_SIGNATURES_SIZE, HS_PATCH_LOCATION, HS_PATCH_INDEX, HS_META,
	HS_META_SIZE, HS_SIGNATURE_COUNT, HS_LOAD_HEADER, HS_LOAD_HEADER_SIZE, HS_WORDS
};

enum { META_FUSE_VERSION, META_ENGINE_ID_MASK, META_UCODE_ID, META_WORDS };

enum {
	LOAD_OS_CODE, LOAD_OS_CODE_SIZE, LOAD_DATA, LOAD_DATA_SIZE, LOAD_APP_COUNT,
	LOAD_APP_CODE, LOAD_APP_CODE_SIZE, LOAD_APP_DATA, LOAD_APP_DATA_SIZE, LOAD_WORDS
};

enum { RISCV_MANIFEST = 8, RISCV_DATA = 10, RISCV_CODE = 12, RISCV_WORDS };

enum { LOADER_START_TAG, LOADER_PARAMETERS, LOADER_CODE, LOADER_CODE_SIZE, LOADER_WORDS };

#define ELF_IDENT		"\177ELF\2\1"	/* 64-bit, little-endian */
#define ELF_SHOFF		0x28
#define ELF_SHENTSIZE		0x3a
#define ELF_SHNUM		0x3c
#define ELF_SHSTRNDX		0x3e
#define ELF_HEADER_SIZE		0x40
#define SECTION_NAME		0x00
#define SECTION_OFFSET		0x18
#define SECTION_SIZE		0x20
#define SECTION_HEADER_SIZE	0x40

static bool slice(struct tcu_bytes *part, struct tcu_bytes whole, u64 offset, u64 size)
{
	if (!tcu_fits(offset, size, whole.size))
		return false;
	*part = (struct tcu_bytes){ whole.data + offset, size };
	return true;
}

static bool read_words(u32 *words, size_t count, struct tcu_bytes file, u32 offset)
{
	size_t i;

	if (!tcu_fits(offset, count * sizeof(u32), file.size))
		return false;
	for (i = 0; i < count; i++)
		words[i] = tcu_le32(file.data + offset + i * sizeof(u32));
	return true;
}

/* BIN_SIZE is rounded up past the end of the file, so it is of no use. */
static bool unwrap(struct tcu_bytes *image, u32 *header, size_t words, struct tcu_bytes file)
{
	u32 bin[BIN_WORDS];

	return read_words(bin, BIN_WORDS, file, 0) &&
	       bin[BIN_MAGIC] == TCU_CONTAINER_MAGIC && bin[BIN_VERSION] == 1 &&
	       read_words(header, words, file, bin[BIN_HEADER]) &&
	       slice(image, file, bin[BIN_IMAGE], bin[BIN_IMAGE_SIZE]) && image->size;
}

static bool is_whole_blocks_of(struct tcu_bytes image, u32 offset, u32 size)
{
	return tcu_fits(offset, size, image.size) && !((offset | size) % TCU_FALCON_BLOCK);
}

int tcu_booter_parse(struct tcu_booter *booter, struct tcu_bytes file)
{
	u32 hs[HS_WORDS], meta[META_WORDS], load[LOAD_WORDS];

	if (!unwrap(&booter->image, hs, HS_WORDS, file) ||
	    !slice(&booter->signatures, file, hs[HS_SIGNATURES], hs[HS_SIGNATURES_SIZE]) ||
	    !read_words(&booter->signature_offset, 1, file, hs[HS_PATCH_LOCATION]) ||
	    !read_words(&booter->signature_count, 1, file, hs[HS_SIGNATURE_COUNT]) ||
	    !read_words(meta, META_WORDS, file, hs[HS_META]) ||
	    !read_words(load, LOAD_WORDS, file, hs[HS_LOAD_HEADER]))
		return -EINVAL;

	if (load[LOAD_APP_COUNT] != 1 ||
	    !is_whole_blocks_of(booter->image, load[LOAD_OS_CODE], load[LOAD_OS_CODE_SIZE]) ||
	    !is_whole_blocks_of(booter->image, load[LOAD_APP_CODE], load[LOAD_APP_CODE_SIZE]) ||
	    !is_whole_blocks_of(booter->image, load[LOAD_DATA], load[LOAD_DATA_SIZE]))
		return -EINVAL;

	if (!booter->signatures.size || !booter->signature_count ||
	    booter->signatures.size % booter->signature_count ||
	    booter->signature_offset < load[LOAD_DATA] ||
	    !tcu_fits(booter->signature_offset - load[LOAD_DATA],
		      booter->signatures.size / booter->signature_count, load[LOAD_DATA_SIZE]))
		return -EINVAL;

	booter->engine_id_mask = meta[META_ENGINE_ID_MASK];
	booter->ucode_id = meta[META_UCODE_ID];
	booter->os_code_offset = load[LOAD_OS_CODE];
	booter->os_code_size = load[LOAD_OS_CODE_SIZE];
	booter->app_code_offset = load[LOAD_APP_CODE];
	booter->app_code_size = load[LOAD_APP_CODE_SIZE];
	booter->data_offset = load[LOAD_DATA];
	booter->data_size = load[LOAD_DATA_SIZE];
	return 0;
}

int tcu_booter_sign(const struct tcu_booter *booter, u8 *copy, u32 fuse)
{
	size_t size = booter->signatures.size / booter->signature_count;
	u32 version = fls(fuse), index;

	if (version >= booter->signature_count)
		return -ENOKEY;

	index = booter->signature_count - 1 - version;
	memcpy(copy + booter->signature_offset, booter->signatures.data + index * size, size);
	return 0;
}

int tcu_bootloader_parse(struct tcu_bootloader *bootloader, struct tcu_bytes file)
{
	u32 desc[RISCV_WORDS];

	if (!unwrap(&bootloader->image, desc, RISCV_WORDS, file) ||
	    desc[RISCV_CODE] >= bootloader->image.size ||
	    desc[RISCV_DATA] >= bootloader->image.size ||
	    desc[RISCV_MANIFEST] >= bootloader->image.size)
		return -EINVAL;

	bootloader->code_offset = desc[RISCV_CODE];
	bootloader->data_offset = desc[RISCV_DATA];
	bootloader->manifest_offset = desc[RISCV_MANIFEST];
	return 0;
}

int tcu_generic_loader_parse(struct tcu_generic_loader *loader, struct tcu_bytes file)
{
	struct tcu_bytes image;
	u32 desc[LOADER_WORDS];

	if (!unwrap(&image, desc, LOADER_WORDS, file) ||
	    !slice(&loader->code, image, desc[LOADER_CODE], desc[LOADER_CODE_SIZE]) ||
	    !loader->code.size || loader->code.size % TCU_FALCON_BLOCK)
		return -EINVAL;

	loader->start_tag = desc[LOADER_START_TAG];
	loader->parameter_address = desc[LOADER_PARAMETERS];
	return 0;
}

static bool section_contents(struct tcu_bytes *section, struct tcu_bytes file, const u8 *header)
{
	return slice(section, file, tcu_le64(header + SECTION_OFFSET),
		     tcu_le64(header + SECTION_SIZE));
}

int tcu_elf_section(struct tcu_bytes *section, struct tcu_bytes file, const char *name)
{
	struct tcu_bytes headers, names, candidate;
	size_t count, names_index, i;

	if (file.size < ELF_HEADER_SIZE || memcmp(file.data, ELF_IDENT, strlen(ELF_IDENT)) != 0 ||
	    tcu_le16(file.data + ELF_SHENTSIZE) != SECTION_HEADER_SIZE)
		return -EINVAL;

	count = tcu_le16(file.data + ELF_SHNUM);
	names_index = tcu_le16(file.data + ELF_SHSTRNDX);
	if (names_index >= count ||
	    !slice(&headers, file, tcu_le64(file.data + ELF_SHOFF), count * SECTION_HEADER_SIZE) ||
	    !section_contents(&names, file, headers.data + names_index * SECTION_HEADER_SIZE))
		return -EINVAL;

	for (i = 0; i < count; i++) {
		const u8 *header = headers.data + i * SECTION_HEADER_SIZE;

		if (slice(&candidate, names, tcu_le32(header + SECTION_NAME), strlen(name) + 1) &&
		    !memcmp(candidate.data, name, candidate.size) &&
		    section_contents(section, file, header) && section->size)
			return 0;
	}
	return -EINVAL;
}
