/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What is worth an alarm on a machine that nobody watches. status is not content until it
 * has seen the full rate. An alarm needs the opposite: to know that the rate is not full.
 */
#ifndef HEALTH_H
#define HEALTH_H

#include "survey.h"

/* Complains and returns false if there is no PCI bus to look at. */
bool health_can_be_seen(const struct system *system);

/* Whether the owner wants the card at full rate on this machine, and not in a guest. */
bool health_expects(const struct system *system, const struct seen_card *card);

/* Whether it is expected, and was not unlocked or has lost the unlock. */
bool health_is_degraded(const struct system *system, const struct seen_card *card);

bool health_settings_are_valid(const struct system *system);
bool health_is_guarded(const struct system *system);
bool health_guard_tripped(const struct system *system);

#endif
