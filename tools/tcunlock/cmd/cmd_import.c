// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock firmware import: find the files that the module needs, and install them. */
#include "change/apply.h"
#include "command.h"
#include "firmware/import.h"
#include "show_change.h"
#include "show_import.h"
#include "show_inventory.h"

/* Unless the unlock is enabled there is no image to rebuild, so no need to wait or to be root. */
static bool begin_if_enabled(const struct options *options, struct system *system)
{
	struct settings settings;
	bool is_enabled;

	settings_read(&settings);
	is_enabled = settings_enabled(&settings);
	settings_free(&settings);

	if (is_enabled)
		change_begin(options, system);
	else
		system_read(system);
	system->check = options->check;
	return is_enabled;
}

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
	struct words rebuilt __free(words) = {};
	struct inventory inventory;
	bool changed, is_enabled;

	inventory_read(&inventory, options->profiles, options->pci_dump);
	inventory.check = options->check;
	changed = import_files(&inventory, options->operands, options->operand_count, &progress);

	is_enabled = begin_if_enabled(options, &system);
	if (changed)
		apply_note_change(&system);

	/* The images are judged by the files as they now are, or would be. @system frees them. */
	system_adopt_files(&system, &inventory);
	memcpy(inventory.store, system.store, sizeof(inventory.store));

	/* Even if nothing is new: the rebuild of an earlier import may have failed. */
	if (is_enabled)
		apply_images(&system, &rebuilt);
	show_changed(&system, &rebuilt, report);

	/* A file more is a change, but one that no boot can use until the others are there too. */
	if (report && is_enabled && !has_any_whole_set(&system))
		json_put(report, "reboot_required", json_false());
	return show_inventory(&inventory, report);
}
