// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "base/tree.h"
#include "boot/generator.h"
#include "boot/image_plan.h"
#include "boot/partitions.h"
#include "copy.h"
#include "lib/atomic.h"
#include "lib/output.h"
#include "proxmox.h"
#include "stage.h"

#define MOUNT_POINT	"/run/tcunlock-partition"

/* Whether the image at @original should take the place of its copy at @path. */
static bool is_due(struct system *system, const char *original, const char *path)
{
	const struct kernel *kernel;
	const struct image *image;

	for_each_kernel(kernel, &system->kernels) {
		for_each_image(image, kernel) {
			struct image copy __free(image) = {};

			if (!is_word(image->path, original) || !kernel->supported ||
			    image_fault(system, kernel, image) ||
			    compare_files(original, path) == UNCHANGED)
				continue;
			image_read(&copy, path);
			return image_fault(system, kernel, &copy);
		}
	}
	return false;
}

static bool refresh_mounted(struct system *system, const char *device, struct words *written)
{
	struct words files __free(words) = {};
	const char *path;
	bool good = true;

	list_files(&files, &files, MOUNT_POINT);
	for_each_word(path, &files) {
		char *original __free(text) = xasprintf("/boot/%s", basename(path));
		int err;

		if (!is_due(system, original, path))
			continue;
		err = replace_file(original, path);
		if (err)
			complain("%s keeps its old copy of %s; writing a new one failed: %s",
				 device, original, strerror(-err));
		else
			words_add_once(written, original);
		good &= !err;
	}
	return good;
}

static bool run(const char *program, const char *device)
{
	struct words argv __free(words) = {};

	words_add(&argv, "%s", program);
	if (device)
		words_add(&argv, "%s", device);
	words_add(&argv, MOUNT_POINT);
	return generator_run(&argv, STDIN_FILENO);
}

/* As for Proxmox itself, a partition that is gone is no error: it may be a mirror's dead disk. */
static bool refresh_partition(struct system *system, const char *uuid, struct words *written)
{
	char *device __free(text) = xasprintf("/dev/disk/by-uuid/%s", uuid);
	char *real __free(text) = real_path(MOUNT_POINT);
	bool good = true;

	if (!make_folder(real) && !keep_mounts_private() && run("mount", device)) {
		good = refresh_mounted(system, device, written);
		good &= run("umount", NULL);
	} else {
		caution("cannot mount %s, so its copies of the initramfs stay as they are", device);
	}
	rmdir(real);
	return good;
}

bool proxmox_refresh(struct system *system, struct words *written)
{
	char *list __free(text) = tree_text(PROXMOX_PARTITIONS);
	struct words uuids __free(words) = {};
	struct words replaced __free(words) = {};
	const char *uuid, *original;
	bool good = true;

	words_cut(&uuids, list ?: "", "\n ");
	for_each_word(uuid, &uuids)
		good &= refresh_partition(system, uuid, &replaced);
	for_each_word(original, &replaced)
		words_add_once(written, original);

	/* Some owners keep such a partition mounted, so its copies are among the images. */
	if (replaced.count)
		system_read_images(system);
	return good;
}
