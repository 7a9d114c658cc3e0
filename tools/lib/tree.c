// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <unistd.h>

#include "atomic.h"
#include "root.h"
#include "shell.h"
#include "tree.h"

#define TEXT_LIMIT	(16 * SZ_1M)

/* The kernel allocates all that a reader of /proc/sys asks for, and refuses over 4 MiB. */
#define UNSIZED_LIMIT	SZ_1M

bool tree_has(const char *format, ...)
{
	char *path __free(text) = FORMATTED();
	char *real __free(text) = root_path("%s", path);

	return real && !access(real, F_OK);
}

int tree_load(struct blob *blob, const char *path, size_t limit)
{
	char *real __free(text) = root_path("%s", path);

	*blob = (struct blob){};
	return real ? blob_load(blob, real, limit) : -ELOOP;
}

int tree_write(const char *folder, const char *name, const char *text)
{
	char *real __free(text) = root_path("%s", folder);

	if (!real)
		return -ELOOP;
	return write_atomically(real, name, &(struct blob){ (u8 *)text, strlen(text) });
}

char *text_from_blob(struct blob *blob)
{
	size_t mark = strlen(BYTE_ORDER_MARK), length = 0, i = 0;

	if (blob->size >= mark && !memcmp(blob->data, BYTE_ORDER_MARK, mark))
		i = mark;
	for (; i < blob->size; i++)
		if (blob->data[i] != '\r')
			blob->data[length++] = blob->data[i];
	blob->data = xrealloc(blob->data, length + 1);
	blob->data[length] = '\0';
	return (char *)blob->data;
}

/* Not tree_load(), since the files of procfs claim to be empty. */
char *tree_text(const char *format, ...)
{
	char *path __free(text) = FORMATTED();
	char *real __free(text) = root_path("%s", path);
	size_t size;
	int fd = real ? blob_open(real, &size) : -ELOOP, err;
	struct blob blob;

	if (fd < 0)
		return NULL;
	err = blob_read(&blob, fd, !size ? UNSIZED_LIMIT : size < TEXT_LIMIT ? size : TEXT_LIMIT);
	close(fd);
	return err ? NULL : text_from_blob(&blob);
}

char *tree_line(const char *format, ...)
{
	char *path __free(text) = FORMATTED();
	char *text __free(text) = tree_text("%s", path);
	size_t length = text ? strcspn(text, "\n") : 0;

	return length ? must(strndup(text, length)) : NULL;
}

void tree_lines(struct words *lines, const char *path)
{
	char *text __free(text) = tree_text("%s", path);

	words_cut(lines, text ?: "", "\n");
}

void tree_assign(struct words *value, const char *path, const char *name)
{
	char *text __free(text) = tree_text("%s", path);
	struct words words __free(words) = {};
	const char *word;

	words_parse(&words, text ?: "");
	for_each_word(word, &words) {
		if (!value_of(word, name))
			continue;
		free_words(value);
		words_cut(value, value_of(word, name), " \t\n");
	}
}

int tree_remove(const char *path, const char *top)
{
	char *real __free(text) = root_path("%s", path);
	char *folder __free(text) = parent_of(path);

	if (!real)
		return -ELOOP;
	if (remove(real))
		return errno == ENOENT ? 0 : -errno;
	if (strlen(folder) > strlen(top))
		tree_remove(folder, top);
	return 0;
}

/* Add what matches @pattern, which starts with a slash, below the literal path @folder. */
static void glob_below(struct words *paths, const char *folder, const char *pattern)
{
	char *name __free(text) = must(strndup(pattern + 1, strcspn(pattern + 1, "/")));
	char *real __free(text) = root_path("%s/", folder);
	const char *rest = pattern + 1 + strlen(name);
	struct words names __free(words) = {};
	struct dirent **entries = NULL;
	const char *found;
	int count = 0, i;

	if (!strpbrk(name, "*?["))
		words_add(&names, "%s", name);
	else if (real)
		count = scandir(real, &entries, NULL, alphasort);
	for (i = 0; i < count; i++) {
		if (*entries[i]->d_name != '.' && matches(entries[i]->d_name, name))
			words_add(&names, "%s", entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);

	for_each_word(found, &names) {
		char *path __free(text) = xasprintf("%s/%s", folder, found);

		if (*rest)
			glob_below(paths, path, rest);
		else
			words_add(paths, "%s", path);
	}
}

/* Not glob(), which would follow a link out of the tree. */
void tree_glob(struct words *paths, const char *format, ...)
{
	char *pattern __free(text) = FORMATTED();

	glob_below(paths, "", pattern);
}
