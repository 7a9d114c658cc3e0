/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Running a generator so that whatever booted before still boots. A distribution's
 * hooks also copy kernels, and write menus that hold an image's name or digest,
 * so every boot file is backed up, and they are put back together.
 */
#ifndef SAFETY_NET_H
#define SAFETY_NET_H

#include "boot/kernels.h"

#define DO_NOT_REBOOT	"DO NOT REBOOT. Fix that, and run 'sudo tcunlock setup'"

/*
 * Run @argv, and add the files that it wrote to @written. If it fails or spoils a file,
 * undo its work and return why; the caller frees that. If even the undoing fails, this
 * complains, and the backup stays.
 */
char *run_safely(const struct words *argv, const struct kernels *kernels, struct words *written);

/*
 * Put back what an interrupted run has spoilt, if there was one. Returns whether
 * other files have changed, in which case the generator has its work to finish.
 */
bool repair_interrupted(const struct kernels *kernels);

/* Have the next run try again to finish that work. */
void remember_interrupted(void);

#endif
