/* SPDX-License-Identifier: GPL-2.0-only */
/* Doctor's checks. Each is the file of its name, and holds all that concern one subject. */
#ifndef CHECKS_H
#define CHECKS_H

#include "boot/scenario.h"
#include "findings.h"

void check_cards(struct findings *findings, const struct scenario *scenario);
void check_holders(struct findings *findings, const struct scenario *scenario);
void check_driver(struct findings *findings, const struct scenario *scenario);
void check_files(struct findings *findings, const struct scenario *scenario);
void check_module(struct findings *findings, const struct scenario *scenario);
void check_signature(struct findings *findings, const struct scenario *scenario);
void check_console(struct findings *findings, const struct scenario *scenario);
void check_images(struct findings *findings, const struct scenario *scenario);
void check_loading(struct findings *findings, const struct scenario *scenario);

#endif
