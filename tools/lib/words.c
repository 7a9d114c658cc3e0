// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>

#include "words.h"

void free_words(struct words *words)
{
	while (words->count)
		free(words->word[--words->count]);
	free(words->word);
	words->word = NULL;
}

void words_add(struct words *words, const char *format, ...)
{
	words->word = xrealloc(words->word, (words->count + 2) * sizeof(*words->word));
	words->word[words->count++] = FORMATTED();
	words->word[words->count] = NULL;
}

bool words_has(const struct words *words, const char *word)
{
	const char *each;

	for_each_word(each, words)
		if (!strcmp(each, word))
			return true;
	return false;
}

void words_add_once(struct words *words, const char *word)
{
	if (!words_has(words, word))
		words_add(words, "%s", word);
}

char *words_join(const struct words *words, const char *separator)
{
	size_t size = 1, i;
	char *text, *end;

	for (i = 0; i < words->count; i++)
		size += strlen(separator) + strlen(words->word[i]);
	text = xmalloc(size);
	end = stpcpy(text, "");
	for (i = 0; i < words->count; i++)
		end = stpcpy(stpcpy(end, i ? separator : ""), words->word[i]);
	return text;
}

bool matches(const char *text, const char *pattern)
{
	return text && !fnmatch(pattern, text, FNM_EXTMATCH);
}

const char *words_find(const struct words *words, const char *pattern)
{
	const char *word;

	for_each_word(word, words)
		if (matches(word, pattern))
			break;
	return word;
}

void words_cut(struct words *words, const char *text, const char *separators)
{
	while (*(text += strspn(text, separators))) {
		size_t length = strcspn(text, separators);

		words_add(words, "%.*s", (int)length, text);
		text += length;
	}
}

const char *value_of(const char *word, const char *key)
{
	size_t length = strlen(key);

	return !strncmp(word, key, length) && word[length] == '=' ? word + length + 1 : NULL;
}
