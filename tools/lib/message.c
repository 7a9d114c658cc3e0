// SPDX-License-Identifier: GPL-2.0-only
#include <iconv.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "alloc.h"
#include "cleanup.h"
#include "logic/portable.h"
#include "message.h"
#include "program.h"

#define LABEL_WIDTH	10
#define EXIT_USAGE	2

void (*last_words)(void);

static char *first_error;

static bool is_plain(unsigned int code)
{
	static const struct {
		unsigned int first, last;
	} unsafe[] = {
		{ 0x0000, 0x001f },	/* controls */
		{ 0x007f, 0x009f },
		{ '\\', '\\' },		/* so that escaping can be undone */
		{ 0x2028, 0x202e },	/* line breaks, and changes of direction */
		{ 0x2066, 0x2069 },
		{ 0xd800, 0xdfff },	/* not characters */
		{ 0x110000, ~0U },
	};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(unsafe); i++)
		if (code >= unsafe[i].first && code <= unsafe[i].last)
			return false;
	return true;
}

/* The length of the character at @text, or 0 if it is not plain, valid UTF-8. */
static size_t plain_length(iconv_t decoder, const char *text)
{
	size_t left = strnlen(text, MB_LEN_MAX), room = sizeof(wchar_t);
	wchar_t code;
	char *in = (char *)text, *out = (char *)&code;

	/* There is room for one character, so it stops after that, or before an invalid one. */
	iconv(decoder, &in, &left, &out, &room);
	return !room && is_plain(code) ? in - text : 0;
}

char *escape(const char *text)
{
	char *escaped = xmalloc(strlen(text) * strlen("\\x00") + 1), *end = escaped;
	/* Not mbrtowc(), which goes by the locale. libc has this conversion built in. */
	iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
	const char *next = text;

	if ((intptr_t)decoder == -1)
		must(NULL);
	while (*next) {
		size_t length = plain_length(decoder, next);

		if (length) {
			end = mempcpy(end, next, length);
			next += length;
		} else {
			end += sprintf(end, "\\x%02x", (u8)*next++);
		}
	}
	*end = '\0';
	iconv_close(decoder);
	return escaped;
}

static void put_line(FILE *stream, const char *text)
{
	char *escaped __free(text) = escape(text);

	fprintf(stream, "%s\n", escaped);
}

void say(const char *format, ...)
{
	char *text __free(text) = FORMATTED();

	put_line(stdout, text);
}

void say_field(const char *label, const char *value)
{
	if (value)
		say("  %s:%*s%s", label, LABEL_WIDTH - (int)strlen(label), "", value);
}

void caution(const char *format, ...)
{
	char *text __free(text) = FORMATTED();

	fprintf(stderr, "%s: ", program_name);
	put_line(stderr, text);
}

void complain(const char *format, ...)
{
	char *text __free(text) = FORMATTED();

	caution("%s", text);
	first_error = first_error ?: xstrdup(text);
}

const char *first_complaint(void)
{
	return first_error;
}

void die(const char *format, ...)
{
	char *text = FORMATTED();

	complain("%s", text);
	free(text);
	if (last_words)
		last_words();
	exit(program_failure);
}

void usage_error(const char *format, ...)
{
	char *text = FORMATTED();

	complain("%s; see '%s --help'", text, program_name);
	free(text);
	exit(EXIT_USAGE);
}
