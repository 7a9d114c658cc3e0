/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_FILES_H
#define TCU_FILES_H

#include "hw/image.h"
#include "report.h"

#define TCU_PATH_MAX	64

/* One family's files, each checked against its pin. It starts as zeroes. */
struct tcu_files {
	struct tcu_bytes small[TCU_ROLE_GSP_IMAGE];	/* empty if not needed, or not read */
	const struct tcu_pin *gsp_image;		/* the one that was read */

	const struct tcu_pin *bad_file;
	int error;
};

/*
 * @dev must be a device of ours, never the card, and @image must have room for
 * tcu_files_image_room() bytes. A failure is noted in @files.
 */
void tcu_files_read(struct tcu_files *files, enum tcu_family family, struct device *dev,
		    struct tcu_image *image);
size_t tcu_files_image_room(enum tcu_family family);

/* Conclude @report with the failure that @files has noted. */
int tcu_files_blame(const struct tcu_files *files, struct tcu_report *report);
void tcu_files_release(struct tcu_files *files);

/* Writes into @path, of TCU_PATH_MAX bytes, and returns it. */
const char *tcu_file_path(char *path, const struct tcu_pin *pin);

#endif
