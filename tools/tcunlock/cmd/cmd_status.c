// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock status: each card's rate now, what the module did, and what to do next. */
#include "command.h"
#include "doctor/checklist.h"
#include "doctor/survey.h"
#include "lib/output.h"
#include "logic/pins.h"

static void print_gsp_image(const struct facts *facts)
{
	const char *image = facts->state.gsp_image;
	const struct tcu_pin *best;
	char *text;

	if (!image || !facts->card->model)
		return;

	best = tcu_pin_next(tcu_model_family(facts->card->model), TCU_ROLE_GSP_IMAGE, NULL);
	if (is_word(image, best->name))
		return;
	text = xasprintf("%s is in use; nearly all published hardware runs used %s", image,
			 best->name);
	say_field("GSP image", text);
	free(text);
}

static void print_card(const struct facts *facts, const struct advice *advice)
{
	const struct card_state *state = &facts->state;
	const struct pci_card *card = facts->card;
	char *reason;

	say("%s  %s [%04x:%04x]%s", card->address, card->name, TCU_VENDOR_NVIDIA, card->device_id,
	    !facts->supported ? ": unsupported" : !facts->targeted ? ": not targeted" : "");
	say_field("profile", profile_of(facts));
	if (!facts->from_dump)
		say_field("driver", card->driver ?: "none");
	say_field("rate", rate_of(facts));
	say_field("outcome", advice->outcome);

	reason = state->reason ? xasprintf("%s [%s]", advice->explanation, state->reason) : NULL;
	say_field("reason", reason ?: advice->explanation);
	free(reason);

	/* After a success it only says that the card "is at full rate", which may be over. */
	if (advice->next_step && !was_full(facts))
		say_field("detail", state->detail);
	if (last_attempt_failed(facts) && !is_word(state->outcome, on_record(facts, "outcome")))
		say("  earlier:   its last unlock failed on %s [%s]", on_record(facts, "failed"),
		    on_record(facts, "reason") ?: on_record(facts, "outcome") ?: "unknown");
	say_field("file", state->file);
	print_gsp_image(facts);
	if (card->model && !state->exists)
		say_field("files", facts->files_installed ? "installed" : "missing or wrong");
	say_field("next step", advice->next_step);
	say("%s", "");
}

static json_t *card_json(const struct facts *facts, const struct advice *advice)
{
	const struct card_state *state = &facts->state;
	const struct pci_card *card = facts->card;
	json_t *json = json_object();

	json_put(json, "address", json_text(card->address));
	json_put(json, "device_id", json_integer(card->device_id));
	json_put(json, "name", json_text(card->name));
	json_put(json, "supported", json_boolean(facts->supported));
	json_put(json, "targeted", json_boolean(facts->targeted));
	json_put(json, "choice", json_text(facts->supported ? choice_names[facts->choice] : NULL));
	json_put(json, "last_failure", json_text(on_record(facts, "failed")));
	json_put(json, "last_wrong_results", json_text(on_record(facts, "wrong_results")));
	json_put(json, "profile", json_text(profile_of(facts)));
	json_put(json, "driver", json_text(card->driver));
	json_put(json, "rate", json_text(rate_of(facts)));
	json_put(json, "outcome", json_text(state->outcome));
	json_put(json, "reason", json_text(state->reason));
	json_put(json, "detail", json_text(state->detail));
	json_put(json, "lost", json_boolean(advice->lost));
	json_put(json, "step", json_text(state->step));
	json_put(json, "file", json_text(state->file));
	json_put(json, "gsp_image", json_text(state->gsp_image));
	json_put(json, "files_installed",
		 card->model ? json_boolean(facts->files_installed) : json_null());
	json_put(json, "explanation", json_text(advice->explanation));
	json_put(json, "next_step", json_text(advice->next_step));
	return json;
}

static void print_survey(const struct survey *survey, const char *summary)
{
	const char *keep = survey_how_to_keep(survey);
	const struct seen_card *seen;
	const char *address;

	for_each_seen_card(seen, survey)
		print_card(&seen->facts, &seen->advice);
	for_each_word(address, &survey->absent) {
		say("%s is targeted, but no supported card is there.", address);
		if (words_has(&survey->system->dead, address))
			say_field("outcome", "It needed a power-off, and has left the bus since.");
		say_field("next step", survey_how_to_forget(survey, address));
	}
	say("%s", summary);
	if (keep)
		say("%s", keep);
}

static void report_survey(const struct survey *survey, const char *summary)
{
	json_t *report = json_object(), *cards = json_array(), *absent = json_array();
	const struct seen_card *seen;
	const char *address;

	for_each_seen_card(seen, survey)
		json_push(cards, card_json(&seen->facts, &seen->advice));
	for_each_word(address, &survey->absent)
		json_push(absent, json_text(address));

	json_put(report, "ok", json_boolean(survey_is_good(survey)));
	json_put(report, "summary", json_text(summary));
	json_put(report, "module_loaded", survey->system->from_dump ? json_null() :
		 json_boolean(survey->system->module.loaded));
	json_put(report, "targets", json_text(survey->system->module.targets_text));
	json_put(report, "absent_targets", absent);
	json_put(report, "cards", cards);
	json_report(report);
}

int status_command(const struct options *options)
{
	struct findings findings __free(findings) = {};
	struct system system __free(system) = {};
	struct survey survey __free(survey) = {};
	struct scenario scenario = scenario_of(&system);

	char *summary __free(text) = NULL;

	system_read_now(&system, options->pci_dump);
	if (!system.has_bus)
		complain("there is no sys/bus/pci/devices under %s; is sysfs mounted there?",
			 options->root);
	survey_take(&survey, &scenario, NULL);

	/* Only advice needs doctor's word, which is slower to get. */
	if (!survey_is_good(&survey) && !system.from_dump && !system.settings_error) {
		free_survey(&survey);
		system_read_boot(&system);
		checklist_run(&findings, &scenario);
		survey_take(&survey, &scenario, &findings);
	}

	summary = survey_summary(&survey);
	if (options->json)
		report_survey(&survey, summary);
	else
		print_survey(&survey, summary);
	return survey_is_good(&survey) ? EXIT_SUCCESS : EXIT_FAILURE;
}
