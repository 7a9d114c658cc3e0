// SPDX-License-Identifier: GPL-2.0-only
/* Turns the figures that a server has printed into runs. */
#include <math.h>

#include "lib/output.h"
#include "runs.h"

struct server_log {
	struct finder *finder;
	struct watch *watch;
	int count;
	struct entry {
		struct printed printed;
		struct work work;	/* since the entry before */
	} entries[MAX_RUNS];
};

void tell_of_figure(const struct printed *printed)
{
	if (printed->kind == PRINTED_FIGURE)
		caution("took %g from: %s", printed->figure, printed->source);
	else if (printed->kind == PRINTED_UNREADABLE)
		caution("no figure can be read for sure in: %s", printed->source);
	else if (printed->kind == PRINTED_NO_RUN)
		caution("no run, as it was cached, cut short or other work: %s", printed->source);
}

static void add_entry(void *context, const struct printed *printed)
{
	struct server_log *log = context;
	struct entry *entry = &log->entries[log->count];

	if (log->count == MAX_RUNS)
		return;
	log->count++;
	entry->printed = *printed;
	entry->work = watch_take_work(log->watch);

	/* Ctrl-C leaves a progress bar where it was. */
	if (matches(printed->source, "*[0-9]%|*") && !strstr(printed->source, "100%|"))
		entry->printed.kind = PRINTED_NO_RUN;
}

static void forget_entries(void *context)
{
	struct server_log *log = context;

	log->count = 0;
}

struct server_log *server_log_start(struct finder *finder, struct watch *watch)
{
	struct server_log *log = must(calloc(1, sizeof(*log)));

	log->finder = finder;
	log->watch = watch;
	finder->on_line = add_entry;
	finder->on_restart = forget_entries;
	finder->context = log;
	return log;
}

/* An answer from a cache leaves the card idle. If all did, it is the watching that failed. */
static void pass_over_idle(struct server_log *log)
{
	struct entry *entry, *end = log->entries + log->count;
	bool has_seen_work = false;

	for (entry = log->entries; entry < end; entry++)
		has_seen_work |= entry->printed.kind == PRINTED_FIGURE && entry->work.was_seen;
	for (entry = log->entries; entry < end && has_seen_work; entry++)
		if (entry->printed.kind == PRINTED_FIGURE && !entry->work.was_seen)
			entry->printed.kind = PRINTED_NO_RUN;
}

static void add_runs(struct server_log *log, struct runs *runs)
{
	const struct entry *entry, *end = log->entries + log->count;
	int figures = 0;

	pass_over_idle(log);
	for (entry = log->entries; entry < end; entry++)
		figures += entry->printed.kind == PRINTED_FIGURE;

	for (entry = log->entries; entry < end; entry++) {
		const struct printed *printed = &entry->printed;
		struct run run = { NAN, printed->figure, entry->work };

		if (printed->kind == PRINTED_FIGURE && figures > 1 && !runs->has_warmed_up) {
			caution("the warm-up was: %s", printed->source);
			runs->has_warmed_up = true;
			continue;
		}
		tell_of_figure(printed);
		if (printed->kind == PRINTED_FIGURE)
			runs->run[runs->count++] = run;
	}
	if (log->count == MAX_RUNS)
		caution("only its first %d figures count", MAX_RUNS);
}

void server_log_finish(struct server_log *log, struct runs *runs)
{
	if (runs)
		add_runs(log, runs);
	log->finder->on_line = NULL;
	log->finder->on_restart = NULL;
	free(log);
}
