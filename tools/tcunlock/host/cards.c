// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>
#include <pci/pci.h>
#include <stdio.h>
#include <unistd.h>

#include "cards.h"
#include "lib/alloc.h"
#include "lib/blob.h"
#include "lib/output.h"
#include "lib/root.h"
#include "lib/tree.h"
#include "rules/guests.h"

static int compare_cards(const void *a, const void *b)
{
	return address_compare(&((const struct pci_card *)a)->location,
			       &((const struct pci_card *)b)->location);
}

static __printf(1, 2) __noreturn void libpci_error(char *format, ...)
{
	static char text[PATH_MAX];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	die("cannot list the PCI devices: %s", text);
}

static void use_dump(struct pci_access *pci, const char *path)
{
	size_t size;
	int fd;

	/* libpci would wait for ever on a FIFO. */
	fd = blob_open(path, &size);
	if (fd < 0)
		die("%s: %s", path, blob_strerror(fd));
	close(fd);

	pci->method = PCI_ACCESS_DUMP;
	pci_set_param(pci, "dump.name", (char *)path);
}

/* Never another method: the others read configuration space, which wakes a card. */
static bool use_sysfs(struct pci_access *pci)
{
	char *bus = root_path("/sys/bus/pci"), *devices = root_path("/sys/bus/pci/devices");
	bool found = bus && devices && !access(devices, F_OK);

	if (found) {
		pci->method = PCI_ACCESS_SYS_BUS_PCI;
		pci_set_param(pci, "sysfs.path", bus);
	}
	free(devices);
	free(bus);
	return found;
}

static char *unsupported_name(struct pci_access *pci, struct pci_dev *dev)
{
	char buffer[256], *name;

	name = pci_lookup_name(pci, buffer, sizeof(buffer),
			       PCI_LOOKUP_DEVICE | PCI_LOOKUP_NO_NUMBERS,
			       dev->vendor_id, dev->device_id);
	return xstrdup(name ?: "NVIDIA display device");
}

/* Not dev->access: that is private to libpci, and moves from release to release. */
static void add_card(struct cards *cards, struct pci_access *pci, struct pci_dev *dev)
{
	struct pci_card card = {
		.location = { dev->domain, dev->bus, dev->dev, dev->func },
		.device_id = dev->device_id,
		.model = tcu_model_find(dev->vendor_id, dev->device_id, dev->device_class),
	};

	address_format(&card.location, card.address);
	card.name = card.model ? xstrdup(card.model->name) : unsupported_name(pci, dev);

	/* PCI_FILL_DRIVER would do, but needs libpci 3.8. */
	if (pci->method == PCI_ACCESS_SYS_BUS_PCI)
		card.driver = bound_driver(card.address);

	cards->card = xrealloc(cards->card, (cards->count + 1) * sizeof(card));
	cards->card[cards->count++] = card;
}

bool cards_scan(struct cards *cards, const char *pci_dump)
{
	struct pci_access *pci = must(pci_alloc());
	struct pci_dev *dev;

	*cards = (struct cards){};
	pci->error = libpci_error;
	if (pci_dump) {
		use_dump(pci, pci_dump);
	} else if (!use_sysfs(pci)) {
		pci_cleanup(pci);
		return false;
	}

	pci_init(pci);
	pci_scan_bus(pci);
	/* libpci passes over every line that it does not understand. */
	if (pci_dump && !pci->devices)
		die("%s: no device in it; give the plain output of 'lspci -x'", pci_dump);

	for (dev = pci->devices; dev; dev = dev->next) {
		pci_fill_info(dev, PCI_FILL_IDENT | PCI_FILL_CLASS);
		if (dev->vendor_id == TCU_VENDOR_NVIDIA &&
		    dev->device_class >> 8 == PCI_BASE_CLASS_DISPLAY)
			add_card(cards, pci, dev);
	}
	pci_cleanup(pci);

	if (cards->count)
		qsort(cards->card, cards->count, sizeof(*cards->card), compare_cards);
	return true;
}

void cards_free(struct cards *cards)
{
	size_t i;

	for (i = 0; i < cards->count; i++) {
		free(cards->card[i].name);
		free(cards->card[i].driver);
	}
	free(cards->card);
}

bool cards_hidden_by_wsl(void)
{
	char *release __free(text) = tree_line("/proc/sys/kernel/osrelease");

	return tree_has("/dev/dxg") || matches(release, "*-microsoft-standard*");
}
