/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Having the distribution rebuild an initramfs. Our hook puts nothing there that can go
 * stale, so this is needed once: to get the hook in, or an older release's module out.
 */
#ifndef REBUILD_H
#define REBUILD_H

#include "intent.h"

/* Whether @image goes against the settings, at the next boot or whenever it boots. */
bool image_is_due(const struct scenario *scenario, const struct kernel *kernel,
		  const struct image *image);

/* Why there is no room to rebuild @image, or NULL if there is. The caller frees it. */
char *rebuild_lacks_room(const struct image *image);

/* Add what the owner should know before rebuild_images(); nothing if that would run nothing. */
void rebuild_foretell(struct words *sentences, const struct scenario *scenario);

/*
 * Rebuild the images that are due, and add their paths to @intent->rebuilt; for a check,
 * only add them. Complains and returns false if one is still due, or has been damaged.
 */
bool rebuild_images(struct intent *intent);

/* Whether the next image may not boot, so that nobody should be told to reboot. */
bool rebuild_is_in_doubt(const struct system *system);

#endif
