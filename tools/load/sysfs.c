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

static bool tell_vfio(const char *request, const char *address)
{
	char *path __free(text) = root_path(VFIO_FOLDER "/%s", request);
	int fd = path ? open(path, O_WRONLY | O_CLOEXEC) : -1;
	bool good = fd >= 0 && write(fd, address, strlen(address)) > 0;

	if (!good)
		complain("vfio-pci did not %s %s: %s", request, address, strerror(errno));
	if (fd >= 0)
		close(fd);
	return good;
}

/* vfio-pci enables a card only while it is open. To unbind it then would take it from a guest. */
void card_rebind_vfio(const char *address)
{
	if (file_matches(DEVICES_FOLDER, address, "enable", "0") && tell_vfio("unbind", address))
		tell_vfio("bind", address);
}
