// SPDX-License-Identifier: GPL-2.0-only
/* Parses the command line, and prints --help. */
#include <ctype.h>
#include <getopt.h>
#include <limits.h>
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

enum {
	OPT_DEVICE = UCHAR_MAX + 1, OPT_QUICK, OPT_SIZE, OPT_SOAK, OPT_CUBLAS, OPT_ROOT, OPT_SHOW,
	OPT_COMPARE, OPT_JSON, OPT_SAVE, OPT_SVG, OPT_RUN, OPT_REPEAT, OPT_FIGURE, OPT_MATCH,
	OPT_STRICT, OPT_VERSION,
};

static const struct option known[] = {
	{ "device", required_argument, NULL, OPT_DEVICE },
	{ "quick", no_argument, NULL, OPT_QUICK },
	{ "size", required_argument, NULL, OPT_SIZE },
	{ "soak", required_argument, NULL, OPT_SOAK },
	{ "run", required_argument, NULL, OPT_RUN },
	{ "repeat", required_argument, NULL, OPT_REPEAT },
	{ "figure", required_argument, NULL, OPT_FIGURE },
	{ "match", required_argument, NULL, OPT_MATCH },
	{ "strict", no_argument, NULL, OPT_STRICT },
	{ "cublas", required_argument, NULL, OPT_CUBLAS },
	{ "root", required_argument, NULL, OPT_ROOT },
	{ "show", required_argument, NULL, OPT_SHOW },
	{ "compare", required_argument, NULL, OPT_COMPARE },
	{ "json", no_argument, NULL, OPT_JSON },
	{ "save", required_argument, NULL, OPT_SAVE },
	{ "svg", required_argument, NULL, OPT_SVG },
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, OPT_VERSION },
	{}
};

static const char help[] =
	"Usage: tcunlock-verify [OPTION...]\n"
	"       tcunlock-verify [OPTION...] --run LABEL -- COMMAND...\n"
	"\n"
	"Measures whether each NVIDIA card runs FP32-accumulate tensor math at full rate,\n"
	"and compares it with a capped run of that card from before.\n"
	"\n"
	"  --device ADDRESS           only the card at this PCI address; repeatable\n"
	"  --quick                    the verdict alone, without GEMM figures\n"
	"  --size N                   GEMMs of this size, instead of 4096 and 8192\n"
	"  --soak SECONDS             checked GEMMs for this long, instead of GEMM figures\n"
	"  --run LABEL -- COMMAND...  time your own job, instead of GEMM figures\n"
	"  --repeat N                 with --run: N timed runs, after one to warm up\n"
	"  --figure JOB|UNIT          with --run: use the speed that it prints, such as comfyui\n"
	"                             or it/s; end a server with Ctrl-C\n"
	"  --match REGEX              with --figure UNIT: the speed is in REGEX's first group\n"
	"  --strict                   exit with 5 if a capped run makes a poor baseline\n"
	"  --cublas PATH              use this cuBLAS library, or the one in this folder\n"
	"  --root DIR                 look for /sys, /proc and toolkits under DIR\n"
	"  --show FILE                judge and print a saved record; needs no GPU\n"
	"  --compare BEFORE [AFTER]   compare a saved record with this run, or with another\n"
	"  --json                     print one JSON object instead of text\n"
	"  --save FILE                save the record\n"
	"  --svg FILE                 draw the comparison, or the figures if there is none\n"
	"  -h, --help                 print this\n"
	"  --version                  print the version\n"
	"\n"
	"Exit status: 0 full, 1 capped or partial, 2 usage or could not run, 3 inconclusive,\n"
	"4 wrong results.\n";

static __noreturn void print_and_exit(const char *text)
{
	if (fputs(text, stdout) < 0 || fflush(stdout))
		die("cannot write to standard output");
	exit(EXIT_SUCCESS);
}

static int parse_number(const char *option, const char *text, int min, int max)
{
	char *end;
	long value = strtol(text, &end, 10);

	if (!isdigit((unsigned char)*text) || *end || value < min || value > max)
		usage_error("%s takes a whole number from %d to %d, not '%s'", option, min, max,
			    text);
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

static void set_once(const char **value, const char *option, const char *text)
{
	if (*value)
		usage_error("%s is given twice", option);
	if (!text || !*text)
		usage_error("%s needs a value", option);
	*value = text;
}

static void set_words(const char **words, const char *option, const char *text)
{
	if (!strcmp(text, "--"))
		usage_error("%s needs a value", option);
	if (strlen(text) >= WORD_SIZE)
		usage_error("%s takes at most %d bytes", option, WORD_SIZE - 1);
	set_once(words, option, text);
}

static void take_word(struct options *options, const char *word)
{
	if (options->job.label && (!options->before || options->after))
		usage_error("unexpected argument '%s'; " COMMAND_PLACE, word);
	if (!options->before || options->after)
		usage_error("unexpected argument '%s'", word);
	options->after = word;
}

static void take_option(struct options *options, int option, const char *word)
{
	struct run_options *run = &options->run;

	switch (option) {
	case OPT_WORD:
		return take_word(options, optarg);
	case OPT_DEVICE:
		return add_device(&run->devices, optarg);
	case OPT_QUICK:
		run->quick = true;
		return;
	case OPT_SIZE:
		run->size = parse_number("--size", optarg, MIN_GEMM_SIZE, MAX_GEMM_SIZE);
		return;
	case OPT_SOAK:
		run->soak_seconds = parse_number("--soak", optarg, 1, MAX_SOAK_SECONDS);
		return;
	case OPT_RUN:
		return set_words(&options->job.label, "--run", optarg);
	case OPT_REPEAT:
		options->job.repeats = parse_number("--repeat", optarg, 1, MAX_REPEATS);
		return;
	case OPT_FIGURE:
		return set_words(&options->job.figure, "--figure", optarg);
	case OPT_MATCH:
		return set_once(&options->job.match, "--match", optarg);
	case OPT_CUBLAS:
		return set_once(&run->cublas, "--cublas", optarg);
	case OPT_ROOT:
		return set_once(&run->root, "--root", optarg);
	case OPT_SHOW:
		return set_once(&options->after, "--show or AFTER", optarg);
	case OPT_COMPARE:
		return set_once(&options->before, "--compare", optarg);
	case OPT_STRICT:
		options->strict = true;
		return;
	case OPT_JSON:
		options->json = true;
		return;
	case OPT_SAVE:
		return set_once(&options->save, "--save", optarg);
	case OPT_SVG:
		return set_once(&options->svg, "--svg", optarg);
	case 'h':
		print_and_exit(help);
	case OPT_VERSION:
		print_and_exit("tcunlock-verify " TCU_VERSION_TEXT "\n");
	case ':':
		usage_error("%s needs a value", word);
	default:
		usage_error("unknown option '%s'", word);
	}
}

static void take_figure(struct job_options *job)
{
	static struct finder finder;
	const char *problem = finder_init(&finder, job->figure, job->match);

	if (problem)
		usage_error("%s", problem);
	job->finder = &finder;
}

static void take_command(struct options *options, char **command)
{
	struct run_options *run = &options->run;

	if (!*command)
		usage_error("--run needs a command; " COMMAND_PLACE);
	if (run->size || run->soak_seconds || run->cublas || options->after)
		usage_error("--run excludes --size, --soak, --cublas, --show and AFTER");
	if (options->job.figure)
		take_figure(&options->job);
	options->job.command = command;
	options->job.spares_stdout = options->json;
	run->quick = true;
}

void parse_options(struct options *options, int argc, char **argv)
{
	struct run_options *run = &options->run;

	*options = (struct options){ .run.devices.all = true };
	for (;;) {
		const char *word = argv[optind];
		int option = getopt_long(argc, argv, "-:h", known, NULL);

		if (option == -1)
			break;
		take_option(options, option, word);
	}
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
