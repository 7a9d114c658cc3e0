// SPDX-License-Identifier: GPL-2.0-only
/* Every driver but NVIDIA's that holds a card now, or is set up to take it at the next boot. */
#include "boot/generator.h"
#include "checks.h"
#include "host/driver_option.h"
#include "lib/tree.h"
#include "rules/guests.h"

static bool is_built_in(const struct kernel *kernel, const char *module)
{
	char *list __free(text) = tree_text("%s/modules.builtin", kernel->folder ?: "");
	struct words paths __free(words) = {};
	const char *path;

	words_cut(&paths, list ?: "", "\n");
	for_each_word(path, &paths) {
		char *name __free(text) = module_name(path);

		if (!strcmp(name, module))
			return true;
	}
	return false;
}

/* Such a driver has the card before any module can be loaded, and no blacklist stops it. */
static bool check_built_in(struct findings *findings, const struct system *system,
			   const struct pci_card *card, const char *module)
{
	const struct kernel *kernel = system_next_kernel(system);

	if (!kernel->supported || !is_built_in(kernel, module))
		return false;
	found(findings, DRIVER_BUILT_IN,
	      "%s is built into Linux %s, so it takes %s before tcunlock can be loaded.%s", module,
	      kernel->release, card->address, strcmp(module, "nouveau") ? "" :
	      " Add nouveau.modeset=0 to the kernel's line.");
	return true;
}

static void report_vfio(struct findings *findings, const struct pci_card *card, const char *why)
{
	found(findings, HELD_BY_VFIO, "%s is set aside for vfio-pci%s. %s", card->address, why,
	      tcu_model_family(card->model) == TCU_TURING ?
	      "Its reset undoes the unlock on Turing, so only the guest can unlock it." :
	      "If you name the card to 'tcunlock enable', an unlock made here may reach the guest, given disable_idle_d3=1 for vfio-pci; but the proven way is inside the guest.");
}

/* Without NVIDIA's driver to take its place, barring it would cost the screen. */
static void report_open_driver(struct findings *findings, const struct system *system,
			       const struct pci_card *card, const char *module)
{
	const struct kernel *kernel = system_next_kernel(system);
	const char *rebuild = generator_rebuild_command(kernel);

	found(findings, HELD_BY_NOUVEAU,
	      "%s holds %s, and has no CUDA. Install NVIDIA's driver, and then bar this one.",
	      card->driver, card->address);
	if (words_find(&kernel->modules, NVIDIA_CORE))
		fix_with(findings, "echo 'blacklist %s' | sudo tee /etc/modprobe.d/no-%s.conf%s%s",
			 module, module, *rebuild ? " && " : "", rebuild);
}

/* If it was barred before this boot and has the card all the same, an initramfs has loaded it. */
static bool is_newly_barred(const struct system *system, const char *module)
{
	const struct rule *rule;

	for_each_rule(rule, &system->modprobe)
		if (rule_bars(&rule->words, module) && rule->file && changed_since_boot(rule->file))
			break;
	return rule;
}

static bool nouveau_may_bind(const struct system *system)
{
	return !is_word(modprobe_option(&system->modprobe, "nouveau", "modeset"), "0") &&
	       !words_has(&system->modprobe.cmdline, "nomodeset");
}

/* Returns whether there is a finding. */
static bool check_card(struct findings *findings, const struct system *system,
		       const struct pci_card *card)
{
	const char *reserver = reserved_by(&system->modprobe, card->address);
	const char *holder = reserver ?: card->driver;
	const struct rule *rule = modprobe_last(&system->modprobe, reserver ?: "", "ids") ?:
				  modprobe_last(&system->modprobe, reserver ?: "", "hide");
	char *why __free(text) = rule ? xasprintf(", by %s", rule_place(rule)) : xstrdup("");
	const char *open_driver = is_word(holder, "nouveau") ? "nouveau" :
				  matches(holder, "[Nn]ova*") ? "nova_core" : NULL;

	if (reserver ? check_built_in(findings, system, card, reserver) :
	    nouveau_may_bind(system) && check_built_in(findings, system, card, "nouveau"))
		return true;

	if (!holder || matches(holder, "nvidia*") ||
	    (open_driver && is_newly_barred(system, open_driver)))
		return false;

	if (matches(holder, "vfio[-_]pci"))
		report_vfio(findings, card, why);
	else if (open_driver)
		report_open_driver(findings, system, card, open_driver);
	else
		found(findings, HELD_BY_OTHER,
		      "%s takes %s%s, and keeps NVIDIA's driver from it. If the card is for a virtual machine, install tcunlock there.",
		      holder, card->address, why);
	return true;
}

void check_holders(struct findings *findings, const struct scenario *scenario)
{
	const struct pci_card *card;

	for_each_card(card, &scenario->system->cards)
		if (scenario_targets(scenario, card) &&
		    check_card(findings, scenario->system, card))
			about_card(findings, card->address);
}
