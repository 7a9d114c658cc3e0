// SPDX-License-Identifier: GPL-2.0-only
#include "boot/awake.h"
#include "boot/console.h"
#include "change/apply.h"
#include "doctor/checklist.h"
#include "doctor/checks.h"
#include "doctor/reasons.h"
#include "host/secureboot.h"
#include "lib/output.h"
#include "lib/tree.h"
#include "routes.h"
#include "rules/settings_fault.h"

const char * const route_names[ROUTE_COUNT] = {
	[ROUTE_LIVE]	= "live",
	[ROUTE_MEASURE]	= "measure",
	[ROUTE_BOOT]	= "boot",
	[ROUTE_NONE]	= "none",
};

static __printf(4, 5) bool divert(struct candidate *candidate, enum route route,
				  const char *obstacle, const char *format, ...)
{
	candidate->why = FORMATTED();
	candidate->route = route;
	candidate->obstacle = obstacle;
	return true;
}

/* The line of modprobe.d that would let the next boot unlock the console's card; or NULL. */
static char *find_console_fix(const struct system *system)
{
	const struct kernel *kernel = system_next_kernel(system);
	struct console_outlook outlook = console_foresee(system, kernel);

	if (outlook.gap != DRM_NOT_CONFIGURED || outlook.owner_decided)
		return NULL;
	return xasprintf(CONSOLE_OPTIONS, words_find(&kernel->modules, NVIDIA_DRM));
}

/* Each of the next four returns whether it has found the card another route. */

static bool by_last_attempt(struct candidate *candidate, const struct card_state *state)
{
	enum tcu_reason reason = reason_find(state->reason);
	const char *what = reason < TCU_REASON_COUNT ? reason_texts[reason].explanation : "";

	if (is_word(state->outcome, "needs-power-off"))
		return divert(candidate, ROUTE_NONE, "failed-before", "%s It needs a power-off.",
			      what);
	if (is_word(state->rate, "full"))
		return divert(candidate, ROUTE_MEASURE, "at-full-rate", "It is at full rate.");

	/* Loading the module again would make it forget that, and start the firmware again. */
	if (is_word(state->outcome, "failed"))
		return divert(candidate, ROUTE_NONE, "failed-before",
			      "Its unlock has failed in this boot. %s %s", what, DO_POWER_CYCLE);
	if (reason == TCU_REASON_WPR2_UP)
		return divert(candidate, ROUTE_BOOT, "card-used", "%s", what);
	return false;
}

/* By the same rule as a boot, so that a try which works can also be kept. */
static bool by_console(struct candidate *candidate, const struct routes *routes)
{
	char *fix __free(text) = NULL;
	const struct system *system = &routes->system;
	struct console_outlook outlook;

	if (candidate->card != console_card(&routes->scenario))
		return false;
	fix = find_console_fix(system);
	if (fix)
		return divert(candidate, ROUTE_BOOT, "console",
			      "It shows the text console, which nvidia-drm needs two options to bring back.");
	outlook = console_foresee(system, system_kernel(system));
	if (outlook.left_alone)
		return divert(candidate, ROUTE_NONE, "console",
			      "It shows the text console, which an unlock would leave dark.");

	/* One that is loaded gets the options that it has now. udev loads one that is not. */
	if (!outlook.owner_decided && words_has(&routes->stack.modules, "nvidia_drm") &&
	    !stack_gives_console(&routes->stack))
		return divert(candidate, ROUTE_BOOT, "console",
			      "It shows the text console, which the running nvidia-drm would not bring back.");
	return false;
}

static bool by_card(struct candidate *candidate, const struct routes *routes)
{
	const struct pci_card *card = candidate->card;

	if (card->driver && !is_word(card->driver, "nvidia"))
		return divert(candidate, ROUTE_NONE, "other-driver",
			      "%s has it, and not NVIDIA's driver; see 'tcunlock doctor'.",
			      card->driver);
	if (scenario_choice(&routes->scenario, card->address) == CHOICE_FOR_GUEST)
		return divert(candidate, ROUTE_NONE, "other-driver",
			      "It is set aside for a virtual machine. To try it here, name it.");
	if (by_console(candidate, routes))
		return true;

	/* Even one that no driver has yet, since measuring it would use it. */
	if (tcu_model_family(card->model) == TCU_TURING)
		return divert(candidate, ROUTE_BOOT, "card-used",
			      "An RTX 20 can be unlocked only before a driver has used it.");
	return false;
}

static bool would_be_refused(const struct kernel *kernel)
{
	char *certificate __free(text) = NULL;

	return !tree_has("/sys/module/tcunlock") && signatures_are_required() &&
	       module_trust(kernel->module_path, &certificate) != KEY_ENROLLED;
}

static bool by_machine(struct candidate *candidate, const struct routes *routes)
{
	const struct kernel *kernel = routes->kernel;
	const char *module;

	if (routes->users.desktop)
		return divert(candidate, ROUTE_BOOT, "desktop",
			      "The desktop (%s) is using NVIDIA's driver, which a try would have to unload.",
			      routes->users.desktop);
	if (sleeps_when_idle(&routes->system, candidate->card))
		return divert(candidate, ROUTE_BOOT, "powers-down",
			      "The driver powers it down when it is idle, and the unlock would go with the power. A boot keeps it awake, unless you have chosen --save-battery. %s",
			      BATTERY_COST);
	if (!kernel || !kernel->module_path)
		return divert(candidate, ROUTE_BOOT, "module-not-built",
			      "The running kernel has no tcunlock module.");
	if (would_be_refused(kernel))
		return divert(candidate, ROUTE_BOOT, "module-not-trusted",
			      "Secure Boot would refuse the tcunlock module as things stand.");

	module = stack_irreplaceable(&routes->stack, kernel, &routes->system.modprobe);
	return module && divert(candidate, ROUTE_BOOT, "driver-not-loadable",
				"%s would have to be unloaded, and modprobe could not load it again.",
				module);
}

static void add_candidate(struct routes *routes, const struct pci_card *card)
{
	struct candidate candidate = { .card = card };

	if (!by_last_attempt(&candidate, system_state(&routes->system, card)) &&
	    !by_card(&candidate, routes) && !by_machine(&candidate, routes))
		candidate.route = ROUTE_LIVE;

	words_add(&routes->cards[candidate.route], "%s", card->address);
	routes->candidate = xrealloc(routes->candidate, (routes->count + 1) * sizeof(candidate));
	routes->candidate[routes->count++] = candidate;
}

/* To name a card is to ask for it, whatever has kept it out. */
static void aim_at(struct settings *wanted, const struct words *addresses)
{
	char *targets __free(text) = words_join(addresses, ",");
	const char *address;

	choice_set(wanted, targets);
	for_each_word(address, addresses)
		choice_add(wanted, address);
}

/* A slip in the owner's choice of cards must not read as "all". */
static void check_choice_is_clear(const struct system *system)
{
	struct settings_fault fault __free(settings_fault) =
		settings_fault_find(&system->settings, &system->modprobe);

	if (fault.text)
		die("%s: %s. Fix that, or name the cards to try",
		    fault.file ?: "the kernel's command line", fault.text);
}

static void add_candidates(struct routes *routes, const struct words *named)
{
	const struct pci_card *card;

	apply_needs_cards(&routes->system, named);
	if (named->count)
		aim_at(&routes->wanted, named);
	else
		check_choice_is_clear(&routes->system);
	for_each_card(card, &routes->system.cards)
		if (card->model &&
		    scenario_choice(&routes->scenario, card->address) <= CHOICE_FOR_GUEST)
			add_candidate(routes, card);
}

/* Add those of doctor's findings that have one of @flags; or with @has false, the others. */
static void ask_doctor(struct routes *routes, unsigned int flags, bool has)
{
	struct findings doctor __free(findings) = {};
	const struct finding *finding;

	checklist_run(&doctor, &routes->scenario);
	for_each_finding(finding, &doctor)
		if (!!(finding->flags & flags) == has)
			findings_adopt(&routes->findings, finding);
}

/* In doctor's words, and with its fix, but here it is a blocker. */
static void report_tripped_guard(struct routes *routes)
{
	struct findings doctor __free(findings) = {};
	const struct scenario saved = scenario_of(&routes->system);
	const struct finding *finding;

	checklist_run(&doctor, &saved);
	for_each_finding(finding, &doctor) {
		if (!is_word(finding->id, "guard-tripped"))
			continue;
		found(&routes->findings, TRY_GUARD_TRIPPED, "%s", finding->text);
		fix_with(&routes->findings, "%s", finding->fix);
	}
}

static void check_guard_allows(struct routes *routes)
{
	const struct system *system = &routes->system;

	if (system->dead.count) {
		found(&routes->findings, TRY_NEEDS_POWER_OFF,
		      "%s needs a power-off, and no card is unlocked until then.",
		      system->dead.word[0]);
		fix_with(&routes->findings, "sudo poweroff");
	} else if (system->guard.marker && !is_word(routes->wanted.guard, "off")) {
		report_tripped_guard(routes);
	}
}

static void check_live(struct routes *routes)
{
	const struct finding *user;

	aim_at(&routes->wanted, &routes->cards[ROUTE_LIVE]);
	ask_doctor(routes, MATTERS_LIVE, true);
	check_guard_allows(routes);
	for_each_finding(user, &routes->users.others)
		findings_adopt(&routes->findings, user);
}

/* To arm one boot would turn the others off, and to add a card would add it for good. */
static void check_enabled_boot(struct routes *routes)
{
	const struct scenario saved = scenario_of(&routes->system);
	const char *address;

	for_each_word(address, &routes->cards[ROUTE_BOOT]) {
		if (scenario_choice(&saved, address) == CHOICE_WANTED)
			continue;
		found(&routes->findings, TRY_NOT_TARGETED,
		      "Every boot unlocks other cards, so %s cannot have a single boot of its own.",
		      address);
		fix_with(&routes->findings, "sudo tcunlock enable --add %s   # at every boot",
			 address);
	}
}

static bool has_obstacle(const struct routes *routes, enum route route, const char *obstacle)
{
	const struct candidate *candidate;

	for_each_candidate(candidate, routes)
		if (candidate->route == route && is_word(candidate->obstacle, obstacle))
			return true;
	return false;
}

static void check_boot(struct routes *routes)
{
	char *cards __free(text) = words_join(&routes->cards[ROUTE_BOOT], " ");
	const struct system *system = &routes->system;
	bool can_go_on = routes->every_boot || system->guard.available;

	if (routes->every_boot) {
		check_enabled_boot(routes);
	} else {
		settings_free(&routes->wanted);
		settings_read(&routes->wanted);
		apply_one_boot(&routes->wanted, system, &routes->cards[ROUTE_BOOT]);
	}
	if (can_go_on && has_obstacle(routes, ROUTE_BOOT, "console"))
		routes->console_fix = find_console_fix(system);

	/* Arming the boot will rebuild what is due, so that is no finding. Nothing else does. */
	routes->scenario.will_rebuild = !routes->every_boot;
	ask_doctor(routes, TRY_ANSWERS | (routes->console_fix ? TRY_MENDS : 0), false);
	check_guard_allows(routes);

	if (!can_go_on) {
		found(&routes->findings, TRY_NO_GUARD,
		      "A single boot cannot be armed without EFI variables, in which it is counted. You can measure now, and unlock at every boot until you run 'sudo tcunlock disable'.");
		fix_with(&routes->findings, "tcunlock-verify; sudo tcunlock enable --add %s",
			 cards);
	}
}

void routes_find(struct routes *routes, const struct words *named)
{
	char *release __free(text) = tree_line("/proc/sys/kernel/osrelease");
	struct system *system = &routes->system;
	const struct settings *saved = &system->settings;

	system_read(system);
	guard_look_closer(&system->guard);
	settings_read(&routes->wanted);
	routes->scenario = scenario_of(system);
	routes->scenario.settings = &routes->wanted;
	routes->every_boot = settings_enabled(saved) && !is_word(saved->guard, "once");
	routes->kernel = kernel_named(&system->kernels, release);
	stack_read(&routes->stack);
	users_find(&routes->users, &system->cards);
	add_candidates(routes, named);

	for (routes->taken = 0; routes->taken < ROUTE_NONE; routes->taken++)
		if (routes->cards[routes->taken].count)
			break;

	if (!routes->count)
		check_cards(&routes->findings, &routes->scenario);
	if (has_obstacle(routes, ROUTE_NONE, "console"))
		check_console(&routes->findings, &routes->scenario);
	if (routes->taken == ROUTE_LIVE)
		check_live(routes);
	else if (routes->taken == ROUTE_BOOT)
		check_boot(routes);
}

void routes_look_again(struct routes *routes)
{
	struct cards cards;

	/* Measuring loads the driver, if nothing had. */
	cards_scan(&cards, NULL);
	stack_read(&routes->stack);
	users_find(&routes->users, &cards);
	cards_free(&cards);
}

void free_routes(struct routes *routes)
{
	const struct candidate *candidate;
	enum route route;

	free_findings(&routes->findings);
	for (route = 0; route < ROUTE_COUNT; route++)
		free_words(&routes->cards[route]);
	for_each_candidate(candidate, routes)
		free(candidate->why);
	free(routes->candidate);
	free(routes->console_fix);
	free_users(&routes->users);
	free_stack(&routes->stack);
	settings_free(&routes->wanted);
	free_system(&routes->system);
}
