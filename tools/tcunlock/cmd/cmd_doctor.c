// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock doctor: whatever would spoil the next boot's unlock, and how to fix it. */
#include "command.h"
#include "doctor/checklist.h"
#include "doctor/next_boot.h"
#include "show_findings.h"

static void print_verdict(const struct scenario *scenario, const struct findings *findings)
{
	char *next_boot __free(text) = describe_next_boot(scenario, findings);
	const struct system *system = scenario->system;

	findings_print(findings, NOTE);
	if (system->kernels.count > 1)
		say("Judged for Linux %s, which we expect the next boot to start.",
		    system_next_kernel(system)->release);
	if (findings_count(findings, WARNING))
		say("Problems: %zu, of which blockers: %zu.", findings_count(findings, WARNING),
		    findings_count(findings, BLOCKER));
	else if (findings_first(findings, STOPS, NULL))
		say("%s", next_boot);
	else
		say("Nothing was found that stands in the way of the next boot's unlock.");
}

int doctor_command(const struct options *options)
{
	struct findings findings __free(findings) = {};
	struct system system __free(system) = {};
	struct scenario scenario = scenario_of(&system);
	size_t problems;

	system_read(&system);
	checklist_run(&findings, &scenario);
	problems = findings_count(&findings, WARNING);

	if (options->json) {
		const char *release = system_next_kernel(&system)->release;
		json_t *report = json_object();

		json_put(report, "ok", json_boolean(!problems));
		json_put(report, "enabled", json_boolean(settings_enabled(&system.settings)));
		json_put(report, "kernel", json_text(*release ? release : NULL));
		json_put(report, "findings", findings_json(&findings, NOTE));
		json_report(report);
	} else {
		print_verdict(&scenario, &findings);
	}
	return problems ? EXIT_FAILURE : EXIT_SUCCESS;
}
