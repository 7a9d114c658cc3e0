// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <string.h>

#include "alloc.h"
#include "program.h"

void *must(void *allocated)
{
	if (!allocated) {
		/* Not die(), which allocates. */
		fprintf(stderr, "%s: out of memory\n", program_name);
		exit(program_failure);
	}
	return allocated;
}

void *xmalloc(size_t size)
{
	return must(malloc(size ?: 1));
}

void *xrealloc(void *old, size_t size)
{
	return must(realloc(old, size ?: 1));
}

char *xstrdup(const char *text)
{
	return must(strdup(text));
}

char *xvasprintf(const char *format, va_list args)
{
	char *text;

	return must(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
	return FORMATTED();
}
