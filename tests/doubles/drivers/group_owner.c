// SPDX-License-Identifier: GPL-2.0-only
/*
 * While it is loaded, a card's IOMMU group belongs to it. VFIO does the same
 * to a group when a virtual machine opens any of its members.
 */
#include <linux/iommu.h>
#include <linux/module.h>
#include <linux/pci.h>

static char *address;
module_param_named(card, address, charp, 0444);

static struct iommu_group *group;

static int __init take_group(void)
{
	struct device *card = bus_find_device_by_name(&pci_bus_type, NULL, address ?: "");

	group = card ? iommu_group_get(card) : NULL;
	put_device(card);
	return group ? iommu_group_claim_dma_owner(group, THIS_MODULE) : -ENODEV;
}

static void __exit give_group_back(void)
{
	iommu_group_release_dma_owner(group);
	iommu_group_put(group);
}

module_init(take_group);
module_exit(give_group_back);
MODULE_DESCRIPTION("Owns a card's IOMMU group");
MODULE_LICENSE("GPL");
