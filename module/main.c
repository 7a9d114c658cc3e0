// SPDX-License-Identifier: GPL-2.0-only
/*
 * tcunlock: full-rate FP32-accumulate tensor math on GeForce RTX 20, 30 and 40.
 *
 * This is not a PCI driver, and it has no device table: loading it is the
 * owner's opt-in. It borrows each card while no driver has it, once at load and
 * again whenever a graphics driver or vfio-pci is about to bind. Only a bus
 * notifier sees every such bind, driver_override and reloads included, and
 * leaves no gap in which the card could lose power before the probe.
 */
#include <linux/module.h>
#include <linux/rwsem.h>
#include <linux/suspend.h>

#include "card.h"
#include "guard.h"
#include "settings.h"
#include "sleep.h"
#include "sweep.h"
#include "sysfs.h"

/* Held for reading by each bus event, so that the exit can wait them out and end them. */
static DECLARE_RWSEM(events_lock);
static bool exiting;

static void remove_card(struct tcu_card *card)
{
	tcu_sleep_cancel_restore(card);
	tcu_quarantine_card_leaves(&card->fence);
	device_unregister(&card->dev);
}

/* In the notifier, dev->driver is already the driver that is about to probe. */
static void before_bind(struct tcu_card *card)
{
	const struct device_driver *driver = card->pdev->dev.driver;

	/* Only if there was no memory for its fence. */
	if (card->state->report.needs_power_off) {
		tcu_quarantine_enforce(&card->fence);
		tcu_quarantine_claim_bar0(&card->fence);
	}
	if (!tcu_state_may_try(card->state))
		return;

	if (tcu_driver_is(driver, "vfio-pci"))
		tcu_card_try(card, TCU_AT_VFIO_BIND);
	else if (tcu_driver_is(driver, "nvidia") || tcu_driver_is(driver, "nouveau") ||
		 tcu_driver_is(driver, "nova"))
		tcu_card_try(card, TCU_AT_BIND);
}

/* With the device lock held. Any event adds a card that the sweep had to pass over. */
static void handle_event(struct pci_dev *pdev, const struct tcu_model *model, unsigned long event)
{
	bool leaving = event == BUS_NOTIFY_REMOVED_DEVICE;
	struct tcu_card *card = leaving ? tcu_card_find(pdev) : tcu_card_find_or_add(pdev, model);

	if (!card)
		return;

	/* The DMA API would take buffers that wait for a wake for a leak of that driver's. */
	if (event == BUS_NOTIFY_UNBOUND_DRIVER)
		tcu_sleep_cancel_restore(card);

	if (leaving)
		remove_card(card);
	else if (event == BUS_NOTIFY_BIND_DRIVER)
		before_bind(card);
	else
		tcu_rate_forget(&card->rate);
}

/*
 * The events about drivers come with the device lock held, outside the notifier chain's own
 * lock. We may take it inside only while no driver can come or go: before the card is
 * offered to drivers, and after it has left the bus. At BUS_NOTIFY_DEL_DEVICE one still can.
 */
static int bus_event(struct notifier_block *block, unsigned long event, void *dev)
{
	bool needs_lock = event == BUS_NOTIFY_ADD_DEVICE || event == BUS_NOTIFY_REMOVED_DEVICE;
	const struct tcu_model *model = tcu_model_of(to_pci_dev(dev));

	if (!model || event == BUS_NOTIFY_DEL_DEVICE)
		return NOTIFY_DONE;

	if (needs_lock)
		device_lock(dev);
	down_read(&events_lock);
	if (!exiting)
		handle_event(to_pci_dev(dev), model, event);
	up_read(&events_lock);
	if (needs_lock)
		device_unlock(dev);
	return NOTIFY_DONE;
}

/* Ahead of the IOMMU's notifiers, so that a removed card's buffers can still be unmapped. */
static struct notifier_block bus_notifier = { .notifier_call = bus_event, .priority = 2 };

static int __init tcu_init(void)
{
	int err;

	err = tcu_settings_init() ?: tcu_guard_init(tcu_settings.guard);
	if (err)
		return err;

	tcu_class.dev_groups = tcu_sysfs_groups;
	tcu_class.pm = &tcu_sleep_ops;
	err = class_register(&tcu_class);
	if (err)
		return err;
	err = register_pm_notifier(&tcu_sleep_notifier);
	if (err)
		goto err_sleep;
	err = bus_register_notifier(&pci_bus_type, &bus_notifier);
	if (err)
		goto err_bus_notifier;

	tcu_sweep_start();
	if (!tcu_settings.background)
		tcu_sweep_finish();
	return 0;

err_bus_notifier:
	unregister_pm_notifier(&tcu_sleep_notifier);
err_sleep:
	class_unregister(&tcu_class);
	return err;
}

static int __exit remove_at_exit(struct device *dev, void *unused)
{
	remove_card(to_tcu_card(dev));
	return 0;
}

/* This waits for no device lock either. The cards go first, so that none outlives its parent. */
static void __exit tcu_exit(void)
{
	tcu_sweep_finish();
	unregister_pm_notifier(&tcu_sleep_notifier);

	down_write(&events_lock);
	exiting = true;
	class_for_each_device(&tcu_class, NULL, NULL, remove_at_exit);
	up_write(&events_lock);

	/* A sleep may have begun, whose end we shall not see. */
	tcu_guard_clear_wake();

	bus_unregister_notifier(&pci_bus_type, &bus_notifier);
	class_unregister(&tcu_class);
	tcu_states_free();
}

module_init(tcu_init);
module_exit(tcu_exit);

MODULE_DESCRIPTION("Full-rate FP32-accumulate tensor math on GeForce RTX 20, 30 and 40");
MODULE_LICENSE("GPL");
MODULE_VERSION(TCU_VERSION);
