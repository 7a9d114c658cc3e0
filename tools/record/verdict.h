/* SPDX-License-Identifier: GPL-2.0-only */
/* From figures to verdicts. */
#ifndef VERDICT_H
#define VERDICT_H

#include "record.h"

enum verdict {
	VERDICT_FULL,
	VERDICT_CAPPED,
	VERDICT_PARTIAL,
	VERDICT_INCONCLUSIVE,
	VERDICT_FAILED,
	VERDICT_COUNT
};

extern const char *const verdict_names[VERDICT_COUNT];

/* Why a verdict is inconclusive. */
struct cause {
	const char *name;
	const char *text;
};

extern const struct cause no_tensor_cores;

/* The verdict on a card or on one of its modes. */
struct ruling {
	enum verdict verdict;
	const struct cause *cause;
	double share_of_full;		/* for a mode: its rate over what the control implies */
};

struct judgement {
	struct ruling card;
	struct ruling modes[MODE_COUNT];
	bool module_disagrees;
};

struct judgement judge(const struct card_record *card);

enum status {
	STATUS_FULL,
	STATUS_CAPPED,
	STATUS_CANNOT_RUN,
	STATUS_INCONCLUSIVE,
	STATUS_WRONG,
	STATUS_POOR_BASELINE,		/* with --strict, in place of STATUS_CAPPED */
};

/* The one that an exit status must show. */
enum status worse_status(enum status a, enum status b);
enum status record_status(const struct record *record);

#endif
