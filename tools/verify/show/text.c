// SPDX-License-Identifier: GPL-2.0-only
/* Prints a card's figures and verdict, and its comparison with an earlier run. */
#include <math.h>
#include <stdio.h>

#include "job_text.h"
#include "lib/cleanup.h"
#include "lib/output.h"
#include "record/verdict.h"
#include "terminal.h"
#include "text.h"

#define UNDO_TUNING	"Undo any undervolt or overclock."

static const struct {
	enum colour colour;
	const char *text;
} verdicts[VERDICT_COUNT] = {
	[VERDICT_FULL] = { GREEN, "FP32 accumulation runs at full rate." },
	[VERDICT_CAPPED] = { YELLOW, "FP32 accumulation runs at half rate." },
	[VERDICT_PARTIAL] = { YELLOW, "Some modes run at full rate and some at half." },
	[VERDICT_INCONCLUSIVE] = { PLAIN, NULL },
	[VERDICT_FAILED] = { RED, "The card gave wrong results. " UNDO_TUNING },
};

static void print_verdict_word(enum verdict verdict)
{
	print_in(verdicts[verdict].colour, "%s", verdict_names[verdict]);
}

static void say_conditions(const char *label, const struct conditions *conditions)
{
	char *text __free(text) = conditions_describe(conditions);

	if (*text)
		say("  %s: %s", label, text);
}

static void print_rate(const struct card_record *card, enum mode mode, const struct ruling *ruling)
{
	const struct rate *rate = &card->rates[mode];
	double full = architecture_of(card->capability)->nominal * modes[mode].share;
	bool is_sound_control = modes[mode].is_control && ruling->verdict == VERDICT_FULL;

	printf(LABEL, modes[mode].label);
	if (rate->is_wrong) {
		print_in(RED, "wrong results");
	} else if (isnan(rate->flop_per_sm_clock)) {
		print_in(DIM, "no figure");
	} else {
		printf("%8.1f  ", rate->flop_per_sm_clock);
		if (full) {
			print_bar(is_sound_control ? DIM : verdicts[ruling->verdict].colour,
				  rate->flop_per_sm_clock / full);
			printf(" %4.0f%%  ", 100 * rate->flop_per_sm_clock / full);
		}
		if (is_sound_control)
			print_in(DIM, "control");
		else
			print_verdict_word(ruling->verdict);
		if (rate->odd_sms)
			printf(", %d of %d SMs differ", rate->odd_sms, card->sm_count);
	}
	putchar('\n');
}

static void print_rates(const struct card_record *card, const struct judgement *judgement)
{
	const char *heading = "\n  Instruction rate, FLOP per SM clock, and against nominal\n";
	enum mode mode;

	for_each_mode(mode) {
		if (!card->rates[mode].is_present)
			continue;
		print_in(BOLD, "%s", heading);
		heading = "";
		print_rate(card, mode, &judgement->modes[mode]);
	}
	say_conditions("Under load", &card->conditions);
}

static void print_reading(const struct conditions *conditions, enum reading reading,
			  const char *unit)
{
	if (!isnan(conditions->readings[reading]))
		printf(" %4.0f %s", conditions->readings[reading], unit);
}

static void print_gemm(const struct gemm *gemm, double fastest)
{
	char *causes __free(text) = throttles_describe(&gemm->conditions);
	struct row row = { .mode = gemm->mode, .size = gemm->size };
	char label[WORD_SIZE];

	printf(LABEL, row_label(&row, label));
	if (gemm->is_wrong) {
		print_in(RED, "wrong results");
	} else if (isnan(gemm->tflops)) {
		print_in(DIM, "no figure");
	} else {
		printf("%8.1f  ", gemm->tflops);
		print_bar(PLAIN, gemm->tflops / fastest);
		if (!isnan(gemm->spread))
			printf(" %4.1f%%", 100 * gemm->spread);
		print_reading(&gemm->conditions, READING_SM_CLOCK, "MHz");
		print_reading(&gemm->conditions, READING_POWER, "W");
		printf("%s%s", *causes ? "  " : "", causes);
	}
	putchar('\n');
}

static void print_gemms(const struct card_record *card)
{
	double fastest = 0;
	int i;

	if (!card->gemm_count)
		return;
	for (i = 0; i < card->gemm_count; i++)
		fastest = fmax(fastest, card->gemms[i].tflops);
	print_in(BOLD, "\n  GEMM, TFLOPS, with spread, clock, power and throttling\n");
	for (i = 0; i < card->gemm_count; i++)
		print_gemm(&card->gemms[i], fastest);
}

static void print_soak(const struct soak *soak)
{
	static const struct {
		enum colour colour;
		const char *text;
	} ends[SOAK_END_COUNT] = {
		[SOAK_PASSED] = { GREEN, "passed, with every output right" },
		[SOAK_WRONG] = { RED, "stopped at a wrong result" },
		[SOAK_SLOWDOWN] = { RED, "stopped at a hardware slowdown: heat or power" },
		[SOAK_CUT_SHORT] = { YELLOW, "cut short, which is no pass" },
		[SOAK_CRASHED] = { RED, "stopped at a crash" },
	};

	if (soak->end == SOAK_NOT_RUN)
		return;
	printf("\n  Soak of %.0f GEMMs in %.0f s: ", soak->gemms, soak->seconds);
	print_in(ends[soak->end].colour, "%s\n", ends[soak->end].text);
	say_conditions("During the soak", &soak->conditions);
}

/* These may be left over from someone else's job. */
static void say_circumstances(const struct card_record *card)
{
	double others = card_extreme(card, READING_COMPUTE_PROCESSES, fmax);

	if (card_has_lowered_limit(card))
		say("  The power limit is lowered to %.0f W from %.0f W. That can slow GEMM only.",
		    card_extreme(card, READING_POWER_LIMIT, fmin),
		    card_extreme(card, READING_DEFAULT_POWER_LIMIT, fmax));
	if (card_was_busy(card))
		say("  Other programs kept this card %.0f%% busy.",
		    card_extreme(card, READING_LOAD_BEFORE, fmax));
	if (others > 0)
		say("  Other programs computing on this card: %.0f.", others);
	if (*card->tf32_override)
		say("  NVIDIA_TF32_OVERRIDE is %s. At 0, TF32 GEMM does not use the tensor cores.",
		    card->tf32_override);
}

void print_card(const struct card_record *card)
{
	struct judgement judgement = judge(card);
	const struct ruling *ruling = &judgement.card;
	char address[ADDRESS_SIZE];
	int i;

	say("%s  %s", address_format(&card->address, address), card->name);
	say("  Compute capability %d.%d, %d SMs%s%s%s%s", CAPABILITY_MAJOR(card->capability),
	    CAPABILITY_MINOR(card->capability), card->sm_count, *card->driver ? ", driver " : "",
	    card->driver, *card->cublas ? ", cuBLAS " : "", card->cublas);
	print_rates(card, &judgement);
	print_gemms(card);
	print_soak(&card->soak);
	if (card_has_job(card))
		print_job(&card->job);

	printf("\n  Verdict: ");
	print_verdict_word(ruling->verdict);
	if (card->soak.end == SOAK_CRASHED)
		puts(". The card crashed under load. " UNDO_TUNING);
	else
		say(". %s", ruling->cause ? ruling->cause->text : verdicts[ruling->verdict].text);
	if (judgement.module_disagrees)
		say("  The module disagrees: its rate reads \"%s\". Believe the measurement.",
		    card->module_rate);
	say_circumstances(card);
	for (i = 0; i < card->note_count; i++)
		say("  %s", card->notes[i]);
	if (*card->error)
		say("  The run ended early: %s.", card->error);
}

static void print_row(const struct row *row, double longest)
{
	enum colour colour = row_colour(row);
	char text[WORD_SIZE];
	enum side side;

	for_each_side(side) {
		printf(LABEL "%-7s%8.1f  ", side == BEFORE ? row_label(row, text) : "",
		       side_names[side], row->sides[side].value);
		print_bar(side == BEFORE ? DIM : colour, row->sides[side].value / longest);
		if (side == AFTER)
			print_in(colour, "  %s", row_gain(row, text));
		putchar('\n');
	}
}

/* The telemetry and no more: on one published card, it showed no cause at all. */
static void say_lags(const struct comparison *comparison)
{
	const struct row *row, *end = comparison->rows + comparison->row_count;
	char label[WORD_SIZE];
	bool is_first = true;
	enum side side;

	for (row = comparison->rows; row < end; row++) {
		if (!row->lags)
			continue;
		if (is_first)
			puts("\n  The instruction rate doubled and these did not. The telemetry:");
		is_first = false;
		for_each_side(side) {
			char *text __free(text) = conditions_describe(row->sides[side].conditions);

			say(LABEL "%-7s%s", side == BEFORE ? row_label(row, label) : "",
			    side_names[side], *text ? text : "none recorded");
		}
	}
}

/* A job may have run at full rate before it ran capped. */
static void say_when(const char *before, const char *after)
{
	if (*after && strcmp(before, after) > 0)
		say("; the second run came earlier, at %s", after);
	else
		say("%s%s", *before ? "; the first run was at " : "", before);
}

void print_comparison(const struct comparison *comparison)
{
	const struct card_record *before = comparison->cards[BEFORE];
	bool has_real_work = comparison->gemm_count || comparison->job.label;
	int i;

	print_in(BOLD, "\n  Before and after: ");
	print_verdict_word(judge(before).card.verdict);
	printf(", then ");
	print_verdict_word(judge(comparison->cards[AFTER]).card.verdict);
	say_when(before->time, comparison->cards[AFTER]->time);

	for (i = 0; i < comparison->row_count; i++) {
		const struct row *row = &comparison->rows[i];
		const char *heading = row_heading(comparison, row);

		if (heading)
			print_in(BOLD, "\n  %s\n", heading);
		print_row(row, row_scale(comparison, row));
	}
	if (gemm_advice(comparison))
		printf("\n  %s\n", gemm_advice(comparison));
	say_lags(comparison);
	if (comparison->job.label)
		print_job_gain(comparison);

	if (comparison->difference_count || !has_real_work)
		putchar('\n');
	for (i = 0; i < comparison->difference_count; i++)
		say("  %s", comparison->differences[i].text);
	if (!has_real_work)
		puts("  With no GEMMs to compare, this does not show what real work gains.");
}
