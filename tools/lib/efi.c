// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "efi.h"
#include "root.h"
#include "tree.h"

#define EFIVARS		"/sys/firmware/efi/efivars"

/* Each file starts with them. Ours are non-volatile, and seen at boot and at run time. */
#define ATTRIBUTES	7
#define ATTRIBUTES_SIZE	sizeof(u32)

bool efi_has_variables(void)
{
	struct words names __free(words) = {};

	tree_glob(&names, EFIVARS "/*");
	return names.count;
}

bool efi_is_unmounted(void)
{
	return tree_has(EFIVARS) && !efi_has_variables();
}

int efi_read(struct blob *value, const char *name)
{
	char *path __free(text) = xasprintf(EFIVARS "/%s", name);
	char *real __free(text) = root_path("%s", path);
	int fd = real ? blob_open(real, &value->size) : -ELOOP;
	ssize_t length;

	if (fd < 0)
		return fd;

	/* In one call, whatever its size says: the module changes ours behind efivarfs's back. */
	value->data = xmalloc(SZ_1M);
	length = read(fd, value->data, SZ_1M);
	close(fd);
	if (length <= (ssize_t)ATTRIBUTES_SIZE) {
		blob_free(value);
		return -ENOENT;
	}
	value->size = length - ATTRIBUTES_SIZE;
	memmove(value->data, value->data + ATTRIBUTES_SIZE, value->size);
	return 0;
}

/*
 * efivarfs makes unknown variables immutable. It also lists none that the kernel
 * has set since it was mounted, so even a removal has to create the file first.
 */
static int open_mutable(const char *path)
{
	int fd = path ? open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0644) : -1, flags = 0;

	if (fd < 0)
		return path ? -errno : -ELOOP;
	if (!ioctl(fd, FS_IOC_GETFLAGS, &flags) && flags & FS_IMMUTABLE_FL) {
		flags &= ~FS_IMMUTABLE_FL;
		ioctl(fd, FS_IOC_SETFLAGS, &flags);
	}
	return fd;
}

int efi_write(const char *name, const char *text)
{
	char *contents __free(text) = xasprintf("%*s%s", (int)ATTRIBUTES_SIZE, "", text);
	char *path __free(text) = root_path(EFIVARS "/%s", name);
	int held = open_mutable(path), fd, err = 0;
	ssize_t size = strlen(contents);

	if (held < 0)
		return held;
	tcu_put_le32((u8 *)contents, ATTRIBUTES);
	fd = open(path, O_WRONLY | O_CLOEXEC);
	if (fd < 0 || write(fd, contents, size) != size)
		err = -errno;
	if (fd >= 0)
		close(fd);
	close(held);
	return err;
}

int efi_remove(const char *name)
{
	char *path __free(text) = root_path(EFIVARS "/%s", name);
	int held = open_mutable(path), err;

	if (held < 0)
		return held;
	err = unlink(path) ? -errno : 0;
	close(held);
	return err;
}

int efi_read_unlisted(struct blob *value, const char *name)
{
	char *path __free(text) = root_path(EFIVARS "/%s", name);
	int held = open_mutable(path), err;

	if (held < 0)
		return held;
	err = efi_read(value, name);
	if (err == -ENOENT)
		unlink(path);
	close(held);
	return err;
}
