// SPDX-License-Identifier: GPL-2.0-only
/* The targets= parameter. */
#include "targets.h"

#define MAX_DIGITS	8
#define MAX_BUS		0xff
#define MAX_SLOT	0x1f
#define MAX_FUNCTION	7

static int hex_digit(char c)
{
	if (c >= '0' && c <= '9')
		return c - '0';
	if (c >= 'a' && c <= 'f')
		return c - 'a' + 10;
	if (c >= 'A' && c <= 'F')
		return c - 'A' + 10;
	return -1;
}

static bool take_hex(const char **text, u32 *value)
{
	int digits;

	*value = 0;
	for (digits = 0; digits < MAX_DIGITS && hex_digit(**text) >= 0; digits++)
		*value = *value << 4 | hex_digit(*(*text)++);
	return digits;
}

static bool take_char(const char **text, char c)
{
	if (**text != c)
		return false;
	(*text)++;
	return true;
}

static bool take_address(const char **text, struct tcu_address *address)
{
	u32 domain = 0, bus, slot, function;

	if (!take_hex(text, &bus) || !take_char(text, ':') || !take_hex(text, &slot))
		return false;
	if (take_char(text, ':')) {
		domain = bus;
		bus = slot;
		if (!take_hex(text, &slot))
			return false;
	}
	if (!take_char(text, '.') || !take_hex(text, &function))
		return false;
	if (bus > MAX_BUS || slot > MAX_SLOT || function > MAX_FUNCTION)
		return false;

	*address = (struct tcu_address){ domain, bus, slot, function };
	return !**text || **text == ',';
}

int tcu_targets_parse(struct tcu_targets *targets, const char *text, const char **bad)
{
	targets->all = !strcmp(text, "all");
	targets->count = 0;
	if (targets->all || !strcmp(text, "none"))
		return 0;

	do {
		*bad = text;
		if (targets->count == TCU_MAX_TARGETS)
			return -E2BIG;
		if (!take_address(&text, &targets->addresses[targets->count]))
			return -EINVAL;
		targets->count++;
	} while (take_char(&text, ','));
	return 0;
}

bool tcu_targets_match(const struct tcu_targets *targets, const struct tcu_address *address)
{
	unsigned int i;

	for (i = 0; i < targets->count; i++) {
		const struct tcu_address *target = &targets->addresses[i];

		if (target->domain == address->domain && target->bus == address->bus &&
		    target->slot == address->slot && target->function == address->function)
			return true;
	}
	return targets->all;
}
