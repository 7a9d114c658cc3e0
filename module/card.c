// SPDX-License-Identifier: GPL-2.0-only
/* A card's device in sysfs, and running one attempt on it. */
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "card.h"
#include "guard.h"
#include "hw/compat.h"
#include "settings.h"
#include "unlock/unlock.h"

#define LOCK_TIMEOUT_MS		5000
#define LOCK_POLL_MS		20

static void release_card(struct device *dev)
{
	struct tcu_card *card = to_tcu_card(dev);

	pci_dev_put(card->pdev);
	kfree(card);
}

struct class tcu_class = {
	.name		= KBUILD_MODNAME,
	.dev_release	= release_card,
};

/* NVIDIA's driver holds the lock while it unbinds, for as long as a program uses the card. */
bool tcu_card_lock(struct pci_dev *pdev)
{
	unsigned long deadline = jiffies + msecs_to_jiffies(LOCK_TIMEOUT_MS);

	while (!device_trylock(&pdev->dev)) {
		if (fatal_signal_pending(current) || time_after(jiffies, deadline)) {
			pr_notice("%s: passed over, since something else is busy with it\n",
				  pci_name(pdev));
			return false;
		}
		msleep(LOCK_POLL_MS);
	}
	return true;
}

struct tcu_card *tcu_card_find(struct pci_dev *pdev)
{
	struct device *dev = class_find_device_by_name(&tcu_class, pci_name(pdev));

	if (!dev)
		return NULL;
	put_device(dev);
	return to_tcu_card(dev);
}

static bool is_targeted(struct pci_dev *pdev)
{
	const struct tcu_address address = {
		.domain = pci_domain_nr(pdev->bus),
		.bus = pdev->bus->number,
		.slot = PCI_SLOT(pdev->devfn),
		.function = PCI_FUNC(pdev->devfn),
	};

	return tcu_targets_match(&tcu_settings.targets, &address);
}

static void leave_out_if_unwanted(struct tcu_card *card)
{
	struct tcu_report report = { };

	if (!tcu_state_may_try(card->state))
		return;
	if (!is_targeted(card->pdev))
		tcu_conclude(&report, TCU_REASON_NOT_TARGETED, "targets= leaves it out");
	else if (!tcu_guard_forbids(&report))
		return;
	tcu_state_record(card->state, &report);
}

struct tcu_card *tcu_card_find_or_add(struct pci_dev *pdev, const struct tcu_model *model)
{
	struct tcu_card *card = tcu_card_find(pdev);
	struct tcu_state *state;
	int err;

	if (card)
		return card;

	state = tcu_state_attach(pci_name(pdev), model);
	card = state ? kzalloc(sizeof(*card), GFP_KERNEL) : NULL;
	if (!card)
		return NULL;

	card->pdev = pci_dev_get(pdev);
	card->model = model;
	card->state = state;
	card->fence.pdev = pdev;
	mutex_init(&card->rate.lock);
	leave_out_if_unwanted(card);

	device_initialize(&card->dev);
	card->dev.class = &tcu_class;
	card->dev.parent = &pdev->dev;
	device_enable_async_suspend(&card->dev);
	err = dev_set_name(&card->dev, "%s", pci_name(pdev)) ?: device_add(&card->dev);
	if (err) {
		pr_err("%s: left alone, since it cannot be shown in sysfs: %pe\n", pci_name(pdev),
		       ERR_PTR(err));
		put_device(&card->dev);
		return NULL;
	}

	if (state->report.needs_power_off)
		tcu_quarantine_enforce(&card->fence);
	return card;
}

void tcu_card_announce(struct tcu_card *card)
{
	const struct tcu_report *report = &card->state->report;
	char outcome[32], reason[32];
	char *variables[3] = { outcome, reason, NULL };

	mutex_lock(&card->state->lock);
	snprintf(outcome, sizeof(outcome), "OUTCOME=%s",
		 tcu_outcome_names[tcu_report_outcome(report)]);
	snprintf(reason, sizeof(reason), "REASON=%s", tcu_reasons[report->reason].keyword);
	mutex_unlock(&card->state->lock);

	kobject_uevent_env(&card->dev.kobj, KOBJ_CHANGE, variables);
}

void tcu_card_record(struct tcu_card *card, const struct tcu_report *report)
{
	if (tcu_state_record(card->state, report))
		tcu_card_announce(card);
}

bool tcu_card_was_full(struct tcu_card *card)
{
	if (!card->state->was_full)
		card->state->was_full = tcu_rate_read(card->pdev, card->model) == TCU_RATE_FULL;
	return card->state->was_full;
}

/* An unlocked card stays open to whoever drives it, so "all" does not cover a guest's card. */
static bool is_set_aside(struct pci_dev *pdev, enum tcu_occasion occasion)
{
	return tcu_settings.targets.all &&
	       (occasion == TCU_AT_VFIO_BIND || tcu_override_is(pdev, "vfio-pci") ||
		tcu_override_is(pdev, "pci-stub"));
}

void tcu_card_get_in_line(struct tcu_card *card, struct tcu_turn *turn, enum tcu_occasion occasion,
			  const bool *cancelled)
{
	struct tcu_attempt *attempt = &turn->attempt;

	memset(turn, 0, sizeof(*turn));
	attempt->pdev = card->pdev;
	attempt->model = card->model;
	attempt->occasion = occasion;
	attempt->dry_run = tcu_settings.dry_run;
	attempt->keep_console = tcu_settings.keep_console;
	attempt->is_set_aside = is_set_aside(card->pdev, occasion);

	if (occasion == TCU_AT_RESUME) {
		swap(attempt->gpu, card->wake.gpu);
		swap(attempt->buffers, card->wake.buffers);
		attempt->shows_console = card->wake.shows_console;
		attempt->memory_may_be_live = card->wake.memory_may_be_live;
		attempt->before_sleep = &card->wake.report;
	} else {
		/* The marker is in flash. What has worked in this boot is not worth another. */
		turn->guarded = !card->state->has_run_firmware;
		attempt->shows_console = tcu_pci_shows_console(card->pdev);
		attempt->claim.family = tcu_model_family(card->model);
		attempt->claim.dev = &card->dev;
		attempt->claim.cancelled = cancelled;
		tcu_supply_claim(&attempt->claim);
	}
	tcu_turn_join(turn);
}

/* In this order, so that no card starts on the memory of one that is lost. */
void tcu_card_give_up_turn(struct tcu_turn *turn)
{
	tcu_turn_leave(turn);
	tcu_supply_drop(&turn->attempt.claim);
}

void tcu_card_take_turn(struct tcu_card *card, struct tcu_turn *turn)
{
	struct tcu_attempt *attempt = &turn->attempt;

	tcu_unlock(attempt);
	if (attempt->report.needs_power_off)
		tcu_quarantine_enter(&card->fence, attempt);
	else
		tcu_unlock_release(attempt);
	tcu_card_give_up_turn(turn);

	tcu_rate_forget(&card->rate);
	if (attempt->occasion == TCU_AT_RESUME)
		card->wake.has_news = tcu_state_record(card->state, &attempt->report);
	else
		tcu_card_record(card, &attempt->report);
}

bool tcu_card_try(struct tcu_card *card, enum tcu_occasion occasion)
{
	struct tcu_turn turn;

	/* Taken beforehand, since a module on its way out could not be kept for a quarantine. */
	if (!try_module_get(THIS_MODULE))
		return false;

	tcu_card_get_in_line(card, &turn, occasion, NULL);
	tcu_card_take_turn(card, &turn);
	module_put(THIS_MODULE);
	return turn.attempt.report.firmware_started;
}
