// SPDX-License-Identifier: GPL-2.0-only
#include "firmware/store.h"
#include "lib/tree.h"
#include "logic/result.h"
#include "survey.h"

static void look_at(struct survey *survey, struct seen_card *seen, bool check_files)
{
	struct facts *facts = &seen->facts;
	const struct pci_card *card = facts->card;

	if (facts->module_loaded)
		card_state_read(&facts->state, card->address);

	/* A later module may support a card that this tool has not heard of. */
	facts->supported = card->model || facts->state.exists;
	facts->targeted = facts->supported &&
			  (facts->choice == CHOICE_FOR_GUEST ||
			   tcu_targets_match(&survey->module.targets, &card->location));
	if (card->model && (check_files || !is_good(facts)))
		facts->files_installed = store_looks_complete(tcu_model_family(card->model));

	seen->advice = advise(facts);
	seen->counted = facts->targeted &&
			((!is_for_guest(card) && facts->choice != CHOICE_FOR_GUEST) ||
			 is_good(facts) || needs_power_off(facts));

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
static void find_absent(struct survey *survey)
{
	const struct tcu_targets *targets = &survey->module.targets;
	struct words known __free(words) = {};
	char text[ADDRESS_SIZE];
	const char *address;
	unsigned int i;

	choice_missing(&survey->absent, &survey->settings);
	for (i = 0; i < targets->count; i++)
		words_add_once(&known, address_format(&targets->addresses[i], text));
	if (targets->all)
		module_cards_seen(&known, "*");

	for_each_word(address, &known)
		if (settings_name(&survey->settings, address) && !is_present(survey, address))
			words_add_once(&survey->absent, address);
	module_cards_seen(&survey->dead, tcu_outcome_names[TCU_OUTCOME_NEEDS_POWER_OFF]);
}

void survey_take(struct survey *survey, const char *pci_dump, bool check_files)
{
	char *readable __free(text) = tree_text(SETTINGS_PATH);
	struct settings *settings = &survey->settings;
	struct modprobe config;
	struct guard guard;
	size_t i;

	*survey = (struct survey){ .module.targets.all = true, .from_dump = pci_dump };
	survey->has_bus = cards_scan(&survey->cards, pci_dump);
	if (!pci_dump)
		module_state_read(&survey->module);
	if (!pci_dump && (readable || !tree_has(SETTINGS_PATH)))
		settings_read(settings);
	else
		settings->targets = xstrdup("all");
	modprobe_read(&config);
	guard_read(&guard);
	survey->plan = plan_of(settings, &guard);

	survey->card = xmalloc((survey->cards.count + 1) * sizeof(*survey->card));
	for (i = 0; i < survey->cards.count; i++) {
		const struct pci_card *card = &survey->cards.card[i];
		enum choice choice = pci_dump ? CHOICE_WANTED :
						choice_of(settings, &config, card->address);

		survey->card[i].facts = (struct facts){
			.card = card,
			.entry = card->model ? ledger_find(&settings->ledger, card->address) : NULL,
			.choice = choice,
			.from_dump = pci_dump,
			.module_loaded = survey->module.loaded,
			.plan = survey->plan,
			.plan_is_new = plan_is_new(),
			.only_checks = settings->dry_run,
			.guard_tripped = guard.marker,
			.left_out = !settings->damaged && (settings->disabled ||
				    choice == CHOICE_NOT_NAMED || choice == CHOICE_LEFT_OUT),
			.saves_battery = settings->save_battery,
		};
		look_at(survey, &survey->card[i], check_files);
	}
	if (!pci_dump)
		find_absent(survey);

	free(guard.marker);
	modprobe_free(&config);
}

void free_survey(struct survey *survey)
{
	struct seen_card *seen;

	for_each_seen_card(seen, survey) {
		free(seen->advice.explanation);
		card_state_free(&seen->facts.state);
	}
	free(survey->card);
	free_words(&survey->absent);
	free_words(&survey->dead);
	free(survey->module.targets_text);
	settings_free(&survey->settings);
	cards_free(&survey->cards);
}

bool survey_is_good(const struct survey *survey)
{
	return survey->counted && survey->good == survey->counted && !survey->absent.count;
}

char *survey_summary(const struct survey *survey)
{
	if (!survey->supported && !survey->from_dump && cards_hidden_by_wsl())
		return xstrdup(WSL_HIDES_CARDS);
	if (!survey->supported)
		return xstrdup("No supported card is present.");
	if (survey->from_dump)
		return xstrdup("The rate is unknown: this is only a PCI dump.");
	if (!survey->module.loaded)
		return xstrdup("The rate is unknown: the tcunlock module is not loaded.");
	if (!survey->counted && survey->for_guests)
		return xstrdup("The rate is unknown: each targeted card is set aside for a guest.");
	if (!survey->counted)
		return xasprintf("No supported card is targeted (targets=%s).",
				 survey->module.targets_text);
	return xasprintf("Targeted cards ready at full rate: %u of %zu.", survey->good,
			 survey->counted + survey->absent.count);
}

const char *survey_how_to_forget(const struct survey *survey, const char *address)
{
	if (words_has(&survey->dead, address))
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
