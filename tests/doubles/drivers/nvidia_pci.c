// SPDX-License-Identifier: GPL-2.0-only
/*
 * A stand-in for NVIDIA's driver, for simulated cards only. Like the real one, it binds to any
 * card whose BAR0 it can claim and read, and finds out at the first open whether the card is fit.
 * It tells the model when the real one would have started or stopped its firmware.
 */
#include <linux/delay.h>
#include <linux/dma-mapping.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/pm_runtime.h>
#include <linux/suspend.h>

#include "../card/facts/regs.h"
#include "nvidia.h"

static char *name = "nvidia";
module_param(name, charp, 0444);
MODULE_PARM_DESC(name, "Name of the PCI driver, to pose as another one");

static bool override_only;
module_param(override_only, bool, 0444);
MODULE_PARM_DESC(override_only, "Bind only through driver_override, as vfio-pci does");

static bool persistence = true;
module_param(persistence, bool, 0444);
MODULE_PARM_DESC(persistence, "Start each card at once, as if a daemon had opened it, and keep it so");

static bool hold_sleep;
module_param(hold_sleep, bool, 0644);
MODULE_PARM_DESC(hold_sleep, "While set, a system sleep waits just before tasks are frozen");

static bool hold_remove;
module_param(hold_remove, bool, 0644);
MODULE_PARM_DESC(hold_remove, "While set, an unbind waits, as it does for a card that is in use");

static bool move_bar0;
module_param(move_bar0, bool, 0644);
MODULE_PARM_DESC(move_bar0, "Move each card's BAR0 as a system sleep begins");

/* The chip id is all that the real probe reads. */
static int map_card(struct gpu *gpu)
{
	struct pci_dev *pdev = gpu->pdev;

	gpu->bar0 = pci_iomap(pdev, 0, 0);
	if (!gpu->bar0)
		return refuse(pdev, -ENOMEM, "cannot map BAR0");
	if (!unreadable(ioread32(gpu->bar0 + PMC_BOOT_0)))
		return 0;
	pci_iounmap(pdev, gpu->bar0);
	return refuse(pdev, -EIO, "chip id unreadable");
}

static int standin_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	struct gpu *gpu;
	int error;

	/* This also keeps it off foreign cards, where its own accesses would be violations. */
	if (ask_model(pdev, BACKDOOR_HEADER) != BACKDOOR_HEADER_SIMULATED)
		return refuse(pdev, -ENODEV, "not a simulated RTX card");

	tell_model(pdev, BACKDOOR_HAND_OVER, HAND_OVER_PROBE);

	gpu = devm_kzalloc(&pdev->dev, sizeof(*gpu), GFP_KERNEL);
	if (!gpu)
		return -ENOMEM;
	*gpu = (struct gpu){ .pdev = pdev, .persistent = persistence };
	pci_set_drvdata(pdev, gpu);

	if (pci_request_region(pdev, 0, name))
		return refuse(pdev, -EBUSY, "BAR0 claimed");

	error = pci_enable_device(pdev);
	if (error) {
		refuse(pdev, error, "cannot enable the device");
		goto release;
	}
	pci_set_master(pdev);
	error = map_card(gpu);
	if (error)
		goto disable;

	dma_set_mask_and_coherent(&pdev->dev, DMA_BIT_MASK(47));
	if (persistence)
		gpu_start(gpu, "bound");
	else
		pci_info(pdev, "bound, not started\n");
	nodes_add(gpu);
	proc_add(gpu);

	/* The card still stays awake until its power/control says "auto". */
	pm_runtime_put_noidle(&pdev->dev);
	return 0;

disable:
	pci_disable_device(pdev);
release:
	pci_release_region(pdev, 0);
	return error;
}

static void standin_remove(struct pci_dev *pdev)
{
	struct gpu *gpu = pci_get_drvdata(pdev);

	if (READ_ONCE(hold_remove))
		pci_info(pdev, "holding the removal\n");
	while (READ_ONCE(hold_remove))
		msleep(20);

	proc_remove_gpu(gpu);
	nodes_remove(gpu);
	if (!gpu->suspended_by_service)
		pm_runtime_get_noresume(&pdev->dev);
	gpu_stop(gpu);
	dma_set_mask_and_coherent(&pdev->dev, DMA_BIT_MASK(32));
	pci_iounmap(pdev, gpu->bar0);
	pci_disable_device(pdev);
	pci_release_region(pdev, 0);
}

/* As the resizing of another BAR can. The old range is kept busy, so that it is not chosen. */
static int move_card(struct device *dev, void *unused)
{
	struct gpu *gpu = dev_get_drvdata(dev);
	struct pci_dev *pdev = gpu->pdev;
	struct resource *bar = &pdev->resource[0], *window = bar->parent;
	struct resource old = DEFINE_RES_MEM(bar->start, resource_size(bar));

	pci_iounmap(pdev, gpu->bar0);
	pci_release_region(pdev, 0);
	pci_release_resource(pdev, 0);

	WARN_ON(request_resource(window, &old));
	WARN_ON(pci_assign_resource(pdev, 0));
	release_resource(&old);

	WARN_ON(pci_request_region(pdev, 0, name) || map_card(gpu));
	pci_info(pdev, "BAR0 moved\n");
	return 0;
}

static struct pci_driver standin_driver;

static int sleep_event(struct notifier_block *block, unsigned long event, void *unused)
{
	if (event != PM_SUSPEND_PREPARE)
		return NOTIFY_DONE;
	if (READ_ONCE(move_bar0))
		WARN_ON(driver_for_each_device(&standin_driver.driver, NULL, NULL, move_card));
	if (!READ_ONCE(hold_sleep))
		return NOTIFY_DONE;

	pr_info("%s: holding the sleep\n", name);
	while (READ_ONCE(hold_sleep))
		msleep(20);
	return NOTIFY_DONE;
}

/* At the priority of the real driver's, which is after tcunlock's. */
static struct notifier_block sleep_notifier = { .notifier_call = sleep_event };

static const struct pci_device_id standin_ids[] = {
	{ PCI_DEVICE(PCI_VENDOR_ID_NVIDIA, PCI_ANY_ID),
	  .class = PCI_CLASS_DISPLAY_VGA << 8, .class_mask = 0xffff00 },
	{ PCI_DEVICE(PCI_VENDOR_ID_NVIDIA, PCI_ANY_ID),
	  .class = PCI_CLASS_DISPLAY_3D << 8, .class_mask = 0xffff00 },
	{}
};
MODULE_DEVICE_TABLE(pci, standin_ids);

static struct pci_driver standin_driver = {
	.id_table = standin_ids,
	.probe = standin_probe,
	.remove = standin_remove,
	.driver.pm = pm_ptr(&standin_pm),
};

static int __init standin_init(void)
{
	int error;

	standin_driver.name = name;
	if (override_only) {
		standin_driver.id_table = NULL;
		standin_driver.driver_managed_dma = true;
	}

	error = proc_init();
	if (error)
		return error;
	error = pci_register_driver(&standin_driver);
	if (error)
		goto remove_proc;

	/* The real module does not stay without a card. */
	error = nodes_have_gpu() || override_only ? nodes_init() : -ENODEV;
	if (error)
		goto unregister;
	register_pm_notifier(&sleep_notifier);
	return 0;

unregister:
	pci_unregister_driver(&standin_driver);
remove_proc:
	proc_exit();
	return error;
}
module_init(standin_init);

static void __exit standin_exit(void)
{
	unregister_pm_notifier(&sleep_notifier);
	nodes_exit();
	pci_unregister_driver(&standin_driver);
	proc_exit();
}
module_exit(standin_exit);

MODULE_DESCRIPTION("Stand-in for NVIDIA's driver, for tcunlock's simulated cards");
MODULE_LICENSE("GPL");
