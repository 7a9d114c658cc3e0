// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds a number by its unit, which may follow it or stand before it:
 *
 *   100%|#####| 20/20 [00:04<00:00,  4.87it/s]
 *   5000.0 +/- 40.0 t/s
 *   {'train_runtime': 81.2, 'train_samples_per_second': 12.3}
 */
#include <ctype.h>
#include <math.h>
#include <stdio.h>

#include "unit.h"

/* A guess at which way a figure is better could turn a loss into a gain. */
#define TIME_UNIT	"@(s|sec|secs|second|seconds|ms|us|min|minute|minutes)"
#define PER		"@(/| / | per |_per_)"
#define RATES		"@(?*" PER TIME_UNIT "|*@(FLOP|flop)[Ss]|fps|FPS|tps|TPS|avg_ts)"
#define TIMES		"@(" TIME_UNIT "?(" PER "?*)|*runtime)"

/* What stands before a number that is no figure by itself. */
#define DEVIATION	"*@(\u00b1|+/-|+-|\u03c3|[!a-z][Ss]@(d|td|tdev|tddev|td dev))*([ :=])"
#define JOINED		"*[0-9]@([-.,'_/^~]|\u2013|..|[dhm]| to )"
#define RANGE		"*\u2026*( )"
#define FIRST_GROUP	"*[!0-9.,:/][0-9]?([0-9])?([0-9]) "
#define LOOK_BACK	24

/* What tqdm's unit_scale puts before a unit, each a thousand times the last. */
static const char prefixes[] = "kMG";

void unit_init(struct unit *unit, const char *text)
{
	*unit = (struct unit){};
	if (matches(text, TIMES))
		unit->kind = UNIT_TIME;
	else if (matches(text, RATES))
		unit->kind = UNIT_RATE;

	snprintf(unit->own.text, WORD_SIZE, "%s", text);
	if (matches(text, "s/?*"))
		snprintf(unit->inverse.text, WORD_SIZE, "%s/s", text + strlen("s/"));
	else if (matches(text, "?*/s"))
		snprintf(unit->inverse.text, WORD_SIZE, "s/%.*s", (int)(strlen(text) - 2), text);

	if (unit->kind == UNIT_TIME)
		unit->own.word = time_word_at(text);
	if (matches(unit->inverse.text, TIMES))
		unit->inverse.word = time_word_at(unit->inverse.text);
}

static bool is_preceded_by(const char *from, const char *at, const char *pattern)
{
	int length = at - from < LOOK_BACK ? (int)(at - from) : LOOK_BACK;
	char before[LOOK_BACK + 2];

	snprintf(before, sizeof(before), " %.*s", length, at - length);
	return matches(before, pattern);
}

bool follows_other_number(const char *from, const char *at)
{
	return is_preceded_by(from, at, "@(" DEVIATION "|" JOINED "|" RANGE ")") ||
	       (strspn(at, "0123456789") == 3 && is_preceded_by(from, at, FIRST_GROUP));
}

/* Past @text if it stands whole at @at, or else NULL. So "ms" is not that of "ms per token". */
static const char *skip_whole(const char *at, const char *text)
{
	const char *rest = at + strnlen(at, strlen(text));

	if (strncmp(at, text, strlen(text)) != 0 || isalnum((u8)*rest) || *rest == '_' ||
	    *rest == '/' || !strncmp(rest, " per ", strlen(" per ")))
		return NULL;
	return rest;
}

static double prefix_at(const char *at)
{
	const char *prefix = *at ? strchr(prefixes, *at) : NULL;

	return prefix ? pow(1000, (double)(prefix - prefixes + 1)) : 1;
}

static struct amount read_spelt(const char *line, const char *at, const struct time_word *word)
{
	return word ? read_amount(line, at, word) : read_number(line, at);
}

/* In "5000 +/- 40 s" the mean has its unit from the deviation, and ends only after it. */
static struct amount read_mean(const char *line, const char *at, const struct time_word *word)
{
	static const char *const signs[] = { "\u00b1", "+/-", "+-", NULL };
	struct amount mean = read_spelt(line, at, word), deviation;
	const char *sign = skip_blanks(mean.end), *next = skip_one_of(sign, signs);

	if (next == sign || !starts_number(skip_blanks(next)))
		return mean;
	deviation = read_spelt(line, skip_blanks(next), word);
	if (!mean.largest_part && deviation.largest_part) {
		mean.value *= deviation.largest_part;
		mean.largest_part = deviation.largest_part;
	}
	mean.has_word |= deviation.has_word;
	mean.end = deviation.end + strspn(deviation.end, "%)");
	return mean;
}

/* A number at @at with its unit after it, as in "4.87it/s". Returns its end, or NULL. */
static const char *read_before_unit(const char *line, const char *at,
				    const struct spelling *spelling, double *value)
{
	struct amount amount = read_mean(line, at, spelling->word);
	const char *next = skip_blanks(amount.end), *unit = spelling->text;

	*value = amount.value;
	if (spelling->word) {
		*value /= spelling->word->seconds;
		if (amount.has_word)
			return skip_whole(amount.end, unit + strlen(spelling->word->text));
		return amount.largest_part ? skip_whole(next, unit) : NULL;
	}
	if (skip_whole(next, unit) || prefix_at(next) == 1)
		return skip_whole(next, unit);
	*value *= prefix_at(next);
	return skip_whole(skip_blanks(next + 1), unit);
}

static const char *read_either_way(const char *line, const char *at, const struct unit *unit,
				   double *value)
{
	const char *end = read_before_unit(line, at, &unit->own, value);

	if (end || !*unit->inverse.text)
		return end;
	end = read_before_unit(line, at, &unit->inverse, value);
	*value = 1 / *value;
	return end;
}

double figure_at(const char *line, const char *at, const struct unit *unit)
{
	const struct time_word *word = unit->own.word;
	struct amount amount;
	const char *end;
	double value;

	if (!starts_number(at))
		return NAN;
	if (read_either_way(line, at, unit, &value))
		return value;

	/* Such as train_runtime. */
	if (!word && unit->kind == UNIT_TIME)
		word = time_word_at("s");
	amount = read_mean(line, at, word);
	end = amount.end + (prefix_at(amount.end) > 1);

	/* Whatever else touches the number may change its meaning, as in "10-20" or "1 234". */
	if (isalpha((u8)*end) || matches(end, "@([-:/~][0-9]|\u2013| [0-9][0-9][0-9])*"))
		return NAN;
	if (word && amount.largest_part)
		return amount.value / word->seconds;
	return amount.value * prefix_at(amount.end);
}

static const char *skip_unit(const char *line, const char *at, const char *unit)
{
	return at > line && (isalnum((u8)at[-1]) || at[-1] == '/') ? NULL : skip_whole(at, unit);
}

/* Where the number starts, if a unit that ends at @rest is as in "tokens/s: 12.3"; or NULL. */
static const char *skip_colon(const char *rest)
{
	if (!rest)
		return NULL;
	rest += strspn(rest, "'\" ");
	if (*rest != ':' && *rest != '=')
		return NULL;
	rest += 1 + strspn(rest + 1, "'\" \t");
	return starts_number(rest) ? rest : NULL;
}

/* A job that prints seconds may change to "in 00:12:34" or "took 12min" when it is slow. */
static bool has_outgrown_unit(const char *line, const char *at, const struct spelling *unit,
			      bool is_named)
{
	return unit->word && !strcmp(unit->text, unit->word->text) &&
	       read_amount(line, at, NULL).largest_part > unit->word->seconds &&
	       (is_named || is_preceded_by(line, at, "* @(in|[Tt]ook)?(:)+( )"));
}

/* The points of "done...12.5" are no part of the number. */
static bool starts_figure(const char *line, const char *at)
{
	if (!starts_number(at) || isdigit((u8)*at) || at == line)
		return starts_number(at);
	return !isalnum((u8)at[-1]) && at[-1] != '.';
}

struct finding find_by_unit(const char *line, const char *from, const struct unit *unit)
{
	struct finding found = { .value = NAN };
	const char *start = from ?: line, *at = start;
	bool has_outgrown = false;
	double value = NAN;

	while (*at && !(from && found.is_there)) {
		bool is_number = starts_figure(line, at);
		const char *end = is_number ? read_either_way(line, at, unit, &value) : NULL;
		const char *number = skip_colon(end ?: skip_unit(line, at, unit->own.text));

		if (number) {
			found = (struct finding){ true, figure_at(line, number, unit) };
			at = read_number(line, number).end;
		} else if (end) {
			if (!follows_other_number(start, at))
				found = (struct finding){ true, value };
			else if (!found.is_there || !is_preceded_by(start, at, DEVIATION))
				found = (struct finding){ true, NAN };
			at = end;
		} else if (is_number) {
			has_outgrown |= has_outgrown_unit(line, at, &unit->own, from);
			at = read_spelt(line, at, unit->own.word).end;
		} else {
			at++;
		}
	}
	found.is_there |= has_outgrown;
	return found;
}
