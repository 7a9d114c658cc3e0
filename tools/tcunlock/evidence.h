/* SPDX-License-Identifier: GPL-2.0-only */
/* Who has published that other tools run on each PCI id. None of it is our own. */
#ifndef EVIDENCE_H
#define EVIDENCE_H

#include "logic/portable.h"

/* From the weakest up. */
enum evidence_kind {
	EVIDENCE_NONE,
	EVIDENCE_LISTED,	/* a tool names the id; we have seen no report */
	EVIDENCE_NOT_TIMED,	/* a report of registers read back, or an owner's word */
	EVIDENCE_REPORTED,	/* any other report from real hardware, good or bad */
};

struct evidence {
	u16 device;
	enum evidence_kind kind;
	const char *repository;		/* on GitHub */
	const char *path;
};

/* Never NULL. */
const struct evidence *evidence_for(u16 device);

#endif
