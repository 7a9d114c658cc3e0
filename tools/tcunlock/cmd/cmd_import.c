// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock firmware import: find the files that the module needs, and install them. */
#include "change/apply.h"
#include "command.h"
#include "firmware/import.h"
#include "show_change.h"
#include "show_inventory.h"

int import_command(const struct options *options)
{
	struct intent intent __free(intent) = { .check = options->check };
	json_t *report = options->json ? json_object() : NULL;
	const struct progress progress = progress_for(report);
	struct ending ending __free(ending) = {};
	struct inventory inventory;
	bool changed;
	int status;

	inventory_read(&inventory, options->profiles, options->pci_dump);
	inventory.check = options->check;
	changed = import_files(&inventory, options->operands, options->operand_count, &progress);

	apply_read(&intent);
	intent.store = options->pci_dump ? NULL : inventory.store;
	if (changed)
		apply_note_change(&intent);
	ending_find(&ending, &intent, !inventory.failed);
	show_changed(&ending, report);

	status = show_inventory(&inventory, report);
	inventory_free(&inventory);
	return status;
}
