// SPDX-License-Identifier: GPL-2.0-only
/* Chooses the cards, and takes each through its rates and then its GEMMs or its soak. */
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "cuda/trust.h"
#include "gemm.h"
#include "interrupt.h"
#include "lib/alloc.h"
#include "lib/output.h"
#include "lib/tree.h"
#include "measure.h"
#include "rate.h"
#include "record/verdict.h"
#include "show/terminal.h"
#include "soak.h"

#define GET_CUBLAS	"activate PyTorch's environment, or name a libcublas.so with --cublas PATH"
#define MEMORY_IN_USE	"another job is using the card, and may need the memory that is left; " \
			"stop it, or insist with --size N"

/* The usual GEMMs take a quarter of this, with cuBLAS. */
#define AMPLE_MEMORY	(4096ULL * SZ_1M)

struct run {
	const struct run_options *options;
	const struct soak_hooks *hooks;
	const struct card_record *crashed;
	struct candidates cublas;
};

/*
 * CUDA and NVML both load the driver if it is missing, even past a blacklist,
 * and a card that it has started cannot be unlocked until the next boot.
 */
static void insist_on_driver(void)
{
	/* A container may show only the second. */
	if (tree_has("/sys/bus/pci/drivers/nvidia") || tree_has("/proc/driver/nvidia"))
		return;
	if (!tree_has(WSL_DEVICE))
		die("the NVIDIA driver is not loaded; this never loads it, but modprobe can");
	caution("under WSL2 the card belongs to Windows: it can be measured, but not unlocked");
}

static void stamp(struct card_record *card)
{
	time_t seconds = time(NULL);
	struct tm utc;

	strftime(card->time, sizeof(card->time), "%FT%TZ", gmtime_r(&seconds, &utc));
}

/* A container hides other programs, but not the memory that they hold. */
static bool must_spare_memory(struct gpu *gpu, const struct telemetry *telemetry)
{
	size_t available, total;

	if (gpu_memory(gpu, &available, &total) || available >= AMPLE_MEMORY)
		return false;
	return telemetry->processes_before > 0 || card_was_busy(gpu->card) || available < total / 2;
}

static int use_cublas(const struct run *run, struct gpu *gpu, const struct telemetry *telemetry)
{
	const struct run_options *options = run->options;
	const char *tf32_override = getenv("NVIDIA_TF32_OVERRIDE");
	struct card_record *card = gpu->card;
	struct cublas cublas;
	int err = 0;

	if (!options->size && must_spare_memory(gpu, telemetry)) {
		if (options->soak_seconds)
			return card_fail(card, "there is no soak: " MEMORY_IN_USE);
		card_note(card, "There are no GEMM figures: " MEMORY_IN_USE ".");
		return 0;
	}

	progress_clear();
	if (!cublas_open(&cublas, card, &run->cublas)) {
		if (options->cublas)
			return card_fail(card, "the library that --cublas names does not work");
		if (options->soak_seconds)
			return card_fail(card, "a soak needs cuBLAS: " GET_CUBLAS);
		card_note(card, "GEMM figures need cuBLAS: " GET_CUBLAS ".");
		if (!geteuid() && getenv("SUDO_USER"))
			card_note(card, "Root does not load a user's copy, so try without sudo.");
		return 0;
	}

	snprintf(card->tf32_override, sizeof(card->tf32_override), "%s", tf32_override ?: "");
	if (options->soak_seconds)
		run_soak(gpu, &cublas, telemetry, options->size, options->soak_seconds,
			 run->hooks->save);
	else
		err = measure_gemms(gpu, &cublas, telemetry, options->size);
	cublas_close(&cublas);
	return err;
}

static int measure_open_card(const struct run *run, struct gpu *gpu,
			     const struct telemetry *telemetry)
{
	char *rate __free(text) = NULL;
	struct card_record *card = gpu->card;
	int err = measure_rates(gpu, telemetry);
	char address[ADDRESS_SIZE];

	/* While the card is open, since a laptop's reads "asleep" soon after. */
	rate = tree_line(MODULE_FOLDER "rate", address_format(&card->address, address));
	snprintf(card->module_rate, sizeof(card->module_rate), "%s", rate ?: "");
	if (err || run->options->quick || card_is_wrong(card))
		return err;

	/* One large GEMM could take such a chip long enough to trip the display watchdog. */
	if (judge(card).card.cause != &no_tensor_cores)
		return use_cublas(run, gpu, telemetry);
	return run->options->soak_seconds ? card_fail(card, "a soak needs tensor cores") : 0;
}

static void measure_card(struct run *run, struct gpu *gpu)
{
	struct card_record *card = gpu->card;
	char address[ADDRESS_SIZE], culprit[ADDRESS_SIZE];
	struct telemetry telemetry;
	int err;

	stamp(card);
	if (run->crashed) {
		card_fail(card, "not measured, since CUDA stopped working at card %s; %s %s",
			  address_format(&run->crashed->address, culprit),
			  "run tcunlock-verify --device",
			  address_format(&card->address, address));
		return;
	}

	progress(card, "instruction rates");
	telemetry_attach(&telemetry, card);
	err = check_interrupt() ?: gpu_open(gpu) ?: measure_open_card(run, gpu, &telemetry);
	if (err == -EINTR)
		card_fail(card, "interrupted");
	if (gpu_has_crashed(gpu))
		run->crashed = card;
	gpu_close(gpu);
	progress_clear();
	card_drop_speeds_if_wrong(card);
}

void measure_again(struct record *again, const struct record *record,
		   const struct run_options *options)
{
	struct run run = { .options = options };
	int i;

	telemetry_start();
	for (i = 0; i < record->count; i++)
		gpu_identify(record->cards[i].ordinal, record_add(again));
	for (i = 0; i < again->count; i++)
		measure_card(&run, &(struct gpu){ .card = &again->cards[i] });
	telemetry_stop();
}

static int compare_addresses(const void *left, const void *right)
{
	const struct card_record *a = left, *b = right;

	return address_compare(&a->address, &b->address);
}

void measure_cards(struct record *record, const struct run_options *options,
		   const struct soak_hooks *hooks)
{
	struct run run = { .options = options, .hooks = hooks };
	int count, i;

	if (options->cublas)
		cublas_named(&run.cublas, options->cublas);
	insist_on_driver();
	insist_on_trusted_loader_path();
	catch_interrupts();
	count = cuda_start();
	for (i = 0; i < count; i++)
		gpu_identify(i, record_add(record));
	qsort(record->cards, record->count, sizeof(*record->cards), compare_addresses);
	record_select(record, &options->devices, "CUDA (see CUDA_VISIBLE_DEVICES)");

	for (i = record->count - 1; i >= 0; i--) {
		char address[ADDRESS_SIZE];
		struct card_record *card = &record->cards[i];

		if (architecture_of(card->capability)->modes)
			continue;
		caution("skipping %s (%s): it is older than Turing",
			address_format(&card->address, address), card->name);
		record_remove(record, i);
	}
	if (!record->count)
		die("there is no card to measure");

	/* A cuBLAS of a later major version than the driver does not start. */
	if (!options->quick && !options->cublas)
		cublas_search(&run.cublas, options->root, CUDA_RELEASE_MAJOR(cuda_release()));
	telemetry_start();
	for (i = 0; i < record->count; i++) {
		measure_card(&run, &(struct gpu){ .card = &record->cards[i] });
		if (record->cards[i].soak.end != SOAK_NOT_RUN)
			hooks->cards_done(i + 1);
	}
	telemetry_stop();
	free_words(&run.cublas.paths);
}
