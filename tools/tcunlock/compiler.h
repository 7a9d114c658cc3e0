/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef COMPILER_H
#define COMPILER_H

#define __printf(string, first)	__attribute__((__format__(__printf__, string, first)))

#endif
