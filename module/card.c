// SPDX-License-Identifier: GPL-2.0-only
/* A card's life, and what we remember and say about it. */
#include <linux/jiffies.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "card.h"
#include "compat.h"
#include "guard.h"

/* Cards run one at a time, which also bounds the memory that they take. */
static DEFINE_MUTEX(attempt_lock);

static void release_card(struct device *dev)
{
	struct tcu_card *card = to_tcu_card(dev);

	pci_dev_put(card->pdev);
	kfree(card);
}

struct class tcu_class = {
	.name		= KBUILD_MODNAME,
	.dev_groups	= tcu_card_groups,
	.dev_release	= release_card,
	.pm		= &tcu_card_pm_ops,
};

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

struct tcu_card *tcu_card_find_or_add(struct pci_dev *pdev, const struct tcu_model *model)
{
	struct tcu_card *card = tcu_card_find(pdev);
	int err;

	if (card)
		return card;

	card = kzalloc(sizeof(*card), GFP_KERNEL);
	if (!card)
		return NULL;

	card->pdev = pci_dev_get(pdev);
	card->model = model;
	card->targeted = is_targeted(pdev);
	if (!card->targeted)
		tcu_conclude(&card->report, TCU_REASON_NOT_TARGETED, "targets= leaves it out");
	else if (tcu_guard_forbids(&card->report))
		card->targeted = false;
	mutex_init(&card->lock);

	device_initialize(&card->dev);
	card->dev.class = &tcu_class;
	card->dev.parent = &pdev->dev;
	err = dev_set_name(&card->dev, "%s", pci_name(pdev)) ?: device_add(&card->dev);
	if (err) {
		pr_err("%s: left alone, since it cannot be shown in sysfs: %pe\n", pci_name(pdev),
		       ERR_PTR(err));
		put_device(&card->dev);
		return NULL;
	}
	tcu_quarantine_recall(card);
	return card;
}

void tcu_card_cancel_restore(struct tcu_card *card)
{
	tcu_gpu_unmap(&card->sleep_gpu);
	tcu_kit_destroy(card->sleep_kit);
	card->sleep_kit = NULL;
	card->restore_after_sleep = false;
}

void tcu_card_remove(struct tcu_card *card)
{
	tcu_card_cancel_restore(card);
	if (card->report.needs_power_off)
		tcu_quarantine_remember(card);
	device_unregister(&card->dev);
}

bool tcu_card_may_try(const struct tcu_card *card)
{
	const struct tcu_report *last = &card->report;

	return card->targeted && (!last->firmware_started || last->reason == TCU_REASON_CONFIRMED);
}

void tcu_card_publish(struct tcu_card *card, const struct tcu_report *report)
{
	struct tcu_report *last = &card->report;

	tcu_card_forget_rate(card);

	/* Our own unlock, found again: the run that made it stays on show. */
	if (report->reason == TCU_REASON_FOUND_FULL && last->reason == TCU_REASON_CONFIRMED)
		return;

	/* Each bind tries a skipped card again, but the owner needs telling once. */
	if (report->firmware_started || strcmp(report->detail, last->detail))
		tcu_report_log(report, pci_name(card->pdev));

	mutex_lock(&card->lock);
	*last = *report;
	mutex_unlock(&card->lock);
}

/*
 * Each guarded attempt costs two writes to the machine's flash, so a bind that
 * will only find the unlock again is spared them. While the machine is waking,
 * its firmware is not called at all.
 */
static bool needs_guard(struct tcu_card *card, enum tcu_occasion occasion)
{
	enum tcu_reason last = card->report.reason;

	if (occasion == TCU_AT_RESUME || !tcu_guard_is_active())
		return false;
	return (last != TCU_REASON_CONFIRMED && last != TCU_REASON_FOUND_FULL) ||
	       tcu_card_read_rate(card) != TCU_RATE_FULL;
}

/* @files is as in struct tcu_attempt, and NULL at resume. */
void tcu_card_try(struct tcu_card *card, enum tcu_occasion occasion, struct tcu_files *files)
{
	bool guarded = needs_guard(card, occasion);
	struct tcu_report report = { };
	struct tcu_attempt attempt = {
		.pdev = card->pdev,
		.model = card->model,
		.owner = &card->dev,
		.files = files,
		.occasion = occasion,
		.dry_run = tcu_settings.dry_run,
		.announce = guarded ? tcu_guard_step : NULL,
		.report = &report,
	};

	/* Taken beforehand, since a module on its way out can no longer be pinned. */
	if (!try_module_get(THIS_MODULE))
		return;

	if (occasion == TCU_AT_RESUME) {
		swap(attempt.gpu, card->sleep_gpu);
		swap(attempt.kit, card->sleep_kit);
		attempt.before_sleep = &card->sleep_report;
	}

	mutex_lock(&attempt_lock);
	tcu_unlock(&attempt);
	if (guarded)
		tcu_guard_leave(pci_name(card->pdev), &report);
	mutex_unlock(&attempt_lock);

	tcu_card_publish(card, &report);
	if (report.needs_power_off)
		card->holds_bar0 = attempt.pci.claimed;
	else
		module_put(THIS_MODULE);
}

static enum tcu_rate read_awake_rate(struct tcu_card *card)
{
	const struct tcu_profile *profile = &tcu_profiles[tcu_model_family(card->model)];
	enum tcu_rate rate = TCU_RATE_UNKNOWN;
	struct tcu_gpu gpu;

	if (tcu_pci_is_asleep(card->pdev))
		return TCU_RATE_ASLEEP;
	if (!tcu_pci_decodes_memory(card->pdev) || tcu_gpu_map(&gpu, card->pdev))
		return TCU_RATE_UNKNOWN;

	/* On any other chip, the readout's address may mean something else. */
	if (!tcu_gpu_identify(&gpu) && tcu_gpu_chip(&gpu) == card->model->chip)
		rate = tcu_profile_rate(profile, tcu_read(&gpu, profile->regs->readout));
	tcu_gpu_unmap(&gpu);
	return rate;
}

enum tcu_rate tcu_card_read_rate(struct tcu_card *card)
{
	struct device *dev = &card->pdev->dev;
	enum tcu_rate rate;
	int awake;

	/* A guest may turn memory decoding off under us, and some hosts die of that. */
	if (tcu_driver_is(dev->driver, "vfio-pci"))
		return TCU_RATE_UNKNOWN;

	/* Negative means that runtime PM is off, and then the card itself can say. */
	awake = tcu_pm_get_if_active(dev);
	if (!awake)
		return TCU_RATE_ASLEEP;

	rate = read_awake_rate(card);
	if (awake > 0)
		pm_runtime_put(dev);
	return rate;
}

/* Anyone may ask, so this neither waits for the device lock nor takes it often. */
enum tcu_rate tcu_card_rate(struct tcu_card *card)
{
	enum tcu_rate rate = TCU_RATE_UNKNOWN;

	mutex_lock(&card->lock);
	if (card->rate_expires && time_before64(get_jiffies_64(), card->rate_expires)) {
		rate = card->rate;
	} else if (device_trylock(&card->pdev->dev)) {
		rate = tcu_card_read_rate(card);
		device_unlock(&card->pdev->dev);
		card->rate = rate;
		card->rate_expires = get_jiffies_64() + HZ;
	}
	mutex_unlock(&card->lock);
	return rate;
}

void tcu_card_forget_rate(struct tcu_card *card)
{
	mutex_lock(&card->lock);
	card->rate_expires = 0;
	mutex_unlock(&card->lock);
}
