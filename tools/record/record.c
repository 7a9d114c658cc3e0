// SPDX-License-Identifier: GPL-2.0-only
/* A record in memory: its list of cards, and each card's notes and error. */
#include <math.h>
#include <stdio.h>

#include "lib/alloc.h"
#include "lib/output.h"
#include "record.h"

const char *const soak_end_names[SOAK_END_COUNT] = {
	[SOAK_NOT_RUN] = "not-run",
	[SOAK_PASSED] = "passed",
	[SOAK_WRONG] = "wrong-result",
	[SOAK_SLOWDOWN] = "hardware-slowdown",
	[SOAK_CUT_SHORT] = "cut-short",
	[SOAK_CRASHED] = "crashed",
};

const struct card_word card_words[] = {
	{ "tag", offsetof(struct card_record, tag) },
	{ "time", offsetof(struct card_record, time) },
	{ "driver", offsetof(struct card_record, driver) },
	{ "cublas", offsetof(struct card_record, cublas) },
	{ "tf32_override", offsetof(struct card_record, tf32_override) },
	{ "module_rate", offsetof(struct card_record, module_rate) },
	{}
};

struct card_record *record_add(struct record *record)
{
	struct card_record *card;

	record->cards = xrealloc(record->cards, (record->count + 1) * sizeof(*card));
	card = &record->cards[record->count++];
	*card = (struct card_record){
		.rates[0 ... MODE_COUNT - 1] = { .flop_per_sm_clock = NAN, .spread = NAN },
		.conditions = UNKNOWN_CONDITIONS,
		.soak.conditions = UNKNOWN_CONDITIONS,
	};
	job_init(&card->job);
	return card;
}

void record_free(struct record *record)
{
	free(record->cards);
	*record = (struct record){};
}

void record_remove(struct record *record, int index)
{
	struct card_record *card = &record->cards[index];

	memmove(card, card + 1, (--record->count - index) * sizeof(*card));
}

static bool has_card(const struct record *record, const struct tcu_address *address)
{
	int i;

	for (i = 0; i < record->count; i++)
		if (!address_compare(&record->cards[i].address, address))
			return true;
	return false;
}

void record_select(struct record *record, const struct tcu_targets *targets, const char *source)
{
	const struct tcu_address *wanted;
	char address[ADDRESS_SIZE];
	int i;

	for (wanted = targets->addresses; wanted < targets->addresses + targets->count; wanted++)
		if (!has_card(record, wanted))
			die("there is no card %s in %s", address_format(wanted, address), source);

	for (i = record->count - 1; i >= 0; i--)
		if (!tcu_targets_match(targets, &record->cards[i].address))
			record_remove(record, i);
}

bool card_has_note(const struct card_record *card, const char *text)
{
	int i;

	for (i = 0; i < card->note_count; i++)
		if (!strcmp(card->notes[i], text))
			return true;
	return false;
}

void card_note(struct card_record *card, const char *format, ...)
{
	char text[TEXT_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);

	if (!card_has_note(card, text) && card->note_count < MAX_NOTES)
		memcpy(card->notes[card->note_count++], text, sizeof(text));
}

int card_fail(struct card_record *card, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (!*card->error)
		vsnprintf(card->error, sizeof(card->error), format, args);
	va_end(args);
	return -EIO;
}

bool card_is_wrong(const struct card_record *card)
{
	enum mode mode;
	int i;

	for_each_mode(mode)
		if (card->rates[mode].is_wrong)
			return true;
	for (i = 0; i < card->gemm_count; i++)
		if (card->gemms[i].is_wrong)
			return true;
	return card->soak.end == SOAK_WRONG || card->soak.end == SOAK_CRASHED;
}

void card_drop_speeds_if_wrong(struct card_record *card)
{
	enum mode mode;
	int i;

	if (!card_is_wrong(card))
		return;
	for_each_mode(mode) {
		card->rates[mode].flop_per_sm_clock = NAN;
		card->rates[mode].spread = NAN;
	}
	for (i = 0; i < card->gemm_count; i++) {
		card->gemms[i].tflops = NAN;
		card->gemms[i].spread = NAN;
		card->gemms[i].uncertainty = NAN;
	}
	job_init(&card->job);
}

const struct gemm *card_find_gemm(const struct card_record *card, enum mode mode, int size)
{
	int i;

	for (i = 0; i < card->gemm_count; i++)
		if (card->gemms[i].mode == mode && card->gemms[i].size == size)
			return &card->gemms[i];
	return NULL;
}

double card_extreme(const struct card_record *card, enum reading reading,
		    double (*pick)(double a, double b))
{
	double value = pick(card->conditions.readings[reading],
			    card->soak.conditions.readings[reading]);
	int i;

	for (i = 0; i < card->gemm_count; i++)
		value = pick(value, card->gemms[i].conditions.readings[reading]);
	return pick(value, card->job.conditions.readings[reading]);
}

bool card_has_lowered_limit(const struct card_record *card)
{
	return card_extreme(card, READING_POWER_LIMIT, fmin) <
	       card_extreme(card, READING_DEFAULT_POWER_LIMIT, fmax) * (1 - LIMIT_TOLERANCE);
}

bool card_was_busy(const struct card_record *card)
{
	return card_extreme(card, READING_LOAD_BEFORE, fmax) >= BUSY_PERCENT;
}

void job_init(struct job *job)
{
	*job = (struct job){
		.seconds = UNKNOWN_ESTIMATE, .joules = UNKNOWN_ESTIMATE, .figure = UNKNOWN_ESTIMATE,
		.mean_load = NAN, .peak_load = NAN, .memory_load = NAN,
		.processes = NAN, .cards = NAN, .other_cpus = NAN,
		.conditions = UNKNOWN_CONDITIONS,
	};
}

/* A job that gives its own figure may spend most of its time on starting. */
bool job_hardly_used_card(const struct job *job)
{
	return (job_has_figure(job) ? job->peak_load : job->mean_load) < BUSY_PERCENT;
}
