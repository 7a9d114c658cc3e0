/* SPDX-License-Identifier: GPL-2.0-only */
/* Reports in JSON. They are apart from message.h, since the loader does without jansson. */
#ifndef OUTPUT_H
#define OUTPUT_H

#include <jansson.h>
#include <stdbool.h>

#include "message.h"

/* With fewer digits than a double has, so that 511.7 is not 511.69999999999999. */
#define JSON_LAYOUT	(JSON_INDENT(2) | JSON_REAL_PRECISION(15))

void output_init(bool json);

/* A JSON string, or JSON's null for NULL. */
json_t *json_text(const char *text);

/* jansson's allocations cannot fail here, so neither can these. They take over @value. */
static inline void json_put(json_t *object, const char *key, json_t *value)
{
	json_object_set_new(object, key, value);
}

static inline void json_push(json_t *array, json_t *value)
{
	json_array_append_new(array, value);
}

/* Add "error" to @report, print it and free it. */
void json_report(json_t *report);

#endif
