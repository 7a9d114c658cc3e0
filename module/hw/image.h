/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_IMAGE_H
#define TCU_IMAGE_H

#include <linux/scatterlist.h>

#include "logic/portable.h"

/* One copy of a GSP image and its signature, below 4 GiB. It is no card's until it is mapped. */
struct tcu_image {
	struct page **pages;		/* the signature's, and then the image's */
	unsigned int page_count;
	size_t size;
	size_t signature_size;

	struct device *dev;		/* for which @table is mapped, or NULL */
	struct sg_table table;
};

/* Whether an image of @size bytes would leave enough for other cards' small buffers. */
bool tcu_image_fits(size_t size);

/*
 * Room for @size bytes, or NULL if memory is short. Two calls at once could both
 * count on the same free memory, so the caller must keep them apart.
 */
struct tcu_image *tcu_image_alloc(size_t size);
void tcu_image_free(struct tcu_image *image);

/*
 * Filling one: read the whole file to the address that _open() returns, pass two
 * parts of it to _keep() if it is sound, and give the address back to _close().
 */
u8 *tcu_image_open(struct tcu_image *image);
int tcu_image_keep(struct tcu_image *image, u8 *file, struct tcu_bytes contents,
		   struct tcu_bytes signature);
void tcu_image_close(u8 *file);

void tcu_image_copy(struct tcu_image *to, const struct tcu_image *from);
struct tcu_bytes tcu_image_signature(const struct tcu_image *image);

/* Let @dev reach the image, at the addresses in @image->table, until it is freed. */
int tcu_image_map(struct tcu_image *image, struct device *dev);

#endif
