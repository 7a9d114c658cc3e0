// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock firmware import: find the files that the module needs, and install them. */
#include "change/apply.h"
#include "command.h"
#include "firmware/import.h"
#include "show_change.h"
#include "show_import.h"
#include "show_inventory.h"

static bool has_any_whole_set(struct system *system)
{
	enum tcu_family family;

	for (family = 0; family < TCU_FAMILY_COUNT; family++)
		if (system_families(system) & BIT(family) &&
		    store_complete(system_store(system, family)))
			return true;
	return false;
}

int import_command(const struct options *options)
{
	json_t *report = options->json ? json_object() : NULL;
	const struct progress progress = show_import(report);
	struct system system __free(system) = {};
	const struct words rebuilt = {};
	struct inventory inventory;
	bool changed;

	inventory_read(&inventory, options->profiles, options->pci_dump);
	inventory.check = options->check;
	changed = import_files(&inventory, options->operands, options->operand_count, &progress);

	system_read(&system);
	system.check = options->check;
	if (changed)
		apply_note_change(&system);

	/* The next boot is judged by the files as they now are, or would be. @system frees them. */
	system_adopt_files(&system, &inventory);
	memcpy(inventory.store, system.store, sizeof(inventory.store));

	show_changed(&system, &rebuilt, report);

	/* A file more is a change, but one that no boot can use until the others are there too. */
	if (report && settings_enabled(&system.settings) && !has_any_whole_set(&system))
		json_put(report, "reboot_required", json_false());
	return show_inventory(&inventory, report);
}
