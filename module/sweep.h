/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_SWEEP_H
#define TCU_SWEEP_H

/* Start on every card that is on the bus. From now on, a driver waits for its card's lock. */
void tcu_sweep_start(void);

/* Wait until all are done. A kill stops only the cards that have not started. */
void tcu_sweep_finish(void);

#endif
