// SPDX-License-Identifier: GPL-2.0-only
/*
 * While it is loaded, the first card's IOMMU group belongs to it. VFIO does the same
 * to a group when a virtual machine opens any of its members.
 */
#include <linux/iommu.h>
#include <linux/module.h>
#include <linux/pci.h>

static struct iommu_group *group;

static int __init take_group(void)
{
	struct pci_dev *card = pci_get_device(PCI_VENDOR_ID_NVIDIA, PCI_ANY_ID, NULL);

	group = card ? iommu_group_get(&card->dev) : NULL;
	pci_dev_put(card);
	return group ? iommu_group_claim_dma_owner(group, THIS_MODULE) : -ENODEV;
}

static void __exit give_group_back(void)
{
	iommu_group_release_dma_owner(group);
	iommu_group_put(group);
}

module_init(take_group);
module_exit(give_group_back);
MODULE_DESCRIPTION("Owns the first card's IOMMU group");
MODULE_LICENSE("GPL");
