/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What is worth an alarm on a machine that nobody watches. status is not content until it
 * has seen the full rate. An alarm needs the opposite: to know that the rate is not full.
 */
#ifndef HEALTH_H
#define HEALTH_H

#include "findings.h"
#include "host/boot_guard.h"
#include "rules/settings.h"
#include "survey.h"

struct health {
	struct survey survey;
	bool has_settings;		/* false for a PCI dump, or if we may not read them */
	bool settings_valid;
	struct settings settings;
	struct guard guard;
};

/* Complains if there is no PCI bus to look at. */
void health_read(struct health *health, const char *pci_dump);
void free_health(struct health *health);

/* Whether the owner wants the card at full rate on this machine, and not in a guest. */
bool health_expects(const struct health *health, const struct seen_card *card);

/* Whether it is expected, and was not unlocked or has lost the unlock. */
bool health_is_degraded(const struct health *health, const struct seen_card *card);

bool health_is_guarded(const struct health *health);
bool health_guard_tripped(const struct health *health);

/* Run all of doctor's checks. That is slow, and sees everything only as root. */
void health_check_next_boot(struct findings *findings);

#endif
