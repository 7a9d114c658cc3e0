// SPDX-License-Identifier: GPL-2.0-only
#include "survey.h"

static struct facts gather_facts(const struct scenario *scenario, const struct pci_card *card,
				 const struct findings *findings)
{
	const struct settings *settings = scenario->settings;
	const struct system *system = scenario->system;
	enum choice choice = system->from_dump ? CHOICE_WANTED :
						 scenario_choice(scenario, card->address);

	/* A later module may support a card that this tool has not heard of. */
	bool supported = card->model || system_state(system, card)->exists;

	return (struct facts){
		.card = card,
		.entry = card->model ? ledger_find(&settings->ledger, card->address) : NULL,
		.choice = choice,
		.state = *system_state(system, card),
		.obstacle = findings ? findings_first(findings, HINDERS, card->address) : NULL,
		.root_sees_more = findings && findings_first(findings, NEEDS_ROOT, NULL),
		.from_dump = system->from_dump,
		.module_loaded = system->module.loaded,
		.supported = supported,
		.targeted = supported && (choice == CHOICE_FOR_GUEST ||
			    tcu_targets_match(&system->module.targets, &card->location)),
		.files_installed = card->model && system->has_files[tcu_model_family(card->model)],
		.plan = scenario_plan(scenario),
		.plan_is_new = system->plan_is_new,
		.only_checks = settings->dry_run,
		.guard_tripped = scenario->guard->marker,
		.left_out = !settings->damaged && (settings->disabled ||
			    choice == CHOICE_NOT_NAMED || choice == CHOICE_LEFT_OUT),
		.saves_battery = settings->save_battery,
	};
}

static void add_card(struct survey *survey, struct seen_card *seen)
{
	const struct facts *facts = &seen->facts;

	seen->advice = advise(facts);
	seen->counted = facts->targeted &&
			(!is_for_guest(facts) || is_good(facts) || needs_power_off(facts));

	survey->supported += facts->supported;
	survey->counted += seen->counted;
	survey->good += seen->counted && is_good(facts);
	survey->for_guests += facts->targeted && !seen->counted;
}

static bool is_present(const struct survey *survey, const char *address)
{
	const struct seen_card *seen;

	for_each_seen_card(seen, survey)
		if (seen->facts.supported && !strcmp(seen->facts.card->address, address))
			return true;
	return false;
}

/*
 * Those on record, and those that the module was told to unlock or has seen. 'disable ADDRESS'
 * counts at once, though the module hears of it only at the next boot.
 */
static void find_absent(struct survey *survey, const struct settings *settings)
{
	const struct tcu_targets *targets = &survey->system->module.targets;
	struct words known __free(words) = {};
	char text[ADDRESS_SIZE];
	const char *address;
	unsigned int i;

	choice_missing(&survey->absent, settings);
	for (i = 0; i < targets->count; i++)
		words_add_once(&known, address_format(&targets->addresses[i], text));
	for_each_word(address, targets->all ? &survey->system->seen : &known)
		if (settings_name(settings, address) && !is_present(survey, address))
			words_add_once(&survey->absent, address);
}

void survey_take(struct survey *survey, const struct scenario *scenario,
		 const struct findings *findings)
{
	const struct cards *cards = &scenario->system->cards;
	size_t i;

	*survey = (struct survey){ .system = scenario->system, .plan = scenario_plan(scenario) };
	survey->card = xmalloc(cards->count * sizeof(*survey->card));
	for (i = 0; i < cards->count; i++) {
		survey->card[i].facts = gather_facts(scenario, &cards->card[i], findings);
		add_card(survey, &survey->card[i]);
	}
	find_absent(survey, scenario->settings);
}

void free_survey(struct survey *survey)
{
	struct seen_card *seen;

	if (!survey->system)
		return;
	for_each_seen_card(seen, survey) {
		free(seen->advice.explanation);
		free(seen->advice.next_step);
	}
	free(survey->card);
	free_words(&survey->absent);
}

bool survey_is_good(const struct survey *survey)
{
	return survey->counted && survey->good == survey->counted && !survey->absent.count;
}

char *survey_summary(const struct survey *survey)
{
	if (!survey->supported && !survey->system->from_dump && cards_hidden_by_wsl())
		return xstrdup(WSL_HIDES_CARDS);
	if (!survey->supported)
		return xstrdup("No supported card is present.");
	if (survey->system->from_dump)
		return xstrdup("The rate is unknown: this is only a PCI dump.");
	if (!survey->system->module.loaded)
		return xstrdup("The rate is unknown: the tcunlock module is not loaded.");
	if (!survey->counted && survey->for_guests)
		return xstrdup("The rate is unknown: each targeted card is set aside for a guest.");
	if (!survey->counted)
		return xasprintf("No supported card is targeted (targets=%s).",
				 survey->system->module.targets_text);
	return xasprintf("Chosen cards at full rate: %u of %zu.", survey->good,
			 survey->counted + survey->absent.count);
}

const char *survey_how_to_forget(const struct survey *survey, const char *address)
{
	if (words_has(&survey->system->dead, address))
		return "To keep the module off it, name it to 'sudo tcunlock disable'.";
	return "If it is gone for good, run 'sudo tcunlock disable --gone'.";
}

const char *survey_how_to_keep(const struct survey *survey)
{
	if (!survey_is_good(survey) || survey->plan == PLAN_EVERY_BOOT ||
	    survey->plan == PLAN_DISABLED)
		return NULL;
	if (survey->plan == PLAN_TRIPPED)
		return "The boot guard will stop the next unlock. Run 'sudo tcunlock doctor'.";
	return "To keep the unlock at every boot, run 'sudo tcunlock enable'.";
}
