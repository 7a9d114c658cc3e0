// SPDX-License-Identifier: GPL-2.0-only
#include "host/child.h"
#include "lib/address.h"
#include "lib/run.h"
#include "tuning.h"

#define QUERY \
	"nvidia-smi --format=csv,noheader,nounits " \
	"--query-gpu=pci.bus_id,power.limit,power.default_limit,persistence_mode"

enum { BUS_ID, LIMIT, DEFAULT_LIMIT, PERSISTENCE, FIELD_COUNT };

static void add_card(struct words *settings, const char *line, bool has_daemon)
{
	struct words fields __free(words) = {};
	struct tcu_address location;
	char address[ADDRESS_SIZE];
	double limit, usual;

	words_cut(&fields, line, ",");
	if (fields.count != FIELD_COUNT || !address_parse(&location, fields.word[BUS_ID]))
		return;
	address_format(&location, address);

	/* This comes first, since the driver may forget the limit of a card that nothing holds. */
	if (matches(fields.word[PERSISTENCE], "*Enabled"))
		words_add(settings, "-i %s -pm 1", address);
	else if (has_daemon && matches(fields.word[PERSISTENCE], "*Disabled"))
		words_add(settings, "-i %s -pm 0", address);

	/* A value that the card does not have is words in brackets, which read as 0. */
	limit = strtod(fields.word[LIMIT], NULL);
	usual = strtod(fields.word[DEFAULT_LIMIT], NULL);
	if (limit > 0 && limit != usual)
		words_add(settings, "-i %s -pl %g", address, limit);
}

bool tuning_read(struct words *settings, bool has_daemon)
{
	struct words lines __free(words) = {};
	struct words argv __free(words) = {};
	char *output __free(text) = NULL;
	const char *line;
	int status;

	if (!has_program("nvidia-smi"))
		return true;
	words_cut(&argv, QUERY, " ");
	status = child_run(&argv, &output);
	words_cut(&lines, output, "\n");
	for_each_word(line, &lines)
		add_card(settings, line, has_daemon);
	return !status;
}
