/* SPDX-License-Identifier: GPL-2.0-only */
/* What this folder's code needs to know of the program around it. Each main.c defines these. */
#ifndef PROGRAM_H
#define PROGRAM_H

extern const char *const program_name;

/* The exit status when the program cannot go on. */
extern const int program_failure;

#endif
