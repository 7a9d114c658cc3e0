// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>
#include <unistd.h>

#include "guests.h"
#include "lib/root.h"
#include "lib/tree.h"
#include "logic/models.h"

#define DEVICE_FOLDER	"/sys/bus/pci/devices/%s"

/* Drivers that take only the devices that an option names, by id or by address. */
static const struct {
	const char *module, *option;
	bool by_address;
} reservers[] = {
	{ "vfio_pci", "ids", false },
	{ "pci_stub", "ids", false },
	{ "xen_pciback", "hide", true },
};

char *bound_driver(const char *address)
{
	char *folder __free(text) = root_path(DEVICE_FOLDER, address);
	char *link __free(text) = xasprintf("%s/driver", folder ?: "");
	char target[PATH_MAX] = "";

	return readlink(link, target, sizeof(target) - 1) > 0 ? xstrdup(basename(target)) : NULL;
}

const char *reserved_by(const struct modprobe *config, const char *address)
{
	char *device __free(text) = tree_line(DEVICE_FOLDER "/device", address);
	char *id __free(text) = xasprintf("%04x:%04lx", TCU_VENDOR_NVIDIA,
					  strtoul(device ?: "", NULL, 16));
	char *override __free(text) = tree_line(DEVICE_FOLDER "/driver_override", address);
	char *by_driverctl __free(text) = tree_line("/etc/driverctl.d/pci-%s", address);
	const char *without_domain = strchr(address, ':') + 1;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(reservers); i++) {
		const char *list = modprobe_option(config, reservers[i].module,
						   reservers[i].option);

		if (strcasestr(list ?: "", reservers[i].by_address ? without_domain : id))
			return reservers[i].module;
	}
	if (is_word(override, "vfio-pci") || is_word(by_driverctl, "vfio-pci"))
		return "vfio_pci";
	return NULL;
}

bool is_set_aside(const struct modprobe *config, const char *address)
{
	char *driver __free(text) = bound_driver(address);

	return matches(driver, GUEST_DRIVERS) || reserved_by(config, address);
}
