// SPDX-License-Identifier: GPL-2.0-only
#include <sys/stat.h>

#include "driver_option.h"
#include "lib/root.h"
#include "lib/tree.h"
#include "nvidia.h"

#define BOOT_TIME	"btime "

bool changed_since_boot(const char *file)
{
	char *counters __free(text) = tree_text("/proc/stat");
	char *path __free(text) = root_path("%s", file);
	const char *boot = strstr(counters ?: "", BOOT_TIME);
	struct stat st;

	return !boot || !path || stat(path, &st) ||
	       st.st_mtime > strtoll(boot + strlen(BOOT_TIME), NULL, 10);
}

struct driver_option driver_option_find(const struct modprobe *config, const char *name,
					unsigned long by_default)
{
	char *running __free(text) = nvidia_option(name + strlen(OPTION_PREFIX));
	struct driver_option option = { .value = by_default };
	const struct rule *rule, *last = NULL;

	/* The files in /run end with this boot. */
	for_each_rule(rule, config)
		if (rule_is(&rule->words, "options", NVIDIA_CORE) &&
		    matches(rule_option(&rule->words, name), "[0-9]*") &&
		    !matches(rule->file, "/run/*"))
			last = rule;
	if (last)
		option.value = strtoul(rule_option(&last->words, name), NULL, 0);
	option.rule = last;

	if (running) {
		unsigned long value = strtoul(running, NULL, 10);

		if (value == option.value || !last || !last->file ||
		    !changed_since_boot(last->file))
			return (struct driver_option){ value, true, last };
	}
	return option;
}
