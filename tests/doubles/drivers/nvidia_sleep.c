// SPDX-License-Identifier: GPL-2.0-only
/*
 * Suspending and resuming a card. The kernel asks for that while it goes to sleep, unless NVIDIA's
 * systemd services have asked first: then the card is down before any PM notifier runs, and stays
 * down until after the last.
 */
#include <linux/module.h>
#include <linux/pm_runtime.h>
#include <linux/suspend.h>

#include "nvidia.h"

static bool stay_in_d0;
module_param(stay_in_d0, bool, 0644);
MODULE_PARM_DESC(stay_in_d0, "Keep the PCI core from powering cards down for a system sleep");

static bool s0ix;
module_param(s0ix, bool, 0644);
MODULE_PARM_DESC(s0ix, "Leave the driver's state in the card's memory during a suspend to idle");

static void suspend_gpu(struct gpu *gpu, bool to_idle)
{
	if (!gpu->started)
		return;
	tell_model(gpu->pdev, BACKDOOR_DRIVER_STOPPED, 0);
	if (READ_ONCE(s0ix) && to_idle)
		tell_model(gpu->pdev, BACKDOOR_STATE_LEFT, 0);
}

static int resume_gpu(struct gpu *gpu)
{
	struct pci_dev *pdev = gpu->pdev;
	const char *objection;
	u16 command;

	tell_model(pdev, BACKDOOR_HAND_OVER, HAND_OVER_RESUME);
	if (!gpu->started)
		return 0;

	objection = find_objection(gpu->bar0);
	if (objection)
		return refuse(pdev, -EIO, objection);

	/* The real driver counts on the PCI core having restored this. */
	pci_read_config_word(pdev, PCI_COMMAND, &command);
	if (!(command & PCI_COMMAND_MASTER))
		return refuse(pdev, -EIO, "bus mastering off");

	report_start(pdev, "resumed");
	return 0;
}

/* Like the real driver, this keeps the card out of runtime suspend until the service resumes it. */
static void suspend_for_service(struct gpu *gpu, bool may_idle)
{
	if (!gpu->started || gpu->suspended_by_service)
		return;
	pm_runtime_get_sync(&gpu->pdev->dev);
	suspend_gpu(gpu, may_idle);
	gpu->suspended_by_service = true;
	pci_info(gpu->pdev, "suspended by the service\n");
}

void service_suspend(struct gpu *gpu)
{
	suspend_for_service(gpu, true);
}

void service_hibernate(struct gpu *gpu)
{
	suspend_for_service(gpu, false);
}

void service_resume(struct gpu *gpu)
{
	if (!gpu->suspended_by_service)
		return;
	gpu->suspended_by_service = false;
	resume_gpu(gpu);
	pm_runtime_put(&gpu->pdev->dev);
}

static int standin_suspend(struct device *dev)
{
	struct gpu *gpu = dev_get_drvdata(dev);

	if (!gpu->suspended_by_service)
		suspend_gpu(gpu, pm_suspend_target_state == PM_SUSPEND_TO_IDLE);

	/* The core takes a saved state to mean that the driver has seen to the power. */
	return READ_ONCE(stay_in_d0) ? pci_save_state(gpu->pdev) : 0;
}

static int standin_resume(struct device *dev)
{
	struct gpu *gpu = dev_get_drvdata(dev);

	return gpu->suspended_by_service ? 0 : resume_gpu(gpu);
}

/* As on a laptop, whose idle GPU goes to D3cold. */
static int standin_power_off(struct device *dev)
{
	standin_suspend(dev);
	tell_model(to_pci_dev(dev), BACKDOOR_POWER_CYCLE, 0);
	dev_info(dev, "powered off\n");
	return 0;
}

const struct dev_pm_ops standin_pm = {
	SYSTEM_SLEEP_PM_OPS(standin_suspend, standin_resume)
	RUNTIME_PM_OPS(standin_power_off, standin_resume, NULL)
};
