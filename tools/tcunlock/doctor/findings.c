// SPDX-License-Identifier: GPL-2.0-only
#include "findings.h"

const char * const severity_names[] = {
	[NOTE]		= "note",
	[WARNING]	= "warning",
	[BLOCKER]	= "blocker",
};

/* tests/selftests/advice/findings_test.sh brings each row about, and clears it. */
static const struct {
	const char *id;
	enum severity severity;
	unsigned int flags;
} kinds[FINDING_KIND_COUNT] = {
	[NO_CARD]		= { "no-card", BLOCKER, STOPS },
	[NONE_CHOSEN]		= { "target-absent", BLOCKER, STOPS },
	[CARD_ABSENT]		= { "target-absent", WARNING, COMES_FIRST },
	[CARD_NO_GAIN]		= { "card-no-gain", WARNING, LASTING | MATTERS_LIVE },
	[CARD_LOSES_UNLOCK]	= { "card-loses-unlock", WARNING, LASTING | MATTERS_LIVE },
	[CARD_UNPROVEN]		= { "card-unproven", NOTE, LASTING | TRY_ANSWERS },
	[CARD_WRONG_RESULTS]	= { "card-wrong-results", WARNING, LASTING },
	[CARD_LEFT_OUT]		= { "card-left-out", NOTE, OWNERS_CHOICE | TRY_ANSWERS },
	[CARD_FAILED]		= { "card-failed", NOTE, LASTING | MATTERS_LIVE },

	[HELD_BY_VFIO]		= { "held-by-vfio", WARNING, LASTING },
	[HELD_BY_NOUVEAU]	= { "held-by-nouveau", WARNING, SPOILS },
	[HELD_BY_OTHER]		= { "held-by-other", WARNING, SPOILS },
	[DRIVER_BUILT_IN]	= { "driver-built-in", WARNING, STOPS },

	[NO_DRIVER]		= { "no-driver", WARNING, SPOILS },
	[DRIVER_BARRED]		= { "driver-barred", WARNING, SPOILS },
	[GPU_SLEEPS]		= { "laptop-sleeps", WARNING, 0 },
	[GPU_KEPT_AWAKE]	= { "laptop-sleeps", NOTE, 0 },
	[LIGHT_SLEEP]		= { "light-sleep", NOTE, COSTS_LATER },
	[GSP_IS_OFF]		= { "gsp-off", WARNING, 0 },

	[LACKS_FILE]		= { "file-missing", BLOCKER, STOPS | MATTERS_LIVE },
	[WRONG_FILE]		= { "file-wrong", BLOCKER, STOPS | MATTERS_LIVE },
	[UNPROVEN_FILE]		= { "file-unproven", NOTE, MATTERS_LIVE },

	[KERNEL_TOO_OLD]	= { "kernel-too-old", BLOCKER, STOPS },
	[BUILT_FOR_NONE]	= { "module-not-built", BLOCKER, STOPS },
	[NOT_BUILT]		= { "module-not-built", WARNING, STOPS },
	[OTHER_UNLOCKER]	= { "other-unlock", BLOCKER, SPOILS | MATTERS_LIVE },

	[KEY_AWAITS_ENROLMENT]	= { "key-pending", NOTE, COSTS_LATER },
	[KEY_NOT_ENROLLED]	= { "key-not-enrolled", WARNING, STOPS },
	[NOT_SIGNED]		= { "module-not-signed", WARNING, STOPS },

	[CONSOLE_LACKS_OPTIONS]	= { "dark-console", WARNING, STOPS | TRY_MENDS },
	[CONSOLE_WOULD_END]	= { "dark-console", WARNING, STOPS },
	[CONSOLE_KEPT]		= { "dark-console", NOTE, STOPS },
	[CONSOLE_GIVEN_UP]	= { "dark-console", NOTE, 0 },

	[NO_ROOM]		= { "no-room", BLOCKER, 0 },
	[DRIVER_FIRST]		= { "driver-first", WARNING, SPOILS },
	[DRIVER_NOT_HELD]	= { "driver-first", WARNING, SPOILS },
	[OLD_IMAGE]		= { "image-stale", WARNING, URGENT },
	[DAMAGED_IMAGE]		= { "rebuild-unfinished", BLOCKER, URGENT | SPOILS },
	[OLD_BACKUP]		= { "rebuild-unfinished", WARNING, URGENT },
	[UNREAD_IMAGE]		= { "image-unreadable", WARNING, 0 },
	[PRIVATE_IMAGE]		= { "image-unreadable", WARNING, NEEDS_ROOT },
	[NO_IMAGE]		= { "image-not-found", WARNING, 0 },
	[SPARE_IMAGES]		= { "image-spare", NOTE, LASTING },
	[HIDDEN_COPIES]		= { "image-copies", NOTE, LASTING },

	[NO_LOADER]		= { "no-loader", BLOCKER, STOPS },
	[LOADER_MASKED]		= { "no-loader", WARNING, STOPS },
	[NO_SYSTEMD]		= { "no-loader", NOTE, COSTS_LATER | LASTING },
	[BLACKLISTED]		= { "blacklisted", WARNING, STOPS },
	[BLACKLISTED_AT_BOOT]	= { "blacklisted", WARNING, SPOILS },
	[SETTINGS_ELSEWHERE]	= { "settings-elsewhere", WARNING, 0 },
	[SETTINGS_INVALID]	= { "settings-invalid", BLOCKER, STOPS | URGENT },
	[NOT_ENABLED]		= { "not-enabled", WARNING, OWNERS_CHOICE },
	[TRIAL_OVER]		= { "trial-over", WARNING, OWNERS_CHOICE | TRY_ANSWERS },
	[DRY_RUN]		= { "dry-run", NOTE, OWNERS_CHOICE },
	[GUARD_TRIPPED]		= { "guard-tripped", WARNING, STOPS | COMES_FIRST | TRY_ANSWERS },
	[GUARD_PRIVATE]		= { "guard-unseen", WARNING, NEEDS_ROOT },
	[GUARD_UNMOUNTED]	= { "guard-unseen", WARNING, 0 },
	[NO_GUARD]		= { "no-guard", NOTE, TRY_ANSWERS },

	[TRY_DRIVER_IN_USE]	= { "driver-in-use", BLOCKER, 0 },
	[TRY_NEEDS_POWER_OFF]	= { "needs-power-off", BLOCKER, 0 },
	[TRY_GUARD_TRIPPED]	= { "guard-tripped", BLOCKER, 0 },
	[TRY_NOT_TARGETED]	= { "not-targeted", BLOCKER, 0 },
	[TRY_NO_GUARD]		= { "no-guard", BLOCKER, 0 },
};

void free_findings(struct findings *findings)
{
	size_t i;

	for (i = 0; i < findings->count; i++) {
		free(findings->finding[i].text);
		free(findings->finding[i].fix);
		free_words(&findings->finding[i].cards);
	}
	free(findings->finding);
}

static struct finding *last(const struct findings *findings)
{
	return &findings->finding[findings->count - 1];
}

void findings_adopt(struct findings *findings, const struct finding *finding)
{
	const char *address;

	findings->finding = xrealloc(findings->finding, ++findings->count * sizeof(*finding));
	*last(findings) = (struct finding){
		.id = finding->id,
		.severity = finding->severity,
		.flags = finding->flags,
		.text = xstrdup(finding->text),
		.fix = xstrdup(finding->fix ?: ""),
	};
	for_each_word(address, &finding->cards)
		about_card(findings, address);
}

void found(struct findings *findings, enum finding_kind kind, const char *format, ...)
{
	char *text __free(text) = NULL;
	va_list args;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);

	findings_adopt(findings, &(struct finding){
		.id = kinds[kind].id,
		.severity = kinds[kind].severity,
		.flags = kinds[kind].flags,
		.text = text,
	});
}

void fix_with(struct findings *findings, const char *format, ...)
{
	va_list args;

	free(last(findings)->fix);
	va_start(args, format);
	last(findings)->fix = xvasprintf(format, args);
	va_end(args);
}

void about_card(struct findings *findings, const char *address)
{
	words_add(&last(findings)->cards, "%s", address);
}

void note_unless(struct findings *findings, bool matters)
{
	if (matters)
		return;
	last(findings)->severity = NOTE;
	last(findings)->flags &= ~(HINDERS | URGENT | COMES_FIRST);
}

size_t findings_count(const struct findings *findings, enum severity at_least)
{
	const struct finding *finding;
	size_t count = 0;

	for_each_finding(finding, findings)
		count += finding->severity >= at_least;
	return count;
}

const struct finding *findings_first(const struct findings *findings, unsigned int flags,
				     const char *address)
{
	const struct finding *finding;

	for_each_finding(finding, findings)
		if (finding->flags & flags &&
		    (!address || !finding->cards.count || words_has(&finding->cards, address)))
			break;
	return finding;
}
