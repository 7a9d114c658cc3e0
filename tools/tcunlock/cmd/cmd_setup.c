// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock setup: the last step of every installation and upgrade. It is safe to repeat. */
#include "boot/awake.h"
#include "change/apply.h"
#include "change/rebuild.h"
#include "command.h"
#include "doctor/checklist.h"
#include "doctor/survey.h"
#include "firmware/import.h"
#include "rules/settings_fault.h"
#include "show_change.h"
#include "show_findings.h"
#include "show_import.h"

#define TRY		"Unlock, and measure the gain. This asks first, and says if it needs a reboot."
#define OR_REBOOT	"Or run tcunlock-verify before and after a reboot."

/* The payload is in the folder given, and NVIDIA's files may well be elsewhere. */
static void import(const struct options *options, struct system *system, json_t *report)
{
	const struct progress progress = show_import(report);
	struct inventory inventory;
	bool changed = false;

	if (!system_families(system))
		return;
	inventory_read(&inventory, options->profiles, options->pci_dump);
	inventory.check = options->check;
	if (options->operand_count)
		changed = import_files(&inventory, options->operands, options->operand_count,
				       &progress);
	if (!inventory_complete(&inventory))
		changed |= import_files(&inventory, NULL, 0, &progress);
	if (changed)
		apply_note_change(system);

	system_adopt_files(system, &inventory);
	inventory_free(&inventory);
}

/*
 * Installing arms nothing. A used trial stays used, and a tripped guard tripped.
 * Settings in doubt stay as they are.
 */
static void keep_choice(struct system *system, struct words *rebuilt)
{
	struct settings_fault fault __free(settings_fault) =
		settings_fault_find(&system->settings, &system->modprobe);

	/* The driver may have a new name, and 0.1.0 stored its option for every boot. */
	if (!fault.text && system->settings.awake.count) {
		awake_choose(system);
		if (!apply_write(system))
			return;
	}
	if (apply_ledger(system))
		apply_images(system, rebuilt);
}

struct steps {
	struct words texts;
	struct words commands;
};

static void free_steps(struct steps *steps)
{
	free_words(&steps->texts);
	free_words(&steps->commands);
}

static void step(struct steps *steps, const char *text, const char *command)
{
	words_add(&steps->texts, "%s", text);
	words_add(&steps->commands, "%s", command);
}

static void add_mending_steps(struct steps *steps, const struct findings *findings,
			      enum severity at_least)
{
	const struct finding *finding;

	for_each_finding(finding, findings)
		if (finding->severity >= at_least && !is_owners_choice(finding))
			step(steps, finding->text, finding->fix);
}

static void add_way_in(struct steps *steps, enum plan plan)
{
	struct survey survey __free(survey) = {};

	survey_take(&survey, NULL, false);
	if (plan == PLAN_DRY_RUN) {
		step(steps, "Reboot for the dry run, and then read its result.", "tcunlock status");
		return;
	}
	if (survey.good < survey.counted || (!survey.counted && !survey.for_guests))
		step(steps, is_armed(plan) ? TRY " " OR_REBOOT : TRY, "sudo tcunlock try");
	if (plan != PLAN_EVERY_BOOT)
		step(steps, "If all is well, keep the unlock at every boot.",
		     "sudo tcunlock enable");
}

static void add_steps(struct steps *steps, const struct system *system,
		      const struct findings *findings)
{
	enum plan plan = system_plan(system);

	if (findings_count(findings, BLOCKER)) {
		add_mending_steps(steps, findings, BLOCKER);
		step(steps, "Then finish the installation.", "sudo tcunlock setup");
	} else if (has_complained() || rebuild_is_in_doubt(system)) {
		add_mending_steps(steps, findings, WARNING);
		step(steps, "Fix what is reported above. Do not reboot until this succeeds.",
		     "sudo tcunlock setup");
	} else if (plan != PLAN_DISABLED) {
		add_mending_steps(steps, findings, WARNING);
		if (plan != PLAN_TRIPPED)
			add_way_in(steps, plan);
	}
}

static void print_result(struct system *system, const struct findings *findings,
			 const struct steps *steps)
{
	char *summary __free(text) = describe_next_boot(system);
	const struct finding *finding;
	size_t i;

	say("%s", "");
	for_each_finding(finding, findings)
		if (finding->severity == NOTE)
			finding_print(finding);
	say("%s %s", system->check ? "Afterwards:" : "tcunlock is installed.", summary);
	say("%s", steps->texts.count ? "Next steps:" : "Nothing is left to do.");
	for (i = 0; i < steps->texts.count; i++) {
		say("%zu. %s", i + 1, steps->texts.word[i]);
		say("       %s", steps->commands.word[i]);
	}
}

static json_t *steps_json(const struct steps *steps)
{
	json_t *list = json_array();
	size_t i;

	for (i = 0; i < steps->texts.count; i++)
		json_push(list, json_pack("{s:o, s:o}", "text", json_text(steps->texts.word[i]),
					  "command", json_text(steps->commands.word[i])));
	return list;
}

int setup_command(const struct options *options)
{
	json_t *report = options->json ? json_object() : NULL;
	struct findings findings __free(findings) = {};
	struct system system __free(system) = {};
	struct words rebuilt __free(words) = {};
	struct steps steps __free(steps) = {};
	bool ok;

	apply_begin(&system, options->check);
	import(options, &system, report);
	keep_choice(&system, &rebuilt);
	change_read_result(&system);
	checklist_run(&findings, &system);
	ok = !has_complained() && !findings_count(&findings, BLOCKER) &&
	     !rebuild_is_in_doubt(&system);

	add_steps(&steps, &system, &findings);
	show_changed(&system, &rebuilt, report);
	if (report) {
		json_put(report, "ok", json_boolean(ok));
		change_json(report, &system, &findings, WARNING);
		json_put(report, "next_steps", steps_json(&steps));
		json_report(report);
	} else {
		print_result(&system, &findings, &steps);
	}
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
