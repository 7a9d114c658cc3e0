// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock-verify: get a record, by measuring or from a file; then compare, keep and print it. */
#include <stdio.h>

#include "advice.h"
#include "lib/alloc.h"
#include "lib/cleanup.h"
#include "lib/output.h"
#include "lib/program.h"
#include "lib/root.h"
#include "measure/interrupt.h"
#include "measure/measure.h"
#include "options.h"
#include "record/baseline.h"
#include "record/destination.h"
#include "record/record_read.h"
#include "record/record_write.h"
#include "record/state.h"
#include "record/verdict.h"
#include "show/remark.h"
#include "show/svg.h"
#include "show/terminal.h"
#include "show/text.h"

static struct options options;
static char *save_path, *svg_path;

/* "before" is the record that --compare names, or else every remembered run that could serve. */
static struct record before, after;

/* The remembered runs of the job at full rate. */
static struct record full_jobs;

/* One for each card of "after" so far. A card with nothing before it is compared with itself. */
static struct comparison *comparisons;
static int concluded;

/* What is said about each card's baseline, or NULL. */
static char **remarks;

static bool has_poor_baseline;

static bool has_before(const struct comparison *comparison)
{
	return comparison->cards[BEFORE] != comparison->cards[AFTER];
}

static void protect(const char *record, const char *option, const char *destination)
{
	char *resolved __free(text) = record ? realpath(record, NULL) : NULL;

	if (record && is_word(destination, resolved ?: record))
		die("%s would overwrite a record, %s; give it another name", option, record);
}

static void check_destinations(void)
{
	if (options.save)
		save_path = destination_check("--save", options.save);
	if (options.svg)
		svg_path = destination_check("--svg", options.svg);
	protect(options.before, "--save", save_path);
	if (!options.run.devices.all)
		protect(options.after, "--save", save_path);
	protect(options.before, "--svg", svg_path);
	protect(options.after, "--svg", svg_path);
	protect(save_path, "--svg", svg_path);
}

static void load(struct record *record, const char *path)
{
	char problem[TEXT_SIZE];

	if (record_read(record, path, ANY_OWNER, problem))
		die("%s: %s", path, problem);
}

static void write_records(void)
{
	static bool has_failed;
	int err = save_path ? destination_write_record(save_path, &after) : 0;

	if (err && !has_failed)
		complain("--save %s: %s", options.save, strerror(-err));
	has_failed |= !!err;
	if (!options.after)
		state_keep_last(&after);
}

/* A job's runs may come in either order, but the capped one always stands first. */
static void compare_job(struct comparison *comparison, const struct card_record *card)
{
	bool is_capped = judge(card).card.verdict == VERDICT_CAPPED;
	const struct card_record *other;

	other = baseline_choose(is_capped ? &full_jobs : &before, &after, card) ?: card;
	compare_cards(comparison, is_capped ? card : other, is_capped ? other : card);
}

static void compare_card(struct comparison *comparison, const struct card_record *card)
{
	if (options.before)
		compare_cards(comparison, find_earlier(&before, &after, card) ?: card, card);
	else if (!options.job.label)
		compare_cards(comparison, baseline_choose(&before, &after, card) ?: card, card);
	else if (card_has_job(card))
		compare_job(comparison, card);
	else
		compare_cards(comparison, card, card);
}

static bool keep_run(const struct card_record *card)
{
	bool is_kept = state_keep_run(card);

	if (judge(card).card.verdict == VERDICT_CAPPED && (!is_kept || baseline_flaw(card)))
		has_poor_baseline = true;
	return is_kept;
}

/* Returns the remark. The quick verdict that comes with a job is never kept as a baseline. */
static char *keep_card(const struct card_record *card, bool lacks_comparison)
{
	const struct card_record *baseline = baseline_choose(&before, &after, card);
	enum verdict verdict = judge(card).card.verdict;

	if (card_has_job(card))
		return remark_on_job(card, verdict <= VERDICT_PARTIAL && keep_run(card),
				     lacks_comparison);
	if (options.job.label)
		return NULL;
	if (verdict == VERDICT_CAPPED)
		return remark_on_keeping(card, keep_run(card),
					 baseline && !baseline_flaw(baseline));
	return lacks_comparison ? remark_on_no_baseline(card) : NULL;
}

static void conclude_card(int index)
{
	const struct card_record *card = &after.cards[index];
	char address[ADDRESS_SIZE];

	compare_card(&comparisons[index], card);
	remarks[index] = NULL;
	if (options.after)
		return;

	remarks[index] = keep_card(card, !options.before && !has_before(&comparisons[index]));
	if (*card->error)
		complain("%s: %s", address_format(&card->address, address), card->error);
}

static void print_text(int index)
{
	if (index || options.job.label)
		putchar('\n');
	print_card(&after.cards[index]);
	if (has_before(&comparisons[index]) && comparisons[index].row_count)
		print_comparison(&comparisons[index]);
	if (remarks[index]) {
		putchar('\n');
		say("  %s", remarks[index]);
	}
}

/* Everything is saved before it is printed, since a terminal that has gone can block. */
static void conclude(int count)
{
	int next = concluded;

	comparisons = xrealloc(comparisons, count * sizeof(*comparisons));
	remarks = xrealloc(remarks, count * sizeof(*remarks));
	write_records();
	while (concluded < count)
		conclude_card(concluded++);
	while (next < count && !options.json)
		print_text(next++);
}

static void measure(void)
{
	static const struct soak_hooks hooks = { .save = write_records, .cards_done = conclude };
	const struct card_record *card;
	bool has_news = false;

	root_init(options.run.root);
	if (!options.before)
		state_recall(&before, options.job.label ?: "", VERDICT_CAPPED);
	if (!options.before && options.job.label)
		state_recall(&full_jobs, options.job.label, VERDICT_FULL);
	measure_cards(&after, &options.run, &hooks);
	if (options.job.label && !check_interrupt())
		time_job(&after, &options.job, &options.run);

	/* Ctrl-C is a fair way to end a soak. Any other run that it cuts short is dropped. */
	for (card = after.cards; card < after.cards + after.count; card++)
		has_news |= card->soak.end != SOAK_NOT_RUN || card_is_wrong(card);
	if (check_interrupt() && !has_news)
		die("interrupted; nothing is saved");
}

static void insist_on_comparison(void)
{
	int i;

	for (i = 0; i < after.count; i++)
		if (has_before(&comparisons[i]))
			return;
	complain("%s has none of these cards, so there is no comparison", options.before);
}

static void write_svg(void)
{
	struct blob svg = draw_svg(comparisons, after.count);
	int err = destination_write(svg_path, &svg);

	if (err)
		complain("--svg %s: %s", options.svg, strerror(-err));
	blob_free(&svg);
}

static void print_json(void)
{
	json_t *report = record_to_json(&after), *compared = json_array(), *said = json_array();
	char address[ADDRESS_SIZE];
	int i;

	for (i = 0; i < after.count; i++) {
		if (has_before(&comparisons[i]))
			json_push(compared, comparison_to_json(&comparisons[i]));
		if (remarks[i])
			json_push(said, json_pack("{s:s,s:o}", "address",
						  address_format(&after.cards[i].address, address),
						  "text", json_text(remarks[i])));
	}
	json_put(report, "comparisons", compared);
	json_put(report, "baseline_remarks", said);
	json_report(report);
}

static enum status exit_status(void)
{
	enum status status = record_status(&after);

	if (first_complaint())
		return worse_status(status, STATUS_CANNOT_RUN);
	if (status == STATUS_CAPPED && options.strict && has_poor_baseline)
		return STATUS_POOR_BASELINE;
	return status;
}

int main(int argc, char **argv)
{
	program_name = "tcunlock-verify";
	program_failure = STATUS_CANNOT_RUN;
	parse_options(&options, argc, argv);
	output_init(options.json);
	terminal_init();

	/* Whatever can be refused is refused before the run, which may be a long one. */
	check_destinations();
	if (options.before)
		load(&before, options.before);

	if (options.after) {
		load(&after, options.after);
		record_select(&after, &options.run.devices, options.after);
	} else {
		measure();
	}
	conclude(after.count);
	if (options.before)
		insist_on_comparison();
	if (svg_path)
		write_svg();
	if (options.json)
		print_json();
	else if (!options.after)
		print_advice(&after);

	if (fflush(stdout) || ferror(stdout))
		complain("cannot write to standard output");
	return exit_status();
}
