// SPDX-License-Identifier: GPL-2.0-only
#include "import.h"
#include "lib/cleanup.h"
#include "search.h"

static bool install(struct inventory *inventory, const struct tcu_pin *pin,
		    const struct find *find, const struct progress *progress)
{
	struct store *store = &inventory->store[pin->family];
	bool replaced = store_file(store, pin)->state != FILE_MISSING;

	/* The fault is then in a copy that comes first, and writing ours again would not help. */
	if (store_has_own(store, pin))
		return false;

	if (inventory->check) {
		store_pretend(store, pin);
	} else if (!store_install(store, pin, &find->blob)) {
		inventory->failed = true;
		return false;
	}
	progress_installed(progress, pin, find->path, replaced, inventory->check);
	return true;
}

/* Install the best file found for @role, unless one as good is there already. */
static bool fill_role(struct inventory *inventory, enum tcu_family family, enum tcu_role role,
		      const struct finds *finds, const struct progress *progress)
{
	const struct tcu_pin *pin = NULL;

	while ((pin = tcu_pin_next(family, role, pin))) {
		const struct find *find = find_by_digest(finds, pin->sha256);

		if (store_file(&inventory->store[family], pin)->state == FILE_OK)
			break;
		if (find)
			return install(inventory, pin, find, progress);
	}
	return false;
}

bool import_files(struct inventory *inventory, char * const *paths, int count,
		  const struct progress *progress)
{
	struct finds finds __free(finds) = { .inventory = inventory };
	enum tcu_family family;
	bool changed = false;
	enum tcu_role role;

	inventory->failed |= !search_run(&finds, paths, count, progress);
	for (family = 0; family < TCU_FAMILY_COUNT; family++)
		for (role = 0; is_wanted(inventory, family) && role < TCU_ROLE_COUNT; role++)
			changed |= fill_role(inventory, family, role, &finds, progress);
	return changed;
}
