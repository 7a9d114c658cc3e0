// SPDX-License-Identifier: GPL-2.0-only
#include "host/nvidia.h"
#include "lib/tree.h"
#include "stack.h"

/* Loaded modules have NVIDIA's own names, whatever a distribution calls their files. */
#define CORE	"nvidia"

static void add_options(struct stack *stack, const char *module)
{
	struct words options __free(words) = {};
	struct words paths __free(words) = {};
	const char *path, *option;

	if (is_word(module, CORE))
		nvidia_options(&options);
	tree_glob(&paths, "/sys/module/%s/parameters/*", module);
	for_each_word(path, &paths) {
		char *value __free(text) = tree_line("%s", path);
		const char *quote = matches(value, "+([-A-Za-z0-9_,])") ? "" : "\"";

		if (value && !is_word(value, "(null)"))
			words_add(&options, "%s=%s%s%s", basename(path), quote, value, quote);
	}
	for_each_word(option, &options)
		words_add(&stack->options, "%s %s", module, option);
}

static void add_module(struct stack *stack, const char *module)
{
	struct words holders __free(words) = {};
	const char *holder;

	if (words_has(&stack->modules, module))
		return;
	tree_glob(&holders, "/sys/module/%s/holders/*", module);
	for_each_word(holder, &holders)
		add_module(stack, basename(holder));
	words_add(&stack->modules, "%s", module);
	add_options(stack, module);
}

void stack_read(struct stack *stack)
{
	free_stack(stack);
	if (tree_has("/sys/module/" CORE))
		add_module(stack, CORE);
}

void free_stack(struct stack *stack)
{
	free_words(&stack->modules);
	free_words(&stack->options);
}

bool stack_gives_console(const struct stack *stack)
{
	return words_has(&stack->options, "nvidia_drm modeset=Y") &&
	       words_has(&stack->options, "nvidia_drm fbdev=Y");
}

/* The names that its file may have. Debian's for nvidia_uvm is nvidia_current_uvm. */
static char *file_pattern(const char *module)
{
	if (matches(module, CORE "_*"))
		return xasprintf(CORE "*%s", module + strlen(CORE));
	return xstrdup(is_word(module, CORE) ? NVIDIA_CORE : module);
}

const char *stack_irreplaceable(const struct stack *stack, const struct kernel *kernel,
				const struct modprobe *config)
{
	const char *module;

	for_each_word(module, &stack->modules) {
		char *pattern __free(text) = file_pattern(module);

		if (!words_find(&kernel->modules, pattern) || modprobe_forbids(config, pattern))
			break;
	}
	return module;
}
