// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>

#include "lib/shell.h"
#include "lib/tree.h"
#include "modprobe.h"
#include "own_files.h"

#define FILE_LIMIT	(16 * SZ_1M)

/* Of two files with one name, only that in the earlier folder is read. */
static const char * const folders[] = {
	"/etc/modprobe.d", "/run/modprobe.d", "/usr/local/lib/modprobe.d", "/usr/lib/modprobe.d",
	"/lib/modprobe.d",
};

static const char * const blacklist_keys[] = {
	"module_blacklist", "modprobe.blacklist", "rd.driver.blacklist", "rd.blacklist",
	"rdblacklist", "blacklist",
};

/* Up to any '=': the kernel takes '-' for '_' in names, but not in values. */
static void underscore(char *text)
{
	for (; *text && *text != '='; text++)
		if (*text == '-')
			*text = '_';
}

char *module_name(const char *text)
{
	const char *base = basename(text);
	char *name = must(strndup(base, strcspn(base, ".")));

	underscore(name);
	return name;
}

static void underscore_names(struct words *rule)
{
	size_t i;

	for (i = 1; i < rule->count; i++)
		underscore(rule->word[i]);
}

static void add_rule(struct modprobe *config, const char *file, struct words *words)
{
	config->rule = xrealloc(config->rule, (config->count + 1) * sizeof(*config->rule));
	config->rule[config->count++] = (struct rule){ file ? xstrdup(file) : NULL, *words };
}

/* The kernel takes double quotes off a whole argument, or off its value. */
static void unquote(char *word)
{
	char *open = *word == '"' ? word : strchrnul(word, '=');
	size_t length;

	open += *open == '=';
	length = strlen(open);
	if (length < 2 || *open != '"' || open[length - 1] != '"')
		return;
	memmove(open, open + 1, length - 2);
	open[length - 2] = '\0';
}

/* As the kernel's next_arg(), which knows no comment, single quote or backslash. */
static void split_arguments(struct words *words, const char *text)
{
	while (*text) {
		bool quoted = false;
		int length;

		for (length = 0; text[length] && (quoted || !isspace((u8)text[length])); length++)
			quoted ^= text[length] == '"';
		if (length) {
			words_add(words, "%.*s", length, text);
			unquote(words->word[words->count - 1]);
		}
		text += length ?: 1;
	}
}

/*
 * kmod ends the command and the module's name at a space or a tab, and nowhere
 * else. A quote, a carriage return or a byte order mark is part of the word, so
 * such a line means nothing to modprobe, or means some other module.
 */
bool rule_parse(struct words *words, const char *line)
{
	char *copy __free(text) = xstrdup(line);
	char *rest;
	char *command = strtok_r(copy, " \t", &rest);
	char *module = command ? strtok_r(NULL, " \t", &rest) : NULL;

	if (!module || *command == '#')
		return false;
	words_add(words, "%s", command);
	words_add(words, "%s", module);
	if (!strcmp(command, "options"))
		split_arguments(words, rest ?: "");
	else
		words_parse(words, rest ?: "");
	underscore_names(words);
	return true;
}

/* As in kmod, a backslash joins two lines, and is dropped before any other character. */
void modprobe_lines(struct words *lines, const struct blob *file)
{
	char *line __free(text) = xmalloc(file->size + 1);
	size_t length = 0, i;

	for (i = 0; i < file->size; i++) {
		if (file->data[i] == '\n') {
			words_add(lines, "%.*s", (int)length, line);
			length = 0;
			continue;
		}
		if (file->data[i] == '\\' && i + 1 < file->size)
			i++;
		if (file->data[i] != '\n')
			line[length++] = file->data[i];
	}
	if (length)
		words_add(lines, "%.*s", (int)length, line);
}

static void read_file(struct modprobe *config, const char *path)
{
	struct words lines __free(words) = {};
	const char *line;
	struct blob file;

	if (tree_load(&file, path, FILE_LIMIT))
		return;
	modprobe_lines(&lines, &file);
	blob_free(&file);
	for_each_word(line, &lines) {
		struct words words = {};

		if (rule_parse(&words, line))
			add_rule(config, path, &words);
	}
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(basename(*(char * const *)a), basename(*(char * const *)b));
}

/* The files that modprobe reads, in its order. */
static void list_rule_files(struct words *paths)
{
	struct words names __free(words) = {};
	struct words all __free(words) = {};
	const char *path;
	size_t i;

	/* A bundle's settings hide the system's, as if its folder came first. */
	if (!is_word(settings_path, SETTINGS_PATH))
		words_add(&all, "%s", settings_path);
	for (i = 0; i < ARRAY_SIZE(folders); i++)
		tree_glob(&all, "%s/*.conf", folders[i]);
	for_each_word(path, &all) {
		if (words_has(&names, basename(path)))
			continue;
		words_add(paths, "%s", path);
		words_add(&names, "%s", basename(path));
	}
	if (paths->count)
		qsort(paths->word, paths->count, sizeof(*paths->word), compare_names);
}

static void add_cmdline_rule(struct modprobe *config, const char *command, const char *module,
			     const char *argument)
{
	struct words words = {};

	words_add(&words, "%s", command);
	words_add(&words, "%s", module);
	words_add(&words, "%s", argument);
	underscore(words.word[1]);
	add_rule(config, NULL, &words);
}

static void read_cmdline_word(struct modprobe *config, const char *word)
{
	size_t dot = strcspn(word, ".="), i;
	const char *name;

	for (i = 0; i < ARRAY_SIZE(blacklist_keys); i++) {
		struct words names __free(words) = {};

		if (!value_of(word, blacklist_keys[i]))
			continue;
		words_cut(&names, value_of(word, blacklist_keys[i]), ",");
		for_each_word(name, &names)
			add_cmdline_rule(config, "blacklist", name, blacklist_keys[i]);
		return;
	}

	if (word[dot] == '.') {
		char *module __free(text) = must(strndup(word, dot));

		add_cmdline_rule(config, "options", module, word + dot + 1);
	}
}

static void read_cmdline(struct modprobe *config)
{
	char *cmdline __free(text) = tree_text("/proc/cmdline");
	bool past_kernel = false;
	char *word;

	split_arguments(&config->cmdline, cmdline ?: "");
	for_each_word(word, &config->cmdline) {
		past_kernel |= !strcmp(word, "--");
		underscore(word);

		/* The kernel stops at "--". modprobe, whose words have a dot, reads on. */
		if (!past_kernel || word[strcspn(word, ".=")] == '.')
			read_cmdline_word(config, word);
	}
}

void modprobe_read(struct modprobe *config)
{
	struct words paths __free(words) = {};
	const char *path;

	*config = (struct modprobe){};
	list_rule_files(&paths);
	for_each_word(path, &paths)
		read_file(config, path);
	read_cmdline(config);
}

void modprobe_free(struct modprobe *config)
{
	size_t i;

	for (i = 0; i < config->count; i++) {
		free(config->rule[i].file);
		free_words(&config->rule[i].words);
	}
	free(config->rule);
	free_words(&config->cmdline);
}

bool rule_is(const struct words *rule, const char *command, const char *module)
{
	return matches(rule->word[0], command) && matches(rule->word[1], module);
}

const char *rule_option(const struct words *rule, const char *option)
{
	const char *value = NULL;
	size_t i;

	for (i = 2; i < rule->count; i++) {
		if (!strcmp(rule->word[i], option))
			value = "";
		else
			value = value_of(rule->word[i], option) ?: value;
	}
	return value;
}

bool rule_bars(const struct words *rule, const char *module)
{
	if (rule_is(rule, "blacklist", module))
		return true;
	return rule->count == 3 && rule_is(rule, "@(install|alias)", module) &&
	       matches(basename(rule->word[2]), "@(false|true|off|null|:)");
}

const char *rule_place(const struct rule *rule)
{
	return rule->file ?: "the kernel's command line";
}

char *rule_describe(const struct rule *rule)
{
	char *line __free(text) = words_join(&rule->words, " ");
	char * const *word = rule->words.word;

	if (rule->file)
		return xasprintf("'%s' in %s", line, rule->file);
	if (rule_is(&rule->words, "options", "*"))
		return xasprintf("'%s.%s' on %s", word[1], word[2], rule_place(rule));
	return xasprintf("'%s=%s' on %s", word[2], word[1], rule_place(rule));
}

/* A blacklist does not stop a module that is asked for by name. */
const struct rule *modprobe_forbids(const struct modprobe *config, const char *module)
{
	const struct rule *rule;

	for_each_rule(rule, config)
		if (rule_bars(&rule->words, module) && !rule_is(&rule->words, "blacklist", "*"))
			break;
	return rule;
}

const struct rule *modprobe_last(const struct modprobe *config, const char *module,
				 const char *option)
{
	const struct rule *rule, *last = NULL;

	for_each_rule(rule, config)
		if (rule_is(&rule->words, "options", module) && rule_option(&rule->words, option))
			last = rule;
	return last;
}

const char *modprobe_option(const struct modprobe *config, const char *module, const char *option)
{
	const struct rule *last = modprobe_last(config, module, option);

	return last ? rule_option(&last->words, option) : NULL;
}

bool option_is_on(const char *value)
{
	return matches(value, "@(|[1yYtT]*|[oO][nN]*)");
}
