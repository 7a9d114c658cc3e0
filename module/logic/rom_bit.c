// SPDX-License-Identifier: GPL-2.0-only
/* The ROM's table of contents (BIT), and from there the list of falcon programs. */
#include "rom.h"

#define BIT_MAGIC		"\377\270BIT"	/* with its NUL */
#define BIT_HEADER_SIZE		8
#define BIT_TOKEN_SIZE		9
#define BIT_TOKEN_COUNT		10
#define BIT_MIN_SIZE		12
#define BIT_SCAN_STEP		128

#define TOKEN_ID		0
#define TOKEN_VERSION		1
#define TOKEN_DATA_SIZE		2
#define TOKEN_POINTER		4
#define TOKEN_SHORT_SIZE	6
#define TOKEN_LONG_SIZE		8
#define TOKEN_ID_BIOS_DATA	0x42
#define TOKEN_ID_FALCON_DATA	0x70

#define TABLE_VERSION		0
#define TABLE_HEADER_SIZE	1
#define TABLE_ENTRY_SIZE	2
#define TABLE_ENTRY_COUNT	3
#define TABLE_MIN_SIZE		6

#define ENTRY_APPLICATION	0
#define ENTRY_POINTER		2
#define ENTRY_MIN_SIZE		6

/* NVIDIA also takes id 0x05, but no published unlock has run one. */
#define APPLICATION_FWSEC_PROD	0x85

static bool is_bit_header(const struct tcu_rom *rom, u32 offset, const u8 *header)
{
	u8 whole[256], sum = 0;
	unsigned int i;

	if (memcmp(header, BIT_MAGIC, sizeof(BIT_MAGIC)) != 0 ||
	    header[BIT_HEADER_SIZE] < BIT_MIN_SIZE ||
	    !tcu_rom_read(rom, offset, whole, header[BIT_HEADER_SIZE]))
		return false;

	for (i = 0; i < header[BIT_HEADER_SIZE]; i++)
		sum += whole[i];
	return !sum;
}

static bool find_bit(const struct tcu_rom *rom, u32 *offset, u8 *header)
{
	u8 piece[BIT_SCAN_STEP + BIT_MIN_SIZE];
	u32 start, length, i;

	for (start = 0; start < rom->chain_size; start += BIT_SCAN_STEP) {
		length = rom->chain_size - start;
		if (length > sizeof(piece))
			length = sizeof(piece);
		if (!tcu_rom_read(rom, start, piece, length))
			return false;

		for (i = 0; i < BIT_SCAN_STEP && i + BIT_MIN_SIZE <= length; i++) {
			if (!is_bit_header(rom, start + i, piece + i))
				continue;
			*offset = start + i;
			memcpy(header, piece + i, BIT_MIN_SIZE);
			return true;
		}
	}
	return false;
}

static void read_version(struct tcu_rom *rom, u32 offset)
{
	u8 data[sizeof(rom->version)];
	int i;

	if (!tcu_rom_read(rom, offset, data, sizeof(data)))
		return;
	for (i = 0; i < 4; i++)
		rom->version[i] = data[3 - i];
	rom->version[4] = data[4];
	rom->has_version = true;
}

static int find_falcon_table(struct tcu_rom *rom, u64 *table)
{
	u8 header[BIT_MIN_SIZE], token[TOKEN_LONG_SIZE], word[4];
	u32 offset, token_size, pointer, i;
	bool found = false;

	if (!find_bit(rom, &offset, header))
		return tcu_rom_refuse(rom, "there is no BIT table");
	if (header[BIT_TOKEN_SIZE] < TOKEN_SHORT_SIZE)
		return tcu_rom_refuse(rom, "the BIT table's tokens are too small");
	token_size = header[BIT_TOKEN_SIZE] < TOKEN_LONG_SIZE ? TOKEN_SHORT_SIZE : TOKEN_LONG_SIZE;

	offset += header[BIT_HEADER_SIZE];
	for (i = 0; i < header[BIT_TOKEN_COUNT]; i++, offset += header[BIT_TOKEN_SIZE]) {
		u16 size;

		/* A short token's pointer has 16 bits: the upper half stays zero. */
		memset(token, 0, sizeof(token));
		if (!tcu_rom_read(rom, offset, token, token_size))
			return tcu_rom_refuse(rom, "the BIT table runs past the end of the ROM");
		size = tcu_le16(token + TOKEN_DATA_SIZE);
		pointer = tcu_le32(token + TOKEN_POINTER);

		if (token[TOKEN_ID] == TOKEN_ID_BIOS_DATA && size > sizeof(rom->version) &&
		    (token[TOKEN_VERSION] == 1 || token[TOKEN_VERSION] == 2))
			read_version(rom, pointer);

		if (token[TOKEN_ID] == TOKEN_ID_FALCON_DATA && token[TOKEN_VERSION] == 2 &&
		    size >= sizeof(word) && !found &&
		    tcu_rom_read(rom, pointer, word, sizeof(word))) {
			*table = (u64)tcu_le32(word) + rom->expansion_rom_offset;
			found = true;
		}
	}
	return found ? 0 : tcu_rom_refuse(rom, "the BIT table lists no falcon programs");
}

static int find_fwsec(struct tcu_rom *rom, u64 offset)
{
	u8 header[TABLE_MIN_SIZE], entry[ENTRY_MIN_SIZE];
	unsigned int i;

	if (!tcu_rom_read(rom, offset, header, sizeof(header)))
		return tcu_rom_refuse(rom, "the falcon table lies outside the ROM");
	if (header[TABLE_VERSION] != 1 || header[TABLE_HEADER_SIZE] < TABLE_MIN_SIZE ||
	    header[TABLE_ENTRY_SIZE] < ENTRY_MIN_SIZE)
		return tcu_rom_refuse(rom, "the falcon table has an unknown format");

	/* An unusable entry is passed over, but its fault is the better message. */
	rom->error = "the falcon table has no production FWSEC";
	offset += header[TABLE_HEADER_SIZE];
	for (i = 0; i < header[TABLE_ENTRY_COUNT]; i++, offset += header[TABLE_ENTRY_SIZE]) {
		if (!tcu_rom_read(rom, offset, entry, sizeof(entry)))
			return tcu_rom_refuse(rom, "the falcon table runs past the end of the ROM");
		if (entry[ENTRY_APPLICATION] == APPLICATION_FWSEC_PROD &&
		    !tcu_rom_parse_fwsec(rom, (u64)tcu_le32(entry + ENTRY_POINTER) +
					      rom->expansion_rom_offset)) {
			rom->error = NULL;
			return 0;
		}
	}
	return -EINVAL;
}

int tcu_rom_parse(struct tcu_rom *rom, struct tcu_rom_source source)
{
	u64 table = 0;
	int err;

	*rom = (struct tcu_rom){ .source = source };

	err = tcu_rom_walk_chain(rom);
	if (!err)
		err = find_falcon_table(rom, &table);
	if (!err)
		err = find_fwsec(rom, table);
	return err;
}
