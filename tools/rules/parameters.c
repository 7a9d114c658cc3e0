// SPDX-License-Identifier: GPL-2.0-only
#include "logic/targets.h"
#include "modprobe.h"
#include "parameters.h"

/* The kernel reads only a letter or two, so it would take "resume=0,dry_run=1". */
#define BOOLEAN	"?(=@([01yYnN]|[yY]es|[nN]o|[oO]n|[oO]ff|[tT]rue|[fF]alse))"

bool parameter_is_valid(const char *word)
{
	struct tcu_targets targets;
	const char *bad;

	if (value_of(word, "targets"))
		return !tcu_targets_parse(&targets, value_of(word, "targets"), &bad);
	return matches(word, "guard=@(on|off|once)") ||
	       matches(word, "@(dry_run|keep_console|resume|hibernate)" BOOLEAN);
}

bool parameter_conflicts(struct words *limits, const char *word)
{
	char *same_name __free(text) = xasprintf("%.*s=*", (int)strcspn(word, "="), word);
	const char *earlier = words_find(limits, same_name);

	if (!matches(word, LIMIT_OPTIONS))
		return false;
	if (matches(word, "dry_run*"))
		word = option_is_on(value_of(word, "dry_run") ?: "") ? "dry_run=1" : "dry_run=0";
	if (!earlier && strcmp(word, "targets=all") != 0)
		words_add(limits, "%s", word);
	return earlier && strcmp(earlier, word) != 0;
}
