// SPDX-License-Identifier: GPL-2.0-only
#include "console_rule.h"

/* The modules without which there is no console. */
#define NEEDED_MODULES	"@(nvidia|nvidia*_modeset|" NVIDIA_DRM ")"

static bool has_parameter(const char *parameters, const char *option, const char *description)
{
	char *pattern __free(text) = xasprintf("?(*\n)%s:%s", option, description);

	return matches(parameters, pattern);
}

/* A rule that turns it off under any name, since we cannot know which will be asked for. */
static const struct rule *turned_off(const struct modprobe *config, const char *option)
{
	const struct rule *rule;

	for_each_rule(rule, config)
		if (rule_is(&rule->words, "options", NVIDIA_DRM) &&
		    rule == modprobe_last(config, rule->words.word[1], option) &&
		    !option_is_on(rule_option(&rule->words, option)))
			break;
	return rule;
}

/* Debian renames the file, and has a rule that hands on the options of the usual name. */
static bool has_usual_name(const struct modprobe *config)
{
	const struct rule *rule;

	for_each_rule(rule, config)
		if (rule_is(&rule->words, "install", "nvidia_drm") &&
		    words_has(&rule->words, "$CMDLINE_OPTS"))
			break;
	return rule;
}

/* The defaults change from release to release, so we take the module's own word for them. */
static bool is_on(const struct modprobe *config, const char *drm_path, const char *parameters,
		  const char *option)
{
	char *module __free(text) = module_name(drm_path);

	return modprobe_option(config, module, option) ||
	       (has_usual_name(config) && modprobe_option(config, "nvidia_drm", option)) ||
	       has_parameter(parameters, option, "*([!\n])enable (default)*");
}

static enum console_gap find_gap(const struct modprobe *config, const char *drm_path,
				 const char *parameters, const struct rule **cause)
{
	if (!drm_path)
		return DRM_NOT_INSTALLED;
	if (!has_parameter(parameters, "fbdev", "*"))
		return DRM_TOO_OLD;

	for_each_rule(*cause, config)
		if (rule_bars(&(*cause)->words, NEEDED_MODULES))
			return DRM_BARRED;
	if (words_has(&config->cmdline, "nomodeset"))
		return DRM_BARRED;
	*cause = turned_off(config, "modeset") ?: turned_off(config, "fbdev");
	if (*cause)
		return DRM_BARRED;

	if (!is_on(config, drm_path, parameters, "modeset") ||
	    !is_on(config, drm_path, parameters, "fbdev"))
		return DRM_NOT_CONFIGURED;
	return CONSOLE_RETURNS;
}

struct console_outlook console_judge(const struct modprobe *config, const char *drm_path,
				     const char *parameters)
{
	const char *keep = modprobe_option(config, "tcunlock", "keep_console");
	struct console_outlook outlook = { .owner_decided = keep };

	outlook.gap = find_gap(config, drm_path, parameters, &outlook.cause);
	outlook.left_alone = keep ? option_is_on(keep) : outlook.gap != CONSOLE_RETURNS;
	return outlook;
}
