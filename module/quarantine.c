// SPDX-License-Identifier: GPL-2.0-only
/*
 * A card that needs a power-off may still be running firmware, so nothing may
 * let it reach memory again. None of this is ever undone.
 */
#include <linux/kmemleak.h>
#include <linux/module.h>

#include "quarantine.h"

/*
 * The driver core lets no driver probe a device that has a managed resource. It
 * releases them all after a failed probe or an unbind, so ours puts itself back.
 */
static void add_resource(void *data)
{
	struct tcu_fence *fence = data;

	fence->holds_resource = !devm_add_action(&fence->pdev->dev, add_resource, fence);
}

void tcu_quarantine_enforce(struct tcu_fence *fence)
{
	pci_clear_master(fence->pdev);
	if (!fence->holds_resource)
		add_resource(fence);
}

/* For a probe that is already past the core's check. NVIDIA's driver fails on it. */
void tcu_quarantine_claim_bar0(struct tcu_fence *fence)
{
	if (!fence->holds_bar0)
		fence->holds_bar0 = !pci_request_region(fence->pdev, 0, KBUILD_MODNAME);
}

/*
 * In place of releasing what the attempt took. Its claim on BAR0 stays, and its
 * power reference keeps the PCI core from saving and restoring the card. The
 * buffers stay, since the firmware has their addresses, and so does the device
 * that they are mapped for, even after a removal.
 */
void tcu_quarantine_enter(struct tcu_fence *fence, struct tcu_attempt *attempt)
{
	__module_get(THIS_MODULE);
	pci_dev_get(attempt->pdev);
	tcu_quarantine_enforce(fence);

	/* So that no later reset restores a state in which DMA is on. */
	pci_load_saved_state(attempt->pdev, NULL);
	kmemleak_not_leak(attempt->buffers);
	kmemleak_not_leak(attempt->pdev);
	fence->holds_bar0 = attempt->pci.claimed;
}

/* The fence cannot outlive its function. */
void tcu_quarantine_card_leaves(struct tcu_fence *fence)
{
	if (fence->holds_resource)
		devm_remove_action(&fence->pdev->dev, add_resource, fence);
	if (fence->holds_bar0)
		pci_release_region(fence->pdev, 0);
}
