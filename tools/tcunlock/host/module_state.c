// SPDX-License-Identifier: GPL-2.0-only
#include "lib/tree.h"
#include "module_state.h"

#define MODULE_FOLDER	"/sys/module/tcunlock"
#define CLASS_FOLDER	"/sys/class/tcunlock"

/* Not tree_line(): a value is shown as it is, even one with a line break in it. */
static char *read_value(const char *folder, const char *name)
{
	char *text __free(text) = tree_text("%s/%s", folder, name);
	size_t length = text ? strlen(text) : 0;

	if (length && text[length - 1] == '\n')
		length--;
	return length ? must(strndup(text, length)) : NULL;
}

void module_state_read(struct module_state *module)
{
	struct tcu_targets targets;
	const char *bad;

	module->loaded = tree_has(MODULE_FOLDER);
	module->targets_text = read_value(MODULE_FOLDER, "parameters/targets");
	if (module->targets_text && !tcu_targets_parse(&targets, module->targets_text, &bad))
		module->targets = targets;
}

void module_cards_seen(struct words *addresses, const char *outcome)
{
	struct words lines __free(words) = {};
	const char *line;

	tree_lines(&lines, MODULE_FOLDER "/parameters/cards_seen");
	for_each_word(line, &lines) {
		struct words fields __free(words) = {};

		words_cut(&fields, line, " ");
		if (fields.count >= 2 && matches(fields.word[1], outcome))
			words_add_once(addresses, fields.word[0]);
	}
}

void card_state_read(struct card_state *state, const char *address)
{
	char *folder __free(text) = xasprintf(CLASS_FOLDER "/%s", address);

	state->exists = tree_has("%s", folder);
	state->outcome = read_value(folder, "outcome");
	state->reason = read_value(folder, "reason");
	state->detail = read_value(folder, "detail");
	state->profile = read_value(folder, "profile");
	state->file = read_value(folder, "file");
	state->gsp_image = read_value(folder, "gsp_image");
	state->step = read_value(folder, "step");

	/* Last, or an unlock that ends meanwhile would look like one that was lost. */
	state->rate = read_value(folder, "rate");
}

void card_state_free(struct card_state *state)
{
	free(state->rate);
	free(state->outcome);
	free(state->reason);
	free(state->detail);
	free(state->profile);
	free(state->file);
	free(state->gsp_image);
	free(state->step);
}
