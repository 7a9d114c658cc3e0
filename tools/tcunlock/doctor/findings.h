/* SPDX-License-Identifier: GPL-2.0-only */
/* All that doctor and try can find, and the list of what they have found. */
#ifndef FINDINGS_H
#define FINDINGS_H

#include "lib/words.h"

enum severity {
	NOTE,		/* worth knowing */
	WARNING,	/* the unlock will not happen, or not last */
	BLOCKER,	/* enabling it would be useless or harmful */
};

enum finding_flag {
	STOPS		= 1 << 0,	/* the next boot is sure to leave its cards capped */
	URGENT		= 1 << 1,	/* it harms the next boot, whatever the owner wants */
	COMES_FIRST	= 1 << 2,	/* the next step, like a blocker, even before a try */
	LASTING		= 1 << 3,	/* no command mends it, so it holds up no other step */
	OWNERS_CHOICE	= 1 << 4,	/* it only reflects what the owner has chosen */
	NEEDS_ROOT	= 1 << 5,	/* only that could tell, which is usual and no fault */
	COSTS_LATER	= 1 << 6,	/* a note that enable prints too */
	MATTERS_LIVE	= 1 << 7,	/* also to an unlock without a reboot */
	TRY_MENDS	= 1 << 8,	/* try offers to */
	TRY_ANSWERS	= 1 << 9,	/* try settles it, or has its own word for it */
	SPOILS		= 1 << 10,	/* the next boot may unlock, but is unlikely to be of use */

	HINDERS		= STOPS | SPOILS,
};

/* The rows of the table in findings.c. */
enum finding_kind {
	NO_CARD, NONE_CHOSEN, CARD_ABSENT, CARD_NO_GAIN, CARD_LOSES_UNLOCK, CARD_UNPROVEN,
	CARD_WRONG_RESULTS, CARD_LEFT_OUT, CARD_FAILED,
	HELD_BY_VFIO, HELD_BY_NOUVEAU, HELD_BY_OTHER, DRIVER_BUILT_IN,
	NO_DRIVER, DRIVER_BARRED, GPU_SLEEPS, GPU_KEPT_AWAKE, LIGHT_SLEEP, GSP_IS_OFF,
	LACKS_FILE, WRONG_FILE, UNPROVEN_FILE,
	KERNEL_TOO_OLD, BUILT_FOR_NONE, NOT_BUILT, OTHER_UNLOCKER,
	KEY_AWAITS_ENROLMENT, KEY_NOT_ENROLLED, NOT_SIGNED,
	CONSOLE_LACKS_OPTIONS, CONSOLE_WOULD_END, CONSOLE_KEPT, CONSOLE_GIVEN_UP,
	NO_ROOM, DRIVER_FIRST, DRIVER_NOT_HELD, OLD_IMAGE, DAMAGED_IMAGE, OLD_BACKUP,
	UNREAD_IMAGE, PRIVATE_IMAGE, NO_IMAGE, SPARE_IMAGES, HIDDEN_COPIES,
	NO_LOADER, LOADER_MASKED, NO_SYSTEMD, BLACKLISTED, BLACKLISTED_AT_BOOT,
	SETTINGS_ELSEWHERE, SETTINGS_INVALID,
	NOT_ENABLED, TRIAL_OVER, DRY_RUN, GUARD_TRIPPED, GUARD_PRIVATE, GUARD_UNMOUNTED, NO_GUARD,
	TRY_DRIVER_IN_USE, TRY_NEEDS_POWER_OFF, TRY_GUARD_TRIPPED, TRY_NOT_TARGETED, TRY_NO_GUARD,
	FINDING_KIND_COUNT
};

struct finding {
	const char *id;		/* a stable keyword */
	enum severity severity;
	unsigned int flags;
	char *text;
	char *fix;		/* a shell command that works on this machine, or "" */
	struct words cards;	/* the addresses that it is about; none if it is about all */
};

struct findings {
	struct finding *finding;
	size_t count;
};

static inline const struct finding *finding_at(const struct findings *findings, size_t index)
{
	return index < findings->count ? &findings->finding[index] : NULL;
}

#define for_each_finding(each, findings) \
	for (size_t f_ = 0; ((each) = finding_at(findings, f_)); f_++)

void free_findings(struct findings *findings);

size_t findings_count(const struct findings *findings, enum severity at_least);

/* The first that has one of @flags and is about the card at @address, or any for NULL; or NULL. */
const struct finding *findings_first(const struct findings *findings, unsigned int flags,
				     const char *address);

/* Add a copy. */
void findings_adopt(struct findings *findings, const struct finding *finding);

extern const char * const severity_names[];

/* For the checks. The first adds a finding, and the others change the one that was added last. */
__printf(3, 4) void found(struct findings *findings, enum finding_kind kind,
			  const char *format, ...);
__printf(2, 3) void fix_with(struct findings *findings, const char *format, ...);
void about_card(struct findings *findings, const char *address);

/* Unless it @matters to the next boot, it is a note and stops nothing. */
void note_unless(struct findings *findings, bool matters);

#endif
