// SPDX-License-Identifier: GPL-2.0-only
/*
 * System sleep cuts the card's power, and the unlock goes with it. A child's
 * noirq callback is the one point after the card is back and before its driver
 * restarts it, however that driver is configured. Disks are still asleep then,
 * so the files are loaded, and all memory is allocated, before the sleep begins.
 */
#include <linux/reboot.h>
#include <linux/suspend.h>

#include "card.h"
#include "guard.h"
#include "settings.h"
#include "sleep.h"
#include "sweep.h"

/* Keeps the end of a sleep and the removal of a card from both freeing its plan. */
static DEFINE_MUTEX(cancel_lock);

static bool sleeping;

/* Only NVIDIA's driver is known to cope with a reset behind its back. */
static bool may_restore(struct tcu_card *card)
{
	const struct device_driver *driver = card->pdev->dev.driver;

	return device_is_registered(&card->dev) && tcu_state_may_try(card->state) &&
	       (!driver || tcu_driver_is(driver, "nvidia"));
}

/* Such as the TITAN RTX: nobody has unlocked it, so it has nothing to lose. */
static bool has_no_cap(const struct tcu_report *last)
{
	const struct tcu_snapshot *seen = &last->snapshots[TCU_BEFORE];

	return last->reason == TCU_REASON_FOUND_FULL && seen->gate != GATE_OPEN &&
	       !tcu_selectors_set(seen);
}

static bool should_wake_full(struct tcu_card *card)
{
	enum tcu_rate rate;

	if (!may_restore(card) || has_no_cap(&card->state->report))
		return false;
	if (card->state->standing == TCU_OWED)
		return true;

	/* Even the look takes memory. Without an answer, what we last saw stands. */
	rate = tcu_rate_read(card->pdev, card->model);
	return rate == TCU_RATE_FULL ||
	       (rate == TCU_RATE_UNKNOWN && card->state->standing == TCU_FULL);
}

void tcu_sleep_cancel_restore(struct tcu_card *card)
{
	mutex_lock(&cancel_lock);
	tcu_gpu_unmap(&card->wake.gpu);
	tcu_buffers_destroy(card->wake.buffers);
	tcu_supply_drop(&card->wake.claim);
	memset(&card->wake, 0, sizeof(card->wake));
	mutex_unlock(&cancel_lock);
}

static int plan_restore(struct device *dev, void *unused)
{
	struct tcu_card *card = to_tcu_card(dev);
	struct tcu_wake_plan *plan = &card->wake;

	if (!tcu_card_lock(card->pdev, NULL))
		return 0;

	/* A hibernation that user space runs may be prepared for, and then a suspend too. */
	tcu_sleep_cancel_restore(card);

	if (should_wake_full(card)) {
		plan->forbidden = tcu_guard_forbids_wake(&plan->report);
		plan->restore = !plan->forbidden;
	}
	if (plan->restore)
		tcu_supply_claim(&plan->claim, tcu_model_family(card->model), dev, NULL);
	device_unlock(&card->pdev->dev);
	return 0;
}

/* Whatever fails here is reported at the wake, if the card then turns out to need it. */
static void fill_plan(struct tcu_wake_plan *plan, struct pci_dev *pdev)
{
	struct tcu_delivery files;

	if (tcu_gpu_map(&plan->gpu, pdev))
		return;
	plan->buffers = tcu_buffers_create(pdev, &plan->report);
	if (plan->buffers && !tcu_supply_take(&plan->claim, &files, TCU_SHORT_FAIL, &plan->report))
		tcu_buffers_fill(plan->buffers, &files, &plan->report);
}

static int prefetch_files(struct device *dev, void *unused)
{
	struct tcu_wake_plan *plan = &to_tcu_card(dev)->wake;

	mutex_lock(&cancel_lock);
	if (plan->restore)
		tcu_supply_prefetch(&plan->claim);
	mutex_unlock(&cancel_lock);
	return 0;
}

static int prepare_card(struct device *dev, void *unused)
{
	struct tcu_card *card = to_tcu_card(dev);

	if (!READ_ONCE(card->wake.restore))
		return 0;

	if (!tcu_card_lock(card->pdev, NULL)) {
		tcu_sleep_cancel_restore(card);
		return 0;
	}
	if (card->wake.restore)
		fill_plan(&card->wake, card->pdev);
	device_unlock(&card->pdev->dev);
	return 0;
}

/* All claim their files before any are read, so that each is read once. */
static void prepare_cards(void)
{
	sleeping = true;
	tcu_turns_start_over();
	class_for_each_device(&tcu_class, NULL, NULL, plan_restore);
	class_for_each_device(&tcu_class, NULL, NULL, prefetch_files);
	class_for_each_device(&tcu_class, NULL, NULL, prepare_card);
}

/* The wake has not touched this card. If it lost the unlock, the owner must learn why. */
static void explain_loss(struct tcu_card *card)
{
	if (!tcu_card_lock(card->pdev, NULL))
		return;
	if (card->wake.forbidden && may_restore(card) &&
	    tcu_rate_read(card->pdev, card->model) != TCU_RATE_FULL)
		tcu_card_record(card, &card->wake.report, true);
	device_unlock(&card->pdev->dev);
}

static int finish_card(struct device *dev, void *unused)
{
	struct tcu_card *card = to_tcu_card(dev);
	struct tcu_state *state = card->state;
	bool has_news, was_full;

	/* The boot guard could not be told while the machine was waking. */
	mutex_lock(&state->lock);
	if (state->standing == TCU_QUARANTINED)
		tcu_guard_mark_lost(state->address, &state->report);
	was_full = state->standing == TCU_FULL;
	mutex_unlock(&state->lock);

	if (card->wake.forbidden)
		explain_loss(card);
	has_news = card->wake.has_news;
	tcu_sleep_cancel_restore(card);
	tcu_rate_forget(&card->rate);

	/* An unlock that we did not even try to restore leaves no report, but is a change too. */
	if (has_news || (was_full && tcu_rate_cached(&card->rate, card->pdev,
						     card->model) == TCU_RATE_CAPPED))
		tcu_card_announce(card);
	return 0;
}

static void finish_cards(void)
{
	class_for_each_device(&tcu_class, NULL, NULL, finish_card);
	sleeping = false;
}

/* Hybrid sleep is announced as a hibernation, and then wakes as a suspend does. */
static int sleep_event(struct notifier_block *block, unsigned long event, void *unused)
{
	/* A load in the background still needs the disks, and decides which cards are full. */
	tcu_sweep_finish();

	if (event == PM_POST_SUSPEND || event == PM_POST_HIBERNATION)
		finish_cards();
	else if (!tcu_settings.dry_run &&
		 ((event == PM_SUSPEND_PREPARE && tcu_settings.resume) ||
		  (event == PM_HIBERNATION_PREPARE &&
		   (tcu_settings.resume || tcu_settings.hibernate))))
		prepare_cards();
	return NOTIFY_DONE;
}

/* Ahead of NVIDIA's notifier, which may put the card to sleep. */
static struct notifier_block sleep_notifier = { .notifier_call = sleep_event, .priority = 1 };

/* Hibernation powers off this way too, and its wake is still to come. */
static int shutdown_event(struct notifier_block *block, unsigned long event, void *unused)
{
	if (!sleeping)
		tcu_guard_end_wakes();
	return NOTIFY_DONE;
}

static struct notifier_block shutdown_notifier = { .notifier_call = shutdown_event };

int tcu_sleep_init(void)
{
	int err = register_reboot_notifier(&shutdown_notifier);

	if (err)
		return err;
	err = register_pm_notifier(&sleep_notifier);
	if (err)
		unregister_reboot_notifier(&shutdown_notifier);
	return err;
}

/* A sleep may have begun, whose end we shall not see. */
void tcu_sleep_exit(void)
{
	unregister_pm_notifier(&sleep_notifier);
	unregister_reboot_notifier(&shutdown_notifier);
	if (sleeping)
		finish_cards();
	tcu_guard_end_wakes();
}

/* In a thread of its own. Never fails, and never waits for a lock whose holder may be frozen. */
static void restore_card(struct tcu_card *card, bool was_light_sleep)
{
	if (!device_trylock(&card->pdev->dev))
		return;

	/*
	 * With its S0ix option, NVIDIA's driver may leave video memory live
	 * through a suspend to idle, and no register is known to tell us so.
	 */
	card->wake.memory_may_be_live = was_light_sleep && card->pdev->dev.driver;

	/* Even with no buffers: a card whose gate has stayed open needs none. */
	if (card->wake.restore && may_restore(card))
		tcu_card_try(card, TCU_AT_RESUME);
	card->wake.restore = false;
	device_unlock(&card->pdev->dev);
}

static int after_suspend(struct device *dev)
{
	if (tcu_settings.resume)
		restore_card(to_tcu_card(dev), pm_suspend_target_state != PM_SUSPEND_MEM);
	return 0;
}

static int after_hibernation(struct device *dev)
{
	if (tcu_settings.hibernate)
		restore_card(to_tcu_card(dev), false);
	return 0;
}

/* Not thaw: the card keeps its power while the hibernation image is made. */
const struct dev_pm_ops tcu_sleep_ops = {
	.resume_noirq	= after_suspend,
	.restore_noirq	= after_hibernation,
};
