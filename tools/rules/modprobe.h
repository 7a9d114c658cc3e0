/* SPDX-License-Identifier: GPL-2.0-only */
/* How modules are configured: modprobe.d, and the running kernel's command line. */
#ifndef MODPROBE_H
#define MODPROBE_H

#include "lib/blob.h"
#include "lib/words.h"

/* Two of NVIDIA's modules, under any distribution's names. */
#define NVIDIA_CORE	"nvidia?(_@(current|open|tesla|legacy)*([_0-9x])?(open))"
#define NVIDIA_DRM	"nvidia*_drm"

/* One line of modprobe.d, or a word of the command line that comes to the same. */
struct rule {
	char *file;		/* NULL for the command line */
	struct words words;	/* the command, a module's name, and perhaps more */
};

struct modprobe {
	struct rule *rule;	/* in the order that modprobe reads them */
	size_t count;
	struct words cmdline;
};

#define for_each_rule(each, config) \
	for (size_t n_ = 0; ((each) = modprobe_rule(config, n_)); n_++)

static inline const struct rule *modprobe_rule(const struct modprobe *config, size_t index)
{
	return index < config->count ? &config->rule[index] : NULL;
}

void modprobe_read(struct modprobe *config);
void modprobe_free(struct modprobe *config);

/* From a name, a file's name or its path to the kernel's spelling, with underscores. */
char *module_name(const char *text);

/* Add the lines of a file of modprobe.d, as modprobe sees them. */
void modprobe_lines(struct words *lines, const struct blob *file);

/* Split one as modprobe and the kernel do. Returns false, and adds nothing, if it is no rule. */
bool rule_parse(struct words *words, const char *line);

/* Both may be patterns. */
bool rule_is(const struct words *rule, const char *command, const char *module);

/* The last value that @rule gives to @option, "" if it only names it, or NULL. */
const char *rule_option(const struct words *rule, const char *option);

/* Whether it keeps @module from loading: a blacklist, or one of the idioms for that. */
bool rule_bars(const struct words *rule, const char *module);

/* For a person: where the rule stands; and that with its words, which the caller frees. */
const char *rule_place(const struct rule *rule);
char *rule_describe(const struct rule *rule);

/* A rule that keeps @module from loading even by name, or NULL. */
const struct rule *modprobe_forbids(const struct modprobe *config, const char *module);

/* The rule that counts for @option, which is the last, and its value; or NULL. */
const struct rule *modprobe_last(const struct modprobe *config, const char *module,
				 const char *option);
const char *modprobe_option(const struct modprobe *config, const char *module, const char *option);

/* A boolean parameter's value, as the kernel reads it. */
bool option_is_on(const char *value);

#endif
