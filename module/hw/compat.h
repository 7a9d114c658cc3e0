/* SPDX-License-Identifier: GPL-2.0-only */
/* Every difference between the kernels that we support. Kbuild does the probing. */
#ifndef TCU_COMPAT_H
#define TCU_COMPAT_H

#include <linux/pci.h>
#include <linux/pm_runtime.h>

/* The second argument is there in 6.1 and gone in 6.12. */
static inline int tcu_pm_get_if_active(struct device *dev)
{
#ifdef HAVE_PM_IGNORE_USAGE_ARGUMENT
	return pm_runtime_get_if_active(dev, true);
#else
	return pm_runtime_get_if_active(dev);
#endif
}

/* With the device lock held. Newer kernels keep driver_override in the generic device. */
static inline bool tcu_override_is(struct pci_dev *pdev, const char *name)
{
#ifdef HAVE_PCI_DRIVER_OVERRIDE
	return pdev->driver_override && !strcmp(pdev->driver_override, name);
#else
	const struct device_driver driver = { .name = name };

	return device_match_driver_override(&pdev->dev, &driver) > 0;
#endif
}

#endif
