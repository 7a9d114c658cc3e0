// SPDX-License-Identifier: GPL-2.0-only
/*
 * Every file that may reach a card. A payload fits one Booter build only, and
 * other builds have the same size and header, so nothing short of a digest
 * will do. The names are what owners have on disk: they never change.
 */
#include "pins.h"

#define PAYLOAD_TURING	"b0ec90294d1de3c67e024631c0a11000f281470d76eed806fc24c66b7fd1ef41"
#define PAYLOAD_AMPERE	"2a0aa1f86d0b6afff5214d641d87d46dc98ef06ed908ff05d0ddbad5ffb7e197"
#define PAYLOAD_ADA	"44c36b2d6b3424e53e18f3e55db85c833655de071ce66ce42749588a4a7dc8cb"
#define GSP_610_TU10X	"73065619db9ec921d19fc4e519dd04d91a9199b525eaca9b257b89fb8c5ec52c"
#define GSP_610_GA10X	"572373620a37418f24dc16b5031c39338778c3257e48e8408de9a57291b24f3a"
#define GSP_570_GA10X	"a8c3ebeed280323aedb51c061f321e73379cce7a9ae643a33dd03915df027f7f"

/* The 610.43.03 image comes first: nearly all published hardware runs used it. */
const struct tcu_pin tcu_pins[] = {
	{ TCU_TURING, TCU_ROLE_PAYLOAD, "payload.bin", 64000, PAYLOAD_TURING },
	{ TCU_TURING, TCU_ROLE_BOOTER, "booter_load-570.144.bin", 59272,
	  "7bb181f544a942299bbf4642da6d9bb58bfed8459725094e2ace56647cd3ec8c" },
	{ TCU_TURING, TCU_ROLE_BOOTLOADER, "bootloader-570.144.bin", 4196,
	  "12e987b636c2f00fa40f42fd95097515c0817b158119c584049a37faf38f8f96" },
	{ TCU_TURING, TCU_ROLE_GENERIC_LOADER, "gen_bootloader-570.144.bin", 816,
	  "b37776a511b4a00901e4e3ac568db917086d3bf439f85bc9b3e4adc7338a0aff" },
	{ TCU_TURING, TCU_ROLE_GSP_IMAGE, "gsp-610.43.03.bin", 29352832, GSP_610_TU10X },
	{ TCU_TURING, TCU_ROLE_GSP_IMAGE, "gsp-570.144.bin", 28542040,
	  "3052aee2872182a14d8d7c069e3a14fe4642405894b24692c4aca4101dfb1809" },

	{ TCU_AMPERE, TCU_ROLE_PAYLOAD, "payload.bin", 64000, PAYLOAD_AMPERE },
	{ TCU_AMPERE, TCU_ROLE_BOOTER, "booter_load-570.144.bin", 61304,
	  "4497e3eff7e95c774b8a569d17b27c08c9650158d10b229d2be81cdcad9a085b" },
	{ TCU_AMPERE, TCU_ROLE_BOOTLOADER, "bootloader-570.144.bin", 24684,
	  "82428f532240727e95bb3083fbaaba9b2cc7b937314323f2d546ce7245f27fad" },
	{ TCU_AMPERE, TCU_ROLE_GSP_IMAGE, "gsp-610.43.03.bin", 84277400, GSP_610_GA10X },
	{ TCU_AMPERE, TCU_ROLE_GSP_IMAGE, "gsp-570.144.bin", 63571696, GSP_570_GA10X },

	{ TCU_ADA, TCU_ROLE_PAYLOAD, "payload.bin", 64000, PAYLOAD_ADA },
	{ TCU_ADA, TCU_ROLE_BOOTER, "booter_load-570.144.bin", 57720,
	  "8b293e19b637c5e22c87a2428d1c71bb13e0904e8a88ac6b3c6c1f2679c6e37a" },
	{ TCU_ADA, TCU_ROLE_BOOTLOADER, "bootloader-570.144.bin", 36972,
	  "65ab2e6b6e0fca95365c4deac79a34582abcfeb15b6ae234138f22e7183118a8" },
	{ TCU_ADA, TCU_ROLE_GSP_IMAGE, "gsp-610.43.03.bin", 84277400, GSP_610_GA10X },
	{ TCU_ADA, TCU_ROLE_GSP_IMAGE, "gsp-570.144.bin", 63571696, GSP_570_GA10X },
};

const size_t tcu_pin_count = ARRAY_SIZE(tcu_pins);

const struct tcu_pin *tcu_pin_next(enum tcu_family family, enum tcu_role role,
				   const struct tcu_pin *after)
{
	const struct tcu_pin *pin;

	for (pin = after ? after + 1 : tcu_pins; pin < tcu_pins + tcu_pin_count; pin++)
		if (pin->family == family && pin->role == role)
			return pin;
	return NULL;
}
