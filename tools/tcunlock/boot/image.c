// SPDX-License-Identifier: GPL-2.0-only
#include <archive_entry.h>
#include <unistd.h>

#include "archives.h"
#include "base/memo.h"
#include "host/kmodule.h"
#include "image.h"
#include "lib/output.h"
#include "lib/root.h"
#include "lib/tree.h"
#include "rules/modprobe.h"
#include "rules/modules_dep.h"

#define MODULES_FOLDER	"lib/modules/"

static const char * const mark_paths[MARK_COUNT] = {
	[MARK_INIT]		= "init",
	[MARK_SYSTEMD]		= "*/systemd/system/initrd.target",
	[MARK_BOOSTER]		= "etc/booster.init.yaml",
	[MARK_INNER_IMAGE]	= "@(squash|erofs)[-/]root.img",
	[MARK_OLD_LOADER]	= "usr/lib/tcunlock/load",
	[MARK_HOLD]		= "usr/lib/tcunlock/hold",
	[MARK_HOLD_STARTER]	= "*/@(sysinit.target.wants|dracut/hooks/cmdline)/*tcunlock*",
	[MARK_EARLY_HOOK]	= "hooks/tcunlock",
};

const char * const image_fault_texts[IMAGE_FAULT_COUNT] = {
	[IMAGE_IN_ORDER]	= "is in order",
	[IMAGE_UNREADABLE]	= "cannot be read, so what it does is not known",
	[IMAGE_LOADS_DRIVER]	= "loads NVIDIA's driver before tcunlock can run",
	[IMAGE_OF_OLD_RELEASE]	= "holds an older tcunlock, which ignores your present settings",
};

static struct blob read_entry(struct archive *archive, struct archive_entry *entry)
{
	size_t size = archive_entry_size(entry);
	struct blob blob;
	ssize_t got;

	if (size > KMODULE_LIMIT)
		size = 0;
	blob.data = xmalloc(size);
	got = archive_read_data(archive, blob.data, size);
	blob.size = got < 0 ? 0 : got;
	return blob;
}

/* initramfs-tools lists its scripts in the order that it runs them. */
static bool runs_before_udev(struct blob file)
{
	char *order __free(text) = text_from_blob(&file);
	const char *ours = strstr(order, "/init-top/tcunlock ");
	const char *udev = strstr(order, "/init-top/udev ");

	return ours && (!udev || ours < udev);
}

static void note_module(struct image *image, const char *path, struct archive *archive,
			struct archive_entry *entry)
{
	char *name __free(text) = module_name(path);
	struct blob file;

	if (names_our_modules(name))
		words_add(&image->modules, "%s", name);

	/* booster, for one, keeps the modules in no folder of their kernel's name. */
	if (!image->release) {
		file = read_entry(archive, entry);
		image->release = kmodule_release(&file);
		blob_free(&file);
	}
}

static void note_release(struct image *image, const char *path)
{
	const char *release;

	if (image->release || !matches(path, "?(usr/)" MODULES_FOLDER "+([0-9]).[0-9]*"))
		return;
	release = strstr(path, MODULES_FOLDER) + strlen(MODULES_FOLDER);
	image->release = must(strndup(release, strcspn(release, "/")));
}

static void note_entry(void *context, struct archive *archive, struct archive_entry *entry)
{
	const char *path = archive_entry_pathname(entry) ?: "";
	struct image *image = context;
	enum image_mark mark;

	path += strspn(path, "./");
	note_release(image, path);
	if (archive_entry_filetype(entry) == AE_IFDIR)
		return;

	if (matches(path, "*lib/modules/*.ko?(.*)"))
		note_module(image, path, archive, entry);
	if (!strcmp(path, "scripts/init-top/ORDER") && runs_before_udev(read_entry(archive, entry)))
		image->marks |= BIT(MARK_HOLD_STARTER);
	for (mark = 0; mark < MARK_COUNT; mark++)
		if (matches(path, mark_paths[mark]))
			image->marks |= BIT(mark);
}

static int read_file(struct image *image)
{
	char *real __free(text) = root_path("%s", image->path);
	size_t size = 0;
	int fd = real ? blob_open(real, &size) : -ELOOP, err;

	if (fd < 0)
		return fd;
	err = archives_read(fd, size, note_entry, image);
	close(fd);

	/* Without an init it cannot boot. With no modules either, it is microcode or the like. */
	if (!err && image_has(image, MARK_INIT))
		return 0;
	return image_has(image, MARK_INIT) || image->release ? -EBADMSG : err ?: -ENOEXEC;
}

static bool recall(struct image *image)
{
	const char *release, *modules;

	if (json_unpack(memo_recall(image->path), "[iiss]", &image->error, &image->marks, &release,
			&modules))
		return false;
	image->release = *release ? xstrdup(release) : NULL;
	words_cut(&image->modules, modules, " ");
	return true;
}

void image_read(struct image *image, const char *path)
{
	char *modules __free(text) = NULL;

	*image = (struct image){ .path = xstrdup(path) };
	if (recall(image))
		return;

	image->error = read_file(image);
	if (image->error) {
		free_words(&image->modules);
		image->marks = 0;
	}

	/* A failure may be the disk's, or ours alone, so it is looked at again. */
	modules = words_join(&image->modules, " ");
	if (!image->error || (image->error == -ENOEXEC && !is_image(image)))
		memo_note(path, json_pack("[iiss]", image->error, image->marks,
					  image->release ?: "", modules));
}

void free_image(struct image *image)
{
	free_words(&image->modules);
	free(image->release);
	free(image->path);
}

static bool holds_driver_back(const struct image *image)
{
	/* mkinitcpio's own init runs its hooks, and systemd takes the place of that. */
	return image_has(image, MARK_HOLD) &&
	       (image_has(image, MARK_HOLD_STARTER) ||
		(image_has(image, MARK_EARLY_HOOK) && !image_has(image, MARK_SYSTEMD)));
}

enum image_fault image_fault(const struct image *image)
{
	if (image->error)
		return IMAGE_UNREADABLE;
	if (image_has(image, MARK_OLD_LOADER) && words_has(&image->modules, "tcunlock"))
		return IMAGE_OF_OLD_RELEASE;
	if (words_find(&image->modules, NVIDIA_CORE) && !holds_driver_back(image))
		return IMAGE_LOADS_DRIVER;
	return IMAGE_IN_ORDER;
}

bool is_image_name(const char *path)
{
	return matches(basename(path), "@(initrd|initramfs|booster)*");
}

bool is_image(const struct image *image)
{
	/* Some distributions let only root read the kernel and its symbol table, too. */
	if (image->error == -EACCES && matches(image->path, "*.efi"))
		return true;
	if (image->error == -ENOEXEC || image->error == -EACCES)
		return is_image_name(image->path);
	return image->error != -ENOENT;
}
