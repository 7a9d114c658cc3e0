/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_PREFLIGHT_H
#define TCU_PREFLIGHT_H

#include "attempt.h"

/* The steps that write nothing to BAR0. Each returns 0 to go on, or has concluded. */
int tcu_step_inspect(struct tcu_attempt *attempt);
int tcu_step_boot(struct tcu_attempt *attempt);
int tcu_step_rom(struct tcu_attempt *attempt);
int tcu_step_files(struct tcu_attempt *attempt);

/* The same, for one of their checks. */
int tcu_check_dma_is_ours(struct tcu_attempt *attempt);

#endif
