// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "lib/address.h"
#include "lib/atomic.h"
#include "lib/message.h"
#include "lib/root.h"
#include "lib/shell.h"
#include "lib/tree.h"
#include "modprobe.h"
#include "parameters.h"
#include "settings.h"

#define HEADER		"# 'tcunlock enable' and 'tcunlock disable' keep this file. You may add lines."

/*
 * These are comments to modprobe, since a rule would cost battery with no unlock too.
 * The loader makes a rule of the first, for each boot that has unlocked a card.
 */
#define AWAKE_LINE	"# keep-awake:"
#define BATTERY_LINE	"# save-battery"

/* modprobe reads only the names that end with ".conf". */
#define DAMAGED_NAME	SETTINGS_NAME ".damaged"

/* modprobe reads no further than the name, which a CRLF editor would otherwise spoil. */
#define BLACKLIST	"blacklist tcunlock # until 'tcunlock enable'"

static void set_text(char **text, const char *value)
{
	char *copy = value ? xstrdup(value) : NULL;

	free(*text);
	*text = copy;
}

/* Returns false if the option has to stay as it is, for its owner to look at. */
static bool take_option(struct settings *settings, struct words *limits, const char *word)
{
	if (parameter_is_valid(word) && parameter_conflicts(limits, word))
		return false;
	if (value_of(word, "targets"))
		set_text(&settings->targets, value_of(word, "targets"));
	else if (value_of(word, "guard"))
		set_text(&settings->guard, value_of(word, "guard"));
	else if (matches(word, "dry_run*") && parameter_is_valid(word))
		settings->dry_run = option_is_on(value_of(word, "dry_run") ?: "");
	else
		return false;
	return true;
}

/* Take our options out of an options line, and keep the rest, with its comment. */
static void take_options(struct settings *settings, struct words *limits, const char *line,
			 const struct words *rule)
{
	struct words rest __free(words) = {};
	char *options __free(text) = NULL;
	const char *comment = strstr(line, " #") ?: strstr(line, "\t#");
	size_t i;

	for (i = 2; i < rule->count; i++)
		if (!take_option(settings, limits, rule->word[i]))
			words_add(&rest, "%s", rule->word[i]);
	options = words_join(&rest, " ");

	/* On a line of its own, or modprobe would pass it to the module. */
	if (comment)
		words_add(&settings->others, "%s", comment + 1);
	if (rest.count)
		words_add(&settings->others, "options tcunlock %s", options);
}

/* Returns false for any other line. */
static bool take_power_choice(struct settings *settings, const char *line)
{
	struct words words __free(words) = {};
	char *plain __free(text) = NULL;
	size_t i;

	words_cut(&words, line, " \t");
	plain = words_join(&words, " ");
	if (!strcmp(plain, BATTERY_LINE)) {
		settings->save_battery = true;
		return true;
	}
	if (!matches(plain, AWAKE_LINE " nvidia*"))
		return false;
	for (i = 2; i < words.count; i++)
		words_add_once(&settings->awake, words.word[i]);
	return true;
}

/*
 * We forgive more here than modprobe does: quotes, and a comment after an option.
 * To pass over such a line would drop the owner's targets, or undo a disable, at
 * the next rewrite. Until that rewrite, the loader refuses the file.
 */
static void take_line(struct settings *settings, struct words *limits, const char *line)
{
	struct words parts __free(words) = {};
	struct words rule __free(words) = {};
	char *plain __free(text) = NULL;
	bool is_rule;

	words_parse(&parts, line);
	plain = words_join(&parts, " ");
	is_rule = rule_parse(&rule, plain);

	if (is_rule && rule_is(&rule, "options", "tcunlock"))
		take_options(settings, limits, line, &rule);
	else if (is_rule && rule_is(&rule, "blacklist", "tcunlock"))
		settings->disabled = true;
	else if (rule.count == 3 && rule_is(&rule, "options", NVIDIA_CORE) &&
		 words_has(&rule, KEEP_AWAKE))
		words_add_once(&settings->awake, rule.word[1]);		/* as 0.1.0 wrote it */
	else if (!take_power_choice(settings, line) && strcmp(line, HEADER) != 0)
		words_add(&settings->others, "%s", line);
}

static void take_lines(struct settings *settings)
{
	struct words limits __free(words) = {};
	const char *line, *part;

	for_each_word(line, &settings->lines) {
		struct words parts __free(words) = {};

		if (matches(line, BYTE_ORDER_MARK "*"))
			line += strlen(BYTE_ORDER_MARK);
		words_cut(&parts, line, "\r");
		if (!parts.count)
			words_add(&parts, "%s", "");
		for_each_word(part, &parts)
			take_line(settings, &limits, part);
	}
}

/* modprobe loses the rest of a line after a NUL. Those after all of the text cost nothing. */
static bool is_text(const struct blob *file)
{
	size_t size = file->size;

	while (size && !file->data[size - 1])
		size--;
	return size ? !memchr(file->data, '\0', size) : !file->size;
}

static int read_text(struct settings *settings)
{
	struct blob file;
	int err = tree_load(&file, settings_path, SZ_1M);

	if (err)
		return tree_has("%s", settings_path) ? err : 0;

	if (is_text(&file)) {
		modprobe_lines(&settings->lines, &file);
		take_lines(settings);
	} else {
		/* The owner's choice of cards is lost, and must not become every card. */
		set_text(&settings->targets, "none");
		settings->damaged = true;
		settings->disabled = true;
	}
	settings->text = text_from_blob(&file);
	return 0;
}

/* An entry holds the whole list that it is on, so a list that was edited by hand has none. */
static void note_chosen(struct settings *settings)
{
	struct entry *entry;

	for_each_entry(entry, &settings->ledger)
		entry_set(entry, "chosen", entry->chosen ? settings->targets : NULL);
}

static void choose_by_address(struct settings *settings)
{
	struct tcu_targets targets;
	char address[ADDRESS_SIZE];
	struct entry *entry;
	unsigned int i;

	for_each_entry(entry, &settings->ledger)
		entry->chosen = false;
	settings_targets(settings, &targets);
	for (i = 0; i < targets.count; i++) {
		address_format(&targets.addresses[i], address);
		ledger_find_or_add(&settings->ledger, address)->chosen = true;
	}
	note_chosen(settings);
}

/* A missing card's address stays on the list, unless another card has it now. */
static void list_chosen(struct settings *settings)
{
	struct words addresses __free(words) = {};
	struct tcu_address location;
	struct tcu_targets targets;
	const struct entry *entry;
	bool is_same = true;

	settings_targets(settings, &targets);
	for_each_entry(entry, &settings->ledger) {
		if (!entry->chosen || entry != ledger_find(&settings->ledger, entry->address))
			continue;
		words_add(&addresses, "%s", entry->address);
		is_same &= address_parse(&location, entry->address) &&
			   tcu_targets_match(&targets, &location);
	}
	if (is_same && addresses.count == targets.count)
		return;
	free(settings->targets);
	settings->targets = addresses.count ? words_join(&addresses, ",") : xstrdup("none");
}

int settings_try_read(struct settings *settings)
{
	bool is_on_record = false;
	struct entry *entry;
	int err;

	*settings = (struct settings){ .targets = xstrdup("all") };
	err = read_text(settings);
	ledger_read(&settings->ledger);

	for_each_entry(entry, &settings->ledger) {
		entry->chosen = is_word(entry_get(entry, "chosen"), settings->targets);
		is_on_record |= entry->chosen;
	}
	if (is_on_record) {
		note_chosen(settings);
		list_chosen(settings);
	} else {
		choose_by_address(settings);
	}
	return err;
}

void settings_must_be_read(int err)
{
	if (err)
		die("cannot read %s: %s", settings_path, blob_strerror(err));
}

void settings_free(struct settings *settings)
{
	free(settings->text);
	free(settings->targets);
	ledger_free(&settings->ledger);
	free(settings->guard);
	free_words(&settings->awake);
	free_words(&settings->others);
	free_words(&settings->lines);
}

const char *settings_enable_command(const struct settings *settings)
{
	if (settings->dry_run)
		return "sudo tcunlock enable --once --dry-run";
	if (is_word(settings->guard, "once"))
		return "sudo tcunlock enable --once";
	return "sudo tcunlock enable";
}

bool settings_targets(const struct settings *settings, struct tcu_targets *targets)
{
	const char *bad;

	if (!tcu_targets_parse(targets, settings->targets, &bad))
		return true;
	*targets = (struct tcu_targets){ .all = true };
	return false;
}

/* The text that modprobe_lines() would turn into @lines. */
static char *text_of(const struct words *lines)
{
	char *joined __free(text) = words_join(lines, "\n");
	char *text = xmalloc(2 * strlen(joined) + 2), *end = text;
	const char *next;

	for (next = joined; *next; next++) {
		if (*next == '\\')
			*end++ = '\\';
		*end++ = *next;
	}
	stpcpy(end, "\n");
	return text;
}

static void render(struct settings *settings)
{
	char *awake __free(text) = words_join(&settings->awake, " ");
	struct words *lines = &settings->lines;
	const char *line;

	free_words(lines);
	if (settings->guard || settings->disabled)
		words_add(lines, HEADER);
	if (settings->guard || settings->dry_run || strcmp(settings->targets, "all") != 0)
		words_add(lines, "options tcunlock targets=%s%s%s%s", settings->targets,
			  settings->guard ? " guard=" : "", settings->guard ?: "",
			  settings->dry_run ? " dry_run=1" : "");
	if (settings->disabled)
		words_add(lines, BLACKLIST);
	if (settings->awake.count)
		words_add(lines, AWAKE_LINE " %s", awake);
	else if (settings->save_battery)
		words_add(lines, BATTERY_LINE);
	for_each_word(line, &settings->others)
		words_add(lines, "%s", line);

	free(settings->text);
	settings->text = lines->count ? text_of(lines) : NULL;
	settings->damaged = false;
	note_chosen(settings);
}

void settings_enable(struct settings *settings, bool once, bool dry_run)
{
	if (once || !matches(settings->guard, "off"))
		set_text(&settings->guard, once ? "once" : "on");
	settings->dry_run = dry_run;
	settings->disabled = false;
	render(settings);
}

void settings_set_targets(struct settings *settings, const char *targets)
{
	set_text(&settings->targets, targets);
	choose_by_address(settings);
	render(settings);
}

void settings_list_chosen(struct settings *settings)
{
	list_chosen(settings);
	render(settings);
}

void settings_keep_awake(struct settings *settings, const char *module)
{
	words_add_once(&settings->awake, module);
	settings->save_battery = false;
	render(settings);
}

void settings_save_battery(struct settings *settings)
{
	free_words(&settings->awake);
	settings->save_battery = true;
	render(settings);
}

void settings_disable(struct settings *settings)
{
	settings->disabled = true;
	render(settings);
}

void settings_forget(struct settings *settings)
{
	set_text(&settings->targets, "all");
	set_text(&settings->guard, NULL);
	free_words(&settings->awake);
	settings->save_battery = false;
	settings->dry_run = false;
	settings->disabled = false;
	ledger_free(&settings->ledger);
	settings->ledger = (struct ledger){};
	render(settings);
}

/* Byte for byte: the text that we read has lost its carriage returns, and the file has not. */
static bool file_holds(const char *path, const char *text)
{
	struct blob file;
	bool same;

	if (tree_load(&file, path, SZ_1M))
		return !text;
	same = text && file.size == strlen(text) && !memcmp(file.data, text, file.size);
	blob_free(&file);
	return same;
}

bool settings_are_written(const struct settings *settings)
{
	return file_holds(SETTINGS_PATH, settings->text);
}

/* Until the owner has opted in, no card is expected. A file in doubt is left for them to see. */
bool settings_write_ledger(const struct settings *settings)
{
	char *text __free(text) = ledger_text(&settings->ledger, settings->guard);
	int err = settings->ledger.fault || file_holds(LEDGER_PATH, text) ? 0 : ledger_write(text);

	if (err)
		complain("cannot write " LEDGER_PATH ": %s", strerror(-err));
	return !err;
}

/* What we could not read, its owner still may. */
static int copy_if_damaged(void)
{
	char *folder __free(text) = root_path(SETTINGS_FOLDER);
	struct blob file;
	int err = 0;

	if (!folder || tree_load(&file, SETTINGS_PATH, SZ_1M))
		return 0;
	if (!is_text(&file)) {
		err = write_atomically(folder, DAMAGED_NAME, &file);
		if (!err)
			caution("the old settings were not plain text, and are kept as %s/%s",
				SETTINGS_FOLDER, DAMAGED_NAME);
	}
	blob_free(&file);
	return err;
}

bool settings_write(const struct settings *settings)
{
	/* Resolved as a whole, so that a file kept elsewhere and linked here stays linked. */
	char *path __free(text) = root_path(SETTINGS_PATH);
	char *real __free(text) = path ? realpath(path, NULL) ?: xstrdup(path) : NULL;
	struct blob contents = { (u8 *)settings->text, strlen(settings->text ?: "") };
	int err;

	if (settings_are_written(settings))
		return true;
	err = real ? copy_if_damaged() : -ELOOP;
	if (!err && settings->text) {
		char *name = strrchr(real, '/');

		*name++ = '\0';
		err = write_atomically(real, name, &contents);
	} else if (!err) {
		err = unlink(path) && errno != ENOENT ? -errno : 0;
	}
	if (err)
		complain("cannot write " SETTINGS_PATH ": %s", strerror(-err));
	return !err;
}
