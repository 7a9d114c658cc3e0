// SPDX-License-Identifier: GPL-2.0-only
#include "host/cards.h"
#include "inventory.h"
#include "known.h"
#include "lib/output.h"
#include "sources.h"

void inventory_read(struct inventory *inventory, unsigned int also, const char *pci_dump)
{
	enum tcu_family family;
	struct cards cards;
	size_t i;

	*inventory = (struct inventory){ .wanted = also };
	cards_scan(&cards, pci_dump);
	for (i = 0; i < cards.count; i++)
		if (cards.card[i].model)
			inventory->wanted |= BIT(tcu_model_family(cards.card[i].model));
	cards_free(&cards);
	if (!inventory->wanted)
		die("no supported card is present; choose with --profile turing|ampere|ada|all");

	for (family = 0; family < TCU_FAMILY_COUNT; family++)
		if (is_wanted(inventory, family))
			store_read(&inventory->store[family], family);
}

void inventory_free(struct inventory *inventory)
{
	enum tcu_family family;

	for (family = 0; family < TCU_FAMILY_COUNT; family++)
		store_free(&inventory->store[family]);
}

bool inventory_complete(const struct inventory *inventory)
{
	enum tcu_family family;

	for (family = 0; family < TCU_FAMILY_COUNT; family++)
		if (is_wanted(inventory, family) && !store_complete(&inventory->store[family]))
			return false;
	return true;
}

static char *import_advice(const struct tcu_pin *pin)
{
	char *source __free(text) = where_to_get(pin);

	return xasprintf("The %s is needed. %s " THEN_IMPORT, role_names[pin->role], source);
}

static char *step_for_wrong(const struct store *store, const struct tcu_pin *pin)
{
	char *what __free(text) = describe_digest(store_file(store, pin)->sha256);
	char *advice __free(text) = import_advice(pin);
	const struct tcu_pin *fallback = tcu_pin_next(pin->family, pin->role, pin);
	const char *elsewhere = store_file(store, pin)->elsewhere;

	return xasprintf("%s is %s, and the module will refuse it%s. %s", elsewhere ?: pin->name,
			 what ?: "not the pinned file",
			 fallback ? " rather than fall back: replace it or remove it" : "",
			 elsewhere ? "Remove that copy, which the kernel takes first." : advice);
}

char *role_next_step(const struct store *store, enum tcu_role role)
{
	const struct tcu_pin *pin = store_choice(store, role);

	switch (pin ? store_file(store, pin)->state : FILE_OK) {
	case FILE_MISSING:
		return import_advice(pin);
	case FILE_WRONG:
		return step_for_wrong(store, pin);
	case FILE_UNREADABLE:
		return xasprintf("%s cannot be read, so it was not checked. Try again as root.",
				 store_file(store, pin)->elsewhere ?: pin->name);
	default:
		return NULL;
	}
}
