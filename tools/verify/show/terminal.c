// SPDX-License-Identifier: GPL-2.0-only
/* Uses colour, block characters and a progress line where the terminal has them. */
#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "terminal.h"

#define BAR_WIDTH	20
#define CLEAR_LINE	"\r\033[K"

static const char *const colour_codes[] = {
	[PLAIN] = "\033[0m",
	[BOLD] = "\033[1m",
	[DIM] = "\033[2m",
	[RED] = "\033[31m",
	[GREEN] = "\033[32m",
	[YELLOW] = "\033[33m",
};

static bool has_colour, has_progress, has_blocks;

void terminal_init(void)
{
	const char *no_colour = getenv("NO_COLOR");
	bool is_dumb = !strcmp(getenv("TERM") ?: "", "dumb");

	has_colour = isatty(STDOUT_FILENO) && !is_dumb && !(no_colour && *no_colour);
	has_progress = isatty(STDERR_FILENO) && !is_dumb;

	/* Only to ask: a job's output is read as bytes, whatever the locale. */
	setlocale(LC_CTYPE, "");
	has_blocks = !strcmp(nl_langinfo(CODESET), "UTF-8");
	setlocale(LC_CTYPE, "C");
}

enum colour row_colour(const struct row *row)
{
	if (!row->has_changed)
		return DIM;
	if (row->gain < 1)
		return RED;
	return row->source == SOURCE_UNLOCK ? GREEN : YELLOW;
}

static void set_colour(enum colour colour)
{
	if (has_colour)
		fputs(colour_codes[colour], stdout);
}

void print_in(enum colour colour, const char *format, ...)
{
	va_list args;

	set_colour(colour);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	set_colour(PLAIN);
}

void print_bar(enum colour colour, double fraction)
{
	int filled = lround(fmin(fmax(fraction, 0), 1) * BAR_WIDTH), i;

	set_colour(colour);
	for (i = 0; i < filled; i++)
		fputs(has_blocks ? "\u2588" : "#", stdout);
	set_colour(PLAIN);
	printf("%*s", BAR_WIDTH - filled, "");
}

void progress(const struct card_record *card, const char *format, ...)
{
	char address[ADDRESS_SIZE], text[WORD_SIZE];
	va_list args;

	if (!has_progress)
		return;
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	fprintf(stderr, CLEAR_LINE "%s: %s ", address_format(&card->address, address), text);
}

void progress_clear(void)
{
	if (has_progress)
		fputs(CLEAR_LINE, stderr);
}
