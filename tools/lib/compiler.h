/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef COMPILER_H
#define COMPILER_H

/* The kernel's shorthands. */
#define __noreturn		__attribute__((__noreturn__))
#define __printf(string, first)	__attribute__((__format__(__printf__, string, first)))

#endif
