// SPDX-License-Identifier: GPL-2.0-only
/* The container parsers on NVIDIA's real files, whole and damaged. */
#include <kselftest_harness.h>

#include "files.h"
#include "logic/container.h"

#define DAMAGE_ROUNDS	20000

FIXTURE(files) {
	struct tcu_bytes booter;
	struct tcu_bytes bootloader;
};

FIXTURE_VARIANT(files) {
	const char *chip;
	u32 booter_size;
	u32 data_offset;
	u32 signature_offset;
	u32 signature_count;
	u32 ucode_id;
	u32 bootloader_size;
	u32 bootloader_code;
	const char *signature_section;
	u32 image_size;
};

FIXTURE_VARIANT_ADD(files, turing) {
	"tu102", 59136, 0x8500, 0x8700, 1, 13, 4096, 0, ".fwsignature_tu10x", 28528288
};

FIXTURE_VARIANT_ADD(files, ampere) {
	"ga102", 60416, 0x8a00, 0x8a10, 2, 3, 24576, 0x1800, ".fwsignature_ga10x", 63541248
};

FIXTURE_VARIANT_ADD(files, ada) {
	"ad102", 56832, 0x7e00, 0x7e10, 2, 3, 36864, 0x4800, ".fwsignature_ad10x", 63541248
};

static struct tcu_bytes read_firmware(const char *chip, const char *role)
{
	struct tcu_bytes file;
	char name[64];

	snprintf(name, sizeof(name), "nvidia/%s/gsp/%s-570.144.bin", chip, role);
	file.data = read_file("TCU_FIRMWARE", name, &file.size);
	return file;
}

FIXTURE_SETUP(files)
{
	self->booter = read_firmware(variant->chip, "booter_load");
	self->bootloader = read_firmware(variant->chip, "bootloader");
}

FIXTURE_TEARDOWN(files)
{
	free((void *)self->booter.data);
	free((void *)self->bootloader.data);
}

TEST_F(files, headers)
{
	struct tcu_bootloader bootloader;
	struct tcu_booter booter;

	ASSERT_EQ(0, tcu_booter_parse(&booter, self->booter));
	EXPECT_EQ(variant->booter_size, booter.image.size);
	EXPECT_EQ(variant->data_offset, booter.data_offset);
	EXPECT_EQ(variant->signature_offset, booter.signature_offset);
	EXPECT_EQ(variant->signature_count, booter.signature_count);
	EXPECT_EQ(variant->ucode_id, booter.ucode_id);

	ASSERT_EQ(0, tcu_bootloader_parse(&bootloader, self->bootloader));
	EXPECT_EQ(variant->bootloader_size, bootloader.image.size);
	EXPECT_EQ(variant->bootloader_code, bootloader.code_offset);
}

TEST_F(files, the_newest_signature_comes_first)
{
	u32 newest_fuse = BIT(variant->signature_count - 1) - 1;
	static u8 copy[SZ_64K];
	struct tcu_booter booter;
	size_t size;

	ASSERT_EQ(0, tcu_booter_parse(&booter, self->booter));
	size = booter.signatures.size / booter.signature_count;

	ASSERT_EQ(0, tcu_booter_sign(&booter, copy, newest_fuse));
	EXPECT_EQ(0, memcmp(copy + booter.signature_offset, booter.signatures.data, size));
	ASSERT_EQ(0, tcu_booter_sign(&booter, copy, 0));
	EXPECT_EQ(0, memcmp(copy + booter.signature_offset,
			    booter.signatures.data + booter.signatures.size - size, size));

	EXPECT_EQ(-ENOKEY, tcu_booter_sign(&booter, copy, newest_fuse << 1 | 1));
	EXPECT_EQ(-ENOKEY, tcu_booter_sign(&booter, copy, 0xbadf5040));
}

TEST_F(files, gsp_sections)
{
	struct tcu_bytes file = read_firmware(variant->chip, "gsp"), section;

	ASSERT_EQ(0, tcu_elf_section(&section, file, ".fwimage"));
	EXPECT_EQ(variant->image_size, section.size);
	ASSERT_EQ(0, tcu_elf_section(&section, file, variant->signature_section));
	EXPECT_EQ(4096, section.size);

	EXPECT_EQ(-EINVAL, tcu_elf_section(&section, file, ".fwim"));
	EXPECT_EQ(-EINVAL, tcu_elf_section(&section, self->booter, ".fwimage"));
	file.size /= 2;
	EXPECT_EQ(-EINVAL, tcu_elf_section(&section, file, ".fwimage"));
	free((void *)file.data);
}

TEST_F(files, every_truncation_is_refused)
{
	struct tcu_bootloader bootloader;
	struct tcu_booter booter;

	while (self->booter.size--)
		ASSERT_EQ(-EINVAL, tcu_booter_parse(&booter, self->booter));
	while (self->bootloader.size--)
		ASSERT_EQ(-EINVAL, tcu_bootloader_parse(&bootloader, self->bootloader));
}

TEST_F(files, a_damaged_header_never_leads_outside_the_file)
{
	u8 *data = (u8 *)self->booter.data, *end = data + self->booter.size;
	size_t header_size = self->booter.size - variant->booter_size;
	struct tcu_booter booter;
	int round;

	srandom(1);
	for (round = 0; round < DAMAGE_ROUNDS; round++) {
		u8 *byte = data + random() % header_size, intact = *byte;

		*byte = random();
		if (!tcu_booter_parse(&booter, self->booter)) {
			ASSERT_TRUE(booter.image.data + booter.image.size <= end);
			ASSERT_TRUE(booter.signatures.data + booter.signatures.size <= end);
			ASSERT_LE(booter.signature_offset +
				  booter.signatures.size / booter.signature_count,
				  booter.image.size);
		}
		*byte = intact;
	}
}

/* Word @index of the header that follows the common one. */
static u8 *header_word(struct tcu_bytes file, size_t index)
{
	return (u8 *)file.data + tcu_le32(file.data + 12) + index * sizeof(u32);
}

TEST_F(files, a_booter_without_signatures_is_refused)
{
	struct tcu_booter booter;

	tcu_put_le32(header_word(self->booter, 1), 0);
	EXPECT_EQ(-EINVAL, tcu_booter_parse(&booter, self->booter));
}

TEST_F(files, a_bootloader_has_its_parts_inside_its_image)
{
	static const size_t manifest_data_and_code[] = { 8, 10, 12 };
	struct tcu_bootloader bootloader;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(manifest_data_and_code); i++) {
		u8 *offset = header_word(self->bootloader, manifest_data_and_code[i]);

		tcu_put_le32(offset, variant->bootloader_size);
		EXPECT_EQ(-EINVAL, tcu_bootloader_parse(&bootloader, self->bootloader));
		tcu_put_le32(offset, variant->bootloader_size - 1);
		EXPECT_EQ(0, tcu_bootloader_parse(&bootloader, self->bootloader));
	}
}

TEST(generic_loader)
{
	struct tcu_bytes file = read_firmware("tu102", "gen_bootloader");
	struct tcu_generic_loader loader;

	ASSERT_EQ(0, tcu_generic_loader_parse(&loader, file));
	EXPECT_EQ(0x200, loader.code.size);
	EXPECT_EQ(0xfd, loader.start_tag);
	EXPECT_EQ(0, loader.parameter_address);
	free((void *)file.data);
}

TEST_HARNESS_MAIN
