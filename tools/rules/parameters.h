/* SPDX-License-Identifier: GPL-2.0-only */
/* The options of the module that an owner may set. */
#ifndef PARAMETERS_H
#define PARAMETERS_H

#include "lib/words.h"

/* The options that say how much a boot may do. */
#define LIMIT_OPTIONS	"@(targets|guard|dry_run)?(=*)"

/* Whether the module takes @word, as split by rule_parse(), and it can mean only one thing. */
bool parameter_is_valid(const char *word);

/*
 * Of two values the last wins, so a second one could lift a limit. Note the valid
 * @word in @limits, and return true if it differs from a limit that is there.
 */
bool parameter_conflicts(struct words *limits, const char *word);

#endif
