/* SPDX-License-Identifier: GPL-2.0-only */
/* The driver's device numbers. The kernel deals most of them anew at each load. */
#ifndef NODES_H
#define NODES_H

#include "lib/words.h"

/* Add the lines of /proc/devices that are the driver's, each as "MAJOR NAME". */
void driver_majors(struct words *lines);

/* Add each of its nodes in /dev, as "NAME MINOR MODE UID:GID PATH". */
void nodes_list(struct words *nodes);

/* If the majors are no longer @before, add what to do about each CDI file that has them. */
void nodes_remark_on_containers(struct words *remarks, const struct words *before);

#endif
