/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_SUSPECT_H
#define TCU_SUSPECT_H

#include "unlock/report.h"

/* Whom to blame if the machine hung now. */
struct tcu_suspect {
	const char *address;	/* NULL if no guarded card is at work */
	enum tcu_step step;
	bool one_of_several;
};

/* Bring the boot guard's marker up to date. An ordinary boot is @sparing with writes. */
void tcu_suspect_set(const struct tcu_suspect *suspect, bool sparing);
void tcu_suspect_exit(void);

#endif
