// SPDX-License-Identifier: GPL-2.0-only
/* Reading the host's memory, and comparing it with what belongs there. */
#include <string.h>

#include "model.h"

#define DMA_LIMIT	(4 * GIB)

/* For looking at what the host has prepared, where real hardware would not read. */
bool dma_peek(struct card *card, const char *what, u64 address, void *to, size_t size)
{
	if (!address || address % FALCON_BLOCK)
		return violation(card, V_DMA_ADDRESS, "%s at %#llx: null or not aligned to 256",
				 what, address);
	if (address >= DMA_LIMIT || size > DMA_LIMIT - address)
		return violation(card, V_DMA_ADDRESS, "%s at %#llx: above 4 GiB", what, address);
	if (!card->host.dma_read(card->host.context, address, to, size))
		return violation(card, V_DMA_ADDRESS, "%s at %#llx: not memory", what, address);
	return true;
}

bool dma_read(struct card *card, const char *what, u64 address, void *to, size_t size)
{
	if (!config_bus_master(card))
		return violation(card, V_NO_BUS_MASTER, "cannot read %s", what);
	return dma_peek(card, what, address, to, size);
}

static bool compare(struct card *card, enum violation kind, const char *what, const u8 *found,
		    struct blob expected, size_t start)
{
	size_t at = 0;

	if (!memcmp(found, expected.data, expected.size))
		return true;
	while (found[at] == expected.data[at])
		at++;
	return violation(card, kind, "byte %#zx of %s is %#x, not %#x", start + at, what, found[at],
			 expected.data[at]);
}

bool expect_bytes(struct card *card, enum violation kind, const char *what, const u8 *found,
		  struct blob expected)
{
	return compare(card, kind, what, found, expected, 0);
}

bool dma_expect(struct card *card, enum violation kind, const char *what, u64 address,
		struct blob expected)
{
	u8 page[GPU_PAGE] = {};

	for (size_t at = 0; at < expected.size; at += GPU_PAGE) {
		size_t size = expected.size - at < GPU_PAGE ? expected.size - at : GPU_PAGE;

		if (!dma_read(card, what, address + at, page, size) ||
		    !compare(card, kind, what, page, blob_slice(expected, at, size), at))
			return false;
	}
	return true;
}
