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

static const u16 without_run[] = {
	0x1e82, 0x1e90, 0x1e91, 0x1ec2, 0x1ec7, 0x1ed0, 0x1ed3, 0x1f02, 0x1f08, 0x1f10, 0x1f11,
	0x1f12, 0x1f42, 0x1f47, 0x1f50, 0x1f51, 0x1f54, 0x1f55, 0x2207, 0x249c, 0x24a0, 0x24c7,
	0x24dd, 0x2508, 0x2521, 0x2523, 0x2544, 0x2563, 0x2582, 0x25a7, 0x25a9, 0x25ab, 0x25e0,
	0x25e5, 0x25ed, 0x2717, 0x2788, 0x2808, 0x2822, 0x28a3, 0x28e3,
};

const struct history *history_of(u16 device)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(histories); i++)
		if (histories[i].device == device)
			return &histories[i];
	return NULL;
}

bool has_published_run(u16 device)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(without_run); i++)
		if (without_run[i] == device)
			return false;
	return true;
}
