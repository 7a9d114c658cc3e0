// SPDX-License-Identifier: GPL-2.0-only
#include "image_search.h"

/* What a generator writes first, and renames or removes when it is done. */
#define TEMPORARY_FILES	"*.@(new|tmp|dpkg-bak)"

static bool is_named_for(const char *path, const struct kernel *kernel)
{
	char *by_release __free(text) = xasprintf("*[-/]%s?(.img|.efi|/*)", kernel->release);
	char *by_package __free(text) = xasprintf("*[-_]%s?(-fallback)?(.img|.efi)",
						  kernel->pkgbase ?: kernel->release);

	return matches(path, by_release) || matches(path, by_package);
}

/* The name counts only if we saw no module. NULL if the kernel is not one of this system's. */
static struct kernel *kernel_of(const struct kernels *kernels, const struct image *image)
{
	struct kernel *kernel;

	if (image->release)
		return kernel_named(kernels, image->release);
	for_each_kernel(kernel, kernels)
		if (is_named_for(image->path, kernel))
			break;
	return kernel;
}

static void consider(struct kernels *kernels, struct unchecked *unchecked, const char *path)
{
	struct kernel *kernel;
	struct image image;

	image_read(&image, path);
	kernel = is_image(&image) ? kernel_of(kernels, &image) : NULL;
	if (kernel) {
		kernel->image = xrealloc(kernel->image, (kernel->image_count + 1) * sizeof(image));
		kernel->image[kernel->image_count++] = image;
		return;
	}
	if (is_image(&image) && !image.release &&
	    (image.error || image_has(&image, MARK_INNER_IMAGE)))
		words_add(&unchecked->unreadable, "%s", path);
	free_image(&image);
}

void images_search(struct kernels *kernels, struct unchecked *unchecked)
{
	struct words files __free(words) = {};
	const char *path;

	boot_files_find(&files, unchecked);
	for_each_word(path, &files)
		if (!matches(path, TEMPORARY_FILES))
			consider(kernels, unchecked, path);
}
