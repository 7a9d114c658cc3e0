// SPDX-License-Identifier: GPL-2.0-only
/*
 * System sleep cuts the card's power, and the unlock goes with it. A child's
 * noirq callback is the one point after the card is back and before its driver
 * restarts it, however that driver is configured. Disks are still asleep then,
 * so the files are loaded, and all memory is allocated, before the sleep begins.
 */
#include <linux/suspend.h>

#include "card.h"
#include "guard.h"
#include "settings.h"
#include "sleep.h"
#include "sweep.h"

/* Keeps the end of a sleep and the removal of a card from both freeing its plan. */
static DEFINE_MUTEX(cancel_lock);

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

	if (!tcu_card_lock(card->pdev))
		return 0;

	/* A hibernation that user space runs may be prepared for, and then a suspend too. */
	tcu_sleep_cancel_restore(card);

	/* Not by its rate now: NVIDIA's service puts the card to sleep before we hear of it. */
	if (may_restore(card) && !has_no_cap(&card->state->report) && tcu_card_was_full(card)) {
		plan->restore = true;
		plan->shows_console = tcu_pci_shows_console(card->pdev);
		plan->claim.family = tcu_model_family(card->model);
		plan->claim.dev = dev;
		plan->claim.for_sleep = true;
		tcu_supply_claim(&plan->claim);
	}
	device_unlock(&card->pdev->dev);
	return 0;
}

/* Whatever fails here is reported at the wake, if the card then turns out to need it. */
static int fill_plan(struct device *dev, void *unused)
{
	struct tcu_card *card = to_tcu_card(dev);
	struct tcu_wake_plan *plan = &card->wake;

	if (!READ_ONCE(plan->restore))
		return 0;
	if (!tcu_card_lock(card->pdev)) {
		tcu_sleep_cancel_restore(card);
		return 0;
	}

	if (plan->restore && !tcu_gpu_map(&plan->gpu, card->pdev))
		plan->buffers = tcu_buffers_create(card->pdev, &plan->report);
	if (plan->buffers)
		tcu_buffers_fill(plan->buffers, &plan->claim, &plan->report);
	device_unlock(&card->pdev->dev);
	return 0;
}

/* All claim their files before any are read, so that each is read once. */
static void prepare_cards(void)
{
	tcu_turns_start_over();
	class_for_each_device(&tcu_class, NULL, NULL, plan_restore);
	class_for_each_device(&tcu_class, NULL, NULL, fill_plan);
}

static int finish_card(struct device *dev, void *unused)
{
	struct tcu_card *card = to_tcu_card(dev);
	struct tcu_state *state = card->state;
	bool has_news, was_full;

	/* The boot guard could not be told while the machine was waking. */
	mutex_lock(&state->lock);
	if (state->report.needs_power_off)
		tcu_guard_mark_lost(state->address, &state->report);
	was_full = state->was_full;
	mutex_unlock(&state->lock);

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
	tcu_guard_clear_wake();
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
struct notifier_block tcu_sleep_notifier = { .notifier_call = sleep_event, .priority = 1 };

/* Only now is the kind of sleep known. A hybrid sleep comes here for each of its halves. */
static int before_sleep(struct device *dev)
{
	bool hibernating = pm_suspend_target_state == PM_SUSPEND_ON;
	struct tcu_card *card = to_tcu_card(dev);
	struct tcu_wake_plan *plan = &card->wake;

	if (!(hibernating ? tcu_settings.hibernate : tcu_settings.resume))
		return 0;

	/*
	 * With its S0ix option, NVIDIA's driver may leave video memory live
	 * through a suspend to idle, and no register is known to tell us so.
	 */
	plan->memory_may_be_live = !hibernating && pm_suspend_target_state != PM_SUSPEND_MEM &&
				   card->pdev->dev.driver;

	/* No marker for a wake that can start no firmware, or that has worked in this boot. */
	if (plan->buffers && plan->report.reason == TCU_REASON_NOT_TRIED &&
	    !plan->memory_may_be_live && !(plan->shows_console && tcu_settings.keep_console) &&
	    !(hibernating ? card->woke_from_hibernation : card->woke_from_suspend))
		tcu_guard_mark_wake(&plan->report,
				    card->state->report.reason == TCU_REASON_WAKE_GUARD);
	return 0;
}

/* In a thread of its own, and never waiting for a lock whose holder may be frozen. */
static void restore_card(struct tcu_card *card, bool *has_worked)
{
	if (!device_trylock(&card->pdev->dev))
		return;

	/* Even with no buffers: a card whose gate has stayed open needs none. */
	if (card->wake.restore && may_restore(card))
		*has_worked |= tcu_card_try(card, TCU_AT_RESUME);
	card->wake.restore = false;
	device_unlock(&card->pdev->dev);
}

static int after_suspend(struct device *dev)
{
	if (tcu_settings.resume)
		restore_card(to_tcu_card(dev), &to_tcu_card(dev)->woke_from_suspend);
	return 0;
}

static int after_hibernation(struct device *dev)
{
	if (tcu_settings.hibernate)
		restore_card(to_tcu_card(dev), &to_tcu_card(dev)->woke_from_hibernation);
	return 0;
}

/* Not thaw: the card keeps its power while the hibernation image is made. */
const struct dev_pm_ops tcu_sleep_ops = {
	.prepare	= before_sleep,
	.resume_noirq	= after_suspend,
	.restore_noirq	= after_hibernation,
};
