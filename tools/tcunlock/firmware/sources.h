/* SPDX-License-Identifier: GPL-2.0-only */
/* What to tell an owner who lacks a file. */
#ifndef SOURCES_H
#define SOURCES_H

#include "lib/words.h"
#include "logic/pins.h"

#define THEN_IMPORT	"Then run 'sudo tcunlock firmware import PATH'."

/* Who publishes the file for @pin's role, and how to come by it. The caller frees it. */
char *where_to_get(const struct tcu_pin *pin);

/*
 * Add the sentences of one message that names every missing file, and says where to get
 * them; or none. @missing has, for each family, a bit for each role that lacks its file.
 */
void describe_missing(struct words *sentences, const unsigned int missing[TCU_FAMILY_COUNT]);

/* What the publisher calls @family's payload file, and the publisher's name on GitHub. */
const char *payload_name(enum tcu_family family);
const char *payload_publisher(enum tcu_family family);

#endif
