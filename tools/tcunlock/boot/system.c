// SPDX-License-Identifier: GPL-2.0-only
#include "lib/tree.h"
#include "logic/result.h"
#include "system.h"

#define RUNNING_RELEASE	"/proc/sys/kernel/osrelease"

static unsigned int families_of(const struct cards *cards)
{
	const struct pci_card *card;
	unsigned int families = 0;

	for_each_card(card, cards)
		if (card->model)
			families |= BIT(tcu_model_family(card->model));
	return families;
}

void system_read_now(struct system *system, const char *pci_dump)
{
	size_t i;

	*system = (struct system){ .from_dump = pci_dump, .module.targets.all = true };
	system->has_bus = cards_scan(&system->cards, pci_dump);
	system->state = must(calloc(system->cards.count + 1, sizeof(*system->state)));
	for (i = 0; i < TCU_FAMILY_COUNT; i++)
		system->has_files[i] = families_of(&system->cards) & BIT(i) &&
				       store_looks_complete(i);
	if (pci_dump) {
		system->settings.targets = xstrdup("all");
		return;
	}

	module_state_read(&system->module);
	for (i = 0; i < system->cards.count; i++)
		card_state_read(&system->state[i], system->cards.card[i].address);
	module_cards_seen(&system->seen, "*");
	module_cards_seen(&system->dead, tcu_outcome_names[TCU_OUTCOME_NEEDS_POWER_OFF]);

	modprobe_read(&system->modprobe);
	system->settings_error = settings_try_read(&system->settings);
	system->plan_is_new = plan_is_new();
	guard_read(&system->guard);

	/* Only then, since looking closer ends with a request to the firmware to delete it. */
	if (system->dead.count)
		guard_look_closer(&system->guard);
}

void system_read_boot(struct system *system)
{
	enum tcu_family family;

	system->is_untouched = !tree_has("/usr/lib/tcunlock") && !system->module.loaded &&
			       !system->settings.text;
	kernels_find(&system->kernels);
	images_search(&system->kernels, &system->unchecked);
	for (family = 0; family < TCU_FAMILY_COUNT; family++)
		if (families_of(&system->cards) & BIT(family))
			store_recall(&system->store[family], family);
}

void system_read(struct system *system)
{
	system_read_now(system, NULL);
	settings_must_be_read(system->settings_error);
	system_read_boot(system);
}

void free_system(struct system *system)
{
	size_t i;

	for (i = 0; i < TCU_FAMILY_COUNT; i++)
		store_free(&system->store[i]);
	free_unchecked(&system->unchecked);
	kernels_free(&system->kernels);
	free(system->guard.marker);
	settings_free(&system->settings);
	modprobe_free(&system->modprobe);
	free_words(&system->dead);
	free_words(&system->seen);
	free(system->module.targets_text);
	for (i = 0; i < system->cards.count; i++)
		card_state_free(&system->state[i]);
	free(system->state);
	cards_free(&system->cards);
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
