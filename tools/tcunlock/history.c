// SPDX-License-Identifier: GPL-2.0-only
#include "history.h"

#define NO_GAIN		"card-no-gain"
#define LOSES_UNLOCK	"card-loses-unlock"

static const struct history histories[] = {
	{ 0x1e02, true, NO_GAIN,
	  "It is at full rate from the factory, so there is nothing to gain." },
	{ 0x2205, true, NO_GAIN,
	  "This OEM RTX 3080 Ti is reported to take the unlock and run no faster." },
	{ 0x25a0, true, LOSES_UNLOCK,
	  "In the published run, the cap came back as soon as the driver started." },
	{ 0x25ec, true, LOSES_UNLOCK,
	  "In the published run, the cap came back as soon as the driver started." },
	{ 0x1f15, false, LOSES_UNLOCK,
	  "One laptop kept the unlock; another lost it when the driver started." },
	{ 0x2757, false, NO_GAIN,
	  "One laptop doubled its rate; another ran no faster, perhaps from power saving." },
};

const struct history *history_of(u16 device)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(histories); i++)
		if (histories[i].device == device)
			return &histories[i];
	return NULL;
}
