/* SPDX-License-Identifier: GPL-2.0-only */
/* What a finished image holds. An image is an initramfs, or a unified kernel with one inside. */
#ifndef IMAGE_H
#define IMAGE_H

#include "lib/blob.h"
#include "lib/words.h"

/* The files that tell us something by being there. */
enum image_mark {
	MARK_INIT,
	MARK_SYSTEMD,
	MARK_BOOSTER,		/* that generator has no hooks, so it cannot hold the driver back */
	MARK_INNER_IMAGE,	/* a squashed file system, which we do not look into */
	MARK_OLD_LOADER,
	MARK_HOLD,		/* our script, which keeps the driver from loading in the image */
	MARK_HOLD_STARTER,	/* runs that ahead of udev */
	MARK_EARLY_HOOK,	/* ours, for mkinitcpio */
	MARK_COUNT
};

struct image {
	char *path;		/* in the system tree */
	/*
	 * -ENOEXEC if the file is no image at all, -EBADMSG if it is a damaged one, or
	 * another -errno. Everything after @release is then empty.
	 */
	int error;
	char *release;		/* of the kernel whose modules it holds, or NULL */
	struct words modules;	/* by the kernel's names; see names_our_modules() */
	unsigned int marks;
};

static inline bool image_has(const struct image *image, enum image_mark mark)
{
	return image->marks & BIT(mark);
}

/* Whether it lies deeper than the top of /boot, where generators put what they have made. */
static inline bool is_in_folder(const struct image *image)
{
	return matches(image->path, "/*/*/*");
}

enum image_fault {
	IMAGE_IN_ORDER,
	IMAGE_UNREADABLE,
	IMAGE_LOADS_DRIVER,
	IMAGE_OF_OLD_RELEASE,
	IMAGE_FAULT_COUNT
};

/* Each continues a sentence that starts with the image's path. */
extern const char * const image_fault_texts[IMAGE_FAULT_COUNT];

enum image_fault image_fault(const struct image *image);

/* Read the file at @path, a piece at a time, unless an earlier run has. */
void image_read(struct image *image, const char *path);
void free_image(struct image *image);

/* Whether @path is named like an image. That counts only where the contents cannot tell. */
bool is_image_name(const char *path);

/* Whether the file is an image, or may be one, or was meant to be one. */
bool is_image(const struct image *image);

#endif
