// SPDX-License-Identifier: GPL-2.0-only
/* The interpreter: one warp, its 32 lanes in step. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "arithmetic.h"
#include "burst.h"
#include "common/api.h"
#include "memory.h"
#include "warp.h"

/* Other instructions mostly hide behind the mma of other warps. */
#define PLAIN_CYCLES		0.5
#define MEMORY_CYCLES		8

/* Each SM has a counter of its own. These are near enough for a mix-up to look plausible. */
#define CLOCK_SKEW_CYCLES	40000

/* The watchdog counts instructions, since seconds of simulated time would take hours. */
#define WATCHDOG_INSTRUCTIONS	1000000

/* The top of the exponent in every format, so that later sums cannot round it away. */
#define WRONG_BIT		BIT(30)
#define WRONG_LANE		13

static struct context *context_of(const struct warp *warp)
{
	return &warp->block->launch->card->context;
}

static __printf(4, 5) void fault(const struct warp *warp, const struct instruction *instruction,
				 int error, const char *format, ...)
{
	char text[PTX_MESSAGE_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	complain("kernel %s, line %d, block %u, warp %u: %s", warp->block->launch->kernel->name,
		 instruction->line, warp->block->index, warp->first_thread / LANES, text);
	raise_fault(error);
}

static void spend(struct warp *warp, double cycles)
{
	warp->block->sm->cycles[warp->partition] += cycles;
}

static bool has_lane(u32 lanes, int lane)
{
	return lanes >> lane & 1;
}

static bool check_written(const struct warp *warp, const struct instruction *instruction,
			  const int *indices, int count, u32 lanes)
{
	for (int i = 0; i < count; i++) {
		if (lanes & ~warp->registers[indices[i]].written) {
			fault(warp, instruction, CUDA_ERROR_LAUNCH_FAILED,
			      "%s is read but was never written",
			      warp->block->launch->kernel->registers.list[indices[i]].name);
			return false;
		}
	}
	return true;
}

static void write_output(struct warp *warp, const struct instruction *instruction, int output,
			 u32 lanes, const u64 *restrict values)
{
	struct reg *reg = &warp->registers[instruction->outputs[output]];
	u64 mask = low_bits(instruction->result_bits);

	if (lanes == ALL_LANES) {
		for (int lane = 0; lane < LANES; lane++)
			reg->lane[lane] = values[lane] & mask;
	} else {
		for (int lane = 0; lane < LANES; lane++)
			if (has_lane(lanes, lane))
				reg->lane[lane] = values[lane] & mask;
	}
	reg->written |= lanes;
	reg->digest = 0;
}

/* What lane 0 reads. */
static u64 special_value(const struct warp *warp, enum special special)
{
	const struct block *block = warp->block;

	switch (special) {
	case SPECIAL_TID:
		return warp->first_thread;
	case SPECIAL_NTID:
		return block->launch->threads;
	case SPECIAL_CTAID:
		return block->index;
	case SPECIAL_NCTAID:
		return block->launch->blocks;
	case SPECIAL_SMID:
		return block->smid;
	case SPECIAL_CLOCK64:
		return block->sm->cycles[warp->partition] + block->smid * CLOCK_SKEW_CYCLES;
	case SPECIAL_LANEID:
		break;
	}
	return 0;
}

static void compute(struct warp *warp, const struct instruction *instruction, u32 lanes)
{
	u64 values[LANES], first = 0, step = 0;
	int index = instruction->index;

	if (instruction->opcode == OP_SPECIAL) {
		first = special_value(warp, index);
		step = index == SPECIAL_TID || index == SPECIAL_LANEID;
	} else if (instruction->opcode == OP_PARAMETER) {
		memcpy(&first, warp->block->launch->parameters[index], instruction->bits / 8);
	} else {
		arithmetic_execute(instruction, warp->registers, values);
		write_output(warp, instruction, 0, lanes, values);
		return;
	}

	for (int lane = 0; lane < LANES; lane++)
		values[lane] = first + step * lane;
	write_output(warp, instruction, 0, lanes, values);
}

/* Finds the @size bytes that each lane addresses, or faults. */
static bool locate(const struct warp *warp, const struct instruction *instruction, u32 lanes,
		   size_t size, u8 *places[LANES])
{
	const struct reg *base = &warp->registers[instruction->inputs[0]];
	struct allocation *allocation = NULL;
	u8 *bytes = NULL;

	for (int lane = 0; lane < LANES; lane++) {
		u64 address = base->lane[lane] + instruction->offset;

		places[lane] = NULL;
		if (!has_lane(lanes, lane))
			continue;
		if (address & (size - 1)) {
			fault(warp, instruction, CUDA_ERROR_MISALIGNED_ADDRESS,
			      "%#llx is not aligned to %zu bytes", address, size);
			return false;
		}
		if (!allocation || address < allocation->start ||
		    address > allocation->end - size) {
			allocation = memory_find(context_of(warp), address, size);
			if (!allocation) {
				fault(warp, instruction, CUDA_ERROR_ILLEGAL_ADDRESS,
				      "%#llx is in no allocation of this card", address);
				return false;
			}
			bytes = memory_map(allocation);
		}
		places[lane] = bytes + (address - allocation->start);
	}
	return true;
}

static u64 read_element(const u8 *place, size_t size)
{
	u64 wide;
	u32 narrow;

	if (size == sizeof(narrow)) {
		memcpy(&narrow, place, sizeof(narrow));
		return narrow;
	}
	memcpy(&wide, place, sizeof(wide));
	return wide;
}

/* A copy of a fixed size needs no call. */
static void write_element(u8 *place, u64 value, size_t size)
{
	if (size == sizeof(u32))
		memcpy(place, &value, sizeof(u32));
	else
		memcpy(place, &value, sizeof(value));
}

static void load(struct warp *warp, const struct instruction *instruction, u32 lanes)
{
	size_t size = instruction->bits / 8;
	u64 values[LANES] = {};
	u8 *places[LANES];

	if (!locate(warp, instruction, lanes, size * instruction->output_count, places))
		return;
	for (int i = 0; i < instruction->output_count; i++) {
		for (int lane = 0; lane < LANES; lane++)
			if (places[lane])
				values[lane] = read_element(places[lane] + i * size, size);
		write_output(warp, instruction, i, lanes, values);
	}
	spend(warp, MEMORY_CYCLES);
}

static void store(struct warp *warp, const struct instruction *instruction, u32 lanes)
{
	int count = instruction->input_count - 1;
	size_t size = instruction->bits / 8;
	u8 *places[LANES];

	if (!locate(warp, instruction, lanes, size * count, places))
		return;
	for (int i = 0; i < count; i++) {
		const struct reg *reg = &warp->registers[instruction->inputs[1 + i]];

		for (int lane = 0; lane < LANES; lane++)
			if (places[lane])
				write_element(places[lane] + i * size, reg->lane[lane], size);
	}
	spend(warp, MEMORY_CYCLES);
}

static void park(struct warp *warp, u32 lanes, int pc)
{
	for (int lane = 0; lane < LANES; lane++)
		if (has_lane(lanes, lane))
			warp->parked_pc[lane] = pc;
	warp->parked |= lanes;
	warp->active &= ~lanes;
}

/* The lanes that are furthest behind go first, so that all meet again where their paths do. */
static void reconverge(struct warp *warp)
{
	park(warp, warp->active, warp->pc);
	warp->pc = INT32_MAX;
	for (int lane = 0; lane < LANES; lane++) {
		if (!has_lane(warp->parked, lane) || warp->parked_pc[lane] > warp->pc)
			continue;
		if (warp->parked_pc[lane] < warp->pc)
			warp->active = 0;
		warp->pc = warp->parked_pc[lane];
		warp->active |= BIT(lane);
	}
	warp->parked &= ~warp->active;
}

static void branch(struct warp *warp, const struct instruction *instruction, u32 lanes)
{
	int target = warp->block->launch->kernel->labels.list[instruction->index].value;

	if (lanes == warp->active)
		warp->pc = target;
	else if (instruction->opcode == OP_BRANCH)
		park(warp, lanes, target);
	else
		fault(warp, instruction, CUDA_ERROR_ILLEGAL_INSTRUCTION, "bra.uni diverges");
}

/* Once in a launch, since a second flip could undo the first. */
static void corrupt(struct warp *warp, const struct instruction *mma)
{
	struct launch *launch = warp->block->launch;
	struct reg *reg = &warp->registers[mma->outputs[0]];

	if (launch->corrupted || warp->block->index != launch->blocks - 1 ||
	    warp->first_thread + LANES < launch->threads)
		return;
	reg->lane[WRONG_LANE] ^= WRONG_BIT;
	reg->digest = 0;
	launch->corrupted = true;
}

static void multiply(struct warp *warp, struct instruction *first, u32 lanes)
{
	const struct card *card = warp->block->launch->card;
	const struct burst *burst = burst_at(first);
	enum mode mode = first->form->mode;
	struct sm *sm = warp->block->sm;
	double rate = card_peak(card, sm->id, mode) / PARTITIONS * card->chip->mma_percent / 100;

	if (lanes != ALL_LANES) {
		fault(warp, first, CUDA_ERROR_ILLEGAL_INSTRUCTION, "mma needs all 32 lanes");
		return;
	}
	if (!check_written(warp, first, burst->inputs.list, burst->inputs.count, lanes))
		return;

	burst_execute(first, warp->registers);
	if (card->wrong[mode])
		corrupt(warp, &first[burst->length - 1]);

	warp->pc += burst->length - 1;
	warp->executed += burst->length - 1;
	spend(warp, burst->length * mma_operations(first->form) / rate - PLAIN_CYCLES);
	sm->tensor_work = true;
}

static u32 enabled_lanes(const struct warp *warp, const struct instruction *instruction)
{
	const struct reg *guard;
	u32 set = 0;

	if (instruction->guard == NONE)
		return warp->active;
	if (!check_written(warp, instruction, &instruction->guard, 1, warp->active))
		return 0;

	guard = &warp->registers[instruction->guard];
	for (int lane = LANES - 1; lane >= 0; lane--)
		set = set * 2 + (guard->lane[lane] & 1);
	return warp->active & (instruction->guard_negated ? ~set : set);
}

/* Returns whether the warp now waits at a barrier. */
static bool execute(struct warp *warp, struct instruction *instruction)
{
	u32 lanes = enabled_lanes(warp, instruction);

	spend(warp, PLAIN_CYCLES);
	if (!lanes ||
	    !check_written(warp, instruction, instruction->inputs, instruction->input_count, lanes))
		return false;

	switch (instruction->opcode) {
	case OP_BARRIER:
		if (lanes != warp->active || warp->parked)
			fault(warp, instruction, CUDA_ERROR_ILLEGAL_INSTRUCTION,
			      "only part of the warp reaches bar.sync");
		return true;
	case OP_RETURN:
		warp->active &= ~lanes;
		break;
	case OP_BRANCH:
	case OP_UNIFORM_BRANCH:
		branch(warp, instruction, lanes);
		break;
	case OP_LOAD:
		load(warp, instruction, lanes);
		break;
	case OP_STORE:
		store(warp, instruction, lanes);
		break;
	case OP_MMA:
		multiply(warp, instruction, lanes);
		break;
	default:
		compute(warp, instruction, lanes);
	}
	return false;
}

void warp_run(struct warp *warp)
{
	struct instruction *code = warp->block->launch->kernel->code;

	while (warp->active && !fake_fault()) {
		struct instruction *instruction = &code[warp->pc++];

		if (++warp->executed > WATCHDOG_INSTRUCTIONS)
			fault(warp, instruction, CUDA_ERROR_LAUNCH_TIMEOUT, "it does not end");
		else if (execute(warp, instruction))
			return;
		if (warp->parked)
			reconverge(warp);
	}
}
