// SPDX-License-Identifier: GPL-2.0-only
#include "known.h"
#include "sources.h"

#define FROM_PUBLISHER \
	"Get the payload from %s on GitHub. Run that project's 'make assets' or install its %s package."
#define FROM_NVIDIA \
	"NVIDIA's files come with the payload, and with a recent linux-firmware (in Debian, firmware-nvidia-graphics)."

static const struct {
	const char *payload;		/* its publisher's name for it */
	const char *publisher;
	const char *package;
} sources[TCU_FAMILY_COUNT] = {
	[TCU_TURING] = {
		.payload = "v67-tu102-610.43.03.bin",
		.publisher = "nlzy/turing-unlock 2.0.0",
		.package = "turing-unlock-firmware",
	},
	[TCU_AMPERE] = {
		.payload = "v67-ga102-610.43.03.bin",
		.publisher = "JustAResearcher/gpu-unlock-ada 1.1.1",
		.package = "gpu-unlock-firmware",
	},
	[TCU_ADA] = {
		.payload = "v67-ad102-610.43.03-four-plm.bin",
		.publisher = "JustAResearcher/gpu-unlock-ada 1.1.1",
		.package = "gpu-unlock-firmware",
	},
};

const char *payload_name(enum tcu_family family)
{
	return sources[family].payload;
}

const char *payload_publisher(enum tcu_family family)
{
	return sources[family].publisher;
}

char *where_to_get(const struct tcu_pin *pin)
{
	if (pin->role != TCU_ROLE_PAYLOAD)
		return xstrdup(FROM_NVIDIA);
	return xasprintf(FROM_PUBLISHER, sources[pin->family].publisher,
			 sources[pin->family].package);
}

static char *list_roles(enum tcu_family family, unsigned int roles)
{
	struct words names __free(words) = {};
	enum tcu_role role;

	for (role = 0; role < TCU_ROLE_COUNT; role++) {
		if (!(roles & BIT(role)))
			continue;
		if (role == TCU_ROLE_PAYLOAD)
			words_add(&names, "%s (%s)", role_names[role], sources[family].payload);
		else
			words_add(&names, "%s", role_names[role]);
	}
	return words_join(&names, ", ");
}

void describe_missing(struct words *sentences, const unsigned int missing[TCU_FAMILY_COUNT])
{
	enum tcu_family family;
	enum tcu_role role;

	for (family = 0; family < TCU_FAMILY_COUNT; family++) {
		char *list __free(text) = list_roles(family, missing[family]);

		if (missing[family])
			words_add(sentences, "Still missing for %s: %s.", tcu_family_names[family],
				  list);
	}

	for (role = 0; role < TCU_ROLE_COUNT; role++) {
		for (family = 0; family < TCU_FAMILY_COUNT; family++) {
			char *source __free(text) = NULL;

			if (!(missing[family] & BIT(role)))
				continue;
			source = where_to_get(tcu_pin_next(family, role, NULL));
			words_add_once(sentences, source);
		}
	}
}
