// SPDX-License-Identifier: GPL-2.0-only
/*
 * The load's pass over the bus, with a thread for each card. Not a workqueue: its
 * workers would linger for minutes, and hold more memory than the module itself.
 */
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "card.h"
#include "sweep.h"
#include "unlock/wait.h"

struct job {
	struct tcu_card *card;
	struct tcu_turn turn;
	struct task_struct *thread;
	struct completion has_card, done;
	struct list_head node;
};

static DEFINE_MUTEX(jobs_lock);
static LIST_HEAD(jobs);

/* A signal reaches only the process that waits for the threads. */
static bool killed;

/*
 * The bus's rescan lock would keep a card from leaving, but the removal of a
 * busy card holds it indefinitely. So look, under the device lock: a card that
 * is still on the bus has its BUS_NOTIFY_REMOVED_DEVICE to come.
 */
static bool __init is_on_bus(struct pci_dev *pdev)
{
	struct device *found = bus_find_device_by_name(&pci_bus_type, NULL, pci_name(pdev));

	put_device(found);
	return found == &pdev->dev;
}

/* With the device lock held. */
static bool needs_attempt(struct tcu_card *card)
{
	const struct device_driver *driver = card->pdev->dev.driver;
	struct tcu_report report = { };

	/* Gone, left out, or tried already because a driver has set the notifier off. */
	if (!device_is_registered(&card->dev) || card->state->report.reason != TCU_REASON_NOT_TRIED)
		return false;

	if (driver) {
		tcu_conclude(&report, TCU_REASON_DRIVER_BOUND,
			     "%s had the card first; load tcunlock ahead of it", driver->name);
		tcu_card_record(card, &report);

		/* An earlier load may have unlocked it. By the first sleep, that may not show. */
		tcu_card_was_full(card);
	}
	return !driver;
}

static int run_job(void *data)
{
	struct job *job = data;
	struct tcu_card *card = job->card;
	bool locked = tcu_card_lock(card->pdev);

	complete(&job->has_card);
	if (locked && needs_attempt(card))
		tcu_card_take_turn(card, &job->turn);
	else
		tcu_card_give_up_turn(&job->turn);
	if (locked)
		device_unlock(&card->pdev->dev);
	put_device(&card->dev);
	module_put(THIS_MODULE);
	kthread_complete_and_exit(&job->done, 0);
}

static int __init create_job(struct tcu_card *card)
{
	struct job *job = kzalloc(sizeof(*job), GFP_KERNEL);
	int err;

	if (!job)
		return -ENOMEM;
	job->thread = kthread_create(run_job, job, KBUILD_MODNAME "/%02x:%02x",
				     card->pdev->bus->number, PCI_SLOT(card->pdev->devfn));
	if (IS_ERR(job->thread)) {
		err = PTR_ERR(job->thread);
		kfree(job);
		return err;
	}

	__module_get(THIS_MODULE);
	job->card = to_tcu_card(get_device(&card->dev));
	init_completion(&job->has_card);
	init_completion(&job->done);
	tcu_card_get_in_line(card, &job->turn, TCU_AT_LOAD, &killed);
	list_add_tail(&job->node, &jobs);
	return 0;
}

static void __init plan_card(struct tcu_card *card)
{
	int err = needs_attempt(card) ? create_job(card) : 0;
	struct tcu_report report = { };

	if (!err)
		return;
	tcu_conclude(&report, err == -EINTR ? TCU_REASON_INTERRUPTED : TCU_REASON_NO_MEMORY,
		     "cannot start a thread for the card: %pe", ERR_PTR(err));
	tcu_card_record(card, &report);
}

/* All are in line before any runs, so that they share their files and the guard's marker. */
void __init tcu_sweep_start(void)
{
	struct pci_dev *pdev = NULL;
	struct job *job;

	mutex_lock(&jobs_lock);
	for_each_pci_dev(pdev) {
		const struct tcu_model *model = tcu_model_of(pdev);
		struct tcu_card *card;

		if (!model || !tcu_card_lock(pdev))
			continue;

		card = is_on_bus(pdev) ? tcu_card_find_or_add(pdev, model) : NULL;
		if (card)
			plan_card(card);
		device_unlock(&pdev->dev);
	}

	list_for_each_entry(job, &jobs, node)
		wake_up_process(job->thread);
	list_for_each_entry(job, &jobs, node)
		wait_for_completion(&job->has_card);
	mutex_unlock(&jobs_lock);
}

void tcu_sweep_finish(void)
{
	struct job *job, *next;

	mutex_lock(&jobs_lock);
	list_for_each_entry_safe(job, next, &jobs, node) {
		if (wait_for_completion_killable(&job->done)) {
			WRITE_ONCE(killed, true);
			tcu_wake_waiters();
			wait_for_completion(&job->done);
		}
		list_del(&job->node);
		kfree(job);
	}
	mutex_unlock(&jobs_lock);
}
