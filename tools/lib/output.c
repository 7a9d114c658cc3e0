// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "alloc.h"
#include "cleanup.h"
#include "output.h"

static void report_only_error(void)
{
	json_report(json_object());
}

void output_init(bool json)
{
	last_words = json ? report_only_error : NULL;
	json_set_alloc_funcs(xmalloc, free);

	/* Keeps errors in their place when both streams go to one log. */
	setlinebuf(stdout);
}

json_t *json_text(const char *text)
{
	char *escaped __free(text) = text ? escape(text) : NULL;

	return text ? json_string(escaped) : json_null();
}

void json_report(json_t *report)
{
	json_put(report, "error", json_text(first_complaint()));
	json_dumpf(report, stdout, JSON_LAYOUT);
	putchar('\n');
	json_decref(report);
}
