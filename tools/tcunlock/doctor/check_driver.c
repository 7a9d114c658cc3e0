// SPDX-License-Identifier: GPL-2.0-only
/* NVIDIA's driver: whether it is there, and its options that undo an unlock. */
#include "boot/awake.h"
#include "checks.h"
#include "host/driver_option.h"
#include "host/nvidia.h"

#define GSP_OPTION	OPTION_PREFIX "EnableGpuFirmware"
#define FIND_OPTION	"grep -rs %s /etc/modprobe.d /lib/modprobe.d /proc/cmdline"
#define LOSES_UNLOCK \
	"%s loses the unlock whenever the driver powers it down, within seconds of going idle. %s"

enum { GSP_OFF = 0, GSP_BY_DEFAULT = 2, GSP_MODE_MASK = 0xf };

static void check_sleep(struct findings *findings, const struct system *system,
			const struct pci_card *card)
{
	const struct settings *settings = &system->settings;
	const char *enable = settings_enable_command(settings);

	/* Enabling will see to it. */
	if (!settings_enabled(settings))
		return;

	if (settings->awake.count && awake_is_overruled(system, card)) {
		found(findings, WARNING, "laptop-sleeps", LOSES_UNLOCK, card->address,
		      "Something overrules --keep-awake: another file, or a graphics switcher's own settings.");
		fix_with(findings, FIND_OPTION, POWER_OPTION);
	} else if (settings->awake.count) {
		found(findings, NOTE, "laptop-sleeps",
		      "A boot that unlocks %s keeps it powered, or the unlock would not last. %s",
		      card->address, BATTERY_COST);
		fix_with(findings, "%s --save-battery", enable);
	} else if (sleeps_when_idle(system, card)) {
		found(findings, settings->save_battery ? NOTE : WARNING, "laptop-sleeps",
		      LOSES_UNLOCK, card->address, BATTERY_COST);
		fix_with(findings, "%s --keep-awake", enable);
	}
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
	found(findings, WARNING, "gsp-off",
	      "The driver has %s=0. Another project says that an RTX 20, as %s is, then loses the unlock. If it does, remove that option.",
	      GSP_OPTION, card->address);
	fix_with(findings, FIND_OPTION, GSP_OPTION);
}

/* A card that goes to a virtual machine has its driver there. */
static void check_installed(struct findings *findings, const struct system *system,
			    const struct kernel *kernel)
{
	const struct pci_card *card;
	bool needed = false;

	for_each_card(card, &system->cards)
		needed |= system_targets(system, card) &&
			  !is_word(card->driver, "vfio-pci") &&
			  !(is_word(card->driver, "nvidia") && kernel == system_kernel(system));
	if (!needed || !kernel->supported || words_find(&kernel->modules, NVIDIA_CORE))
		return;
	found(findings, WARNING, "no-driver",
	      "NVIDIA's driver is not installed for Linux %s, and CUDA needs it. Install your distribution's package of it.",
	      kernel->release);
	fix_with(findings, "sudo dkms status   # shows whether it is there but was not built");
}

void check_driver(struct findings *findings, struct system *system)
{
	const struct kernel *in_use = system_kernel(system), *next = system_next_kernel(system);
	const struct pci_card *card;

	check_installed(findings, system, in_use);
	if (next != in_use)
		check_installed(findings, system, next);
	for_each_card(card, &system->cards) {
		if (!system_targets(system, card))
			continue;
		check_sleep(findings, system, card);
		check_gsp(findings, system, card);
	}
}
