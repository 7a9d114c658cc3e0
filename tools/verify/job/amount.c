// SPDX-License-Identifier: GPL-2.0-only
/* Reads a number or a duration whole, so that no part of one is ever taken for all of it. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>

#include "amount.h"
#include "record/record.h"

#define DIGITS		"0123456789"
#define THREE		"[0-9][0-9][0-9]"
#define LEADING_GROUP	"[1-9]?([0-9])?([0-9])"

/* A no-break space, a thin one, and one that is both. */
#define ODD_SPACES	"\u00a0", "\u2009", "\u202f"

#define MICRO		0.000001
#define MILLI		0.001
#define MINUTE		60
#define HOUR		3600

static const struct time_word time_words[] = {
	{ "d", 24 * HOUR }, { "day", 24 * HOUR }, { "days", 24 * HOUR },
	{ "h", HOUR }, { "hr", HOUR }, { "hrs", HOUR }, { "hour", HOUR }, { "hours", HOUR },
	{ "m", MINUTE }, { "min", MINUTE }, { "mins", MINUTE },
	{ "minute", MINUTE }, { "minutes", MINUTE },
	{ "s", 1 }, { "sec", 1 }, { "secs", 1 }, { "second", 1 }, { "seconds", 1 },
	{ "ms", MILLI }, { "us", MICRO }, { "\u00b5s", MICRO }, { "\u03bcs", MICRO },
	{ "ns", MILLI * MICRO },
	{}
};

const struct time_word *time_word_at(const char *text)
{
	const struct time_word *word;

	for (word = time_words; word->text; word++) {
		size_t length = strlen(word->text);

		if (!strncmp(text, word->text, length) && !isalpha((u8)text[length]))
			return word;
	}
	return NULL;
}

const char *skip_one_of(const char *at, const char *const *choices)
{
	for (; *choices; choices++)
		if (!strncmp(at, *choices, strlen(*choices)))
			return at + strlen(*choices);
	return at;
}

const char *skip_blanks(const char *at)
{
	static const char *const odd_spaces[] = { ODD_SPACES, NULL };

	return skip_one_of(at + strspn(at, " \t"), odd_spaces);
}

bool starts_number(const char *at)
{
	return isdigit((u8)at[*at == '.']) || !strncasecmp(at, "inf", 3) ||
	       !strncasecmp(at, "nan", 3);
}

static bool has_decimal_point(const char *line)
{
	return matches(line, "*[0-9].[0-9]*");
}

/* Whether @text is all digits, or has them in groups of three with @mark between. */
static bool is_whole_number(const char *text, char mark)
{
	char pattern[WORD_SIZE];

	snprintf(pattern, sizeof(pattern), "@(*([0-9])|" LEADING_GROUP "+([%c]" THREE "))", mark);
	return matches(text, pattern);
}

/* @text has digits, points and commas, and an apostrophe for any other mark between digits. */
static double value_of_digits(char *text, const char *line)
{
	char mark = text[strspn(text, DIGITS)], plain[WORD_SIZE], *to = plain, *from, *last = text;
	const char *fraction = "";

	for (from = text; *from; from++)
		if (!isdigit((u8)*from))
			last = from;

	/* 1,234 is a thousand times as much in English as in German. */
	if (matches(text, LEADING_GROUP "," THREE)) {
		if (!has_decimal_point(line))
			return NAN;
	} else if ((*last == '.' || *last == ',') && strchr(text, *last) == last) {
		fraction = last + 1;
		*last = '\0';
	}
	if (!is_whole_number(text, mark ?: ','))
		return NAN;

	for (from = text; *from; from++)
		if (isdigit((u8)*from))
			*to++ = *from;
	snprintf(to, plain + sizeof(plain) - to, ".%s", fraction);
	return strtod(plain, NULL);
}

/* Past the mark at @at, if a digit follows it. A plain space may just as well end the number. */
static const char *skip_mark(const char *at)
{
	static const char *const marks[] = { ".", ",", "'", "_", "\u2019", ODD_SPACES, NULL };
	const char *next = skip_one_of(at, marks);

	return isdigit((u8)*next) ? next : at;
}

struct amount read_number(const char *line, const char *at)
{
	struct amount amount = { .value = NAN, .end = at + strlen("inf") };
	char text[WORD_SIZE - 1] = "", *rest;
	size_t length = 0;

	if (isalpha((u8)*at))
		return amount;
	while (isdigit((u8)*at) || skip_mark(at) > at) {
		if (length < sizeof(text))
			text[length++] = strchr(DIGITS ".,", *at) ? *at : '\'';
		at = isdigit((u8)*at) ? at + 1 : skip_mark(at);
	}
	if (length < sizeof(text))
		amount.value = value_of_digits(text, line);

	amount.end = at;
	if ((*at == 'e' || *at == 'E') && isdigit((u8)at[1 + (at[1] == '+' || at[1] == '-')])) {
		amount.value *= pow(10, (double)strtol(at + 1, &rest, 10));
		amount.end = rest;
	}
	return amount;
}

/* 01:30 may be of hours or of minutes, so only three fields will do. */
static struct amount read_clock(const char *line, struct amount clock)
{
	int fields;

	for (fields = 1; *clock.end == ':' && isdigit((u8)clock.end[1]); fields++) {
		struct amount field = read_number(line, clock.end + 1);

		clock.value = field.value < MINUTE ? clock.value * MINUTE + field.value : NAN;
		clock.end = field.end;
	}
	clock.largest_part = HOUR;
	if (fields != 3)
		clock.value = NAN;
	return clock;
}

/* The parts of a duration grow smaller. Keras's "3s 30ms/step" is two figures, though. */
static bool continues(const struct time_word *word, const char *end, double previous)
{
	bool is_per = *end == '/' || !strncmp(end, " per ", strlen(" per "));

	return word->seconds < previous && !(is_per && word->seconds < 1 && previous < INFINITY);
}

struct amount read_amount(const char *line, const char *at, const struct time_word *wanted)
{
	static const char *const joints[] = { ", and ", ", ", " and ", " ", ":", NULL };
	struct amount part = read_number(line, at), sum = {};
	double previous = INFINITY;

	if (*part.end == ':' && isdigit((u8)part.end[1]))
		return read_clock(line, part);

	for (;;) {
		const struct time_word *word = time_word_at(skip_blanks(part.end));
		const char *end = word ? skip_blanks(part.end) + strlen(word->text) : NULL;

		if (!word || !continues(word, end, previous))
			return sum.end ? sum : part;
		sum.value += part.value * word->seconds;
		sum.largest_part = fmax(sum.largest_part, word->seconds);
		sum.has_word |= word == wanted;
		sum.end = end;
		previous = word->seconds;

		at = skip_one_of(end, joints);
		if (!isdigit((u8)*at))
			return sum;
		part = read_number(line, at);
	}
}
