// SPDX-License-Identifier: GPL-2.0-only
/* It runs as the user who asked, since root would not load the cuBLAS of that user's PyTorch. */
#include "child.h"
#include "verifier.h"

enum status verifier_run(const struct words *cards, const struct words *more, json_t **json)
{
	struct words argv __free(words) = {};
	char *output __free(text) = NULL;
	const char *word;
	int status;

	words_add(&argv, "tcunlock-verify");
	for_each_word(word, cards)
		words_add(&argv, "--device=%s", word);
	if (json)
		words_add(&argv, "--json");
	for_each_word(word, more)
		words_add(&argv, "%s", word);

	/* The next step is ours to say. */
	setenv("TCUNLOCK_NO_ADVICE", "1", true);
	status = child_run_as_user(&argv, false, json ? &output : NULL);
	if (json)
		*json = json_loads(output, 0, NULL) ?: json_null();
	return status >= STATUS_FULL && status <= STATUS_WRONG ? status : STATUS_CANNOT_RUN;
}
