// SPDX-License-Identifier: GPL-2.0-only
#include "console_rule.h"

/* The modules without which there is no console. */
#define NEEDED_MODULES	"@(nvidia|nvidia*_modeset|" NVIDIA_DRM ")"

static bool has_parameter(const char *parameters, const char *option, const char *description)
{
	char *pattern __free(text) = xasprintf("?(*\n)%s:%s", option, description);

	return matches(parameters, pattern);
}

/* The defaults change from release to release, so we take the module's own word for them. */
static bool is_on(const struct modprobe *config, const char *drm_path, const char *parameters,
		  const char *option)
{
	char *module __free(text) = module_name(drm_path);
	const struct rule *rule;

	/* Options under another name count only if the module is asked for by that name. */
	for_each_rule(rule, config) {
		const char *value = NULL;

		if (rule_is(&rule->words, "options", NVIDIA_DRM))
			value = modprobe_option(config, rule->words.word[1], option);
		if (value && !option_is_on(value))
			return false;
	}
	return modprobe_option(config, module, option) ||
	       has_parameter(parameters, option, "*([!\n])enable (default)*");
}

static bool is_barred(const struct modprobe *config)
{
	const struct rule *rule;

	for_each_rule(rule, config)
		if (rule_bars(&rule->words, NEEDED_MODULES))
			return true;
	return words_has(&config->cmdline, "nomodeset");
}

static enum console_gap find_gap(const struct modprobe *config, const char *drm_path,
				 const char *parameters)
{
	if (!drm_path)
		return DRM_NOT_INSTALLED;
	if (!has_parameter(parameters, "fbdev", "*"))
		return DRM_TOO_OLD;
	if (is_barred(config))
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
	enum console_gap gap = find_gap(config, drm_path, parameters);

	return (struct console_outlook){
		.gap = gap,
		.owner_decided = keep,
		.left_alone = keep ? option_is_on(keep) : gap != CONSOLE_RETURNS,
	};
}
