// SPDX-License-Identifier: GPL-2.0-only
/*
 * Borrowing a PCI function that we are not the driver of. The caller holds its
 * device lock throughout. Nothing here is device-managed: the driver core
 * refuses to probe a device that has devres.
 */
#include <linux/aperture.h>
#include <linux/console.h>
#include <linux/iommu.h>
#include <linux/lockdep.h>
#include <linux/pm_runtime.h>
#include <linux/vgaarb.h>
#include <linux/vt_kern.h>

#include "config.h"
#include "pci.h"

static u16 read_command(struct pci_dev *pdev)
{
	u16 command;

	pci_read_config_word(pdev, PCI_COMMAND, &command);
	return command;
}

static bool command_is(struct pci_dev *pdev, u16 mask, u16 value)
{
	u16 command = read_command(pdev);

	return !PCI_POSSIBLE_ERROR(command) && (command & mask) == value;
}

/* Asks the card, since the core calls the state of an untouched one "unknown". */
bool tcu_pci_is_asleep(struct pci_dev *pdev)
{
	u16 pmcsr;

	if (pdev->current_state == PCI_D3cold)
		return true;
	if (!pdev->pm_cap)
		return false;
	pci_read_config_word(pdev, pdev->pm_cap + PCI_PM_CTRL, &pmcsr);
	return !PCI_POSSIBLE_ERROR(pmcsr) && (pmcsr & PCI_PM_CTRL_STATE_MASK);
}

bool tcu_pci_decodes_memory(struct pci_dev *pdev)
{
	return command_is(pdev, PCI_COMMAND_MEMORY, PCI_COMMAND_MEMORY);
}

static bool is_readable(struct pci_dev *pdev)
{
	return !tcu_pci_is_asleep(pdev) && tcu_pci_decodes_memory(pdev);
}

bool tcu_pci_can_reset(struct pci_dev *pdev)
{
	return !pcie_reset_flr(pdev, PCI_RESET_PROBE);
}

/*
 * As after a legacy BIOS boot. It lives at the fixed VGA addresses, and not in a BAR.
 * Where no VGA BIOS has run, as in a virtual machine with no display, Linux settles
 * for a CGA adapter that is not there. Only on a real VGA does it know the scan lines.
 */
static bool shows_text_console(struct pci_dev *pdev)
{
	bool in_use;

	if (!IS_ENABLED(CONFIG_VGA_CONSOLE) || pdev != vga_default_device())
		return false;

	console_lock();
	in_use = con_is_bound(&vga_con) && vc_cons[0].d && vc_cons[0].d->vc_scan_lines;
	console_unlock();
	return in_use;
}

/*
 * NVIDIA's driver claims only BAR0. Whatever has claimed part of another BAR is
 * the firmware's framebuffer: BOOTFB, efifb, vesafb or simpledrm.
 */
bool tcu_pci_shows_console(struct pci_dev *pdev)
{
	int bar;

	for (bar = 1; bar < PCI_STD_NUM_BARS; bar++)
		if (pci_resource_flags(pdev, bar) & IORESOURCE_MEM &&
		    READ_ONCE(pdev->resource[bar].child))
			return true;
	return shows_text_console(pdev);
}

/*
 * VFIO moves a whole IOMMU group into its guest's domain, where our addresses mean the
 * guest's memory. iommu_group_dma_owner_claimed() will not do: it is also true if any
 * member has an ordinary driver, as the card's audio function has.
 */
bool tcu_pci_dma_is_ours(struct pci_dev *pdev)
{
	struct iommu_domain *domain = iommu_get_domain_for_dev(&pdev->dev);

	return !domain || iommu_is_dma_domain(domain) || domain->type == IOMMU_DOMAIN_IDENTITY;
}

/* This also brings the card to D0, and turns on bus mastering in its bridges. */
static int enable(struct tcu_pci *pci)
{
	int err;

	if (pci->enabled || pci->resuming)
		return 0;

	err = pci_enable_device_mem(pci->pdev);
	pci->enabled = !err;
	return err;
}

int tcu_pci_open(struct tcu_pci *pci, struct pci_dev *pdev, bool resuming)
{
	*pci = (struct tcu_pci){ .pdev = pdev, .resuming = resuming };

	if (!resuming) {
		if (pm_runtime_resume_and_get(&pdev->dev))
			return -EIO;
		pci->awake = true;

		if (pci_request_region(pdev, 0, KBUILD_MODNAME))
			return -EBUSY;
		pci->claimed = true;
	}

	pci->command = read_command(pdev);
	if (PCI_POSSIBLE_ERROR(pci->command))
		return -ENODEV;
	if (is_readable(pdev))
		return 0;
	return !enable(pci) && is_readable(pdev) ? 0 : -EIO;
}

int tcu_pci_set_master(struct tcu_pci *pci, bool on)
{
	if (on)
		pci_set_master(pci->pdev);
	else
		pci_clear_master(pci->pdev);
	return command_is(pci->pdev, PCI_COMMAND_MASTER, on ? PCI_COMMAND_MASTER : 0) ? 0 : -EIO;
}

static void read_bars(struct pci_dev *pdev, u32 *bars)
{
	int i;

	for (i = 0; i < PCI_STD_NUM_BARS; i++)
		pci_read_config_dword(pdev, PCI_BASE_ADDRESS_0 + i * sizeof(u32), &bars[i]);
}

int tcu_pci_prepare(struct tcu_pci *pci)
{
	struct pci_dev *pdev = pci->pdev, *bridge;
	int err;

	err = enable(pci);
	if (err)
		return err;

	for (bridge = pci_upstream_bridge(pdev); bridge; bridge = pci_upstream_bridge(bridge))
		if (!command_is(bridge, PCI_COMMAND_MASTER, PCI_COMMAND_MASTER))
			return -ENOLINK;

	pci->core_had_state = pdev->state_saved;
	pci->saved = true;

	/* Off first, so that restoring this state cannot restart DMA. */
	err = tcu_pci_set_master(pci, false);
	if (err)
		return err;
	read_bars(pdev, pci->bars);
	return pci_save_state(pdev);
}

/*
 * We are inside the PCI bus's notifier chain, and removing the framebuffer's device
 * runs the platform bus's. Each has its own lock, held for reading, but all buses'
 * share one lockdep class, and the driver core offers no way to annotate the nesting.
 */
static void evict_console(struct pci_dev *pdev)
{
	lockdep_off();
	aperture_remove_conflicting_pci_devices(pdev, KBUILD_MODNAME);
	lockdep_on();
}

/*
 * A bare FLR. pci_reset_function() would try other kinds of reset first, and
 * deadlock on the device lock.
 */
int tcu_pci_reset(struct tcu_pci *pci, enum tcu_family family)
{
	struct pci_dev *pdev = pci->pdev;
	u32 bars[PCI_STD_NUM_BARS], vendor_words[TCU_VENDOR_WORDS];
	int err;

	tcu_config_save(pdev, family, vendor_words);

	/* The core would wait a minute for a card that has gone. */
	if (!pci_device_is_present(pdev))
		return -ENODEV;

	/* The reset ends the picture. Even if this fails, the firmware has to be stopped. */
	if (!pci->resuming && tcu_pci_shows_console(pdev))
		evict_console(pdev);

	err = pcie_reset_flr(pdev, PCI_RESET_DO_RESET);
	if (err)
		return err;
	pci_restore_state(pdev);
	tcu_config_restore(pdev, family, vendor_words);

	read_bars(pdev, bars);
	if (memcmp(bars, pci->bars, sizeof(bars)) ||
	    !command_is(pdev, PCI_COMMAND_MEMORY | PCI_COMMAND_MASTER, PCI_COMMAND_MEMORY))
		return -EIO;
	return 0;
}

/* Whether the card can no longer reach host memory, and has no request in flight. */
bool tcu_pci_is_quiet(struct tcu_pci *pci)
{
	return command_is(pci->pdev, PCI_COMMAND_MASTER, 0) &&
	       pci_wait_for_pending_transaction(pci->pdev);
}

void tcu_pci_hand_back(struct tcu_pci *pci)
{
	struct pci_dev *pdev = pci->pdev;

	if (pci->enabled)
		pci_disable_device(pdev);

	/*
	 * Board firmware may have left bus mastering on, and it stays off. But a
	 * sleeping driver counts on finding it as it was.
	 */
	if (pci->enabled || pci->saved) {
		pci_write_config_word(pdev, PCI_COMMAND, pci->command & ~PCI_COMMAND_MASTER);
		if (pci->resuming && pci->command & PCI_COMMAND_MASTER)
			pci_set_master(pdev);
	}
}

void tcu_pci_close(struct tcu_pci *pci)
{
	/* The PCI core has room for one saved state, and we have used it for the reset. */
	if (pci->saved) {
		if (pci->core_had_state && pci_device_is_present(pci->pdev))
			pci_save_state(pci->pdev);
		else
			pci_load_saved_state(pci->pdev, NULL);
	}
	if (pci->claimed)
		pci_release_region(pci->pdev, 0);
	if (pci->awake)
		pm_runtime_put(&pci->pdev->dev);
}
