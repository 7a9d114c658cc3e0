// SPDX-License-Identifier: GPL-2.0-only
/* The command line. A new command is a file in cmd/ and a row in commands[]. */
#include <limits.h>
#include <stdio.h>

#include "base/memo.h"
#include "cmd/command.h"
#include "lib/alloc.h"
#include "lib/output.h"
#include "lib/root.h"
#include "lib/words.h"
#include "logic/portable.h"
#include "options.h"

/* The owner has no use for these. */
#define HOOKS_COMMANDS	"monitor *"

struct command {
	const char *name;		/* one word, or two */
	const char *operands;
	int min_operands;
	int max_operands;
	const char *takes;		/* see options.h */
	const char *summary;
	int (*run)(const struct options *options);
};

static const struct command commands[] = {
	{
		.name = "try",
		.operands = "[ADDRESS...]",
		.max_operands = INT_MAX,
		.takes = "yes run repeat figure match cublas size json",
		.summary = "unlock now and measure the gain; then offer to keep it",
		.run = try_command,
	}, {
		.name = "status",
		.takes = "prometheus pci-dump json",
		.summary = "each NVIDIA card's rate, and what to do next",
		.run = status_command,
	}, {
		.name = "doctor",
		.takes = "json",
		.summary = "what would spoil the next boot's unlock, and the fix",
		.run = doctor_command,
	}, {
		.name = "enable",
		.operands = "[all|ADDRESS...]",
		.max_operands = INT_MAX,
		.takes = "add once dry-run keep-awake save-battery reset-guard force check json",
		.summary = "unlock at boot",
		.run = enable_command,
	}, {
		.name = "disable",
		.operands = "[ADDRESS...]",
		.max_operands = INT_MAX,
		.takes = "gone forget check json",
		.summary = "stop unlocking at boot: these cards, or all",
		.run = disable_command,
	}, {
		.name = "setup",
		.operands = "[PATH...]",
		.max_operands = INT_MAX,
		.takes = "check json",
		.summary = "finish an installation: import the files, and check",
		.run = setup_command,
	}, {
		.name = "report",
		.takes = "json",
		.summary = "print a bug or compatibility report, in Markdown",
		.run = report_command,
	}, {
		.name = "firmware import",
		.operands = "[PATH...]",
		.max_operands = INT_MAX,
		.takes = "profile pci-dump check json",
		.summary = "find the files that the module needs, and install them",
		.run = import_command,
	}, {
		.name = "firmware list",
		.takes = "profile pci-dump json",
		.summary = "check the installed files (uncompressed ones only)",
		.run = list_command,
	}, {
		.name = "rom",
		.operands = "FILE",
		.min_operands = 1,
		.max_operands = 1,
		.takes = "json",
		.summary = "run the module's parser on a VBIOS dump",
		.run = rom_command,
	}, {
		.name = "monitor boot",
		.operands = "[SECONDS]",
		.max_operands = 1,
		.takes = "",
		.summary = "for systemd: fail if an enabled card is not at full rate",
		.run = monitor_boot_command,
	}, {
		.name = "monitor update",
		.takes = "",
		.summary = "for package managers: warn if the next boot will not unlock",
		.run = monitor_update_command,
	}, {
		.name = "monitor export",
		.operands = "FOLDER",
		.min_operands = 1,
		.max_operands = 1,
		.takes = "",
		.summary = "for the timer: write the metrics to FOLDER/tcunlock.prom",
		.run = monitor_export_command,
	},
};

static const struct command no_command = {
	.name = "tcunlock alone",
	.takes = "json",
	.run = overview_command,
};

/* Of the commands whose names match @pattern. */
static void print_help(const char *pattern)
{
	const struct command *command;

	puts("Usage: tcunlock [COMMAND] [OPTION...]\n");
	for (command = commands; command < commands + ARRAY_SIZE(commands); command++) {
		char *synopsis __free(text) = xasprintf("%s %s", command->name,
							command->operands ?: "");

		if (matches(command->name, pattern))
			print_help_row(synopsis, command->summary);
	}
}

static void print_general_help(const char *pattern)
{
	print_help(pattern);
	options_print_help(no_command.takes);
	puts("\nWith no command, it says where you stand and what to do next.\n"
	     "'tcunlock COMMAND --help' has a command's options, and 'man tcunlock' the details.");
}

static int run(const struct command *command, const struct options *options)
{
	int status;

	if (options->operand_count < command->min_operands)
		usage_error("%s needs %s", command->name, command->operands);
	if (options->operand_count > command->max_operands)
		usage_error("unexpected argument '%s'", options->operands[command->max_operands]);
	options_check(options, command->name, command->takes);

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
	const char *first = options.operands[0];

	char *group __free(text) = xasprintf("%s ", first);
	char *both __free(text) = xasprintf("%s%s", group, options.operands[1] ?: "");
	char *members __free(text) = xasprintf("%s*", group);
	const struct command *command;
	bool is_group = false;

	for (command = commands; command < commands + ARRAY_SIZE(commands); command++) {
		int length = is_word(command->name, both) ? 2 : is_word(command->name, first);

		is_group |= !strncmp(command->name, group, strlen(group));
		if (!length)
			continue;
		options.operands += length;
		options.operand_count -= length;
		if (!options.help)
			return run(command, &options);
		print_help(command->name);
		options_print_help(command->takes);
		return EXIT_SUCCESS;
	}

	if (!is_group || options.operands[1])
		usage_error("unknown command '%s'", is_group ? both : first);
	if (!options.help)
		usage_error("%s needs a subcommand", first);
	print_general_help(members);
	return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	int status = EXIT_SUCCESS;
	struct options options;

	options_parse(&options, argc, argv);
	if (options.version)
		puts("tcunlock " TCU_VERSION_TEXT);
	else if (options.operand_count)
		status = dispatch(options);
	else if (options.help)
		print_general_help("!(" HOOKS_COMMANDS ")");
	else
		status = run(&no_command, &options);
	free(options.operands);

	if (fflush(stdout) || ferror(stdout)) {
		complain("cannot write to standard output");
		return EXIT_FAILURE;
	}
	return status;
}
