// SPDX-License-Identifier: GPL-2.0-only
/* The command line. A new command is a file in cmd/ and a row in commands[]. */
#include <getopt.h>
#include <limits.h>
#include <stdio.h>

#include "base/memo.h"
#include "cmd/command.h"
#include "cmd/monitor.h"
#include "lib/alloc.h"
#include "lib/output.h"
#include "lib/root.h"
#include "logic/models.h"
#include "logic/version.h"

/* What getopt_long() returns for a word that is no option, given a leading '-'. */
#define OPT_WORD	1

#define SYNOPSIS_WIDTH	26

enum {
	OPT_JSON = UCHAR_MAX + 1, OPT_PCI_DUMP, OPT_PROFILE, OPT_ONCE, OPT_DRY_RUN, OPT_KEEP_AWAKE,
	OPT_SAVE_BATTERY, OPT_RESET_GUARD, OPT_FORCE, OPT_FORGET,
	OPT_ADD, OPT_GONE, OPT_PROMETHEUS, OPT_YES, OPT_RUN,
	OPT_REPEAT, OPT_FIGURE, OPT_MATCH, OPT_CUBLAS, OPT_SIZE, OPT_CHECK, OPT_ROOT, OPT_VERSION
};

/* The options before OPT_ROOT mean something to some commands only. */
#define TAKES(option)	BIT((option) - OPT_JSON)

/* What a configuration tool needs of every command that changes the system. */
#define TAKES_CHANGE	(TAKES(OPT_JSON) | TAKES(OPT_CHECK))

static const struct option known[] = {
	{ "json", no_argument, NULL, OPT_JSON },
	{ "check", no_argument, NULL, OPT_CHECK },
	{ "root", required_argument, NULL, OPT_ROOT },
	{ "pci-dump", required_argument, NULL, OPT_PCI_DUMP },
	{ "profile", required_argument, NULL, OPT_PROFILE },
	{ "once", no_argument, NULL, OPT_ONCE },
	{ "dry-run", no_argument, NULL, OPT_DRY_RUN },
	{ "keep-awake", no_argument, NULL, OPT_KEEP_AWAKE },
	{ "save-battery", no_argument, NULL, OPT_SAVE_BATTERY },
	{ "reset-guard", no_argument, NULL, OPT_RESET_GUARD },
	{ "force", no_argument, NULL, OPT_FORCE },
	{ "add", no_argument, NULL, OPT_ADD },
	{ "gone", no_argument, NULL, OPT_GONE },
	{ "forget", no_argument, NULL, OPT_FORGET },
	{ "prometheus", no_argument, NULL, OPT_PROMETHEUS },
	{ "yes", no_argument, NULL, OPT_YES },
	{ "run", required_argument, NULL, OPT_RUN },
	{ "repeat", required_argument, NULL, OPT_REPEAT },
	{ "figure", required_argument, NULL, OPT_FIGURE },
	{ "match", required_argument, NULL, OPT_MATCH },
	{ "cublas", required_argument, NULL, OPT_CUBLAS },
	{ "size", required_argument, NULL, OPT_SIZE },
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, OPT_VERSION },
	{}
};

struct command {
	const char *group;		/* the first word of two, or NULL */
	const char *name;
	const char *operands;
	int min_operands;
	int max_operands;
	unsigned int takes;
	const char *summary;
	int (*run)(const struct options *options);
};

static const struct command commands[] = {
	{
		.name = "try",
		.operands = "[ADDRESS...]",
		.max_operands = INT_MAX,
		.takes = TAKES(OPT_JSON) | TAKES(OPT_YES) | TAKES(OPT_RUN) | TAKES(OPT_REPEAT) |
			 TAKES(OPT_FIGURE) | TAKES(OPT_MATCH) | TAKES(OPT_CUBLAS) | TAKES(OPT_SIZE),
		.summary = "unlock now and measure the gain; then offer to keep it",
		.run = try_command,
	}, {
		.name = "status",
		.takes = TAKES(OPT_JSON) | TAKES(OPT_PCI_DUMP) | TAKES(OPT_PROMETHEUS),
		.summary = "each NVIDIA card's rate, and what to do next",
		.run = status_command,
	}, {
		.name = "doctor",
		.takes = TAKES(OPT_JSON),
		.summary = "what would spoil the next boot's unlock, and the fix",
		.run = doctor_command,
	}, {
		.name = "enable",
		.operands = "[all|ADDRESS...]",
		.max_operands = INT_MAX,
		.takes = TAKES_CHANGE | TAKES(OPT_ONCE) | TAKES(OPT_DRY_RUN) |
			 TAKES(OPT_KEEP_AWAKE) | TAKES(OPT_SAVE_BATTERY) | TAKES(OPT_RESET_GUARD) |
			 TAKES(OPT_FORCE) | TAKES(OPT_ADD),
		.summary = "unlock at boot",
		.run = enable_command,
	}, {
		.name = "disable",
		.operands = "[ADDRESS...]",
		.max_operands = INT_MAX,
		.takes = TAKES_CHANGE | TAKES(OPT_FORGET) | TAKES(OPT_GONE),
		.summary = "stop unlocking at boot: these cards, or all",
		.run = disable_command,
	}, {
		.name = "setup",
		.operands = "[PATH...]",
		.max_operands = INT_MAX,
		.takes = TAKES_CHANGE,
		.summary = "finish an installation: import the files, and check",
		.run = setup_command,
	}, {
		.name = "report",
		.takes = TAKES(OPT_JSON),
		.summary = "print a bug or compatibility report, in Markdown",
		.run = report_command,
	}, {
		.group = "firmware",
		.name = "import",
		.operands = "[PATH...]",
		.max_operands = INT_MAX,
		.takes = TAKES_CHANGE | TAKES(OPT_PCI_DUMP) | TAKES(OPT_PROFILE),
		.summary = "find the files that the module needs, and install them",
		.run = import_command,
	}, {
		.group = "firmware",
		.name = "list",
		.takes = TAKES(OPT_JSON) | TAKES(OPT_PCI_DUMP) | TAKES(OPT_PROFILE),
		.summary = "check the installed files (uncompressed ones only)",
		.run = list_command,
	}, {
		.name = "rom",
		.operands = "FILE",
		.min_operands = 1,
		.max_operands = 1,
		.takes = TAKES(OPT_JSON),
		.summary = "run the module's parser on a VBIOS dump",
		.run = rom_command,
	}, {
		.group = "monitor",
		.name = "boot",
		.operands = "[SECONDS]",
		.max_operands = 1,
		.summary = "for systemd: fail if an enabled card is not at full rate",
		.run = monitor_boot_command,
	}, {
		.group = "monitor",
		.name = "update",
		.summary = "for package managers: warn if the next boot will not unlock",
		.run = monitor_update_command,
	}, {
		.group = "monitor",
		.name = "export",
		.operands = "FOLDER",
		.min_operands = 1,
		.max_operands = 1,
		.summary = "for the timer: write the metrics to FOLDER/tcunlock.prom",
		.run = monitor_export_command,
	},
};

static const struct command no_command = {
	.name = "tcunlock alone",
	.takes = TAKES(OPT_JSON),
	.run = overview_command,
};

static const char options_help[] =
	"Options, before or after the command:\n"
	"  --json                     print one JSON object instead of text\n"
	"  --check                    enable, disable, setup, import: only say what would change\n"
	"  --root DIR                 work on the system tree at DIR\n"
	"  --pci-dump FILE            status, firmware: take the cards from a saved 'lspci -x'\n"
	"  --profile NAME             firmware: also turing, ampere, ada or all; repeatable\n"
	"  --add                      enable: these cards as well as the others\n"
	"  --once                     enable: for the next boot only\n"
	"  --dry-run                  enable --once: that boot only checks\n"
	"  --keep-awake               enable: keep an unlocked GPU powered; a laptop's default\n"
	"  --save-battery             enable: let it power down when idle, and lose the unlock\n"
	"  --reset-guard              enable: even though an earlier unlock hung or lost a card\n"
	"  --force                    enable: in spite of doctor's blockers\n"
	"  --gone                     disable: forget the cards that you have removed\n"
	"  --forget                   disable: also remove the settings and the guard's marker\n"
	"  --prometheus               status: print metrics instead of text\n"
	"  --yes                      try: agree to its plan, but not to keeping the unlock\n"
	"  --run LABEL -- COMMAND...  try: also time your own job, before and after\n"
	"  --repeat N                 try --run: N timed runs of the job, after a warm-up\n"
	"  --figure JOB|UNIT          try --run: use the speed that it prints, such as comfyui\n"
	"                             or it/s; end a server with Ctrl-C\n"
	"  --match REGEX              try --figure UNIT: the speed is in REGEX's first group\n"
	"  --cublas PATH              try: use this cuBLAS library, or the one in this folder\n"
	"  --size N                   try: GEMMs of this size\n"
	"  -h, --help                 print this\n"
	"  --version                  print the version\n"
	"\n"
	"Exit status: 0 good, 1 something is wrong with the system or a file, 2 usage.\n";

static char *synopsis(const struct command *command)
{
	return xasprintf("%s%s%s%s%s", command->group ?: "", command->group ? " " : "",
			 command->name, command->operands ? " " : "", command->operands ?: "");
}

static void print_help(void)
{
	size_t i;

	puts("Usage: tcunlock [OPTION...] [COMMAND]\n\n"
	     "With no command, it says where you stand and what to do next.\n\nCommands:");
	for (i = 0; i < ARRAY_SIZE(commands); i++) {
		char *text = synopsis(&commands[i]);

		if (strlen(text) > SYNOPSIS_WIDTH) {
			printf("  %s\n", text);
			*text = '\0';
		}
		printf("  %-*s %s\n", SYNOPSIS_WIDTH, text, commands[i].summary);
		free(text);
	}
	printf("\n%s", options_help);
}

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

/* Returns false if there is no command to run, after --help or --version. */
static bool parse_options(struct options *options, int argc, char **argv)
{
	for (;;) {
		const char *word = argv[optind];
		int option = getopt_long(argc, argv, "-:h", known, NULL);

		if (option >= OPT_JSON && option < OPT_ROOT)
			options->given |= TAKES(option);

		switch (option) {
		case -1:
			if (options->run_label)
				options->job = &argv[optind];
			while (!options->job && optind < argc)
				options->operands[options->operand_count++] = argv[optind++];
			return true;
		case OPT_WORD:
			options->operands[options->operand_count++] = optarg;
			break;
		case OPT_JSON:
			options->json = true;
			break;
		case OPT_CHECK:
			options->check = true;
			break;
		case OPT_ONCE:
			options->once = true;
			break;
		case OPT_DRY_RUN:
			options->dry_run = true;
			break;
		case OPT_KEEP_AWAKE:
			options->keep_awake = true;
			break;
		case OPT_SAVE_BATTERY:
			options->save_battery = true;
			break;
		case OPT_RESET_GUARD:
			options->reset_guard = true;
			break;
		case OPT_FORCE:
			options->force = true;
			break;
		case OPT_ADD:
			options->add = true;
			break;
		case OPT_GONE:
			options->gone = true;
			break;
		case OPT_FORGET:
			options->forget = true;
			break;
		case OPT_PROMETHEUS:
			options->prometheus = true;
			break;
		case OPT_YES:
			options->yes = true;
			break;
		case OPT_RUN:
			options->run_label = optarg;
			break;
		case OPT_REPEAT:
			options->repeat = optarg;
			break;
		case OPT_FIGURE:
			options->figure = optarg;
			break;
		case OPT_MATCH:
			options->match = optarg;
			break;
		case OPT_CUBLAS:
			options->cublas = optarg;
			break;
		case OPT_SIZE:
			options->size = optarg;
			break;
		case OPT_ROOT:
			options->root = optarg;
			break;
		case OPT_PCI_DUMP:
			options->pci_dump = optarg;
			break;
		case OPT_PROFILE:
			options->profiles |= parse_profile(optarg);
			break;
		case 'h':
			print_help();
			return false;
		case OPT_VERSION:
			puts("tcunlock " TCU_VERSION);
			return false;
		case ':':
			usage_error("%s needs a value", word);
		default:
			usage_error("unknown option '%s'", word);
		}
	}
}

static int run(const struct command *command, const struct options *options)
{
	const struct option *option;
	int status;

	if (options->operand_count < command->min_operands)
		usage_error("%s needs %s", command->name, command->operands);
	if (options->operand_count > command->max_operands)
		usage_error("unexpected argument '%s'", options->operands[command->max_operands]);
	for (option = known; option->name; option++)
		if (option->val >= OPT_JSON &&
		    options->given & ~command->takes & TAKES(option->val))
			usage_error("%s does not take --%s", command->name, option->name);

	output_init(options->json);
	root_init(options->root);
	status = options->prometheus ? metrics_command(options) : command->run(options);

	if (!options->check && options->forget)
		memo_erase();
	else if (!options->check)
		memo_save();
	return status;
}

static int dispatch(struct options options)
{
	char **words = options.operands;
	bool is_group = false;
	size_t i;

	if (!options.operand_count)
		return run(&no_command, &options);

	for (i = 0; i < ARRAY_SIZE(commands); i++) {
		const struct command *command = &commands[i];
		int length = command->group ? 2 : 1;

		if (command->group) {
			if (strcmp(words[0], command->group) != 0)
				continue;
			is_group = true;
		}
		if (options.operand_count >= length && !strcmp(words[length - 1], command->name)) {
			options.operands += length;
			options.operand_count -= length;
			return run(command, &options);
		}
	}

	if (!is_group)
		usage_error("unknown command '%s'", words[0]);
	if (options.operand_count == 1)
		usage_error("%s needs a subcommand", words[0]);
	usage_error("unknown command '%s %s'", words[0], words[1]);
}

int main(int argc, char **argv)
{
	struct options options = { .root = "/", .operands = xmalloc(argc * sizeof(*argv)) };
	int status = EXIT_SUCCESS;

	if (parse_options(&options, argc, argv))
		status = dispatch(options);
	free(options.operands);

	if (fflush(stdout) || ferror(stdout)) {
		complain("cannot write to standard output");
		return EXIT_FAILURE;
	}
	return status;
}
