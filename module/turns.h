/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_TURNS_H
#define TCU_TURNS_H

#include "unlock/attempt.h"

/* An attempt, among the others that are under way. */
struct tcu_turn {
	struct tcu_attempt attempt;
	bool guarded;			/* by the boot guard's marker */

	struct list_head node;
	enum tcu_step step;
	enum { TCU_TURN_PREPARING, TCU_TURN_READY, TCU_TURN_STARTED } stage;
};

/* The caller has filled the first two fields, but for the attempt's callback. */
void tcu_turn_join(struct tcu_turn *turn);
void tcu_turn_leave(struct tcu_turn *turn);

/* Forget that a card has come through its unlock, so that the next one goes alone. */
void tcu_turns_start_over(void);

#endif
