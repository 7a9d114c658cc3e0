// SPDX-License-Identifier: GPL-2.0-only
#include "shell.h"

#define BLANKS	" \t\r\n"

static const char *skip_blanks_and_comments(const char *text)
{
	for (;;) {
		text += strspn(text, BLANKS);
		if (*text == '#')
			text = strchrnul(text, '\n');
		else if (text[0] == '\\' && text[1] == '\n')
			text += 2;
		else
			return text;
	}
}

/* Take one word from *@text, ending it at a blank that is not quoted. */
static char *take_word(const char **text)
{
	char *word = xmalloc(strlen(*text) + 1), *end = word, quote = '\0';
	const char *next;

	for (next = *text; *next && (quote || !strchr(BLANKS, *next)); next++) {
		if (next[0] == '\\' && next[1] == '\n')
			next++;
		else if (next[0] == '\\' && next[1] && quote != '\'')
			*end++ = *++next;
		else if (*next == quote)
			quote = '\0';
		else if (!quote && (*next == '"' || *next == '\''))
			quote = *next;
		else
			*end++ = *next;
	}
	*end = '\0';
	*text = next;
	return word;
}

void words_parse(struct words *words, const char *line)
{
	while (*(line = skip_blanks_and_comments(line))) {
		char *word __free(text) = take_word(&line);

		words_add(words, "%s", word);
	}
}

char *shell_quote(const char *text)
{
	struct words parts __free(words) = {};
	char *inner __free(text) = NULL;
	const char *next;

	if (matches(text, "+([A-Za-z0-9_./:,+=-])"))
		return xstrdup(text);

	/* With no backslash, which say() would print as an escape. */
	for (next = text; *next; next++)
		words_add(&parts, "%.*s", *next == '\'' ? 5 : 1, *next == '\'' ? "'\"'\"'" : next);
	inner = words_join(&parts, "");
	return xasprintf("'%s'", inner);
}
