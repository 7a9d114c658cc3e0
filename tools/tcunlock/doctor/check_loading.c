// SPDX-License-Identifier: GPL-2.0-only
/* Whether the next boot will load the module and let it run: settings, loader and guard. */
#include <unistd.h>

#include "checks.h"
#include "lib/efi.h"
#include "lib/root.h"
#include "lib/shell.h"
#include "lib/tree.h"
#include "rules/settings_fault.h"

#define TRY		"sudo tcunlock try"
#define ENABLE		"sudo tcunlock enable"
#define UNIT_LINK	"systemd/system/sysinit.target.wants/tcunlock.service"

/* NULL is the kernel's command line, which each boot loader keeps in a place of its own. */
static void fix_by_editing(struct findings *findings, const char *path)
{
	char *file __free(text) = path ? shell_quote(path) : NULL;

	if (file)
		fix_with(findings, "sudoedit %s", file);
}

static void report_fault(struct findings *findings, const struct settings *settings,
			 const struct settings_fault *fault)
{
	found(findings, SETTINGS_INVALID, "%s: %s. So no card is unlocked.",
	      fault->file ?: "The kernel's command line", fault->text);
	if (is_word(fault->file, LEDGER_PATH))
		fix_with(findings, "sudoedit %s   # or remove it, and leave cards out again",
			 LEDGER_PATH);
	else if (settings->damaged)
		fix_with(findings, "sudo tcunlock disable   # then enable the cards that you want");
	else if (!fault->from_saving)
		fix_by_editing(findings, fault->file);
	else if (settings_enabled(settings))
		fix_with(findings, "%s", settings_enable_command(settings));
	else
		fix_with(findings, "sudo tcunlock disable");
}

static void check_enabled(struct findings *findings, const struct scenario *scenario)
{
	const struct settings *settings = scenario->settings;
	struct settings_fault fault __free(settings_fault) =
		settings_fault_find(settings, &scenario->system->modprobe);
	bool lacks_ticket = is_word(settings->guard, "once") && !scenario->guard->has_ticket;

	if (fault.text) {
		report_fault(findings, settings, &fault);
	} else if (settings->disabled) {
		found(findings, NOT_ENABLED, "You have turned loading at boot off.");
		fix_with(findings, "%s   # only if you want it back",
			 settings_enable_command(settings));
	} else if (!settings_enabled(settings)) {
		found(findings, NOT_ENABLED, "Loading at boot is not enabled.");
		fix_with(findings, TRY "   # then, to keep the unlock: " ENABLE);
	} else if (lacks_ticket) {
		found(findings, TRIAL_OVER,
		      "No trial boot is left, so the next boot unlocks nothing.");
		fix_with(findings, TRY "%s",
			 settings->dry_run ? "" : "   # or, if the trial went well: " ENABLE);
	} else if (settings->dry_run) {
		found(findings, DRY_RUN, "The next boot only checks, and unlocks nothing.");
	}
}

#define TRIPPED		"The boot guard has tripped, so no card is unlocked."
#define OR_TRY_AGAIN	"To try that card again as well, leave out the disable command."

static void report_tripped(struct findings *findings, const struct scenario *scenario)
{
	char *what __free(text) = guard_explain(scenario->guard);
	char *card __free(text) = guard_card(scenario->guard);
	struct words expected __free(words) = {};
	const char *enable = settings_enable_command(scenario->settings);

	scenario_expected_cards(&expected, scenario);
	if (card && expected.count > 1 && words_has(&expected, card)) {
		found(findings, GUARD_TRIPPED,
		      TRIPPED " %s You can go on with the other cards. " OR_TRY_AGAIN, what);
		fix_with(findings, "sudo tcunlock disable %s && %s --reset-guard", card, enable);
	} else {
		found(findings, GUARD_TRIPPED, TRIPPED " %s", what);
		fix_with(findings, "%s --reset-guard", enable);
	}
}

/* efivarfs shows only root a marker that the module has left in this boot. */
static bool may_hide_marker(const struct scenario *scenario)
{
	return scenario->system->dead.count && scenario->guard->available && geteuid();
}

static void check_guard(struct findings *findings, const struct scenario *scenario)
{
	if (scenario->guard->marker) {
		report_tripped(findings, scenario);
	} else if (may_hide_marker(scenario)) {
		found(findings, GUARD_PRIVATE,
		      "A card needs a power-off, which trips the boot guard. Only root can see whether it is still tripped.");
		fix_with(findings, "sudo tcunlock doctor");
	} else if (efi_is_unmounted()) {
		found(findings, GUARD_UNMOUNTED,
		      "efivarfs is not mounted, so the boot guard can be neither read nor reset.");
		fix_with(findings, "sudo mount -t efivarfs none /sys/firmware/efi/efivars");
	} else if (!scenario->guard->available) {
		found(findings, NO_GUARD,
		      "Without EFI variables, the boot guard notices only a boot that never comes up. If every boot hangs, add module_blacklist=tcunlock to the kernel's line in the boot menu, and then run 'sudo tcunlock disable'.");
	} else if (is_word(scenario->settings->guard, "off")) {
		found(findings, NO_GUARD, "The boot guard is switched off.");
		fix_with(findings, "sudo sed -i s/guard=off/guard=on/ %s", SETTINGS_PATH);
	}
}

/* The owner decides: to delete the rule for them could make a boot unlock more than it does. */
static void report_elsewhere(struct findings *findings, const struct rule *rule,
			     enum finding_kind kind, const char *what)
{
	char *words __free(text) = rule_describe(rule);

	found(findings, kind, "%s %s.", words, what);
	fix_by_editing(findings, rule->file);
}

static void check_other_rules(struct findings *findings, const struct scenario *scenario)
{
	const struct rule *rule;

	for_each_rule(rule, &scenario->system->modprobe) {
		const struct words *words = &rule->words;

		if (is_word(rule->file, SETTINGS_PATH))
			continue;
		if (rule_bars(words, "tcunlock"))
			report_elsewhere(findings, rule,
					 rule->file ? BLACKLISTED : BLACKLISTED_AT_BOOT,
					 "keeps tcunlock from loading");
		else if (rule_is(words, "options", "tcunlock") &&
			 (rule_option(words, "targets") || rule_option(words, "guard") ||
			  rule_option(words, "dry_run")))
			report_elsewhere(findings, rule, SETTINGS_ELSEWHERE,
					 "sets targets, guard or dry_run, which are enable's to keep");
	}
}

static bool is_masked(void)
{
	char *unit __free(text) = root_path("/etc/systemd/system/tcunlock.service");
	char *real __free(text) = unit ? realpath(unit, NULL) : NULL;

	return matches(real ?: unit, "*/dev/null");
}

static void check_loader(struct findings *findings, const struct system *system)
{
	if (system->is_untouched) {
		found(findings, NO_LOADER,
		      "Install tcunlock from its source, with the payload in DIR. That turns nothing on.");
		fix_with(findings, "sudo make install FIRMWARE=DIR");
	} else if (!tree_has("/usr/lib/tcunlock/load") ||
	    (!tree_has("/usr/lib/" UNIT_LINK) && !tree_has("/lib/" UNIT_LINK))) {
		found(findings, NO_LOADER, "The loader is not installed. Install tcunlock again.");
	} else if (!tree_has("/usr/lib/systemd/systemd") && !tree_has("/lib/systemd/systemd")) {
		found(findings, NO_SYSTEMD,
		      "Without systemd, nothing runs the loader. Have your init run /usr/lib/tcunlock/load before udev's coldplug.");
	} else if (is_masked()) {
		found(findings, LOADER_MASKED, "tcunlock.service is masked.");
		fix_with(findings, "sudo systemctl unmask tcunlock.service");
	}
}

void check_loading(struct findings *findings, const struct scenario *scenario)
{
	check_loader(findings, scenario->system);
	check_other_rules(findings, scenario);
	check_enabled(findings, scenario);
	check_guard(findings, scenario);
}
