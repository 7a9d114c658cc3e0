// SPDX-License-Identifier: GPL-2.0-only
#include "known.h"
#include "lib/alloc.h"
#include "store.h"

static const struct known_file known_files[] = {
	{ TCU_TURING, KNOWN_BTL1_BOOTER, 59224,
	  "51507de61777cf46f3703a084cdfa896c21f6bc0c8af8f245bd09b2e9c49bf54" },
	{ TCU_TURING, KNOWN_BARE_BOOTLOADER, 4096,
	  "8765694cd38beaa4e2b8b1b83a31fb7aee6cb9d8b7c6bc7a86e6d931a3a056c2" },
	{ TCU_TURING, KNOWN_BARE_DESCRIPTOR, 76,
	  "9e7cca2cfdc5ce601b0adba39967850046108df6c2d23fff95578ca3f0ccbe01" },
	{ TCU_TURING, KNOWN_BARE_LOADER, 768,
	  "f21f1cfbb8fffa8067685314367fc4c50f3f84dd99eda7c19db4292d9269b9d9" },
	{ TCU_TURING, KNOWN_OLD_BOOTER, 57992,
	  "e1c574cc0734aebeae7954ad727917141d11f472e15dd206791857e63df84fda" },
	{ TCU_TURING, KNOWN_OTHER_PAYLOAD, 64000,
	  "de7288bcfb80c2d4b259a59e823c926ba0a9adcab594219cc6802c94257ce271" },

	{ TCU_AMPERE, KNOWN_BTL1_BOOTER, 61256,
	  "056cbc064a888f80717726c54d7f64fcd68044d123870c95a74f37f4975dcaa4" },
	{ TCU_AMPERE, KNOWN_BARE_BOOTLOADER, 24576,
	  "3df651acb174fd5f5561a1996965b192f50c5d763168446ed0d4ead19d895768" },
	{ TCU_AMPERE, KNOWN_BARE_DESCRIPTOR, 84,
	  "cc5a3fc1f4c47f2fe107b1b68f0176d8a448e6dec84b575e5560ccef5262bf15" },
	{ TCU_AMPERE, KNOWN_OLD_BOOTER, 59768,
	  "3ab46bf4c70d72e8fc89d98e6bdc9b83a61954a586629d26b8b5653a620237e0" },

	{ TCU_ADA, KNOWN_BTL1_BOOTER, 57672,
	  "6ee05b20e1dc244c08c052f36ef28469b8d09f4955d1fe33e48a179e11a7fd49" },
	{ TCU_ADA, KNOWN_BARE_BOOTLOADER, 36864,
	  "45d6335a8185d6ff13e8d1484cea73f68d3d13aa1c19dc080ed1c3482dd5bac0" },
	{ TCU_ADA, KNOWN_BARE_DESCRIPTOR, 84,
	  "83f8f3f1f5f9496e0ea8fc7103c2beb64d0b6de2f5ffe725f13514de5a95fa42" },
	{ TCU_ADA, KNOWN_OLD_BOOTER, 55928,
	  "7d4ef3258da016f5208cfb1b348a9a1d69aaa13c2f8d4ee8c05d66bd05b45cd6" },
};

#define KNOWN_END	(known_files + ARRAY_SIZE(known_files))

static const char * const kind_names[] = {
	[KNOWN_BTL1_BOOTER]	= "Booter in a BTL1 wrapper",
	[KNOWN_BARE_BOOTLOADER]	= "GSP bootloader's bare image",
	[KNOWN_BARE_DESCRIPTOR]	= "GSP bootloader's bare descriptor",
	[KNOWN_BARE_LOADER]	= "generic loader's bare image",
	[KNOWN_OLD_BOOTER]	= "Booter of release 535.113.01",
	[KNOWN_OTHER_PAYLOAD]	= "payload of xrip/cmp50hx-unlock",
};

const char * const role_keywords[TCU_ROLE_COUNT] = {
	[TCU_ROLE_PAYLOAD]		= "payload",
	[TCU_ROLE_BOOTER]		= "booter",
	[TCU_ROLE_BOOTLOADER]		= "bootloader",
	[TCU_ROLE_GENERIC_LOADER]	= "generic-loader",
	[TCU_ROLE_GSP_IMAGE]		= "gsp-image",
};

const char * const role_names[TCU_ROLE_COUNT] = {
	[TCU_ROLE_PAYLOAD]		= "payload",
	[TCU_ROLE_BOOTER]		= "Booter",
	[TCU_ROLE_BOOTLOADER]		= "GSP bootloader",
	[TCU_ROLE_GENERIC_LOADER]	= "generic loader",
	[TCU_ROLE_GSP_IMAGE]		= "GSP image",
};

const struct known_file *known_by_digest(const char *sha256)
{
	const struct known_file *file;

	for (file = known_files; file < KNOWN_END; file++)
		if (!strcmp(file->sha256, sha256))
			return file;
	return NULL;
}

const struct tcu_pin *pin_by_digest(const char *sha256)
{
	const struct tcu_pin *pin;

	for (pin = tcu_pins; pin < PINS_END; pin++)
		if (!strcmp(pin->sha256, sha256))
			return pin;
	return NULL;
}

const struct tcu_pin *pin_by_size(u64 size)
{
	const struct tcu_pin *pin;

	for (pin = tcu_pins; pin < PINS_END; pin++)
		if (pin->size == size)
			return pin;
	return NULL;
}

bool is_known_size(u64 size)
{
	const struct known_file *file;

	for (file = known_files; file < KNOWN_END; file++)
		if (file->size == size)
			return true;
	return false;
}

char *describe_digest(const char *sha256)
{
	const struct known_file *file = known_by_digest(sha256);
	const struct tcu_pin *pin = pin_by_digest(sha256);

	if (pin)
		return xasprintf("the %s %s", tcu_family_names[pin->family], role_names[pin->role]);
	if (file)
		return xasprintf("the %s %s", tcu_family_names[file->family],
				 kind_names[file->kind]);
	return NULL;
}
