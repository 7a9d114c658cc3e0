// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <unistd.h>

#include "lib/message.h"
#include "lib/root.h"
#include "lib/tree.h"
#include "rules/guests.h"
#include "sysfs.h"

#define CLASS_FOLDER	"/sys/class/tcunlock"
#define DEVICES_FOLDER	"/sys/bus/pci/devices"
#define VFIO_FOLDER	"/sys/bus/pci/drivers/vfio-pci"

void cards_list(struct words *addresses)
{
	struct words folders __free(words) = {};
	const char *folder;

	tree_glob(&folders, CLASS_FOLDER "/*");
	for_each_word(folder, &folders)
		words_add(addresses, "%s", basename(folder));
}

static bool file_matches(const char *folder, const char *address, const char *file,
			 const char *pattern)
{
	char *value __free(text) = tree_line("%s/%s/%s", folder, address, file);

	return matches(value, pattern);
}

bool card_shows(const char *address, const char *file, const char *pattern)
{
	return file_matches(CLASS_FOLDER, address, file, pattern);
}

bool card_is_primary(const char *address)
{
	return file_matches(DEVICES_FOLDER, address, "boot_vga", "1");
}

bool card_has_driver(const char *address, const char *pattern)
{
	char *driver __free(text) = bound_driver(address);

	return matches(driver, pattern);
}

int sysfs_write(const char *path, const char *text)
{
	char *real __free(text) = root_path("%s", path);
	int fd = real ? open(real, O_WRONLY | O_CLOEXEC) : -1;
	int err = fd < 0 || write(fd, text, strlen(text)) < 0 ? -errno : 0;

	if (fd >= 0)
		close(fd);
	return err;
}

/* vfio-pci enables a card only while it is open. To unbind it then would take it from a guest. */
void card_rebind_vfio(const char *address)
{
	int err;

	if (!file_matches(DEVICES_FOLDER, address, "enable", "0"))
		return;
	err = sysfs_write(VFIO_FOLDER "/unbind", address) ?:
	      sysfs_write(VFIO_FOLDER "/bind", address);
	if (err)
		complain("vfio-pci did not unbind and bind %s: %s", address, strerror(-err));
}
