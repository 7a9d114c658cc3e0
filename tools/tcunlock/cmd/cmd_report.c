// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock report. It names no host, user, serial number or disk, and quotes no command line. */
#include <pwd.h>

#include "command.h"
#include "doctor/checklist.h"
#include "doctor/next_boot.h"
#include "doctor/survey.h"
#include "firmware/places.h"
#include "host/secureboot.h"
#include "lib/output.h"
#include "lib/root.h"
#include "lib/tree.h"
#include "markdown.h"
#include "record/record_read.h"
#include "record/record_write.h"
#include "record/state_folder.h"

#define CARD_FOLDER	"/sys/class/tcunlock/%s"
#define DEVICE_FOLDER	"/sys/bus/pci/devices/%s"

#define NO_RECORD	"There is no record. Run tcunlock-verify, without sudo, and report again."
#define BAD_RECORD	"The last record is unreadable, too large, or of a format not known here."

/* No further card of a measurement is started after this many lines of it. */
#define MAX_MEASUREMENT_LINES	400

static const char * const steps[] = {
	"inspect", "files", "boot", "rom", "fwsec", "booter", "selectors", "handover", "confirm",
};

static const char * const moments[] = { "before", "firmware", "after" };

static const struct {
	const char *label, *path;
} system_files[] = {
	{ "Linux", "/proc/sys/kernel/osrelease" },
	{ "NVIDIA driver", "/sys/module/nvidia/version" },
	{ "lockdown", "/sys/kernel/security/lockdown" },
	{ "board maker", "/sys/class/dmi/id/board_vendor" },
	{ "board", "/sys/class/dmi/id/board_name" },
	{ "chassis type", "/sys/class/dmi/id/chassis_type" },
};

static void item_from_file(struct words *lines, const char *label, const char *path)
{
	char *value __free(text) = tree_line("%s", path);

	md_item(lines, label, value);
}

static void describe_parameters(struct words *lines)
{
	struct words values __free(words) = {};
	struct words paths __free(words) = {};
	char *text __free(text) = NULL;
	const char *path;

	tree_glob(&paths, "/sys/module/tcunlock/parameters/*");
	for_each_word(path, &paths) {
		char *value __free(text) = tree_line("%s", path);

		if (!is_word(basename(path), "cards_seen"))
			words_add(&values, "%s=%s", basename(path), value ?: "");
	}
	text = words_join(&values, " ");
	md_item(lines, "module parameters", values.count ? text : NULL);
}

static void describe_system(struct words *lines, const struct scenario *scenario,
			    const struct findings *findings)
{
	char *version __free(text) = tree_line("/sys/module/tcunlock/version");
	char *next_boot __free(text) = describe_next_boot(scenario, findings);
	struct words name __free(words) = {};
	char *distribution __free(text) = NULL;
	size_t i;

	tree_assign(&name, "/etc/os-release", "PRETTY_NAME");
	distribution = words_join(&name, " ");

	md_heading(lines, 2, "System");
	md_item(lines, "tcunlock", TCU_VERSION_TEXT);
	md_item(lines, "module", version ?: "not loaded");
	describe_parameters(lines);
	md_item(lines, "next boot", next_boot);
	md_item(lines, "distribution", name.count ? distribution : NULL);
	for (i = 0; i < ARRAY_SIZE(system_files); i++)
		item_from_file(lines, system_files[i].label, system_files[i].path);
	md_item(lines, "Secure Boot", !scenario->guard->available ? "no EFI variables" :
				      secure_boot_is_on() ? "on" : "off");
}

static void add_header(struct words *lines, const char *titles)
{
	struct words cells __free(words) = {};

	words_cut(&cells, titles, ",");
	md_row(lines, &cells);
}

static void describe_timings(struct words *lines, const struct facts *facts)
{
	size_t i;

	md_heading(lines, 3, "Steps");
	add_header(lines, "Step,Microseconds,Remark");
	for (i = 0; i < ARRAY_SIZE(steps); i++) {
		char *time __free(text) = tree_line(CARD_FOLDER "/timings/%s", facts->card->address,
						    steps[i]);
		bool is_last = is_word(facts->state.step, steps[i]);
		struct words cells __free(words) = {};

		words_add(&cells, "%s", steps[i]);
		words_add(&cells, "%s", time ?: "");
		if (is_last)
			words_add(&cells, "%s here", facts->state.outcome ?: "ended");
		else
			words_add(&cells, "%s", is_word(time, "0") ? "not run" : "");
		md_row(lines, &cells);
	}
}

static void describe_registers(struct words *lines, const char *address)
{
	struct words paths __free(words) = {};
	const char *path;
	size_t i;

	md_heading(lines, 3, "Registers");
	add_header(lines, "Register,Before,After the firmware,At the end");
	tree_glob(&paths, CARD_FOLDER "/registers_before/*", address);
	for_each_word(path, &paths) {
		struct words cells __free(words) = {};

		words_add(&cells, "%s", basename(path));
		for (i = 0; i < ARRAY_SIZE(moments); i++) {
			char *value __free(text) = tree_line(CARD_FOLDER "/registers_%s/%s",
							     address, moments[i], basename(path));

			words_add(&cells, "%s", value ?: "");
		}
		md_row(lines, &cells);
	}
}

static void describe_device(struct words *lines, const struct pci_card *card)
{
	char *title __free(text) = xasprintf("%s, %s", card->address, card->name);
	char *id __free(text) = xasprintf("%04x:%04x", TCU_VENDOR_NVIDIA, card->device_id);
	static const char * const files[] = {
		"subsystem_vendor", "subsystem_device", "revision", "boot_vga", "reset_method",
	};
	size_t i;

	md_heading(lines, 2, title);
	md_item(lines, "PCI id", id);
	for (i = 0; i < ARRAY_SIZE(files); i++) {
		char *path __free(text) = xasprintf(DEVICE_FOLDER "/%s", card->address, files[i]);

		item_from_file(lines, files[i], path);
	}
	md_item(lines, "IOMMU", tree_has(DEVICE_FOLDER "/iommu", card->address) ? "yes" : "no");
	md_item(lines, "profile", card->model ? tcu_family_names[tcu_model_family(card->model)] :
						"unsupported");
	md_item(lines, "driver", card->driver ?: "none");
}

static void describe_card(struct words *lines, const struct seen_card *seen)
{
	const struct card_state *state = &seen->facts.state;
	const struct pci_card *card = seen->facts.card;

	describe_device(lines, card);
	md_item(lines, "rate", state->rate);
	md_item(lines, "outcome", seen->advice.outcome);
	md_item(lines, "step", state->step);
	md_item(lines, "reason", state->reason);
	md_item(lines, "detail", state->detail);
	md_item(lines, "file", state->file);
	md_item(lines, "GSP image", state->gsp_image);
	md_paragraph(lines, seen->advice.explanation);
	if (state->step) {
		describe_timings(lines, &seen->facts);
		describe_registers(lines, card->address);
	}
}

/* Also of cards that have left the bus, and of failures in earlier boots. */
static void describe_ledger(struct words *lines, const struct ledger *ledger)
{
	const struct entry *entry;
	const char *fact;

	for_each_entry(entry, ledger) {
		char *title __free(text) = xasprintf("On record for %s", entry->address);

		if (!entry_has_news(entry))
			continue;
		md_heading(lines, 2, title);
		for_each_word(fact, &entry->facts) {
			char *key __free(text) = must(strndup(fact, strcspn(fact, "=")));

			md_item(lines, key, value_of(fact, key));
		}
	}
}

/* Boot loaders put the machine's name into the paths of its images. */
static char *without_machine_name(const char *text)
{
	static const char * const files[] = { "/etc/kernel/entry-token", "/etc/hostname" };
	struct words names __free(words) = {};
	struct words parts __free(words) = {};
	bool in_path = false;
	const char *name;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(files); i++) {
		char *line __free(text) = tree_line("%s", files[i]);

		words_cut(&names, line ?: "", " \t");
	}
	while (*text) {
		in_path = *text == '/' || (in_path && *text != ' ');
		for_each_word(name, &names)
			if (in_path && !strncmp(text, name, strlen(name)))
				break;
		if (name)
			words_add(&parts, "(removed)");
		else
			words_add(&parts, "%c", *text);
		text += name ? strlen(name) : 1;
	}
	return words_join(&parts, "");
}

/* Without their fixes, which are for the owner. */
static void describe_findings(struct words *lines, const struct findings *findings)
{
	const struct finding *finding;

	md_heading(lines, 2, "Doctor");
	for_each_finding(finding, findings) {
		char *label __free(text) = xasprintf("%s [%s]", severity_names[finding->severity],
						     finding->id);
		char *text __free(text) = without_machine_name(finding->text);

		md_item(lines, label, text);
	}
	if (!findings->count)
		md_paragraph(lines, "No findings.");
}

/* Under sudo it is the invoking user's, and a link must not lead root to anybody else's file. */
static int read_run(struct record *record, const char *name)
{
	char *home __free(text) = sudo_user_home() ?: xstrdup(getenv("HOME") ?: "/root");
	char *in_tree __free(text) = state_path(home, name);
	char *path __free(text) = root_path("%s", in_tree);
	const char *user = getenv("SUDO_USER");
	const struct passwd *owner = user && !root_is_foreign() ? getpwnam(user) : NULL;
	char problem[TEXT_SIZE];

	if (!path)
		return -ELOOP;
	/* The problem is not passed on, since it may quote the file. */
	return record_read(record, path, owner ? owner->pw_uid : ANY_OWNER, problem);
}

static void describe_measurement(struct words *lines, const char *title, const char *name)
{
	struct record record;
	int err = read_run(&record, name);
	json_t *tree, *card, *value;
	size_t first = lines->count, i;
	const char *key;

	if (err == -ENOENT && !is_word(name, LAST_RUN_FILE))
		return;
	md_heading(lines, 2, title);
	if (err) {
		md_paragraph(lines, err == -ENOENT ? NO_RECORD : BAD_RECORD);
		return;
	}

	md_paragraph(lines, "As tcunlock-verify saved it, perhaps in an earlier boot.");
	md_item(lines, "written by", *record.written_by ? record.written_by : NULL);
	tree = record_to_json(&record);
	json_array_foreach(json_object_get(tree, "cards"), i, card) {
		if (lines->count - first > MAX_MEASUREMENT_LINES) {
			md_paragraph(lines, "The record has more cards than fit here.");
			break;
		}
		md_heading(lines, 3, json_string_value(json_object_get(card, "address")));
		json_object_del(card, "address");
		/* It is copied from the user's environment, and so could be anything. */
		json_object_del(card, "tf32_override");
		json_object_foreach(card, key, value)
			md_json(lines, key, value);
	}
	json_decref(tree);
	record_free(&record);
}

int report_command(const struct options *options)
{
	struct findings findings __free(findings) = {};
	struct system system __free(system) = {};
	struct survey survey __free(survey) = {};
	const struct scenario scenario = scenario_of(&system);
	struct words lines __free(words) = {};
	const struct seen_card *card;
	const char *line;
	json_t *report, *list;

	system_read(&system);
	checklist_run(&findings, &scenario);
	survey_take(&survey, &scenario, &findings);

	md_heading(&lines, 1, "tcunlock report");
	describe_system(&lines, &scenario, &findings);
	for_each_seen_card(card, &survey)
		describe_card(&lines, card);
	describe_ledger(&lines, &system.settings.ledger);
	describe_findings(&lines, &findings);
	describe_measurement(&lines, "Last measurement", LAST_RUN_FILE);
	describe_measurement(&lines, "Last wrong results", WRONG_RUN_FILE);

	if (!options->json) {
		for_each_word(line, &lines)
			say("%s", line);
		return EXIT_SUCCESS;
	}

	list = json_array();
	for_each_word(line, &lines)
		json_push(list, json_text(line));
	report = json_object();
	json_put(report, "lines", list);
	json_report(report);
	return EXIT_SUCCESS;
}
