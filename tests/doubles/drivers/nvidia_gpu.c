// SPDX-License-Identifier: GPL-2.0-only
/* Starting and stopping one card: whether it is fit, and what the model is told. */
#include <linux/delay.h>

#include "../card/facts/regs.h"
#include "nvidia.h"

#define BOOT_POLLS	1000

void tell_model(struct pci_dev *pdev, enum backdoor_command command, u16 argument)
{
	pci_write_config_dword(pdev, BACKDOOR_COMMAND,
			       command | argument << BACKDOOR_ARGUMENT_SHIFT);
}

u32 ask_model(struct pci_dev *pdev, enum backdoor_word word)
{
	u32 value;

	pci_read_config_dword(pdev, word, &value);
	return value;
}

bool unreadable(u32 value)
{
	return value == READ_DEAD || value >> 16 == READ_ABSENT >> 16;
}

int refuse(struct pci_dev *pdev, int error, const char *cause)
{
	pci_err(pdev, "refused: %s\n", cause);
	return error;
}

static bool falcon_runs(void __iomem *falcon)
{
	u32 cpuctl = ioread32(falcon + CPUCTL);

	return !unreadable(cpuctl) && !(cpuctl & CPUCTL_HALTED);
}

static bool wait_for_boot(void __iomem *bar0)
{
	int i;

	for (i = 0; i < BOOT_POLLS; i++) {
		if (ioread32(bar0 + BOOT_PROGRESS_MASK) & MASK_HOST_READS &&
		    ioread32(bar0 + BOOT_PROGRESS) == PROGRESS_DONE)
			return true;
		usleep_range(500, 1000);
	}
	return false;
}

const char *find_objection(void __iomem *bar0)
{
	if (unreadable(ioread32(bar0 + PMC_BOOT_0)))
		return "chip id unreadable";
	if (!wait_for_boot(bar0) || unreadable(ioread32(bar0 + GSP_BASE + CPUCTL)))
		return "boot firmware not done";
	if (falcon_runs(bar0 + GSP_BASE) || falcon_runs(bar0 + SEC2_BASE))
		return "firmware still running";
	if (ioread32(bar0 + WPR2_HIGH) >> 4)
		return "WPR2 up";
	return NULL;
}

void report_start(struct pci_dev *pdev, const char *event)
{
	tell_model(pdev, BACKDOOR_DRIVER_STARTED, 0);
	pci_info(pdev, "%s, rate %s\n", event,
		 ask_model(pdev, BACKDOOR_CAPPED) ? "capped" : "full");
}

int gpu_start(struct gpu *gpu, const char *event)
{
	const char *objection = find_objection(gpu->bar0);

	if (objection) {
		pci_err(gpu->pdev, "open refused: %s\n", objection);
		return -EIO;
	}
	gpu->started = true;
	report_start(gpu->pdev, event);
	return 0;
}

void gpu_stop(struct gpu *gpu)
{
	if (gpu->started)
		tell_model(gpu->pdev, BACKDOOR_DRIVER_STOPPED, 0);
	gpu->started = false;
}
