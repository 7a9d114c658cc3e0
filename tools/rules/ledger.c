// SPDX-License-Identifier: GPL-2.0-only
#include "ledger.h"
#include "lib/root.h"
#include "lib/tree.h"
#include "logic/models.h"

#define HEADER		"# tcunlock keeps this file. Use 'tcunlock enable' and 'disable' to change it."
#define DEVICES_FOLDER	"/sys/bus/pci/devices"

/* The addresses that were there at the last enable, as 0.1.0 kept them. */
#define OLD_ROSTER	"/var/lib/tcunlock/cards"

const char *entry_get(const struct entry *entry, const char *key)
{
	const char *fact;

	for_each_word(fact, &entry->facts)
		if (value_of(fact, key))
			return value_of(fact, key);
	return NULL;
}

/* In place, so that a file in which nothing has changed keeps its bytes. */
void entry_set(struct entry *entry, const char *key, const char *value)
{
	char *pattern __free(text) = xasprintf("%s=*", key);
	struct words facts = {};
	const char *fact;

	for_each_word(fact, &entry->facts) {
		if (!matches(fact, pattern))
			words_add(&facts, "%s", fact);
		else if (value)
			words_add(&facts, "%s=%s", key, value);
	}
	if (value && !entry_get(entry, key))
		words_add(&facts, "%s=%s", key, value);
	free_words(&entry->facts);
	entry->facts = facts;
}

bool entry_has_news(const struct entry *entry)
{
	return words_find(&entry->facts, "!(@(address|model|place)=*)");
}

static struct entry *add_entry(struct ledger *ledger, const char *address)
{
	struct entry *entry;

	ledger->entry = xrealloc(ledger->entry, (ledger->count + 1) * sizeof(*entry));
	entry = &ledger->entry[ledger->count++];
	*entry = (struct entry){};
	snprintf(entry->address, sizeof(entry->address), "%s", address);
	entry_set(entry, "address", address);
	return entry;
}

struct entry *ledger_find(const struct ledger *ledger, const char *address)
{
	struct entry *entry, *found = NULL;

	for_each_entry(entry, ledger)
		if (!strcmp(entry->address, address) && (!found || entry->present))
			found = entry;
	return found;
}

struct entry *ledger_find_or_add(struct ledger *ledger, const char *address)
{
	return ledger_find(ledger, address) ?: add_entry(ledger, address);
}

void ledger_remove(struct ledger *ledger, struct entry *entry)
{
	free_words(&entry->facts);
	memmove(entry, entry + 1, (ledger->entry + --ledger->count - entry) * sizeof(*entry));
}

/* A line that is passed over could be the one that keeps the module off a card. */
static void read_line(struct ledger *ledger, const char *line)
{
	struct entry parsed = {}, *entry;
	struct tcu_address location;
	char address[ADDRESS_SIZE];

	if (matches(line, "*([ \t])?(#*)"))
		return;
	words_cut(&parsed.facts, line, " \t");
	if (!words_find(&parsed.facts, "!(?*=?*)") &&
	    address_parse(&location, entry_get(&parsed, "address") ?: "")) {
		entry = add_entry(ledger, address_format(&location, address));
		free_words(&entry->facts);
		entry->facts = parsed.facts;
		return;
	}
	ledger->fault = ledger->fault ?: xasprintf("the line \"%s\" names no card", line);
	free_words(&parsed.facts);
}

/* NULL unless it is all text. To drop a carriage return could join a card to a comment. */
static char *read_text(void)
{
	struct blob file;
	size_t i;

	if (tree_load(&file, LEDGER_PATH, SZ_1M) || memchr(file.data, '\0', file.size)) {
		blob_free(&file);
		return NULL;
	}
	for (i = 0; i < file.size; i++)
		if (file.data[i] == '\r')
			file.data[i] = '\n';
	return text_from_blob(&file);
}

static void read_file(struct ledger *ledger)
{
	char *text __free(text) = read_text();
	struct words lines __free(words) = {};
	struct tcu_address location;
	char address[ADDRESS_SIZE];
	const char *line;

	if (text && strstr(text, "address=")) {
		words_cut(&lines, text, "\n");
		for_each_word(line, &lines)
			read_line(ledger, line);
	} else if (tree_has(LEDGER_PATH)) {
		ledger->fault = xstrdup("it is unreadable, empty or not plain text");
	} else {
		tree_lines(&lines, OLD_ROSTER);
		for_each_word(line, &lines)
			if (address_parse(&location, line))
				ledger_find_or_add(ledger, address_format(&location, address));
	}
}

static unsigned long read_number(const char *folder, const char *name)
{
	char *text __free(text) = tree_line("%s/%s", folder, name);

	return strtoul(text ?: "", NULL, 16);
}

/*
 * From /sys/devices/pci0000:00/0000:00:01.0/0000:01:00.0 to pci0000:00/01.0/00.0: the root bus,
 * and each slot and function on the way down. Where sysfs shows no tree, the address must do.
 */
static char *place_of(const char *folder)
{
	char *path __free(text) = root_path("%s", folder);
	char *real __free(text) = path ? realpath(path, NULL) : NULL;
	struct words names __free(words) = {};
	struct words steps __free(words) = {};
	const char *name;

	words_cut(&names, real ?: "", "/");
	for_each_word(name, &names) {
		if (!steps.count && matches(name, "pci+([0-9a-f]):+([0-9a-f])"))
			words_add(&steps, "%s", name);
		else if (steps.count && matches(name, "*:*:*.?"))
			words_add(&steps, "%s", strrchr(name, ':') + 1);
	}
	return steps.count ? words_join(&steps, "/") : xstrdup(basename(folder));
}

/* An entry that has no place yet stands for whichever card is at its address. */
static struct entry *recognise(struct ledger *ledger, const char *address, const char *model,
			       const char *place)
{
	struct entry *entry, *known = NULL, *unplaced = NULL;

	for_each_entry(entry, ledger) {
		if (!entry_get(entry, "place") && !strcmp(entry->address, address))
			unplaced = entry;
		else if (!is_word(entry_get(entry, "place"), place))
			continue;
		else if (is_word(entry_get(entry, "model"), model))
			known = entry;
		else
			entry->replaced = true;
	}
	if (!known || !unplaced)
		return known ?: unplaced ?: add_entry(ledger, address);

	/* Two entries for one card. Whatever the owner said of the address is said of the card. */
	entry_set(known, "chosen", entry_get(unplaced, "chosen") ?: entry_get(known, "chosen"));
	entry_set(known, "out", entry_get(known, "out") ?: entry_get(unplaced, "out"));
	ledger_remove(ledger, unplaced);
	return recognise(ledger, address, model, place);
}

static void look_at(struct ledger *ledger, const char *folder)
{
	const struct tcu_model *supported = NULL;

	char *model __free(text) = NULL;
	char *place __free(text) = NULL;
	struct entry *entry;

	if (read_number(folder, "vendor") == TCU_VENDOR_NVIDIA)
		supported = tcu_model_find(TCU_VENDOR_NVIDIA, read_number(folder, "device"),
					   read_number(folder, "class") >> 8);
	if (!supported)
		return;

	model = xasprintf("%04x", supported->device);
	place = place_of(folder);
	entry = recognise(ledger, basename(folder), model, place);
	entry->present = true;
	snprintf(entry->address, sizeof(entry->address), "%s", basename(folder));
	entry_set(entry, "address", entry->address);
	entry_set(entry, "model", model);
	entry_set(entry, "place", place);
}

void ledger_read(struct ledger *ledger)
{
	struct words folders __free(words) = {};
	const char *folder;

	*ledger = (struct ledger){};
	read_file(ledger);
	tree_glob(&folders, DEVICES_FOLDER "/*");
	for_each_word(folder, &folders)
		look_at(ledger, folder);
}

void ledger_free(struct ledger *ledger)
{
	struct entry *entry;

	for_each_entry(entry, ledger)
		free_words(&entry->facts);
	free(ledger->entry);
	free(ledger->fault);
}

char *ledger_text(const struct ledger *ledger, bool all)
{
	struct words lines __free(words) = {};
	char *cards __free(text) = NULL;
	const struct entry *entry;

	for_each_entry(entry, ledger) {
		char *line __free(text) = words_join(&entry->facts, " ");

		if (entry_has_news(entry) || (all && !entry->replaced))
			words_add(&lines, "%s\n", line);
	}
	cards = words_join(&lines, "");
	return lines.count ? xasprintf(HEADER "\n%s", cards) : NULL;
}

int ledger_write(const char *text)
{
	int err = text ? tree_write(LEDGER_FOLDER, LEDGER_NAME, text) :
			 tree_remove(LEDGER_PATH, "/etc");

	return err ?: tree_remove(OLD_ROSTER, "/var/lib");
}
