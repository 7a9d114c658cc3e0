// SPDX-License-Identifier: GPL-2.0-only
/* It runs as the user who asked, since root would not load the cuBLAS of that user's PyTorch. */
#include "child.h"
#include "verifier.h"

/* Each list in a report has an item a card, so two runs add up to one on all of their cards. */
static void add_report(json_t *sum, json_t *report)
{
	const char *key;
	json_t *value;

	json_object_foreach(report, key, value) {
		json_t *earlier = json_object_get(sum, key);

		if (json_is_array(earlier))
			json_array_extend(earlier, value);
		else if (!earlier || json_is_null(earlier))
			json_object_set(sum, key, value);
	}
	json_decref(report);
}

enum status verifier_run(const struct words *cards, const struct words *more, bool *ctrl_c,
			 json_t **json)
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
	status = child_run_as_user(&argv, ctrl_c, json ? &output : NULL);
	if (json && json_is_object(*json))
		add_report(*json, json_loads(output, 0, NULL));
	else if (json)
		*json = json_loads(output, 0, NULL) ?: json_null();
	return status >= STATUS_FULL && status <= STATUS_POOR_BASELINE ? status : STATUS_CANNOT_RUN;
}
