// SPDX-License-Identifier: GPL-2.0-only
#include "host/module_state.h"
#include "lib/tree.h"
#include "logic/result.h"
#include "system.h"

#define RUNNING_RELEASE	"/proc/sys/kernel/osrelease"

void system_read(struct system *system)
{
	struct words dead __free(words) = {};

	*system = (struct system){};
	system->has_bus = cards_scan(&system->cards, NULL);
	modprobe_read(&system->modprobe);
	settings_read(&system->settings);
	guard_read(&system->guard);
	kernels_find(&system->kernels);

	/* Only then, since looking closer ends with a request to the firmware to delete it. */
	module_cards_seen(&dead, tcu_outcome_names[TCU_OUTCOME_NEEDS_POWER_OFF]);
	if (dead.count)
		guard_look_closer(&system->guard);
}

void system_read_images(struct system *system)
{
	free_unchecked(&system->unchecked);
	images_search(&system->kernels, &system->unchecked);
}

void free_system(struct system *system)
{
	enum tcu_family family;

	for (family = 0; family < TCU_FAMILY_COUNT; family++)
		store_free(&system->store[family]);
	free_unchecked(&system->unchecked);
	kernels_free(&system->kernels);
	free(system->guard.marker);
	free(system->ledger_at_begin);
	settings_free(&system->settings);
	modprobe_free(&system->modprobe);
	cards_free(&system->cards);
}

bool system_targets(const struct system *system, const struct pci_card *card)
{
	return card->model && settings_name(&system->settings, card->address);
}

void system_expected_cards(struct words *addresses, const struct system *system)
{
	struct words known __free(words) = {};
	const struct pci_card *card;
	const char *address;

	choice_missing(addresses, &system->settings);
	module_cards_seen(&known, "*");
	for_each_card(card, &system->cards)
		if (card->model)
			words_add_once(&known, card->address);
	for_each_word(address, &known)
		if (settings_name(&system->settings, address))
			words_add_once(addresses, address);
}

unsigned int system_families(const struct system *system)
{
	unsigned int families = 0;
	const struct pci_card *card;

	for_each_card(card, &system->cards)
		if (system_targets(system, card))
			families |= BIT(tcu_model_family(card->model));
	return families;
}

static const struct kernel *kernel_named_in(const struct system *system, const char *path)
{
	char *release __free(text) = tree_line("%s", path);

	return kernel_named(&system->kernels, release);
}

const struct kernel *system_kernel(const struct system *system)
{
	return kernel_named_in(system, RUNNING_RELEASE) ?: system_next_kernel(system);
}

const struct kernel *system_next_kernel(const struct system *system)
{
	static const struct kernel none = { .release = "" };
	const struct kernel *running = kernel_named_in(system, RUNNING_RELEASE);
	const struct kernel *kernel, *newest = &none;

	/* Arch has several kinds side by side, such as linux-lts, and one release of each. */
	if (running && running->pkgbase)
		newest = running;
	else
		for_each_kernel(kernel, &system->kernels)
			if (strverscmp(kernel->release, newest->release) > 0)
				newest = kernel;

	/* Proxmox lets its owner pin one, for a boot or for good. */
	return kernel_named_in(system, "/etc/kernel/next-boot-pin") ?:
	       kernel_named_in(system, "/etc/kernel/proxmox-boot-pin") ?: newest;
}

const struct store *system_store(struct system *system, enum tcu_family family)
{
	struct store *store = &system->store[family];

	if (!store->files)
		store_recall(store, family);
	return store;
}

void system_adopt_files(struct system *system, struct inventory *inventory)
{
	enum tcu_family family;

	for (family = 0; family < TCU_FAMILY_COUNT; family++) {
		store_free(&system->store[family]);
		system->store[family] = inventory->store[family];
		inventory->store[family] = (struct store){};
	}
}
