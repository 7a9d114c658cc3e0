// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock with no command: where the owner stands, and the one thing to do next. */
#include "command.h"
#include "doctor/checklist.h"
#include "doctor/next_boot.h"
#include "doctor/next_step.h"
#include "lib/output.h"
#include "preview.h"

static void print_overview(const char *now, const char *next_boot, const struct next_step *step)
{
	say("Now:       %s", now);
	if (step->why)
		say("           %s: %s", step->address, step->why);
	say("Next boot: %s", next_boot);
	say("Next step: %s", step->text);
	if (step->command)
		say("           %s", step->command);
	say("%s", "");
	say("'tcunlock status' shows each card, and 'tcunlock --help' every command.");
}

static void report_overview(const char *now, const char *next_boot, const struct next_step *step)
{
	json_t *report = json_object();

	json_put(report, "now", json_text(now));
	json_put(report, "next_boot", json_text(next_boot));
	json_put(report, "address", json_text(step->address));
	json_put(report, "explanation", json_text(step->why));
	json_put(report, "next_step", json_text(step->text));
	json_put(report, "command", json_text(step->command));
	json_report(report);
}

int overview_command(const struct options *options)
{
	struct findings findings __free(findings) = {};
	struct system system __free(system) = {};
	struct survey survey __free(survey) = {};
	struct scenario scenario = scenario_of(&system);

	char *next_boot __free(text) = NULL;
	char *now __free(text) = NULL;
	struct next_step step;

	system_read(&system);
	if (system.is_untouched) {
		preview_show(&system, options->json);
		return EXIT_SUCCESS;
	}
	checklist_run(&findings, &scenario);
	survey_take(&survey, &scenario, &findings);

	now = survey_summary(&survey);
	next_boot = describe_next_boot(&scenario, &findings);
	step = next_step_find(&survey, &findings);
	if (options->json)
		report_overview(now, next_boot, &step);
	else
		print_overview(now, next_boot, &step);
	return EXIT_SUCCESS;
}
