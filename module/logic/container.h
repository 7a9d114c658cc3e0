/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The containers in which linux-firmware ships NVIDIA's files. Each parser
 * returns 0 or -EINVAL, and its result points into the file.
 */
#ifndef TCU_CONTAINER_H
#define TCU_CONTAINER_H

#include "portable.h"

#define TCU_CONTAINER_MAGIC	0x10de

struct tcu_booter {
	struct tcu_bytes image;
	struct tcu_bytes signatures;
	u32 signature_count;
	u32 signature_offset;		/* its slot within the image */
	u32 engine_id_mask;
	u32 ucode_id;

	/* within the image */
	u32 os_code_offset;
	u32 os_code_size;
	u32 app_code_offset;
	u32 app_code_size;
	u32 data_offset;
	u32 data_size;
};

struct tcu_bootloader {
	struct tcu_bytes image;
	u32 code_offset;
	u32 data_offset;
	u32 manifest_offset;
};

struct tcu_generic_loader {
	struct tcu_bytes code;
	u32 start_tag;
	u32 parameter_address;		/* in DMEM */
};

int tcu_booter_parse(struct tcu_booter *booter, struct tcu_bytes file);
int tcu_bootloader_parse(struct tcu_bootloader *bootloader, struct tcu_bytes file);
int tcu_generic_loader_parse(struct tcu_generic_loader *loader, struct tcu_bytes file);

/* The GSP image is a 64-bit ELF file used only as a container. */
int tcu_elf_section(struct tcu_bytes *section, struct tcu_bytes file, const char *name);

/*
 * Put into @copy, a copy of the Booter's image, the signature that suits
 * @fuse, the raw fuse word of its ucode id. Returns -ENOKEY if there is none.
 */
int tcu_booter_sign(const struct tcu_booter *booter, u8 *copy, u32 fuse);

#endif
