/* SPDX-License-Identifier: GPL-2.0-only */
/* Allocation that ends the program rather than fail. */
#ifndef ALLOC_H
#define ALLOC_H

#include <stdarg.h>
#include <stdlib.h>

#include "compiler.h"

void *must(void *allocated);
void *xmalloc(size_t size);
void *xrealloc(void *old, size_t size);
char *xstrdup(const char *text);
__printf(1, 2) char *xasprintf(const char *format, ...);
__printf(1, 0) char *xvasprintf(const char *format, va_list args);

/* The text that a function's own "format, ..." make. The caller frees it. */
#define FORMATTED() ({				\
	va_list args;				\
	char *text_;				\
						\
	va_start(args, format);			\
	text_ = xvasprintf(format, args);	\
	va_end(args);				\
	text_;					\
})

#endif
