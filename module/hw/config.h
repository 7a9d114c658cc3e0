/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_CONFIG_H
#define TCU_CONFIG_H

#include <linux/pci.h>

#include "logic/models.h"

/* How many there are on Ada, which has the most. */
#define TCU_VENDOR_WORDS	284

/* NVIDIA's own words of configuration space, which the PCI core does not keep across a reset. */
void tcu_config_save(struct pci_dev *pdev, enum tcu_family family, u32 *words);
void tcu_config_restore(struct pci_dev *pdev, enum tcu_family family, const u32 *words);

#endif
