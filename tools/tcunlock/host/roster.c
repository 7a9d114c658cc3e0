// SPDX-License-Identifier: GPL-2.0-only
#include "lib/address.h"
#include "lib/output.h"
#include "lib/tree.h"
#include "roster.h"

#define ROSTER_FOLDER	"/var/lib/tcunlock"
#define ROSTER_NAME	"cards"
#define ROSTER_PATH	ROSTER_FOLDER "/" ROSTER_NAME

void roster_read(struct words *addresses)
{
	struct words lines __free(words) = {};
	struct tcu_address location;
	char address[ADDRESS_SIZE];
	const char *line;

	tree_lines(&lines, ROSTER_PATH);
	for_each_word(line, &lines)
		if (address_parse(&location, line))
			words_add_once(addresses, address_format(&location, address));
}

bool roster_is(const struct words *addresses)
{
	struct words known __free(words) = {};
	const char *address;

	roster_read(&known);
	for_each_word(address, addresses)
		if (!words_has(&known, address))
			return false;
	return known.count == addresses->count;
}

bool roster_write(const struct words *addresses)
{
	char *lines __free(text) = words_join(addresses, "\n");
	char *text __free(text) = xasprintf("%s\n", lines);
	int err = addresses->count ? tree_write(ROSTER_FOLDER, ROSTER_NAME, text) :
				     tree_remove(ROSTER_PATH, "/var/lib");

	if (err)
		complain("cannot write " ROSTER_PATH ": %s", strerror(-err));
	return !err;
}
