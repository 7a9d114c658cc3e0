// SPDX-License-Identifier: GPL-2.0-only
/* tables cards|troubleshooting|verify: print that page's tables, from those in the code. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "logic/models.h"
#include "tcunlock/doctor/evidence.h"
#include "tcunlock/doctor/reasons.h"
#include "verify/job/named_jobs.h"

#define CLASS_VGA		0x0300
#define CHIP_NUMBER(chip)	(100 + (chip) % 0x10)

static const struct {
	const char *title;
	const char *chip_prefix;
} families[TCU_FAMILY_COUNT] = {
	[TCU_TURING]	= { "Turing", "TU" },
	[TCU_AMPERE]	= { "Ampere", "GA" },
	[TCU_ADA]	= { "Ada", "AD" },
};

static const char * const evidence_names[] = {
	[EVIDENCE_NONE]		= "none",
	[EVIDENCE_LISTED]	= "listed",
	[EVIDENCE_NOT_TIMED]	= "not timed",
	[EVIDENCE_REPORTED]	= "report",
};

static void print_card(const struct tcu_model *model)
{
	const struct evidence *evidence = evidence_for(model->device);
	const struct history *history = history_of(model->device);

	printf("| %04x | %s | %s%d | %s", model->device, model->name,
	       families[tcu_model_family(model)].chip_prefix, CHIP_NUMBER(model->chip),
	       evidence_names[evidence->kind]);
	if (history)
		printf(". **%s**", history->text);
	if (evidence->repository)
		printf(" | %s, %s |\n", evidence->repository, evidence->path);
	else
		puts(" | |");
}

static void print_cards(void)
{
	enum tcu_family family;
	unsigned int device;

	for (family = 0; family < TCU_FAMILY_COUNT; family++) {
		printf("\n## %s\n\n", families[family].title);
		puts("| Id | Card | Chip | Evidence | Source |\n|---|---|---|---|---|");
		for (device = 0; device <= UINT16_MAX; device++) {
			const struct tcu_model *model;

			model = tcu_model_find(TCU_VENDOR_NVIDIA, device, CLASS_VGA);
			if (model && tcu_model_family(model) == family)
				print_card(model);
		}
	}
}

/* A terminal's 'command' is Markdown's `command`. An apostrophe has a letter on each side. */
static void print_text(const char *text)
{
	bool quoted = false;
	const char *next;

	for (next = text; *next; next++) {
		bool is_quote = *next == '\'' && (quoted || next == text || next[-1] == ' ');

		quoted ^= is_quote;
		putchar(is_quote ? '`' : *next);
	}
}

static void print_cell(const char *text)
{
	putchar(' ');
	print_text(text);
	fputs(" |", stdout);
}

static const char *advice_for(enum tcu_reason reason)
{
	return reason_texts[reason].next_step ?: "There is nothing to do.";
}

/* Returns NULL if the reasons for @outcome differ in their advice, or if there are none. */
static const char *shared_advice(enum tcu_outcome outcome)
{
	const char *advice = NULL;
	enum tcu_reason reason;

	for (reason = 0; reason < TCU_REASON_COUNT; reason++) {
		if (tcu_reasons[reason].outcome != outcome)
			continue;
		if (advice && strcmp(advice, advice_for(reason)) != 0)
			return NULL;
		advice = advice_for(reason);
	}
	return advice;
}

static void print_outcome_heading(enum tcu_outcome outcome)
{
	const char *advice = shared_advice(outcome);

	printf("\n### With the outcome `%s`\n\n", tcu_outcome_names[outcome]);
	if (advice) {
		print_text(advice);
		puts("\n\n| Reason | What happened |\n|---|---|");
	} else {
		puts("| Reason | What happened | What to do |\n|---|---|---|");
	}
}

static void print_reasons(void)
{
	enum tcu_outcome outcome = TCU_OUTCOME_COUNT;
	enum tcu_reason reason;

	for (reason = 0; reason < TCU_REASON_COUNT; reason++) {
		if (tcu_reasons[reason].outcome != outcome) {
			outcome = tcu_reasons[reason].outcome;
			print_outcome_heading(outcome);
		}
		printf("| `%s` |", tcu_reasons[reason].keyword);
		print_cell(reason_texts[reason].explanation);
		if (!shared_advice(outcome))
			print_cell(advice_for(reason));
		putchar('\n');
	}
}

static void print_named_jobs(void)
{
	const struct named_job *job;

	puts("\n| Program | Give | Its figure | Unit |\n|---|---|---|---|");
	for (job = named_jobs; job->name; job++)
		printf("| %s | `--figure %s` | %s | %s |\n", job->program, job->name, job->figure,
		       job->unit);
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "cards")) {
		print_cards();
	} else if (argc == 2 && !strcmp(argv[1], "troubleshooting")) {
		print_reasons();
	} else if (argc == 2 && !strcmp(argv[1], "verify")) {
		print_named_jobs();
	} else {
		fputs("usage: tables cards|troubleshooting|verify\n", stderr);
		return EXIT_FAILURE;
	}
	return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
