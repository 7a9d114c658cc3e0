/* SPDX-License-Identifier: GPL-2.0-only */
/* What has been published about other tools on each PCI id. None of it is our own. */
#ifndef EVIDENCE_H
#define EVIDENCE_H

#include "findings.h"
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

/* Trouble that those tools' users have had with one PCI id. */
struct history {
	u16 device;
	bool in_doubt;		/* no report shows a lasting gain */
	enum finding_kind finding;
	const char *text;
};

/* Never NULL. */
const struct evidence *evidence_for(u16 device);

/* NULL if there is nothing to warn of. */
const struct history *history_of(u16 device);

#endif
