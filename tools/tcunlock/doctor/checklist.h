/* SPDX-License-Identifier: GPL-2.0-only */
/* Whatever would spoil the next boot's unlock. Every command's word on that comes from here. */
#ifndef CHECKLIST_H
#define CHECKLIST_H

#include "boot/scenario.h"
#include "findings.h"

void checklist_run(struct findings *findings, const struct scenario *scenario);

#endif
