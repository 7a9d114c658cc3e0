// SPDX-License-Identifier: GPL-2.0-only
/* Parses the command line, and prints --help. */
#include <ctype.h>
#include <getopt.h>
#include <stdio.h>

#include "lib/alloc.h"
#include "lib/output.h"
#include "measure/product.h"
#include "options.h"
#include "record/verdict.h"

#define MAX_SOAK_SECONDS	(7 * 24 * 60 * 60)

#define COMMAND_PLACE	"the command goes last, as in --run LABEL -- COMMAND"

/* What getopt_long() returns for a word that is no option, given a leading '-'. */
#define OPT_WORD	1

#define FIELD(name)	.field = offsetof(struct options, name)

static const struct known_option {
	const char *name;
	enum { FLAG, NUMBER, TEXT, SHORT_TEXT, DEVICE } type;
	size_t field;
	int min, max;			/* of a number */
} known[] = {
	{ "device", DEVICE, FIELD(run.devices) },
	{ "quick", FLAG, FIELD(run.quick) },
	{ "size", NUMBER, FIELD(run.size), MIN_GEMM_SIZE, MAX_GEMM_SIZE },
	{ "soak", NUMBER, FIELD(run.soak_seconds), 1, MAX_SOAK_SECONDS },
	{ "run", SHORT_TEXT, FIELD(job.label) },
	{ "repeat", NUMBER, FIELD(job.repeats), 1, MAX_REPEATS },
	{ "figure", SHORT_TEXT, FIELD(job.figure) },
	{ "match", TEXT, FIELD(job.match) },
	{ "strict", FLAG, FIELD(strict) },
	{ "cublas", TEXT, FIELD(run.cublas) },
	{ "root", TEXT, FIELD(run.root) },
	{ "show", TEXT, FIELD(after) },
	{ "compare", TEXT, FIELD(before) },
	{ "json", FLAG, FIELD(json) },
	{ "save", TEXT, FIELD(save) },
	{ "svg", TEXT, FIELD(svg) },
	{ "help", FLAG, FIELD(help) },
	{ "version", FLAG, FIELD(version) },
};

static const char help[] =
	"Usage: tcunlock-verify [OPTION...]\n"
	"\n"
	"Measures whether each NVIDIA card is capped, and compares it with a capped run\n"
	"from before. It needs no sudo, and changes no setting.\n"
	"\n"
	"  --quick                    only the verdict\n"
	"  --run LABEL -- COMMAND...  time your own job; give this last\n"
	"  --repeat N                 with --run: N timed runs, after a warm-up\n"
	"  --figure JOB|UNIT          with --run: use its own speed, as comfyui or it/s\n"
	"  --soak SECONDS             test an undervolt or overclock for this long\n"
	"  --device ADDRESS           only the card at this PCI address\n"
	"  --cublas PATH              the cuBLAS to use, if none is found\n"
	"  --save FILE, --show FILE   save this run, or print a saved one\n"
	"  --compare BEFORE [AFTER]   compare a saved run with this one, or with another\n"
	"  --svg FILE                 draw the result\n"
	"\n"
	"The manual page has the exit statuses, and the rest:\n"
	"  --json, --size, --match\n"
	"  --strict, --root\n"
	"  -h, --help, --version\n";

static __noreturn void print_and_exit(const char *text)
{
	if (fputs(text, stdout) < 0 || fflush(stdout))
		die("cannot write to standard output");
	exit(EXIT_SUCCESS);
}

static int parse_number(const struct known_option *option, const char *text)
{
	char *end;
	long value = strtol(text, &end, 10);

	if (!isdigit((unsigned char)*text) || *end || value < option->min || value > option->max)
		usage_error("--%s takes a whole number from %d to %d, not '%s'", option->name,
			    option->min, option->max, text);
	return value;
}

static void add_device(struct tcu_targets *devices, const char *text)
{
	if (devices->count == TCU_MAX_TARGETS)
		usage_error("too many --device options");
	if (!address_parse(&devices->addresses[devices->count++], text))
		usage_error("--device takes a PCI address such as 0000:01:00.0, not '%s'", text);
	devices->all = false;
}

/* A short text is kept in records. It would be "--" only if it was left out before a command. */
static void set_text(const char **field, const struct known_option *option, const char *text)
{
	if (*field)
		usage_error("--%s is given twice", option->name);
	if (!*text || (option->type == SHORT_TEXT && is_word(text, "--")))
		usage_error("--%s needs a value", option->name);
	if (option->type == SHORT_TEXT && strlen(text) >= WORD_SIZE)
		usage_error("--%s takes at most %d bytes", option->name, WORD_SIZE - 1);
	*field = text;
}

static void take_word(struct options *options, const char *word)
{
	if (options->job.label && (!options->before || options->after))
		usage_error("unexpected argument '%s'; " COMMAND_PLACE, word);
	if (!options->before || options->after)
		usage_error("unexpected argument '%s'", word);
	options->after = word;
}

static void take_option(struct options *options, const struct known_option *option)
{
	void *field = (char *)options + option->field;

	if (option->type == FLAG)
		*(bool *)field = true;
	else if (option->type == NUMBER)
		*(int *)field = parse_number(option, optarg);
	else if (option->type == DEVICE)
		add_device(field, optarg);
	else
		set_text(field, option, optarg);
}

static void take_options(struct options *options, int argc, char **argv)
{
	struct option table[ARRAY_SIZE(known) + 1] = {};
	const char *word;
	int result, row;
	size_t i;

	/* With a value of its own for each, getopt_long() refuses an ambiguous abbreviation. */
	for (i = 0; i < ARRAY_SIZE(known); i++)
		table[i] = (struct option){ known[i].name, known[i].type != FLAG, &row, (int)i };

	for (word = argv[1]; (result = getopt_long(argc, argv, "-:h", table, NULL)) != -1;
	     word = argv[optind]) {
		if (!result)
			take_option(options, &known[row]);
		else if (result == OPT_WORD)
			take_word(options, optarg);
		else if (result == 'h')
			options->help = true;
		else if (result == ':')
			usage_error("%s needs a value", word);
		else
			usage_error("unknown option '%s'", word);
	}
}

static void take_command(struct options *options, char **command)
{
	struct run_options *run = &options->run;
	struct job_options *job = &options->job;
	static struct finder finder;
	const char *problem;

	if (!*command)
		usage_error("--run needs a command; " COMMAND_PLACE);
	if (run->size || run->soak_seconds || run->cublas || options->after)
		usage_error("--run excludes --size, --soak, --cublas, --show and AFTER");
	problem = job->figure ? finder_init(&finder, job->figure, job->match) : NULL;
	if (problem)
		usage_error("%s", problem);
	job->finder = job->figure ? &finder : NULL;
	job->command = command;
	job->spares_stdout = options->json;
	run->quick = true;
}

void parse_options(struct options *options, int argc, char **argv)
{
	struct run_options *run = &options->run;

	*options = (struct options){ .run.devices.all = true };
	take_options(options, argc, argv);
	if (options->help)
		print_and_exit(help);
	if (options->version)
		print_and_exit("tcunlock-verify " TCU_VERSION_TEXT "\n");

	if (options->job.match && !options->job.figure)
		usage_error("--match goes with --figure, which gives the unit");
	if (options->job.label)
		take_command(options, argv + optind);
	else if (options->job.repeats || options->job.figure)
		usage_error("--repeat and --figure go with --run");
	while (!options->job.label && optind < argc)
		take_word(options, argv[optind++]);

	run->root = run->root ?: "/";
	if (run->quick && run->soak_seconds)
		usage_error("--quick and --soak exclude each other");
	if (options->after && (run->quick || run->size || run->soak_seconds || run->cublas))
		usage_error("--quick, --size, --soak and --cublas do not apply to a saved record");
}
