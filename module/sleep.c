// SPDX-License-Identifier: GPL-2.0-only
/*
 * System sleep cuts the card's power, and the unlock goes with it. A child's
 * noirq callback is the one point after the card is back and before its driver
 * restarts it, however that driver is configured. Disks are still asleep then,
 * so the files are loaded before the sleep begins.
 */
#include <linux/suspend.h>

#include "card.h"
#include "guard.h"

/* Only NVIDIA's driver is known to cope with a reset behind its back. */
static bool may_restore(struct tcu_card *card)
{
	const struct device_driver *driver = card->pdev->dev.driver;

	return device_is_registered(&card->dev) && tcu_card_may_try(card) &&
	       (!driver || tcu_driver_is(driver, "nvidia"));
}

static int prepare_card(struct device *dev, void *unused)
{
	struct tcu_card *card = to_tcu_card(dev);

	device_lock(&card->pdev->dev);
	if (may_restore(card) && tcu_card_read_rate(card) == TCU_RATE_FULL) {
		memset(&card->sleep_report, 0, sizeof(card->sleep_report));
		card->sleep_kit = tcu_kit_create(card->pdev, tcu_model_family(card->model), dev,
						 &card->sleep_report);
		card->restore_after_sleep = true;
	}
	device_unlock(&card->pdev->dev);
	return 0;
}

static int finish_card(struct device *dev, void *unused)
{
	struct tcu_card *card = to_tcu_card(dev);

	device_lock(&card->pdev->dev);

	/* The boot guard could not be told while the machine was waking. */
	if (card->report.needs_power_off)
		tcu_guard_leave(pci_name(card->pdev), &card->report);

	tcu_card_cancel_restore(card);
	tcu_card_forget_rate(card);
	device_unlock(&card->pdev->dev);
	return 0;
}

static int sleep_event(struct notifier_block *block, unsigned long event, void *unused)
{
	if (event == PM_POST_SUSPEND || event == PM_POST_HIBERNATION)
		class_for_each_device(&tcu_class, NULL, NULL, finish_card);
	else if (!tcu_settings.dry_run &&
		 ((event == PM_SUSPEND_PREPARE && tcu_settings.resume) ||
		  (event == PM_HIBERNATION_PREPARE && tcu_settings.hibernate)))
		class_for_each_device(&tcu_class, NULL, NULL, prepare_card);
	return NOTIFY_DONE;
}

/*
 * Ahead of NVIDIA's notifier, which may put the card to sleep, and of the
 * firmware loader's, after which it would keep its own copy of every file.
 */
struct notifier_block tcu_sleep_notifier = { .notifier_call = sleep_event, .priority = 1 };

/* Never fails, and never waits for a lock whose holder may be frozen. */
static int restore_card(struct device *dev)
{
	struct tcu_card *card = to_tcu_card(dev);

	if (!device_trylock(&card->pdev->dev))
		return 0;

	/* Even with no kit: a card whose gate has stayed open needs none. */
	if (card->restore_after_sleep && may_restore(card))
		tcu_card_try(card, TCU_AT_RESUME);
	card->restore_after_sleep = false;
	device_unlock(&card->pdev->dev);
	return 0;
}

/* Not thaw: the card keeps its power while the hibernation image is made. */
const struct dev_pm_ops tcu_card_pm_ops = {
	.resume_noirq	= restore_card,
	.restore_noirq	= restore_card,
};
