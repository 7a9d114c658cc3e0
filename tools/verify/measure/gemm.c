// SPDX-License-Identifier: GPL-2.0-only
/* Times cuBLAS's matrix products (GEMMs) in each mode, and checks their outputs. */
#include <math.h>

#include "gemm.h"
#include "interrupt.h"
#include "product.h"
#include "record/interval.h"
#include "show/terminal.h"

#define LARGE_SIZE	8192
#define SMALL_SIZE	4096

/* Products are queued in batches of about this long, so the card never waits for the host. */
#define BATCH_SECONDS	0.04
#define MAX_BATCHES	128

/* This lets the clock rise from idle, and then fall to the power limit. */
#define WARM_UP_SECONDS	0.5
#define WARM_UP_BATCHES	32

/*
 * What a run of 20 s leaves for each of eight GEMMs. To stop as soon as the
 * timings look steady would be quicker, but makes intervals too narrow.
 */
#define TIMED_SECONDS	1.4

struct timing_run {
	struct product product;
	const struct telemetry *telemetry;
	int runs_per_batch;
};

static int run_batch(struct timing_run *run, struct sampler *sampler, double *seconds)
{
	struct gpu *gpu = run->product.gpu;
	int err = gpu_timer_start(gpu), i;

	for (i = 0; i < run->runs_per_batch && !err; i++)
		err = product_run(&run->product, 0);
	err = err ?: gpu_timer_stop(gpu);
	if (!err && sampler)
		telemetry_sample(run->telemetry, sampler);
	err = err ?: gpu_timer_read(gpu, seconds);
	return err ?: check_interrupt();
}

static int warm_up(struct timing_run *run)
{
	double total = 0, seconds = 0;
	int err = 0, batches;

	for (batches = 0; batches < WARM_UP_BATCHES && total < WARM_UP_SECONDS && !err; batches++) {
		err = run_batch(run, NULL, &seconds);
		total += seconds;
	}
	return err;
}

static int time_batches(struct timing_run *run, struct gemm *gemm)
{
	double teraflop = 2 * pow(gemm->size, 3) * run->runs_per_batch / 1e12;
	double tflops[MAX_BATCHES], total = 0, seconds = 0;
	struct sampler sampler = {};
	struct estimate estimate;
	int count = 0;

	while (count < GROUPS || (count < MAX_BATCHES && total < TIMED_SECONDS)) {
		int err = run_batch(run, &sampler, &seconds);

		if (err)
			return err;
		tflops[count++] = teraflop / seconds;
		total += seconds;
	}

	estimate = estimate_from(tflops, count);
	gemm->tflops = estimate.mean;
	gemm->spread = estimate.spread;
	gemm->uncertainty = estimate.uncertainty;
	sampler_finish(&sampler, &gemm->conditions);
	return 0;
}

/* The outputs are checked twice: from a cold card, and from one at its hottest. */
static int measure(struct timing_run *run, struct gemm *gemm)
{
	struct product *product = &run->product;
	int err;

	err = product_fill_inputs(product) ?: product_poison(product, 0) ?:
	      product_size_batch(product, BATCH_SECONDS, &run->runs_per_batch) ?:
	      product_check(product, gemm);
	if (err || gemm->is_wrong)
		return err;
	return warm_up(run) ?: product_poison(product, 0) ?: time_batches(run, gemm) ?:
	       product_check(product, gemm);
}

static int add_gemm(struct timing_run *run, int size)
{
	struct product *product = &run->product;
	struct card_record *card = product->gpu->card;
	struct gemm gemm = {
		.mode = product->kind->mode, .tflops = NAN, .spread = NAN, .uncertainty = NAN
	};
	int err;

	product->size = size;
	err = product_allocate(product, 1);
	if (err == -ENOMEM || product->size != size)
		card_note(card, NOTE_SHORT_OF_MEMORY);
	if (!err) {
		gemm.size = product->size;
		gemm.conditions = UNKNOWN_CONDITIONS;
		progress(card, "%s GEMM of size %d", modes[gemm.mode].label, gemm.size);
		err = measure(run, &gemm);
	}
	if (!err || gemm.is_wrong)
		card->gemms[card->gemm_count++] = gemm;
	product_free(product);
	return err == -ENOMEM ? 0 : err;
}

/* cuBLAS would do the other modes too, but on ordinary cores. */
static bool is_native(const struct card_record *card, const struct gemm_kind *kind)
{
	return architecture_of(card->capability)->modes & BIT(kind->mode);
}

/* Where memory has cut the large size down, the small one would only repeat it. */
static bool has_large_size(const struct card_record *card, const struct gemm_kind *kind)
{
	return card_find_gemm(card, kind->mode, LARGE_SIZE);
}

static int add_gemms(struct timing_run *run, int size,
		     bool (*is_wanted)(const struct card_record *, const struct gemm_kind *))
{
	const struct gemm_kind *kind, *end = gemm_kinds + GEMM_KINDS;
	const struct card_record *card = run->product.gpu->card;
	int err = 0;

	for (kind = gemm_kinds; kind < end && !err && !card_is_wrong(card); kind++) {
		if (!is_wanted(card, kind))
			continue;
		run->product.kind = kind;
		err = add_gemm(run, size);
	}
	return err;
}

static int compare_gemms(const void *left, const void *right)
{
	const struct gemm *a = left, *b = right;

	return (int)a->mode - (int)b->mode ?: a->size - b->size;
}

int measure_gemms(struct gpu *gpu, struct cublas *cublas, const struct telemetry *telemetry,
		  int size)
{
	struct timing_run run = { { .gpu = gpu, .cublas = cublas }, .telemetry = telemetry };
	int err = add_gemms(&run, size ?: LARGE_SIZE, is_native);
	struct card_record *card = gpu->card;

	if (!err && !size)
		err = add_gemms(&run, SMALL_SIZE, has_large_size);
	qsort(card->gemms, card->gemm_count, sizeof(*card->gemms), compare_gemms);
	return err;
}
