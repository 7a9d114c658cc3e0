/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * File names and sysfs values can hold any bytes, so all text leaves through
 * these functions, which escape whatever a terminal or a JSON reader would not
 * take for plain text. The formats end without a newline.
 */
#ifndef MESSAGE_H
#define MESSAGE_H

#include <stdbool.h>

#include "compiler.h"

/* A copy of @text with each such byte as \xNN. */
char *escape(const char *text);

/* One line of a report. */
__printf(1, 2) void say(const char *format, ...);

/* An indented "label: value" line, or nothing if @value is NULL. */
void say_field(const char *label, const char *value);

/* An error, on standard error. The first is also the JSON report's "error". */
__printf(1, 2) void complain(const char *format, ...);
const char *first_complaint(void);

/* A line on standard error that is no error. */
__printf(1, 2) void caution(const char *format, ...);

/* An error that leaves nothing else to report. */
__printf(1, 2) __noreturn void die(const char *format, ...);

/* If it is set, die() calls this before it exits. */
extern void (*last_words)(void);

/* A mistake on the command line. Points to --help, and exits with status 2. */
__printf(1, 2) __noreturn void usage_error(const char *format, ...);

#endif
