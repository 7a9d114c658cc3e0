/* SPDX-License-Identifier: GPL-2.0-only */
/* The installed kernels. */
#ifndef KERNELS_H
#define KERNELS_H

#include "image.h"

struct kernel {
	char *release;
	char *folder;		/* of its modules */
	bool supported;		/* new enough for the module */
	struct words modules;	/* by the kernel's names; see modules_dep_read() */
	char *module_path;	/* of ours; NULL if it is not built */
	char *drm_path;		/* of nvidia-drm, or NULL */
	char *pkgbase;		/* Arch's name for it */
	struct image *image;	/* none until images_search() */
	size_t image_count;
};

struct kernels {
	struct kernel *kernel;
	size_t count;
};

static inline struct kernel *kernel_at(const struct kernels *kernels, size_t index)
{
	return index < kernels->count ? &kernels->kernel[index] : NULL;
}

static inline struct image *image_at(const struct kernel *kernel, size_t index)
{
	return index < kernel->image_count ? &kernel->image[index] : NULL;
}

#define for_each_kernel(each, kernels) \
	for (size_t k_ = 0; ((each) = kernel_at(kernels, k_)); k_++)
#define for_each_image(each, kernel) \
	for (size_t i_ = 0; ((each) = image_at(kernel, i_)); i_++)

void kernels_find(struct kernels *kernels);
void kernels_free(struct kernels *kernels);

/* NULL if none is, or if @release is NULL. */
struct kernel *kernel_named(const struct kernels *kernels, const char *release);

#endif
