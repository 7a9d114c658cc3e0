// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock setup: the last step of every installation and upgrade. It is safe to repeat. */
#include "boot/awake.h"
#include "change/apply.h"
#include "change/rebuild.h"
#include "command.h"
#include "doctor/next_boot.h"
#include "doctor/survey.h"
#include "firmware/import.h"
#include "rules/settings_fault.h"
#include "show_change.h"
#include "show_findings.h"
#include "steps.h"

#define OR_REBOOT	"Or run tcunlock-verify before and after a reboot."

/* The payload is in the folder given, and NVIDIA's files may well be elsewhere. */
static void import(const struct options *options, struct intent *intent,
		   struct inventory *inventory, json_t *report)
{
	const struct scenario scenario = intent_scenario(intent);
	const struct progress progress = progress_for(report);
	bool changed = false;

	if (!scenario_families(&scenario))
		return;
	inventory_read(inventory, options->profiles, options->pci_dump);
	inventory->check = options->check;
	if (options->operand_count)
		changed = import_files(inventory, options->operands, options->operand_count,
				       &progress);
	if (!inventory_complete(inventory))
		changed |= import_files(inventory, NULL, 0, &progress);
	if (changed)
		apply_note_change(intent);

	/* After a --check, the disk does not show what the import knows. */
	intent->store = inventory->store;
}

/*
 * Installing arms nothing. A used trial stays used, and a tripped guard tripped.
 * Settings in doubt stay as they are.
 */
static bool keep_choice(struct intent *intent)
{
	struct settings_fault fault __free(settings_fault) =
		settings_fault_find(&intent->settings, &intent->system.modprobe);

	/* The driver may have a new name, and 0.1.0 stored its option for every boot. */
	if (fault.text || !intent->settings.awake.count)
		return apply_ledger(intent) && apply_images(intent);
	awake_choose(&intent->settings, &intent->system);
	return apply_write(intent) && apply_images(intent);
}

static void add_mending_steps(struct steps *steps, const struct findings *findings,
			      enum severity at_least)
{
	const struct finding *finding;

	for_each_finding(finding, findings)
		if (finding->severity >= at_least &&
		    !(finding->flags & (OWNERS_CHOICE | TRY_MENDS)))
			step(steps, finding->text, finding->fix);
}

/* Whether some card is left for which no step above is needed, or each has its command. */
static bool is_within_reach(const struct ending *ending)
{
	const struct finding *obstacle;
	const struct pci_card *card;

	for_each_card(card, &ending->scenario.system->cards) {
		obstacle = findings_first(&ending->findings, HINDERS, card->address);
		if (scenario_targets(&ending->scenario, card) && (!obstacle || *obstacle->fix))
			return true;
	}
	return false;
}

static void add_way_in(struct steps *steps, const struct ending *ending)
{
	enum plan plan = scenario_plan(&ending->scenario);
	struct survey survey __free(survey) = {};

	if (plan == PLAN_TRIPPED || !is_within_reach(ending))
		return;
	survey_take(&survey, &ending->scenario, &ending->findings);
	if (plan == PLAN_DRY_RUN)
		step(steps, "Reboot for the dry run, and then read its result.", "tcunlock status");
	else if (survey.good < survey.counted || (!survey.counted && !survey.for_guests))
		step(steps, is_armed(plan) ? STEP_TRY " " OR_REBOOT : STEP_TRY,
		     "sudo tcunlock try");
	else if (plan != PLAN_EVERY_BOOT)
		step(steps, "If all is well, keep the unlock at every boot.",
		     "sudo tcunlock enable");
}

static void add_steps(struct steps *steps, const struct ending *ending)
{
	const struct findings *findings = &ending->findings;

	if (findings_count(findings, BLOCKER)) {
		add_mending_steps(steps, findings, BLOCKER);
		step(steps, "Then finish the installation.", "sudo tcunlock setup");
	} else if (!ending->ok) {
		add_mending_steps(steps, findings, WARNING);
		step(steps, "Fix what is reported above. Do not reboot until this succeeds.",
		     "sudo tcunlock setup");
	} else if (scenario_plan(&ending->scenario) != PLAN_DISABLED) {
		add_mending_steps(steps, findings, WARNING);
		add_way_in(steps, ending);
	}
}

static void print_result(const struct ending *ending, const struct steps *steps)
{
	char *summary __free(text) = describe_next_boot(&ending->scenario, &ending->findings);
	const struct finding *finding;

	say("%s", "");
	for_each_finding(finding, &ending->findings)
		if (finding->severity == NOTE)
			finding_print(finding);
	say("%s %s", ending->intent->check ? "Afterwards:" : "tcunlock is installed.", summary);
	say("%s", steps->texts.count ? "Next steps:" : "Nothing is left to do.");
	steps_print(steps);
}

int setup_command(const struct options *options)
{
	json_t *report = options->json ? json_object() : NULL;
	struct findings shown __free(findings) = {};
	struct intent intent __free(intent) = {};
	struct ending ending __free(ending) = {};
	struct steps steps __free(steps) = {};
	struct inventory inventory = {};

	apply_begin(&intent, options->check);
	import(options, &intent, &inventory, report);
	ending_find(&ending, &intent, keep_choice(&intent) && !inventory.failed);
	ending.ok &= !findings_count(&ending.findings, BLOCKER) &&
		     !rebuild_is_in_doubt(ending.scenario.system);

	add_steps(&steps, &ending);
	show_changed(&ending, report);
	if (report) {
		findings_pick(&shown, &ending.findings, WARNING, 0);
		json_put(report, "ok", json_boolean(ending.ok));
		change_json(report, &ending, &shown);
		json_put(report, "next_steps", steps_json(&steps));
		json_report(report);
	} else {
		print_result(&ending, &steps);
	}
	inventory_free(&inventory);
	return ending.ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
