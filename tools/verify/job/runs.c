// SPDX-License-Identifier: GPL-2.0-only
/* Turns the figures that a server has printed into runs. */
#include <math.h>

#include "lib/output.h"
#include "runs.h"

void tell_of_figure(const struct printed *printed)
{
	if (printed->kind == PRINTED_FIGURE)
		caution("took %g from: %s", printed->figure, printed->source);
	else if (printed->kind == PRINTED_UNREADABLE)
		caution("no figure can be read for sure in: %s", printed->source);
	else if (printed->kind == PRINTED_NO_RUN)
		caution("no run, as it was cached, cut short or other work: %s", printed->source);
}

/* The work of a run is that since the figure before. */
static void add_run(void *context, const struct printed *printed, size_t index)
{
	struct runs *runs = context;

	if (index >= MAX_RUNS)
		return;
	runs->run[index] = (struct run){ NAN, *printed, watch_take_work() };
	runs->count = (int)index + 1;

	/* Ctrl-C leaves a progress bar where it was. */
	if (matches(printed->source, "*[0-9]%|*") && !strstr(printed->source, "100%|"))
		runs->run[index].printed.kind = PRINTED_NO_RUN;
}

void runs_collect(struct runs *runs, struct finder *finder)
{
	finder->on_line = add_run;
	finder->context = runs;
}

/*
 * An answer from a cache leaves the card idle. If all did, it is the watching
 * that failed. Returns how many figures are left.
 */
static int pass_over_idle(struct runs *runs)
{
	struct run *run, *end = runs->run + runs->count;
	int figures = 0, with_work = 0;

	for (run = runs->run; run < end; run++) {
		figures += run->printed.kind == PRINTED_FIGURE;
		with_work += run->printed.kind == PRINTED_FIGURE && run->work.was_seen;
	}
	for (run = runs->run; run < end && with_work; run++)
		if (run->printed.kind == PRINTED_FIGURE && !run->work.was_seen)
			run->printed.kind = PRINTED_NO_RUN;
	return with_work ?: figures;
}

void runs_sift(struct runs *runs)
{
	int figures = pass_over_idle(runs), kept = 0, i;

	for (i = 0; i < runs->count; i++) {
		const struct printed *printed = &runs->run[i].printed;

		if (printed->kind == PRINTED_FIGURE && figures > 1 && !runs->has_warmed_up) {
			caution("the warm-up was: %s", printed->source);
			runs->has_warmed_up = true;
			continue;
		}
		tell_of_figure(printed);
		if (printed->kind == PRINTED_FIGURE)
			runs->run[kept++] = runs->run[i];
	}
	if (runs->count == MAX_RUNS)
		caution("only its first %d figures count", MAX_RUNS);
	runs->count = kept;
}
