// SPDX-License-Identifier: GPL-2.0-only
/* tables cards|reference|dev/tested: print that page's tables, from those in the code. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "logic/models.h"
#include "tcunlock/doctor/evidence.h"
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

/* The family's model with the next higher id, or with the lowest if @after is NULL. */
static const struct tcu_model *next_model(enum tcu_family family, const struct tcu_model *after)
{
	const struct tcu_model *model;
	unsigned int device;

	for (device = after ? after->device + 1 : 0; device <= UINT16_MAX; device++) {
		model = tcu_model_find(TCU_VENDOR_NVIDIA, device, CLASS_VGA);
		if (model && tcu_model_family(model) == family)
			return model;
	}
	return NULL;
}

/* NVIDIA writes both "SUPER" and "Super". */
static bool same_name(const struct tcu_model *one, const struct tcu_model *other)
{
	return !strcasecmp(one->name, other->name);
}

static bool is_first_of_its_name(const struct tcu_model *model)
{
	const struct tcu_model *other = NULL;

	do {
		other = next_model(tcu_model_family(model), other);
	} while (!same_name(model, other));
	return other == model;
}

static void print_ids_of_name(const struct tcu_model *first)
{
	const struct tcu_model *model;

	printf("| %s |", first->name);
	for (model = first; model; model = next_model(tcu_model_family(first), model)) {
		bool is_reported = evidence_for(model->device)->kind >= EVIDENCE_NOT_TIMED;

		if (same_name(first, model))
			printf(is_reported ? " %04x" : " (%04x)", model->device);
	}
	puts(" |");
}

static void print_cards(void)
{
	const struct tcu_model *model;
	enum tcu_family family;
	unsigned int device;

	for (family = 0; family < TCU_FAMILY_COUNT; family++) {
		printf("\n## %s\n\n| Card | Ids |\n|---|---|\n", families[family].title);
		for (model = next_model(family, NULL); model; model = next_model(family, model))
			if (is_first_of_its_name(model))
				print_ids_of_name(model);
	}

	puts("\n## Known trouble\n\n| Id | Others' reports |\n|---|---|");
	for (device = 0; device <= UINT16_MAX; device++)
		if (history_of(device))
			printf("| %04x | %s |\n", device, history_of(device)->text);
}

static void print_evidence_row(const struct tcu_model *model)
{
	const struct evidence *evidence = evidence_for(model->device);

	printf("| %04x | %s | %s%d | %s", model->device, model->name,
	       families[tcu_model_family(model)].chip_prefix, CHIP_NUMBER(model->chip),
	       evidence_names[evidence->kind]);
	if (evidence->repository)
		printf(" | %s, %s |\n", evidence->repository, evidence->path);
	else
		puts(" | |");
}

static void print_evidence(void)
{
	const struct tcu_model *model;
	enum tcu_family family;

	puts("\n| Id | Card | Chip | Evidence | Source |\n|---|---|---|---|---|");
	for (family = 0; family < TCU_FAMILY_COUNT; family++)
		for (model = next_model(family, NULL); model; model = next_model(family, model))
			print_evidence_row(model);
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
	} else if (argc == 2 && !strcmp(argv[1], "reference")) {
		print_named_jobs();
	} else if (argc == 2 && !strcmp(argv[1], "dev/tested")) {
		print_evidence();
	} else {
		fputs("usage: tables cards|reference|dev/tested\n", stderr);
		return EXIT_FAILURE;
	}
	return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
