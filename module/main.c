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

#include "card.h"
#include "guard.h"
#include "logic/version.h"

struct tcu_settings tcu_settings = { .resume = true };

static char *targets = "all";
module_param(targets, charp, 0444);
MODULE_PARM_DESC(targets, "Cards to unlock: all (default), none, or [DOMAIN:]BUS:SLOT.FUNC,...");

module_param_named(dry_run, tcu_settings.dry_run, bool, 0444);
MODULE_PARM_DESC(dry_run, "Check everything, but write nothing to BAR0 (default: no)");

module_param_named(resume, tcu_settings.resume, bool, 0444);
MODULE_PARM_DESC(resume, "Unlock again after suspend (default: yes)");

module_param_named(hibernate, tcu_settings.hibernate, bool, 0444);
MODULE_PARM_DESC(hibernate, "Unlock again after hibernation (default: no)");

static char *guard = "off";
module_param(guard, charp, 0444);
MODULE_PARM_DESC(guard, "Boot guard: off (default), on, or once for a single trial boot");

static const struct tcu_model *model_of(struct pci_dev *pdev)
{
	return tcu_model_find(pdev->vendor, pdev->device, pdev->class >> 8);
}

/* In the notifier, dev->driver is already the driver that is about to probe. */
static void before_bind(struct tcu_card *card)
{
	const struct device_driver *driver = card->pdev->dev.driver;
	struct tcu_files files = { };

	if (card->report.needs_power_off)
		tcu_quarantine_enforce(card);
	if (!tcu_card_may_try(card))
		return;

	if (tcu_driver_is(driver, "vfio-pci"))
		tcu_card_try(card, TCU_AT_VFIO_BIND, &files);
	else if (tcu_driver_is(driver, "nvidia") || tcu_driver_is(driver, "nouveau") ||
		 tcu_driver_is(driver, "nova"))
		tcu_card_try(card, TCU_AT_BIND, &files);
	tcu_files_release(&files);
}

/* The events about drivers come with the device lock held; the other two do not. */
static int bus_event(struct notifier_block *block, unsigned long event, void *dev)
{
	struct pci_dev *pdev = to_pci_dev(dev);
	const struct tcu_model *model = model_of(pdev);
	struct tcu_card *card;

	if (!model)
		return NOTIFY_DONE;

	switch (event) {
	case BUS_NOTIFY_ADD_DEVICE:
		device_lock(dev);
		tcu_card_find_or_add(pdev, model);
		device_unlock(dev);
		break;
	case BUS_NOTIFY_DEL_DEVICE:
		device_lock(dev);
		card = tcu_card_find(pdev);
		if (card)
			tcu_card_remove(card);
		device_unlock(dev);
		break;
	case BUS_NOTIFY_BIND_DRIVER:
		card = tcu_card_find_or_add(pdev, model);
		if (card)
			before_bind(card);
		break;
	case BUS_NOTIFY_BOUND_DRIVER:
	case BUS_NOTIFY_DRIVER_NOT_BOUND:
	case BUS_NOTIFY_UNBOUND_DRIVER:
		card = tcu_card_find(pdev);
		if (card)
			tcu_card_forget_rate(card);
		break;
	}
	return NOTIFY_DONE;
}

static struct notifier_block bus_notifier = { .notifier_call = bus_event };

static void __init sweep_card(struct tcu_card *card, struct tcu_files *files)
{
	const struct device_driver *driver = card->pdev->dev.driver;
	struct tcu_report report = { };

	/* Left out, or a driver set the notifier off while we were busy with another. */
	if (card->report.reason != TCU_REASON_NOT_TRIED)
		return;

	if (driver) {
		tcu_conclude(&report, TCU_REASON_DRIVER_BOUND,
			     "%s had the card first; load tcunlock ahead of it", driver->name);
		tcu_card_publish(card, &report);
	} else {
		tcu_card_try(card, TCU_AT_LOAD, files);
	}
}

static void __init sweep_family(enum tcu_family family)
{
	struct tcu_files files = { };
	struct pci_dev *pdev = NULL;

	for_each_pci_dev(pdev) {
		const struct tcu_model *model = model_of(pdev);
		struct tcu_card *card;

		if (!model || tcu_model_family(model) != family)
			continue;

		device_lock(&pdev->dev);
		card = tcu_card_find_or_add(pdev, model);
		if (card)
			sweep_card(card, &files);
		device_unlock(&pdev->dev);
	}
	tcu_files_release(&files);
}

/*
 * By family, so that each one's files are read once and only one's are in memory.
 * The rescan lock keeps a card from leaving between our finding it and adding its child.
 */
static void __init sweep(void)
{
	enum tcu_family family;

	pci_lock_rescan_remove();
	for (family = 0; family < TCU_FAMILY_COUNT; family++)
		sweep_family(family);
	pci_unlock_rescan_remove();
}

static int __init parse_targets(void)
{
	const char *bad;
	int err;

	err = tcu_targets_parse(&tcu_settings.targets, targets, &bad);
	if (err == -E2BIG)
		pr_err("targets: more than %d addresses\n", TCU_MAX_TARGETS);
	else if (err)
		pr_err("targets: \"%.*s\" is not a PCI address; give all, none or a list like 01:00.0,0000:0a:00.0\n",
		       (int)strcspn(bad, ","), bad);
	return err;
}

static int __init tcu_init(void)
{
	int err;

	err = parse_targets() ?: tcu_guard_init(guard);
	if (err)
		return err;

	err = class_register(&tcu_class);
	if (err)
		return err;
	err = tcu_sleep_init();
	if (err)
		goto err_sleep;
	err = bus_register_notifier(&pci_bus_type, &bus_notifier);
	if (err)
		goto err_bus_notifier;

	sweep();
	return 0;

err_bus_notifier:
	tcu_sleep_exit();
err_sleep:
	class_unregister(&tcu_class);
	return err;
}

static int __exit remove_card(struct device *dev, void *unused)
{
	struct device *parent = dev->parent;

	device_lock(parent);
	tcu_card_remove(to_tcu_card(dev));
	device_unlock(parent);
	return 0;
}

static void __exit tcu_exit(void)
{
	/* With the notifier gone, no card may leave before its child has. */
	pci_lock_rescan_remove();
	bus_unregister_notifier(&pci_bus_type, &bus_notifier);
	class_for_each_device(&tcu_class, NULL, NULL, remove_card);
	pci_unlock_rescan_remove();

	tcu_sleep_exit();
	class_unregister(&tcu_class);
}

module_init(tcu_init);
module_exit(tcu_exit);

MODULE_DESCRIPTION("Full-rate FP32-accumulate tensor math on GeForce RTX 20, 30 and 40");
MODULE_LICENSE("GPL");
MODULE_VERSION(TCU_VERSION);
