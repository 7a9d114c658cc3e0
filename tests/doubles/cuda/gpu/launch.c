// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hands blocks to SMs and keeps the time. The blocks on an SM advance together,
 * one stretch between barriers at a time, and share its four partitions.
 */
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "launch.h"
#include "warp.h"

#define MAX_SM_WARPS	64
#define MAX_SM_BLOCKS	32
#define BARRIER_CYCLES	20
#define LAUNCH_NS	3000

/* The blocks that are on one SM at one time. */
struct wave {
	struct block blocks[MAX_SM_BLOCKS];
	struct warp warps[MAX_SM_WARPS];
	unsigned int block_count, warp_count;
	struct reg *registers;
};

static double cycles_per_ns(const struct card *card)
{
	return card->clock_mhz / NS_PER_US;
}

static unsigned int blocks_per_sm(const struct launch *launch)
{
	const struct chip *chip = launch->card->chip;
	int shared = launch->shared_bytes + chip->reserved_kib * KIB;
	int threads = howmany(launch->threads, LANES) * LANES;
	int count = MIN(chip->blocks_per_sm, chip->threads_per_sm / threads);

	return shared ? MIN(count, chip->shared_kib_per_sm * KIB / shared) : count;
}

static void set_cycles(struct sm *sm, double cycles)
{
	for (int i = 0; i < PARTITIONS; i++)
		sm->cycles[i] = cycles;
}

static double latest_cycle(const struct sm *sm)
{
	double latest = 0;

	for (int i = 0; i < PARTITIONS; i++)
		latest = fmax(latest, sm->cycles[i]);
	return latest;
}

/* Kept between launches: under ASan each allocation gets fresh pages, and those are slow. */
static struct reg *cleared_registers(size_t count)
{
	static struct reg *registers;
	static size_t room;

	if (count >= room) {
		room = count + 1;
		registers = resize(registers, room, sizeof(*registers));
	}
	return memset(registers, 0, count * sizeof(*registers));
}

/* A register file for each warp that an SM can hold. Constants are set here, once. */
static struct reg *new_registers(const struct launch *launch)
{
	const struct symbols *symbols = &launch->kernel->registers;
	size_t warps = MIN(blocks_per_sm(launch), launch->blocks) * howmany(launch->threads, LANES);
	struct reg *registers = cleared_registers(warps * symbols->count);

	for (size_t warp = 0; warp < warps; warp++)
		for (int i = 0; i < symbols->count; i++)
			for (int lane = 0; symbols->list[i].value && lane < LANES; lane++)
				registers[warp * symbols->count + i].lane[lane] =
					symbols->list[i].value;
	return registers;
}

static void add_warp(struct wave *wave, struct block *block, unsigned int first_thread)
{
	const struct symbols *symbols = &block->launch->kernel->registers;
	struct warp *warp = &wave->warps[wave->warp_count];

	*warp = (struct warp) {
		.block = block,
		.first_thread = first_thread,
		.partition = wave->warp_count % PARTITIONS,
		.registers = wave->registers + wave->warp_count * symbols->count,
		.active = low_bits(MIN(LANES, block->launch->threads - first_thread)),
	};
	for (int i = 0; i < symbols->count; i++)
		warp->registers[i].written = symbols->list[i].has_value ? ALL_LANES : 0;
	wave->warp_count++;
}

static void add_block(struct wave *wave, struct launch *launch, struct sm *sm, unsigned int index)
{
	struct block *block = &wave->blocks[wave->block_count++];

	*block = (struct block) { .launch = launch, .sm = sm, .index = index, .smid = sm->id };
	for (unsigned int thread = 0; thread < launch->threads; thread += LANES)
		add_warp(wave, block, thread);
}

/* Bad luck strikes the stretches with tensor work, which is where a launch spends its time. */
static void disturb(struct wave *wave, double cycles_worked)
{
	struct block *last = &wave->blocks[wave->block_count - 1];
	const struct launch *launch = last->launch;
	double per_ns = cycles_per_ns(launch->card);
	struct sm *sm = last->sm;

	if (launch->preempted)
		set_cycles(sm, latest_cycle(sm) +
			       time_lost_ns(&sm->random, cycles_worked / per_ns) * per_ns);
	if (launch->migrating && last->index == launch->blocks - 1)
		last->smid = (last->smid + 1) % MAX(launch->card->sms, 2);
}

static void run_wave(struct wave *wave, struct sm *sm)
{
	for (bool unfinished = true; unfinished && !fake_fault();) {
		double start = latest_cycle(sm);

		unfinished = false;
		sm->tensor_work = false;
		for (unsigned int i = 0; i < wave->warp_count; i++) {
			warp_run(&wave->warps[i]);
			unfinished |= wave->warps[i].active != 0;
		}
		if (sm->tensor_work)
			disturb(wave, latest_cycle(sm) - start);
		set_cycles(sm, latest_cycle(sm) + BARRIER_CYCLES);
	}
}

/*
 * Hardware promises nothing about placement, so this is the least convenient one:
 * each SM is filled before the next gets a block, starting from the highest %smid.
 */
static void run_sm(struct launch *launch, struct sm *sm, struct wave *wave)
{
	const struct card *card = launch->card;
	u64 capacity = blocks_per_sm(launch), first = (card->sms - 1 - sm->id) * capacity;

	for (; first < launch->blocks && !fake_fault(); first += card->sms * capacity) {
		wave->block_count = 0;
		wave->warp_count = 0;
		for (u64 index = first; index < MIN(first + capacity, launch->blocks); index++)
			add_block(wave, launch, sm, index);
		run_wave(wave, sm);
	}
}

void launch_run(struct launch *launch)
{
	struct card *card = launch->card;
	double start = (card->now_ns + LAUNCH_NS) * cycles_per_ns(card), end = start;
	struct wave wave = { .registers = new_registers(launch) };

	card->context.loaded = true;
	launch->preempted = card_chance(card, card->busy_percent);
	launch->migrating = card_chance(card, card->migrate_percent);

	for (int id = card->sms - 1; id >= 0; id--) {
		/* Another process takes the whole card, so all SMs draw the same losses. */
		struct sm sm = { .id = id, .random = ~card->random };

		set_cycles(&sm, start);
		run_sm(launch, &sm, &wave);
		end = fmax(end, latest_cycle(&sm));
	}
	card->now_ns = end / cycles_per_ns(card);
}
