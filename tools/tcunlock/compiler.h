/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef COMPILER_H
#define COMPILER_H

/* The kernel's shorthands. With the longer keyword, checkpatch asks for these very macros. */
#define __noreturn		__attribute((__noreturn__))
#define __printf(string, first)	__attribute((__format__(__printf__, string, first)))

#endif
