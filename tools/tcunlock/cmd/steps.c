// SPDX-License-Identifier: GPL-2.0-only
#include "steps.h"

void step(struct steps *steps, const char *text, const char *command)
{
	words_add(&steps->texts, "%s", text);
	words_add(&steps->commands, "%s", command);
}

void steps_print(const struct steps *steps)
{
	size_t i;

	for (i = 0; i < steps->texts.count; i++) {
		say("%zu. %s", i + 1, steps->texts.word[i]);
		if (*steps->commands.word[i])
			say("       %s", steps->commands.word[i]);
	}
}

json_t *steps_json(const struct steps *steps)
{
	json_t *list = json_array();
	size_t i;

	for (i = 0; i < steps->texts.count; i++)
		json_push(list, json_pack("{s:o, s:o}", "text", json_text(steps->texts.word[i]),
					  "command", json_text(steps->commands.word[i])));
	return list;
}

void free_steps(struct steps *steps)
{
	free_words(&steps->texts);
	free_words(&steps->commands);
}
