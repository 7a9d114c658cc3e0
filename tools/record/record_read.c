// SPDX-License-Identifier: GPL-2.0-only
/* Reads a saved record, and checks every value in it. */
#include <ctype.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>

#include "lib/alloc.h"
#include "lib/tree.h"
#include "record_read.h"

#define MAX_COUNT	1000000

enum need { OPTIONAL, REQUIRED };

/*
 * The first fault is kept, and reading goes on with blanks, so that no caller
 * has to check. Keys that we do not know are for later releases to add.
 */
struct reader {
	char *problem;
	char place[WORD_SIZE];
};

static __printf(3, 4) void fault(struct reader *reader, const char *key, const char *format, ...)
{
	va_list args;
	int length;

	if (*reader->problem)
		return;
	length = snprintf(reader->problem, TEXT_SIZE, "damaged record: \"%s\"%s ", key,
			  reader->place);
	va_start(args, format);
	vsnprintf(reader->problem + length, TEXT_SIZE - length, format, args);
	va_end(args);
}

/* NULL if it is absent or null. */
static json_t *get(struct reader *reader, json_t *object, const char *key, enum need need)
{
	json_t *value = json_object_get(object, key);

	if (value && !json_is_null(value))
		return value;
	if (need == REQUIRED)
		fault(reader, key, "is missing");
	return NULL;
}

static json_t *get_object(struct reader *reader, json_t *object, const char *key, enum need need)
{
	json_t *value = get(reader, object, key, need);

	if (value && !json_is_object(value))
		fault(reader, key, "is not an object");
	return value;
}

static json_t *get_list(struct reader *reader, json_t *object, const char *key, size_t max,
			json_type type)
{
	json_t *list = get(reader, object, key, OPTIONAL), *item;
	bool is_right = json_is_array(list) && json_array_size(list) <= max;
	size_t i;

	json_array_foreach(list, i, item)
		is_right &= json_typeof(item) == type;
	if (list && !is_right)
		fault(reader, key, "is not a list of at most %zu %s", max,
		      type == JSON_OBJECT ? "objects" : "strings");
	return is_right ? list : NULL;
}

static double get_figure(struct reader *reader, json_t *object, const char *key, double min)
{
	json_t *value = get(reader, object, key, OPTIONAL);
	double figure = json_number_value(value);

	if (json_is_number(value) && figure >= min && figure <= MAX_FIGURE)
		return figure;
	if (value)
		fault(reader, key, "is not a number from %g to %g", min, MAX_FIGURE);
	return NAN;
}

/* A speed may be null, but a record that has lost the key is damaged. */
static double get_speed(struct reader *reader, json_t *object, const char *key)
{
	if (!json_object_get(object, key))
		fault(reader, key, "is missing");
	return get_figure(reader, object, key, MIN_SPEED);
}

/* One that is required is at least 1. */
static int get_count(struct reader *reader, json_t *object, const char *key, enum need need)
{
	json_t *value = get(reader, object, key, need);
	double count = json_number_value(value);
	int min = need == REQUIRED;

	if (json_is_number(value) && count >= min && count <= MAX_COUNT && count == floor(count))
		return count;
	if (value)
		fault(reader, key, "is not a whole number from %d to %d", min, MAX_COUNT);
	return 0;
}

static bool get_flag(struct reader *reader, json_t *object, const char *key)
{
	json_t *value = get(reader, object, key, OPTIONAL);

	if (value && !json_is_boolean(value))
		fault(reader, key, "is neither true nor false");
	return json_is_true(value);
}

static const char *get_string(struct reader *reader, json_t *object, const char *key,
			      enum need need)
{
	json_t *value = get(reader, object, key, need);

	if (value && !json_is_string(value))
		fault(reader, key, "is not a string");
	return json_string_value(value) ?: "";
}

/* The byte that a \xNN at @text stands for, or 0. */
static int escaped_byte(const char *text)
{
	const unsigned char *at = (const unsigned char *)text;

	if (at[0] != '\\' || at[1] != 'x' || !isxdigit(at[2]) || !isxdigit(at[3]))
		return 0;
	return strtol((char []){ text[2], text[3], '\0' }, NULL, 16);
}

/*
 * Text is saved as escape() makes it. Unless that is undone, it grows with each
 * saving, until it is too long to be read.
 */
static char *unescape(const char *text)
{
	char *plain = xmalloc(strlen(text) + 1), *end = plain;

	while (*text) {
		int byte = escaped_byte(text);

		*end++ = byte ?: *text;
		text += byte ? strlen("\\x00") : 1;
	}
	*end = '\0';
	return plain;
}

static void get_text(struct reader *reader, json_t *object, const char *key, enum need need,
		     char *text, size_t size)
{
	char *plain __free(text) = unescape(get_string(reader, object, key, need));

	if ((size_t)snprintf(text, size, "%s", plain) >= size)
		fault(reader, key, "is longer than %zu bytes", size - 1);
}

static void read_conditions(struct reader *reader, json_t *owner, struct conditions *conditions)
{
	json_t *object = get_object(reader, owner, "conditions", OPTIONAL), *name;
	json_t *names = get_list(reader, object, "throttle_reasons", 64, JSON_STRING);
	size_t i;

	*conditions = (struct conditions){ .knows_throttles = names };
	for (i = 0; i < READING_COUNT; i++)
		conditions->readings[i] = get_figure(reader, object, reading_names[i], 0);
	json_array_foreach(names, i, name)
		conditions->throttles |= throttle_named(json_string_value(name));
}

static void read_rate(struct reader *reader, json_t *object, struct rate *rate)
{
	if (!object)
		return;
	rate->is_present = true;
	rate->is_wrong = get_flag(reader, object, "wrong");
	rate->flop_per_sm_clock = get_speed(reader, object, "flop_per_sm_clock");
	rate->spread = get_figure(reader, object, "spread", 0);
	rate->odd_sms = get_count(reader, object, "odd_sms", OPTIONAL);
}

static void read_gemm(struct reader *reader, json_t *object, struct card_record *card)
{
	struct gemm *gemm = &card->gemms[card->gemm_count];

	gemm->mode = mode_named(get_string(reader, object, "mode", REQUIRED));
	gemm->size = get_count(reader, object, "size", REQUIRED);
	gemm->is_wrong = get_flag(reader, object, "wrong");
	gemm->checked_outputs = get_count(reader, object, "checked_outputs", OPTIONAL);
	gemm->worst_error = get_figure(reader, object, "worst_error", 0);
	gemm->tflops = get_speed(reader, object, "tflops");
	gemm->spread = get_figure(reader, object, "spread", 0);
	gemm->uncertainty = get_figure(reader, object, "uncertainty", 0);
	read_conditions(reader, object, &gemm->conditions);

	/* Comparisons pair GEMMs by these two, and would show a gain between the twins. */
	if (card_find_gemm(card, gemm->mode, gemm->size))
		fault(reader, "gemm", "has one mode and size twice");
	card->gemm_count += gemm->mode != MODE_COUNT;
}

static void read_soak(struct reader *reader, json_t *object, struct soak *soak)
{
	const char *name;
	enum soak_end end;

	if (!object)
		return;
	name = get_string(reader, object, "end", REQUIRED);
	for (end = SOAK_PASSED; end < SOAK_END_COUNT; end++)
		if (!strcmp(name, soak_end_names[end]))
			soak->end = end;
	if (soak->end == SOAK_NOT_RUN)
		fault(reader, "end", "is no way for a soak to end");
	soak->seconds = get_figure(reader, object, "seconds", 0);
	soak->gemms = get_figure(reader, object, "gemms", 0);
	read_conditions(reader, object, &soak->conditions);
}

static struct estimate get_estimate(struct reader *reader, json_t *owner, const char *key,
				    enum need need)
{
	json_t *object = get_object(reader, owner, key, need);

	get(reader, object, "median", object ? REQUIRED : OPTIONAL);
	return (struct estimate){
		.mean = get_figure(reader, object, "mean", MIN_SPEED),
		.median = get_figure(reader, object, "median", MIN_SPEED),
		.spread = get_figure(reader, object, "spread", 0),
		.uncertainty = get_figure(reader, object, "uncertainty", 0),
	};
}

static void read_job(struct reader *reader, json_t *object, struct job *job)
{
	if (!object)
		return;
	get_text(reader, object, "label", REQUIRED, job->label, sizeof(job->label));
	if (!*job->label)
		fault(reader, "label", "is empty");
	get_text(reader, object, "command_tag", OPTIONAL, job->command_tag,
		 sizeof(job->command_tag));
	get_text(reader, object, "cpu_governor", OPTIONAL, job->governor, sizeof(job->governor));
	job->runs = get_count(reader, object, "runs", REQUIRED);
	job->has_warmed_up = get_flag(reader, object, "warmed_up");

	job->figure = get_estimate(reader, object, "figure", OPTIONAL);
	job->seconds = get_estimate(reader, object, "seconds",
				    job_has_figure(job) ? OPTIONAL : REQUIRED);
	job->joules = get_estimate(reader, object, "joules", OPTIONAL);
	get_text(reader, object, "unit", job_has_figure(job) ? REQUIRED : OPTIONAL, job->unit,
		 sizeof(job->unit));
	job->is_rate = get_flag(reader, object, "figure_is_rate");

	job->mean_load = get_figure(reader, object, "mean_load_percent", 0);
	job->peak_load = get_figure(reader, object, "peak_load_percent", 0);
	job->memory_load = get_figure(reader, object, "memory_load_percent", 0);
	job->processes = get_figure(reader, object, "compute_processes", 0);
	job->cards = get_figure(reader, object, "cards_used", 0);
	job->other_cpus = get_figure(reader, object, "other_cpu_load", 0);
	read_conditions(reader, object, &job->conditions);
}

static int read_capability(struct reader *reader, json_t *object)
{
	const char *text = get_string(reader, object, "compute_capability", REQUIRED);
	char major[3], minor[3], rest;

	if (sscanf(text, "%2[0-9].%2[0-9]%c", major, minor, &rest) == 2)
		return CAPABILITY(strtol(major, NULL, 10), strtol(minor, NULL, 10));
	fault(reader, "compute_capability", "is not like \"8.6\"");
	return 0;
}

static void read_card(struct reader *reader, json_t *object, struct card_record *card)
{
	json_t *rates, *list, *item;
	enum mode mode;
	size_t i;

	if (!address_parse(&card->address, get_string(reader, object, "address", REQUIRED)))
		fault(reader, "address", "is not a PCI address");
	get_text(reader, object, "name", REQUIRED, card->name, sizeof(card->name));
	card->capability = read_capability(reader, object);
	card->sm_count = get_count(reader, object, "sm_count", REQUIRED);
	for (i = 0; card_words[i].key; i++)
		get_text(reader, object, card_words[i].key, OPTIONAL,
			 (char *)card + card_words[i].offset, WORD_SIZE);
	get_text(reader, object, "error", OPTIONAL, card->error, sizeof(card->error));

	rates = get_object(reader, object, "modes", REQUIRED);
	for_each_mode(mode)
		read_rate(reader, get_object(reader, rates, modes[mode].name, OPTIONAL),
			  &card->rates[mode]);
	read_conditions(reader, object, &card->conditions);
	read_soak(reader, get_object(reader, object, "soak", OPTIONAL), &card->soak);
	read_job(reader, get_object(reader, object, "job", OPTIONAL), &card->job);

	list = get_list(reader, object, "gemm", MAX_GEMMS, JSON_OBJECT);
	json_array_foreach(list, i, item)
		read_gemm(reader, item, card);
	list = get_list(reader, object, "notes", MAX_NOTES, JSON_STRING);
	json_array_foreach(list, i, item) {
		char *note __free(text) = unescape(json_string_value(item));

		card_note(card, "%s", note);
	}
	card_drop_speeds_if_wrong(card);
}

static int read_tree(struct record *record, json_t *top, char *problem)
{
	struct reader reader = { .problem = problem };
	int format = get_count(&reader, top, "format", REQUIRED);
	json_t *cards, *card;
	size_t i;

	if (format > RECORD_FORMAT) {
		snprintf(problem, TEXT_SIZE,
			 "the record has format %d, which needs a newer tcunlock-verify", format);
		return -EPROTO;
	}

	snprintf(record->written_by, sizeof(record->written_by), "%s",
		 json_string_value(json_object_get(top, "written_by")) ?: "");
	cards = get_list(&reader, top, "cards", MAX_CARDS, JSON_OBJECT);
	if (!json_array_size(cards))
		fault(&reader, "cards", "is missing or empty");
	json_array_foreach(cards, i, card) {
		snprintf(reader.place, sizeof(reader.place), " of card %zu", i + 1);
		read_card(&reader, card, record_add(record));
	}
	return *problem ? -EBADMSG : 0;
}

static bool starts_with(const struct blob *blob, const char *mark)
{
	return blob->size >= strlen(mark) && !memcmp(blob->data, mark, strlen(mark));
}

static json_t *parse(const struct blob *blob, char problem[TEXT_SIZE])
{
	size_t skip = starts_with(blob, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
	json_error_t error;
	json_t *top = json_loadb((char *)blob->data + skip, blob->size - skip,
				 JSON_REJECT_DUPLICATES, &error);

	if (top)
		return top;

	/* PowerShell's ">" writes UTF-16, which starts with one of these marks. */
	if (starts_with(blob, "\xff\xfe") || starts_with(blob, "\xfe\xff"))
		snprintf(problem, TEXT_SIZE, "it looks like UTF-16, but a record is UTF-8; %s",
			 "convert it with 'iconv -f UTF-16 -t UTF-8'");
	else
		snprintf(problem, TEXT_SIZE, "damaged record: line %d: %s", error.line, error.text);
	return NULL;
}

int record_read(struct record *record, const char *path, uid_t owner, char problem[TEXT_SIZE])
{
	struct blob blob;
	json_t *top;
	int err;

	*record = (struct record){};
	*problem = '\0';
	err = blob_load_owned(&blob, path, MAX_RECORD_SIZE, owner);
	if (err) {
		snprintf(problem, TEXT_SIZE, "%s",
			 err == -EFBIG ? "too large for a record: over 1 MiB" : blob_strerror(err));
		return err;
	}

	top = parse(&blob, problem);
	blob_free(&blob);
	if (!top)
		return -EBADMSG;

	err = read_tree(record, top, problem);
	json_decref(top);
	if (err)
		record_free(record);
	return err;
}
