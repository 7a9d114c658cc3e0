/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The boot guard's second half. The module's marker covers only its own work, and a machine
 * may hang later, in NVIDIA's driver. So the loader leaves a file until the machine is up.
 */
#ifndef BOOT_WATCH_H
#define BOOT_WATCH_H

#include <stdbool.h>

#define WATCH_NAME	"booting"

/* Whether an earlier boot has left that file. */
bool boot_never_came_up(void);

/* Both return 0 or -errno. */
int boot_watch_start(void);
int boot_watch_clear(void);

#endif
