/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_PCI_H
#define TCU_PCI_H

#include <linux/pci.h>

#include "logic/models.h"

/* What we took from a PCI function, so that all of it can be given back. */
struct tcu_pci {
	struct pci_dev *pdev;
	bool resuming;
	bool awake;
	bool claimed;
	bool enabled;
	bool saved;
	u16 command;				/* as found */
	bool core_had_state;
	u32 bars[PCI_STD_NUM_BARS];
};

/*
 * Make BAR0 readable. A card that already is sees no write at all. Returns
 * -EBUSY if BAR0 is somebody else's, or another error if the card will not
 * wake. Follow with the next two, unless the card is to be quarantined.
 *
 * While @resuming, the card and BAR0 belong to a driver that is still asleep,
 * and the PCI core has already done the waking.
 */
int tcu_pci_open(struct tcu_pci *pci, struct pci_dev *pdev, bool resuming);

/* The last writes to the card, which may make BAR0 unreadable again. Closing makes none. */
void tcu_pci_hand_back(struct tcu_pci *pci);
void tcu_pci_close(struct tcu_pci *pci);

/* Everything that DMA and a reset will need, leaving bus mastering off. */
int tcu_pci_prepare(struct tcu_pci *pci);
int tcu_pci_set_master(struct tcu_pci *pci, bool on);
int tcu_pci_reset(struct tcu_pci *pci, enum tcu_family family);
bool tcu_pci_is_quiet(struct tcu_pci *pci);

bool tcu_pci_is_asleep(struct pci_dev *pdev);
bool tcu_pci_decodes_memory(struct pci_dev *pdev);
bool tcu_pci_can_reset(struct pci_dev *pdev);
bool tcu_pci_shows_console(struct pci_dev *pdev);
bool tcu_pci_dma_is_ours(struct pci_dev *pdev);

/* @driver may be NULL. Case is ignored, since nova-core calls itself NovaCore. */
static inline bool tcu_driver_is(const struct device_driver *driver, const char *prefix)
{
	return driver && !strncasecmp(driver->name, prefix, strlen(prefix));
}

#endif
