// SPDX-License-Identifier: GPL-2.0-only
/* A saved record: read, judged, compared, printed, drawn, written and read again. */
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

#include "fuzz.h"
#include "lib/output.h"
#include "record/record_read.h"
#include "record/record_write.h"
#include "record/verdict.h"
#include "verify/show/svg.h"
#include "verify/show/text.h"

/* JSON_LAYOUT keeps 15 digits. */
#define ROUNDING	(64 * DBL_EPSILON)

static int read_record(struct record *record, struct tcu_bytes bytes, char problem[TEXT_SIZE])
{
	int fd = memfd_create("record", 0), err;
	char *path = xasprintf("/proc/self/fd/%d", fd);

	if (fd < 0 || write(fd, bytes.data, bytes.size) != (ssize_t)bytes.size)
		abort();
	err = record_read(record, path, ANY_OWNER, problem);
	free(path);
	close(fd);
	return err;
}

static bool changes_direction(wchar_t code)
{
	return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

/* Lines of UTF-8 without controls, in the C library's opinion and not in escape()'s. */
static void check_plain(const char *text, size_t size)
{
	mbstate_t state = {};
	size_t length;
	wchar_t code;

	for (; size; text += length, size -= length) {
		length = 1;
		if ((*text >= ' ' && *text <= '~') || *text == '\n')
			continue;
		length = mbrtowc(&code, text, size, &state);
		assert(length && length <= size);
		assert(!iswcntrl(code) && !changes_direction(code));
	}
}

static void check_problem(const char *problem)
{
	char *escaped = escape(problem);

	assert(*escaped && !strchr(escaped, '\n'));
	check_plain(escaped, strlen(escaped));
	free(escaped);
}

static void check_verdict(const struct card_record *card)
{
	struct ruling ruling = judge(card).card;

	assert((ruling.verdict == VERDICT_FAILED) == card_is_wrong(card));
	assert((ruling.verdict == VERDICT_INCONCLUSIVE) == !!ruling.cause);
	if (ruling.verdict <= VERDICT_PARTIAL)
		assert(card->rates[MODE_CONTROL].flop_per_sm_clock > 0);
}

/* No bar is longer than its scale, and a card has not changed from itself. */
static void check_rows(const struct comparison *comparison)
{
	const struct row *row;
	enum side side;

	for (row = comparison->rows; row < comparison->rows + comparison->row_count; row++) {
		double scale = row_scale(comparison, row);

		assert(isfinite(row->gain) && isfinite(scale));
		assert(isnan(row->low) || row->low <= row->high);
		for_each_side(side)
			assert(row->sides[side].value > 0 && row->sides[side].value <= scale);
		if (comparison->cards[BEFORE] == comparison->cards[AFTER])
			assert(!row->has_changed);
	}
}

static void check_terminal(const struct comparison *comparison)
{
	FILE *terminal = stdout;
	char *text = NULL;
	size_t size = 0;

	stdout = must(open_memstream(&text, &size));
	print_card(comparison->cards[AFTER]);
	print_comparison(comparison);
	fclose(stdout);
	stdout = terminal;

	assert(size);
	check_plain(text, size);
	free(text);
}

/* Between its tags, a text has no markup but references to characters. */
static void check_svg_text(const char *line)
{
	const char *next = strchr(line, '>') + 1;

	for (; (next = strpbrk(next, "<>&")) && *next == '&'; next++)
		assert(next[1] == '#' && strspn(next + 2, "0123456789") == 2 && next[4] == ';');
	assert(next && !strcmp(next, "</text>"));
	assert(!strstr(line, "\xef\xbf\xbe") && !strstr(line, "\xef\xbf\xbf"));
}

static void check_svg(const struct comparison *comparison)
{
	struct blob svg = draw_svg(comparison, 1);
	char *rest, *line;
	int bars = 0;

	check_plain((char *)svg.data, svg.size);
	rest = must(strstr((char *)svg.data, "<text "));
	while ((line = strsep(&rest, "\n")) && strcmp(line, "</svg>") != 0) {
		if (!strncmp(line, "<text ", strlen("<text "))) {
			check_svg_text(line);
		} else {
			assert(!strncmp(line, "<rect ", strlen("<rect ")) && !strchr(line, '-'));
			bars++;
		}
	}
	assert(rest && !*rest);
	assert(bars == (comparison->row_count + !!comparison->job.label) *
		       (comparison->cards[BEFORE] == comparison->cards[AFTER] ? 1 : SIDES));
	blob_free(&svg);
}

/* Takes over @json. */
static char *dump(json_t *json)
{
	char *text = must(json_dumps(json, JSON_LAYOUT));

	check_plain(text, strlen(text));
	json_decref(json);
	return text;
}

static void check_comparison(const struct card_record *before, const struct card_record *after)
{
	struct comparison comparison;

	compare_cards(&comparison, before, after);
	check_rows(&comparison);
	check_terminal(&comparison);
	check_svg(&comparison);
	free(dump(comparison_to_json(&comparison)));
}

static bool is_same_figure(double a, double b)
{
	return isnan(a) ? isnan(b) : fabs(a - b) <= a * ROUNDING;
}

static void check_same_card(const struct card_record *a, const struct card_record *b)
{
	const struct card_word *word;
	enum mode mode;
	int i;

	assert(!address_compare(&a->address, &b->address) && is_same_model(a, b));
	for (word = card_words; word->key; word++)
		assert(!strcmp((const char *)a + word->offset, (const char *)b + word->offset));
	assert(!strcmp(a->error, b->error) && a->soak.end == b->soak.end);
	assert(a->conditions.throttles == b->conditions.throttles);
	assert(card_is_wrong(a) == card_is_wrong(b));
	assert(!strcmp(a->job.label, b->job.label) && a->job.runs == b->job.runs);
	assert(is_same_figure(a->job.seconds.median, b->job.seconds.median));
	assert(is_same_figure(a->job.figure.median, b->job.figure.median));
	assert(is_same_figure(a->job.figure.mean, b->job.figure.mean));
	assert(is_same_figure(a->job.memory_load, b->job.memory_load));

	assert(a->note_count == b->note_count && a->gemm_count == b->gemm_count);
	for (i = 0; i < a->note_count; i++)
		assert(!strcmp(a->notes[i], b->notes[i]));
	for (i = 0; i < a->gemm_count; i++)
		assert(is_same_figure(a->gemms[i].tflops, b->gemms[i].tflops));
	for_each_mode(mode)
		assert(is_same_figure(a->rates[mode].flop_per_sm_clock,
				      b->rates[mode].flop_per_sm_clock));
}

static void check_reads_back(const struct record *record)
{
	char *text = dump(record_to_json(record)), problem[TEXT_SIZE];
	struct record again;
	int err, i;

	err = read_record(&again, (struct tcu_bytes){ (u8 *)text, strlen(text) }, problem);
	assert(!err && again.count == record->count);
	for (i = 0; i < record->count; i++)
		check_same_card(&record->cards[i], &again.cards[i]);
	record_free(&again);
	free(text);
}

static void __attribute__((constructor)) speak_utf8(void)
{
	if (!setlocale(LC_CTYPE, "C.UTF-8"))
		abort();
}

bool fuzz_target(struct tcu_bytes input)
{
	char problem[TEXT_SIZE];
	struct record record;
	int err, i;

	err = read_record(&record, input, problem);
	if (err) {
		assert(err == -EBADMSG || err == -EPROTO || err == -EFBIG);
		assert(!record.count);
		check_problem(problem);
		return false;
	}

	assert(record.count >= 1 && record.count <= MAX_CARDS);
	for (i = 0; i < record.count; i++) {
		check_verdict(&record.cards[i]);
		check_comparison(&record.cards[i ? i - 1 : 0], &record.cards[i]);
	}
	check_reads_back(&record);
	record_free(&record);
	return true;
}
