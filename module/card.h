/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_CARD_H
#define TCU_CARD_H

#include <linux/mutex.h>

#include "attempt.h"
#include "logic/targets.h"

/* The module's parameters. They never change after the load. */
struct tcu_settings {
	struct tcu_targets targets;
	bool dry_run;
	bool resume;
	bool hibernate;
};

extern struct tcu_settings tcu_settings;

/*
 * Our child device of a supported PCI function. It carries the sysfs files, the
 * firmware requests and the sleep callbacks.
 *
 * The function's device lock is held to create or destroy a card, to touch the
 * hardware and to change anything here but the cached rate. @lock comes after
 * it, and is for the sake of sysfs readers, who never wait for the hardware.
 */
struct tcu_card {
	struct device dev;
	struct pci_dev *pdev;
	const struct tcu_model *model;
	bool targeted;		/* by targets=, and allowed by the boot guard */

	struct mutex lock;	/* guards the three below */
	struct tcu_report report;
	enum tcu_rate rate;
	u64 rate_expires;	/* in jiffies; 0 once stale */

	/* Between the start of a system sleep and its end. */
	bool restore_after_sleep;
	struct tcu_gpu sleep_gpu;
	struct tcu_kit *sleep_kit;
	struct tcu_report sleep_report;	/* of making that kit */

	/* Once it needs a power-off. */
	bool holds_bar0;
	struct list_head removed;
};

#define to_tcu_card(d)	container_of(d, struct tcu_card, dev)

extern struct class tcu_class;
extern const struct attribute_group *tcu_card_groups[];
extern const struct dev_pm_ops tcu_card_pm_ops;

int tcu_sleep_init(void);
void tcu_sleep_exit(void);

/* These need the function's device lock, which also keeps the result alive. */
struct tcu_card *tcu_card_find(struct pci_dev *pdev);
struct tcu_card *tcu_card_find_or_add(struct pci_dev *pdev, const struct tcu_model *model);
void tcu_card_remove(struct tcu_card *card);
void tcu_card_cancel_restore(struct tcu_card *card);
bool tcu_card_may_try(const struct tcu_card *card);
void tcu_card_try(struct tcu_card *card, enum tcu_occasion occasion, struct tcu_files *files);
void tcu_card_publish(struct tcu_card *card, const struct tcu_report *report);
enum tcu_rate tcu_card_read_rate(struct tcu_card *card);
void tcu_quarantine_enforce(struct tcu_card *card);
void tcu_quarantine_remember(struct tcu_card *card);
void tcu_quarantine_recall(struct tcu_card *card);

/* These do not. */
enum tcu_rate tcu_card_rate(struct tcu_card *card);
void tcu_card_forget_rate(struct tcu_card *card);

/* @driver may be NULL. Case is ignored, since nova-core calls itself NovaCore. */
static inline bool tcu_driver_is(const struct device_driver *driver, const char *prefix)
{
	return driver && !strncasecmp(driver->name, prefix, strlen(prefix));
}

#endif
