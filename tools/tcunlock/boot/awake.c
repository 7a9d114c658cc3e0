// SPDX-License-Identifier: GPL-2.0-only
#include "awake.h"
#include "host/driver_option.h"
#include "host/nvidia.h"
#include "lib/tree.h"

/* SMBIOS: portable, laptop, notebook, sub-notebook, tablet, convertible and detachable. */
#define LAPTOP_CHASSIS	"@(8|9|10|14|30|31|32)"

/* The other values let any machine's idle GPU be powered down. */
enum { POWER_NEVER_OFF = 0, POWER_BY_DEFAULT = 3 };

static struct driver_option power_option(const struct system *system)
{
	return driver_option_find(&system->modprobe, POWER_OPTION, POWER_BY_DEFAULT);
}

static bool is_in_laptop(const struct pci_card *card)
{
	char *chassis __free(text) = tree_line("/sys/class/dmi/id/chassis_type");

	return strstr(card->name, "Laptop") || matches(chassis, LAPTOP_CHASSIS);
}

bool sleeps_when_idle(const struct system *system, const struct pci_card *card)
{
	char *status __free(text) = nvidia_power_status(card->address);
	struct driver_option power = power_option(system);

	/* It also knows whether the board can cut the power, but only once the GPU has started. */
	if (power.in_force && matches(status, "@(Enabled|Disabled|Not supported)*"))
		return matches(status, "Enabled*");
	if (power.value == POWER_BY_DEFAULT)
		return is_in_laptop(card) && tcu_model_family(card->model) != TCU_TURING;
	return power.value != POWER_NEVER_OFF;
}

/* The loader's file shows it. A boot with the settings that 0.1.0 wrote has none. */
static bool is_asked_in_this_boot(const struct system *system, const struct pci_card *card)
{
	return tree_has(AWAKE_PATH) ||
	       (system->module.loaded && !changed_since_boot(SETTINGS_PATH) &&
		!matches(system_state(system, card)->outcome,
			 "@(skipped|failed|needs-power-off|pending)"));
}

const char *awake_overruled_by(const struct system *system, const struct pci_card *card)
{
	struct driver_option power = power_option(system);
	const struct rule *rule = power.rule;

	if (!sleeps_when_idle(system, card))
		return NULL;

	/* modprobe reads its files in the order of their names, and then the kernel's line. */
	if (rule && !is_word(rule->file, SETTINGS_PATH) &&
	    (!rule->file || strcmp(basename(rule->file), AWAKE_NAME) > 0) &&
	    strtoul(rule_option(&rule->words, POWER_OPTION), NULL, 0) != POWER_NEVER_OFF)
		return rule_place(rule);
	if (power.in_force && is_asked_in_this_boot(system, card))
		return "the settings of whatever loads the driver, such as a graphics switcher,";
	return NULL;
}

/* Debian renames the module, and modprobe goes by the name that it is asked for. */
void awake_choose(struct settings *settings, const struct system *system)
{
	const struct kernel *kernel;

	settings_keep_awake(settings, "nvidia");
	for_each_kernel(kernel, &system->kernels)
		settings_keep_awake(settings,
				    words_find(&kernel->modules, NVIDIA_CORE) ?: "nvidia");
}

bool awake_is_wanted(const struct settings *settings, const struct system *system)
{
	/* The driver cannot tell us while we keep the GPU awake, as after a reinstallation. */
	bool needed = settings->awake.count || tree_has(AWAKE_PATH);
	const struct pci_card *card;

	for_each_card(card, &system->cards)
		needed |= card->model && settings_name(settings, card->address) &&
			  sleeps_when_idle(system, card);
	return needed && !settings->save_battery;
}
