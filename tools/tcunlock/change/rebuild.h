/* SPDX-License-Identifier: GPL-2.0-only */
/* Bringing each initramfs into line with the settings, the module and the files. */
#ifndef REBUILD_H
#define REBUILD_H

#include "boot/system.h"

/* Why there is no room to rebuild @image, or NULL if there is. The caller frees it. */
char *rebuild_lacks_room(struct system *system, const struct kernel *kernel,
			 const struct image *image);

/*
 * Rebuild each image that is at fault, and add its path to @rebuilt. Complains
 * and returns false if one would still make the next boot go wrong.
 * A rebuild that fails leaves the old contents in place.
 */
bool rebuild_images(struct system *system, struct words *rebuilt);

/* Read the images, after undoing or finishing any rebuild that was interrupted. */
void rebuild_resume(struct system *system);

/* Whether some image may not boot, so that nobody should be told to reboot. */
bool rebuild_is_in_doubt(const struct system *system);

#endif
