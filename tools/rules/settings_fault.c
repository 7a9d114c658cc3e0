// SPDX-License-Identifier: GPL-2.0-only
#include "lib/tree.h"
#include "parameters.h"
#include "settings_fault.h"

#define NO_RULE		"*([ \t])?(" BYTE_ORDER_MARK ")?(\r|#*)"
#define LIKE_OUR_NAME	"*@([tT][cC][uU]nlock|TCUNLOCK)*"
#define HAS_OUR_OPTION	"*[ \t\"]@(targets=|guard=|dry[-_]run)*"

/* Whether modprobe takes the line for what it seems to be. */
static bool is_clear(const char *line)
{
	struct words rule __free(words) = {};

	if (matches(line, NO_RULE))
		return true;
	if (!rule_parse(&rule, line))
		return false;
	if (rule_is(&rule, "@(alias|install|remove|softdep|weakdep)", "*") ||
	    rule_is(&rule, "@(blacklist|options)", "tcunlock"))
		return true;
	return rule_is(&rule, "@(blacklist|options)", "*") &&
	       !matches(rule.word[1], LIKE_OUR_NAME) && !matches(line, HAS_OUR_OPTION);
}

static void check_line(struct settings_fault *fault, const char *line)
{
	if (fault->text)
		return;
	if (matches(line, "*\r*[!\r \t]*"))
		fault->text = xstrdup("its lines do not end with a line feed");
	else if (!is_clear(line))
		fault->text = xasprintf("modprobe would misread the line \"%s\"", line);
	else
		return;
	fault->from_saving = matches(line, "@(" BYTE_ORDER_MARK "*|*\r*[!\r]*|* tcunlock\r)");
}

static void check_options(struct settings_fault *fault, struct words *limits,
			  const struct words *rule, const char *file)
{
	size_t i;

	if (fault->text || !rule_is(rule, "options", "tcunlock"))
		return;
	for (i = 2; i < rule->count && !fault->text; i++) {
		const char *word = rule->word[i];

		if (*word == '#')
			fault->text = xstrdup("a comment after an option counts as more options");
		else if (!parameter_is_valid(word))
			fault->text = xasprintf("\"%s\" is not a valid option", word);
		else if (parameter_conflicts(limits, word))
			fault->text = xasprintf("%.*s is given twice, with different values",
						(int)strcspn(word, "="), word);
	}
	if (fault->text)
		fault->file = file;
}

/* modprobe reads the files in the order of their names, and the command line last. */
static int compare_with_ours(const struct rule *rule)
{
	return rule->file ? strcmp(basename(rule->file), SETTINGS_NAME) : 1;
}

struct settings_fault settings_fault_find(const struct settings *settings,
					  const struct modprobe *modprobe)
{
	struct settings_fault fault = { .file = settings_path };
	struct words limits __free(words) = {};
	const struct rule *rule;
	const char *line;

	if (settings->damaged) {
		fault.text = xstrdup("it is not plain text, but damaged or saved as UTF-16");
		return fault;
	}
	if (settings->ledger.fault)
		return (struct settings_fault){ .text = xstrdup(settings->ledger.fault),
						.file = LEDGER_PATH };
	for_each_word(line, &settings->lines)
		check_line(&fault, line);

	for_each_rule(rule, modprobe)
		if (compare_with_ours(rule) < 0)
			check_options(&fault, &limits, &rule->words, rule->file);
	for_each_word(line, &settings->lines) {
		struct words words __free(words) = {};

		if (rule_parse(&words, line))
			check_options(&fault, &limits, &words, settings_path);
	}
	for_each_rule(rule, modprobe)
		if (compare_with_ours(rule) > 0)
			check_options(&fault, &limits, &rule->words, rule->file);
	return fault;
}
