// SPDX-License-Identifier: GPL-2.0-only
#include "convert.h"
#include "finds.h"
#include "lib/alloc.h"

void free_finds(struct finds *finds)
{
	while (finds->newest) {
		struct find *find = finds->newest;

		finds->newest = find->next;
		blob_free(&find->blob);
		free(find->path);
		free(find);
	}
}

const struct find *find_by_digest(const struct finds *finds, const char *sha256)
{
	const struct find *find;

	for (find = finds->newest; find; find = find->next)
		if (!strcmp(find->sha256, sha256))
			return find;
	return NULL;
}

const struct find *find_part(const struct finds *finds, enum tcu_family family,
			     enum known_kind kind)
{
	const struct find *find;

	for (find = finds->newest; find; find = find->next) {
		const struct known_file *known = known_by_digest(find->sha256);

		if (known && known->family == family && known->kind == kind)
			break;
	}
	return find;
}

static bool have(const struct finds *finds, const struct tcu_pin *pin)
{
	return find_by_digest(finds, pin->sha256) ||
	       store_file(&finds->inventory->store[pin->family], pin)->state == FILE_OK;
}

bool finds_need(const struct finds *finds, const struct tcu_pin *pin)
{
	const struct tcu_pin *rival = NULL;

	if (!is_wanted(finds->inventory, pin->family))
		return false;
	do {
		rival = tcu_pin_next(pin->family, pin->role, rival);
		if (have(finds, rival))
			return false;
	} while (rival != pin);
	return true;
}

size_t finds_largest_need(const struct finds *finds)
{
	const struct tcu_pin *pin;
	size_t largest = 0;

	for (pin = tcu_pins; pin < PINS_END; pin++)
		if (pin->size > largest && finds_need(finds, pin))
			largest = pin->size;
	return largest;
}

void finds_add(struct finds *finds, const char *sha256, struct blob *blob, const char *path)
{
	struct find *find;

	if (find_by_digest(finds, sha256)) {
		blob_free(blob);
		return;
	}
	find = xmalloc(sizeof(*find));
	*find = (struct find){ finds->newest, sha256, *blob, xstrdup(path) };
	*blob = (struct blob){};
	finds->newest = find;
}

/* store_install() checks the digest that this takes on trust. */
static void keep_converted(struct finds *finds, enum tcu_family family, enum tcu_role role,
			   struct blob blob, const struct find *from)
{
	finds_add(finds, tcu_pin_next(family, role, NULL)->sha256, &blob, from->path);
}

void finds_convert(struct finds *finds, enum tcu_family family)
{
	const struct find *booter = find_part(finds, family, KNOWN_BTL1_BOOTER);
	const struct find *loader = find_part(finds, family, KNOWN_BARE_LOADER);
	const struct find *image = find_part(finds, family, KNOWN_BARE_BOOTLOADER);
	const struct find *descriptor = find_part(finds, family, KNOWN_BARE_DESCRIPTOR);

	if (booter)
		keep_converted(finds, family, TCU_ROLE_BOOTER,
			       convert_booter(&booter->blob, family), booter);
	if (loader)
		keep_converted(finds, family, TCU_ROLE_GENERIC_LOADER,
			       convert_generic_loader(&loader->blob), loader);
	if (image && descriptor)
		keep_converted(finds, family, TCU_ROLE_BOOTLOADER,
			       convert_bootloader(&image->blob, &descriptor->blob), image);
}
