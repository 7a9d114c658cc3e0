/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding each kernel's images among the boot files, by what they hold. */
#ifndef IMAGE_SEARCH_H
#define IMAGE_SEARCH_H

#include "kernels.h"
#include "partitions.h"

/* Read every image, and give each to its kernel. */
void images_search(struct kernels *kernels, struct unchecked *unchecked);

#endif
