// SPDX-License-Identifier: GPL-2.0-only
/* Every driver but NVIDIA's that holds a card now, or is set up to take it at the next boot. */
#include "boot/generator.h"
#include "checks.h"
#include "lib/tree.h"
#include "rules/guests.h"

#define FIND_SETTING \
	"grep -rsE 'stub|pciback|vfio' /etc/modprobe.d /etc/driverctl.d /proc/cmdline"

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
	const struct kernel *kernel;

	for_each_kernel(kernel, &system->kernels) {
		if (!kernel->supported || !is_built_in(kernel, module))
			continue;
		found(findings, WARNING, "driver-built-in",
		      "%s is built into Linux %s, so it takes %s before tcunlock can be loaded.",
		      module, kernel->release, card->address);
		fix_with(findings, "%s", !strcmp(module, "nouveau") ?
			 "cat /proc/cmdline   # add nouveau.modeset=0 in the boot loader" :
			 FIND_SETTING);
		return true;
	}
	return false;
}

static void report_vfio(struct findings *findings, const struct pci_card *card)
{
	found(findings, WARNING, "held-by-vfio", "%s is set aside for vfio-pci. %s", card->address,
	      tcu_model_family(card->model) == TCU_TURING ?
	      "Its reset undoes the unlock on Turing, so only the guest can unlock it." :
	      "If you name the card to 'tcunlock enable', an unlock made here may reach the guest, given disable_idle_d3=1 for vfio-pci; but the proven way is inside the guest.");
	fix_with(findings, "sudo make install FIRMWARE=DIR   # in the guest");
}

static void report_open_driver(struct findings *findings, const struct system *system,
			       const struct pci_card *card)
{
	const char *module = is_word(card->driver, "nouveau") ? "nouveau" : "nova_core";

	found(findings, WARNING, "held-by-nouveau",
	      "%s holds %s, and has no CUDA. Install NVIDIA's driver, and then bar this one.",
	      card->driver, card->address);
	fix_with(findings, "echo 'blacklist %s' | sudo tee /etc/modprobe.d/no-%s.conf && %s",
		 module, module, generator_rebuild_command(system_kernel(system)));
}

static bool nouveau_may_bind(const struct system *system)
{
	return !is_word(modprobe_option(&system->modprobe, "nouveau", "modeset"), "0") &&
	       !words_has(&system->modprobe.cmdline, "nomodeset");
}

static void check_card(struct findings *findings, const struct system *system,
		       const struct pci_card *card)
{
	const char *reserver = reserved_by(&system->modprobe, card->address);
	const char *holder = reserver ?: card->driver;

	if (reserver ? check_built_in(findings, system, card, reserver) :
	    nouveau_may_bind(system) && check_built_in(findings, system, card, "nouveau"))
		return;

	if (matches(holder, "vfio[-_]pci")) {
		report_vfio(findings, card);
	} else if (matches(holder, "@(nouveau|[Nn]ova*)")) {
		report_open_driver(findings, system, card);
	} else if (holder && !matches(holder, "nvidia*")) {
		found(findings, WARNING, "held-by-other",
		      "%s takes %s, and keeps NVIDIA's driver from it. If the card is for a virtual machine, install tcunlock there.",
		      holder, card->address);
		fix_with(findings, FIND_SETTING);
	}
}

void check_holders(struct findings *findings, struct system *system)
{
	const struct pci_card *card;

	for_each_card(card, &system->cards)
		if (system_targets(system, card))
			check_card(findings, system, card);
}
