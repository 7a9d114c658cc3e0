// SPDX-License-Identifier: GPL-2.0-only
#include "lib/tree.h"
#include "nvidia.h"

#define FOLDER	"/proc/driver/nvidia"

/* From lines of the form "NAME: VALUE". */
static char *field(const char *text, const char *name)
{
	struct words lines __free(words) = {};
	size_t length = strlen(name);
	const char *line;

	words_cut(&lines, text ?: "", "\n");
	for_each_word(line, &lines)
		if (!strncmp(line, name, length) && line[length] == ':')
			return xstrdup(line + length + strspn(line + length, ": \t"));
	return NULL;
}

char *nvidia_option(const char *name)
{
	char *options __free(text) = tree_text(FOLDER "/params");

	return field(options, name);
}

/* The one option that is shown under another name than it is set by. */
static const char *parameter_name(const char *shown)
{
	return is_word(shown, "RmProfilingAdminOnly") ? "RestrictProfilingToAdminUsers" : shown;
}

void nvidia_options(struct words *options)
{
	struct words lines __free(words) = {};
	char *value;

	tree_lines(&lines, FOLDER "/params");
	for_each_word(value, &lines) {
		const char *name = parameter_name(strsep(&value, ":"));

		/* Numbers are shown unsigned, but the driver would refuse 4294967295 for its -1. */
		if (matches(value, " +([0-9])"))
			words_add(options, "NVreg_%s=%d", name, (int)strtoul(value, NULL, 10));
		else if (matches(value, " \"?*\""))
			words_add(options, "NVreg_%s=%s", name, value + 1);
	}
}

char *nvidia_power_status(const char *address)
{
	char *power __free(text) = tree_text(FOLDER "/gpus/%s/power", address);

	return field(power, "Runtime D3 status");
}

bool nvidia_is_open(void)
{
	char *version __free(text) = tree_line(FOLDER "/version");

	return matches(version, "*Open Kernel Module*");
}
