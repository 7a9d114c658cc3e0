// SPDX-License-Identifier: GPL-2.0-only
/* NVIDIA's driver: whether it will load, and its options and the sleeps that undo an unlock. */
#include "boot/awake.h"
#include "checks.h"
#include "host/driver_option.h"
#include "host/nvidia.h"
#include "lib/tree.h"

#define GSP_OPTION	OPTION_PREFIX "EnableGpuFirmware"
#define LOSES_UNLOCK \
	"%s loses the unlock whenever the driver powers it down, within seconds of going idle. "

enum { GSP_OFF = 0, GSP_BY_DEFAULT = 2, GSP_MODE_MASK = 0xf };

/* Returns whether the card is kept awake, as far as we can tell. */
static bool check_idle(struct findings *findings, const struct scenario *scenario,
		       const struct pci_card *card)
{
	const struct settings *settings = scenario->settings;
	const char *place = NULL;

	if (settings->awake.count)
		place = awake_overruled_by(scenario->system, card);
	if (place) {
		found(findings, GPU_SLEEPS, LOSES_UNLOCK "%s in %s overrules --keep-awake.",
		      card->address, POWER_OPTION, place);
	} else if (!settings->awake.count && sleeps_when_idle(scenario->system, card)) {
		found(findings, GPU_SLEEPS, LOSES_UNLOCK BATTERY_COST, card->address);
		fix_with(findings, "%s --keep-awake", settings_enable_command(settings));
		note_unless(findings, !settings->save_battery);
	}
	return settings->awake.count && !place;
}

static void check_light_sleep(struct findings *findings)
{
	char *kinds __free(text) = tree_line("/sys/power/mem_sleep");

	if (matches(kinds, "*\\[s2idle\\]*"))
		found(findings, LIGHT_SLEEP,
		      "This machine suspends lightly (s2idle). An unlock that is lost in such a sleep cannot be repeated at the wake. %s",
		      strstr(kinds, "deep") ?
		      "For the deep kind, add mem_sleep_default=deep to the kernel's line." :
		      "It has no other kind of suspend.");
}

/* The open-source driver cannot do without the GSP, and ignores the option. */
static void check_gsp(struct findings *findings, const struct system *system,
		      const struct pci_card *card)
{
	struct driver_option gsp = driver_option_find(&system->modprobe, GSP_OPTION,
						      GSP_BY_DEFAULT);

	if (tcu_model_family(card->model) != TCU_TURING || nvidia_is_open() ||
	    (gsp.value & GSP_MODE_MASK) != GSP_OFF)
		return;
	found(findings, GSP_IS_OFF,
	      "The driver has %s=0, from %s. Another project says that an RTX 20, as %s is, then loses the unlock. If it does, remove that option.",
	      GSP_OPTION, gsp.rule ? rule_place(gsp.rule) : "the program that loads it",
	      card->address);
}

/* A card that goes to a virtual machine has its driver there. */
static bool needs_driver(const struct scenario *scenario, const struct pci_card *card)
{
	return scenario_targets(scenario, card) && !is_word(card->driver, "vfio-pci");
}

static void check_installed(struct findings *findings, const struct scenario *scenario)
{
	const struct system *system = scenario->system;
	const struct kernel *kernel = system_next_kernel(system);
	const struct rule *bar = modprobe_forbids(&system->modprobe, NVIDIA_CORE);

	char *rule __free(text) = bar ? rule_describe(bar) : NULL;
	bool needed = false, is_running = false, will_be_built;
	const struct pci_card *card;

	for_each_card(card, &system->cards) {
		needed |= needs_driver(scenario, card);
		is_running |= is_word(card->driver, "nvidia");
	}
	if (!needed || !kernel->supported)
		return;
	if (bar) {
		found(findings, DRIVER_BARRED,
		      "NVIDIA's driver cannot load, because of %s. A graphics switcher writes such lines when it turns the GPU off.",
		      rule);
		return;
	}
	if (words_find(&kernel->modules, NVIDIA_CORE) ||
	    (is_running && kernel == system_kernel(system)))
		return;

	/* akmods builds it after the update has ended, or else during the boot. */
	will_be_built = kernel != system_kernel(system) &&
			tree_has("/usr/src/akmods/nvidia-kmod.latest");
	found(findings, NO_DRIVER, "NVIDIA's driver is not installed for Linux %s. %s",
	      kernel->release, will_be_built ? "akmods will build it by itself." :
	      "CUDA needs it: install your distribution's package, or see why that did not build.");
	note_unless(findings, !will_be_built);
}

void check_driver(struct findings *findings, const struct scenario *scenario)
{
	const struct settings *settings = scenario->settings;
	const struct pci_card *card;
	bool any_kept_awake = false;

	check_installed(findings, scenario);
	for_each_card(card, &scenario->system->cards) {
		if (!scenario_targets(scenario, card))
			continue;

		/* Until then, enabling will see to it. */
		if (settings_enabled(settings))
			any_kept_awake |= check_idle(findings, scenario, card);
		check_gsp(findings, scenario->system, card);
	}
	if (any_kept_awake) {
		found(findings, GPU_KEPT_AWAKE,
		      "A boot that unlocks keeps the GPU powered, or the unlock would not last. %s",
		      BATTERY_COST);
		fix_with(findings, "%s --save-battery", settings_enable_command(settings));
	}
	if (scenario_families(scenario))
		check_light_sleep(findings);
}
