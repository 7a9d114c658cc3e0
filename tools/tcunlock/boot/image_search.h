/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding each kernel's images among the boot files, by what they hold. */
#ifndef IMAGE_SEARCH_H
#define IMAGE_SEARCH_H

#include "kernels.h"

/* Where an image may be that the search has not seen into. */
struct unchecked {
	struct words unreadable;	/* folders, and images of no known kernel */
	struct words unmounted;
	struct words spare;		/* see struct boot_files */
};

/* Read every image, and give each to its kernel. */
void images_search(struct kernels *kernels, struct unchecked *unchecked);
void free_unchecked(struct unchecked *unchecked);

#endif
