// SPDX-License-Identifier: GPL-2.0-only
#include "host/kmodule.h"
#include "kernels.h"
#include "lib/tree.h"
#include "rules/modprobe.h"
#include "rules/modules_dep.h"

#define OLDEST_KERNEL	"6.1"

/* A crash soon after a build can leave the file empty or cut short. */
static bool is_whole(const char *path)
{
	struct blob file;
	bool whole = !tree_load(&file, path, KMODULE_LIMIT) && kmodule_unpack(&file);

	blob_free(&file);
	return whole;
}

static void list_modules(struct kernel *kernel)
{
	struct words paths __free(words) = {};
	const char *path;

	modules_dep_read(&paths, kernel->folder);
	for_each_word(path, &paths) {
		char *name __free(text) = module_name(path);

		words_add(&kernel->modules, "%s", name);
	}

	path = module_path_find(&paths, "tcunlock");
	kernel->module_path = path && is_whole(path) ? xstrdup(path) : NULL;
	path = module_path_find(&paths, NVIDIA_DRM);
	kernel->drm_path = path ? xstrdup(path) : NULL;
}

static void add_kernel(struct kernels *kernels, const char *folder)
{
	struct kernel kernel = {
		.release = xstrdup(basename(folder)),
		.folder = xstrdup(folder),
		.supported = strverscmp(basename(folder), OLDEST_KERNEL) >= 0,
		.pkgbase = tree_line("%s/pkgbase", folder),
	};

	list_modules(&kernel);

	kernels->kernel = xrealloc(kernels->kernel, (kernels->count + 1) * sizeof(kernel));
	kernels->kernel[kernels->count++] = kernel;
}

void kernels_find(struct kernels *kernels)
{
	struct words folders __free(words) = {};
	const char *folder;

	*kernels = (struct kernels){};
	tree_glob(&folders, "%s/*", tree_has("/lib/modules") ? "/lib/modules" : "/usr/lib/modules");

	/* Headers alone, or a kernel that was removed, leave a folder too. */
	for_each_word(folder, &folders)
		if (tree_has("%s/kernel", folder) || tree_has("%s/vmlinuz", folder) ||
		    tree_has("/boot/vmlinuz-%s", basename(folder)))
			add_kernel(kernels, folder);
}

struct kernel *kernel_named(const struct kernels *kernels, const char *release)
{
	struct kernel *kernel;

	for_each_kernel(kernel, kernels)
		if (is_word(release, kernel->release))
			break;
	return kernel;
}

void kernels_free(struct kernels *kernels)
{
	struct kernel *kernel;
	struct image *image;

	for_each_kernel(kernel, kernels) {
		for_each_image(image, kernel)
			free_image(image);
		free(kernel->image);
		free(kernel->pkgbase);
		free(kernel->module_path);
		free(kernel->drm_path);
		free_words(&kernel->modules);
		free(kernel->folder);
		free(kernel->release);
	}
	free(kernels->kernel);
}
