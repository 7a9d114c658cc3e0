// SPDX-License-Identifier: GPL-2.0-only
#include <getopt.h>
#include <stddef.h>
#include <stdio.h>

#include "lib/message.h"
#include "lib/words.h"
#include "logic/models.h"
#include "options.h"

/* What getopt_long() returns for a word that is no option, given a leading '-'. */
#define NO_OPTION	1

#define EVERY_COMMAND	"root help version"
#define SYNOPSIS_WIDTH	26

#define FIELD(name)	offsetof(struct options, name)

static const struct known_option {
	const char *name;
	const char *value;	/* as --help calls it; NULL if the field is a bool */
	size_t field;
	const char *summary;
} known[] = {
	{ "yes", NULL, FIELD(yes), "agree to its plan, but not to keeping the unlock" },
	{ "run", "LABEL -- COMMAND...", FIELD(run_label), "also time your own job" },
	{ "repeat", "N", FIELD(repeat), "with --run: N timed runs, after a warm-up" },
	{ "figure", "JOB|UNIT", FIELD(figure), "with --run: use its speed: comfyui, it/s, ..." },
	{ "match", "REGEX", FIELD(match), "with --figure UNIT: the speed is REGEX's first group" },
	{ "cublas", "PATH", FIELD(cublas), "use this cuBLAS library, or the one in this folder" },
	{ "size", "N", FIELD(size), "multiply matrices of this size" },

	{ "add", NULL, FIELD(add), "these cards as well as the others" },
	{ "once", NULL, FIELD(once), "for the next boot only" },
	{ "dry-run", NULL, FIELD(dry_run), "with --once: that boot only checks" },
	{ "keep-awake", NULL, FIELD(keep_awake), "keep the GPU powered; a laptop's default" },
	{ "save-battery", NULL, FIELD(save_battery), "let an idle GPU sleep, and lose the unlock" },
	{ "reset-guard", NULL, FIELD(reset_guard), "even after an unlock hung or lost a card" },
	{ "force", NULL, FIELD(force), "in spite of doctor's blockers" },

	{ "gone", NULL, FIELD(gone), "forget the cards that you have removed" },
	{ "forget", NULL, FIELD(forget), "also remove the settings and the guard's marker" },

	{ "prometheus", NULL, FIELD(prometheus), "print metrics instead of text" },
	{ "profile", "NAME", FIELD(profile), "also turing, ampere, ada or all; repeatable" },
	{ "pci-dump", "FILE", FIELD(pci_dump), "take the cards from a saved 'lspci -x'" },
	{ "check", NULL, FIELD(check), "only say what would change" },
	{ "json", NULL, FIELD(json), "print one JSON object instead of text" },
	{ "root", "DIR", FIELD(root), "work on the system tree at DIR" },
	{ "help", NULL, FIELD(help), "print this" },
	{ "version", NULL, FIELD(version), "print the version" },
};

static unsigned int parse_profile(const char *name)
{
	enum tcu_family family;

	for (family = 0; family < TCU_FAMILY_COUNT; family++)
		if (!strcmp(name, tcu_family_names[family]))
			return BIT(family);
	if (strcmp(name, "all") != 0)
		usage_error("unknown profile '%s'", name);
	return BIT(TCU_FAMILY_COUNT) - 1;
}

static void take(struct options *options, const struct known_option *option)
{
	void *field = (char *)options + option->field;

	options->given |= BIT(option - known);
	if (option->value)
		*(const char **)field = optarg;
	else
		*(bool *)field = true;
	if (field == &options->profile)
		options->profiles |= parse_profile(optarg);
}

void options_parse(struct options *options, int argc, char **argv)
{
	struct option table[ARRAY_SIZE(known) + 1] = {};
	const char *word;
	int result, row;
	size_t i;

	/* With a value of its own for each, getopt_long() refuses an ambiguous abbreviation. */
	for (i = 0; i < ARRAY_SIZE(known); i++)
		table[i] = (struct option){ known[i].name, !!known[i].value, &row, (int)i };
	*options = (struct options){ .root = "/", .operands = must(calloc(argc, sizeof(*argv))) };

	for (word = argv[1]; (result = getopt_long(argc, argv, "-:h", table, NULL)) != -1;
	     word = argv[optind]) {
		if (!result)
			take(options, &known[row]);
		else if (result == NO_OPTION)
			options->operands[options->operand_count++] = optarg;
		else if (result == 'h')
			options->help = true;
		else if (result == ':')
			usage_error("%s needs a value", word);
		else
			usage_error("unknown option '%s'", word);
	}

	if (options->run_label)
		options->job = &argv[optind];
	while (!options->job && optind < argc)
		options->operands[options->operand_count++] = argv[optind++];
}

static bool is_taken(const struct known_option *option, const char *takes)
{
	struct words names __free(words) = {};

	words_cut(&names, takes, " ");
	words_cut(&names, EVERY_COMMAND, " ");
	return words_has(&names, option->name);
}

void options_check(const struct options *options, const char *command, const char *takes)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(known); i++)
		if (options->given & BIT(i) && !is_taken(&known[i], takes))
			usage_error("%s does not take --%s", command, known[i].name);
}

void print_help_row(const char *synopsis, const char *summary)
{
	if (strlen(synopsis) > SYNOPSIS_WIDTH)
		printf("  %s\n  %*s %s\n", synopsis, SYNOPSIS_WIDTH, "", summary);
	else
		printf("  %-*s %s\n", SYNOPSIS_WIDTH, synopsis, summary);
}

void options_print_help(const char *takes)
{
	size_t i;

	puts("\nOptions:");
	for (i = 0; i < ARRAY_SIZE(known); i++) {
		char *synopsis __free(text) = xasprintf("--%s %s", known[i].name,
							known[i].value ?: "");

		if (is_taken(&known[i], takes))
			print_help_row(synopsis, known[i].summary);
	}
}
