// SPDX-License-Identifier: GPL-2.0-only
#include "boot/console.h"
#include "change/apply.h"
#include "change/rebuild.h"
#include "doctor/checklist.h"
#include "doctor/reasons.h"
#include "host/module_state.h"
#include "show_try.h"

#define NEVER_RUN	"tcunlock has not yet run on a real GeForce card."

/* Nothing went wrong for these: the module was not asked to unlock the card, or came late. */
#define HARMLESS_SKIPS	"@(not-targeted|trial-over|dry-run-ok|driver-bound)"

void tell(json_t *report, const char *format, ...)
{
	char *text __free(text) = FORMATTED();

	if (report)
		json_push(json_object_get(report, "messages"), json_text(text + strspn(text, " ")));
	else
		say("%s", text);
}

void tell_break(json_t *report)
{
	if (!report)
		say("%s", "");
}

static void tell_attempt(json_t *report, const char *start, const struct card_state *state)
{
	enum tcu_reason reason = reason_find(state->reason);
	const char *what = reason < TCU_REASON_COUNT ? reason_texts[reason].explanation :
						       state->detail;

	tell(report, "%s %s [%s]", start, what ?: "The module has no record of it.",
	     state->reason ?: "unknown");
}

static void show_candidate(json_t *report, const struct routes *routes,
			   const struct candidate *candidate)
{
	const struct pci_card *card = candidate->card;
	bool left_out = candidate->route != routes->taken && candidate->route != ROUTE_MEASURE;
	const struct card_state *state = system_state(&routes->system, card);

	tell(report, "%s  %s%s", card->address, card->name, left_out ? ": left out" : "");
	if (candidate->why)
		tell(report, "  %s", candidate->why);
	if (left_out && candidate->route == ROUTE_BOOT)
		tell(report, "  'sudo tcunlock try %s' offers to unlock it for one boot.",
		     card->address);

	if (candidate->route != ROUTE_MEASURE && is_word(state->outcome, "skipped") &&
	    !matches(state->reason, HARMLESS_SKIPS))
		tell_attempt(report, "  It was passed over earlier in this boot.", state);
}

void show_candidates(json_t *report, const struct routes *routes)
{
	const struct candidate *candidate;

	for_each_candidate(candidate, routes)
		show_candidate(report, routes, candidate);
	if (routes->count)
		tell_break(report);
}

static void tell_baseline_step(json_t *report, const struct options *options)
{
	const char *job = options->run_label;

	tell(report, "  - measure the capped rate%s%s", job ? ", and time your job, " : "",
	     job ?: "");
	if (options->figure && !options->repeat)
		tell(report,
		     "    (each time, if it is a server, do your work four times or more, and press Ctrl-C)");
}

static void show_live_steps(json_t *report, const struct routes *routes,
			    const struct words *tuning, const struct options *options)
{
	char *cards __free(text) = words_join(&routes->cards[ROUTE_LIVE], ", ");
	char *helpers __free(text) = words_join(&routes->users.helpers, ", ");
	char *modules __free(text) = words_join(&routes->stack.modules, ", ");
	const char *setting;

	tell(report, "This unlocks %s now, and leaves later boots as they are. It will:", cards);
	tell_baseline_step(report, options);
	if (*helpers)
		tell(report, "  - stop %s", helpers);
	tell(report, "  - unload NVIDIA's driver (%s), which takes it from every card",
	     *modules ? modules : "if measuring loads it");
	tell(report, "  - unlock, and load the driver again with the options that it had");
	if (*helpers)
		tell(report, "  - start %s again", helpers);
	for_each_word(setting, tuning)
		tell(report, "  - put back your own setting: nvidia-smi %s", setting);
	tell(report, "  - measure again, compare, and check results under load for %s s a card",
	     SOAK_SECONDS);
}

static void tell_of_screen(json_t *report, const struct routes *routes)
{
	const struct system *system = &routes->system;
	bool has_console = console_card(&routes->scenario);

	if (stack_gives_console(&routes->stack))
		tell(report, "A screen on an NVIDIA card goes dark until the driver is back.");
	else if (has_console && console_foresee(system, routes->kernel).owner_decided)
		tell(report, "With keep_console=0, the console may stay dark until you reboot.");
	else if (has_console)
		tell(report, "The text console goes dark until the driver is back.");
}

void show_live_plan(json_t *report, const struct routes *routes, const struct words *tuning,
		    const struct options *options)
{
	show_live_steps(report, routes, tuning, options);
	tell_break(report);
	tell(report,
	     "Clock locks, clock offsets and fan speeds are lost with the driver, and are not put back.");
	tell_of_screen(report, routes);

	tell_break(report);
	tell(report, NEVER_RUN " Save your work first.");
	tell(report, "If the unlock goes wrong, the machine may hang or need a power-off.");
}

static void tell_of_rebuild(json_t *report, const struct scenario *scenario)
{
	struct words sentences __free(words) = {};
	const char *sentence;

	rebuild_foretell(&sentences, scenario);
	for_each_word(sentence, &sentences)
		tell(report, "%s", sentence);
}

void show_boot_plan(json_t *report, const struct routes *routes, const struct words *tuning,
		    const struct options *options)
{
	char *cards __free(text) = words_join(&routes->cards[ROUTE_BOOT], ", ");
	const char *setting;

	tell(report, "So %s cannot be unlocked without a reboot. Instead, this will:", cards);
	tell_baseline_step(report, options);
	if (routes->console_fix)
		tell(report, "  - have nvidia-drm give a console from now on, with '%s' in %s",
		     routes->console_fix, CONSOLE_OPTIONS_PATH);
	if (routes->every_boot) {
		tell(report, "  - leave the unlock to the next boot, since you have enabled it");
	} else {
		tell(report, "  - unlock it for one boot");
		tell_of_rebuild(report, &routes->scenario);
	}
	tell(report, "After you reboot, the same command finishes the comparison.");
	if (tuning->count)
		tell(report, "First make these settings again, unless your system does at boot:");
	for_each_word(setting, tuning)
		tell(report, "    sudo nvidia-smi %s", setting);
	tell_break(report);
	tell(report, NEVER_RUN " If that boot hangs, power off and start again.");
}

void show_keeping(json_t *report, const struct system *system, const struct words *cards)
{
	struct findings findings __free(findings) = {};
	struct scenario kept = scenario_of(system);
	const struct finding *finding;
	struct settings wanted;

	settings_read(&wanted);
	apply_add(&wanted, system, cards, false, false);
	kept.settings = &wanted;
	kept.will_rebuild = true;

	checklist_run(&findings, &kept);
	for_each_finding(finding, &findings)
		if (finding->flags & (STOPS | COSTS_LATER))
			tell(report, "%s", finding->text);
	tell_of_rebuild(report, &kept);
	settings_free(&wanted);
}

void show_outcomes(json_t *report, const struct routes *routes, struct words *full)
{
	struct card_state state;
	const char *address;

	for_each_word(address, &routes->cards[ROUTE_LIVE]) {
		char *start __free(text) = NULL;

		card_state_read(&state, address);
		if (is_word(state.outcome, "needs-power-off")) {
			start = xasprintf("%s needs a power-off before it is used.", address);
		} else if (is_word(state.rate, "full")) {
			words_add(full, "%s", address);
			tell(report, "%s %s.", address, is_word(state.outcome, "unlocked") ?
			     "is unlocked" : "is at full rate");
		} else if (is_word(state.outcome, "unlocked")) {
			tell(report, "%s was unlocked, but its rate now reads '%s'.", address,
			     state.rate ?: "unknown");
		} else {
			start = xasprintf("%s was not unlocked.", address);
		}
		if (start)
			tell_attempt(report, start, &state);
		card_state_free(&state);
	}
}

json_t *candidates_json(const struct routes *routes)
{
	const struct candidate *candidate;
	json_t *list = json_array();
	struct card_state state;

	for_each_candidate(candidate, routes) {
		json_t *json = json_object();

		card_state_read(&state, candidate->card->address);
		json_put(json, "address", json_text(candidate->card->address));
		json_put(json, "name", json_text(candidate->card->name));
		json_put(json, "route", json_text(route_names[candidate->route]));
		json_put(json, "obstacle", json_text(candidate->obstacle));
		json_put(json, "rate", json_text(state.rate));
		json_put(json, "outcome", json_text(state.outcome));
		json_put(json, "reason", json_text(state.reason));
		json_push(list, json);
		card_state_free(&state);
	}
	return list;
}
