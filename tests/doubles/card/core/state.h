/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * All that a simulated card remembers. It knows nothing of QEMU.
 *
 * An operation ends after a number of reads of the registers that a host polls for it, so a host
 * that does not wait never sees it end. Only timing.c knows of time.
 */
#ifndef SIM_STATE_H
#define SIM_STATE_H

#include "facts/firmware.h"
#include "facts/layout.h"
#include "facts/regs.h"
#include "facts/rom.h"
#include "facts/spec.h"
#include "falcon_state.h"
#include "timing_state.h"
#include "trace.h"

#define CONFIG_SIZE	4096
#define META_SIZE	256
#define HELD_BUFFERS	16
#define OPTION_MAX	64
#define SURVEY_SITES	256
#define DMA_LIMIT	(4 * GIB)

struct card_host {
	void *context;
	/* False if any part of the range is not memory. */
	bool (*dma_read)(void *context, u64 address, void *to, size_t size);
	/* What the card's bus addresses stand for. Without one, each stands for itself. */
	const struct iommu *iommu;
	/* Called for the first violation of each kind since power-on or cleared counters. */
	void (*violation)(void *context, const char *keyword, const char *details);
	/* Monotonic. Only a timed card asks. */
	u64 (*clock_us)(void *context);
	/* Both optional. */
	void (*log)(void *context, const char *event);
	FILE *trace;
};

/* How far the host has taken the card. */
enum phase {
	PHASE_IDLE,
	PHASE_FWSEC,		/* started, and not seen to halt */
	PHASE_FWSEC_FAILED,
	PHASE_FWSEC_DONE,
	PHASE_BOOTER,		/* started, and the gate is closed */
	PHASE_OPEN,
	PHASE_AFTER_FLR,
	PHASE_LOST,		/* the host tried an FLR and the card ignored it */
};

/* The poll at which each sign of the boot firmware's progress appears (order assumed). */
enum { BOOT_MEMORY_RANGE = 4, BOOT_GSP_HALTED = 8, BOOT_MASK_OPEN = 12, BOOT_DONE = 18 };

struct mapping {
	u64 address, physical;
};

/* A buffer that firmware was given, by the first and the latest page that it read there. */
struct held_buffer {
	const char *what;
	struct mapping first, last;
};

/* Everything that an FLR returns to its cold value. */
struct engines {
	struct falcon falcons[FALCONS];
	unsigned int dead_reads, boot_polls;
	struct schedule boot_schedule;
	bool progress_mask_seen;
	u32 wpr2_low, wpr2_high, frts_status, handoff;
	bool wpr_masks_open;
	bool driver_running;
	u64 clock_ns;

	struct held_buffer held[HELD_BUFFERS];

	bool fwsec_accepted;
	bool booter_started;
	u32 booter_error;
	u64 meta_address, wpr_start;
	u8 meta[META_SIZE];
	const struct gsp_file *gsp_file;
	bool ss0_written;
};

struct glitch_state {
	enum stage stage;
	bool struck, active;
	u32 reads[MAX_MISREADS];	/* of each misread register, in its stage */
	bool misled;

	/* The glitches that this stage has offered so far. */
	struct glitch offered[SURVEY_SITES];
	unsigned int offered_count;
};

struct counters {
	u32 bar0_reads, bar0_writes, rom_reads, config_writes;
	u32 fwsec_starts, booter_starts, flrs, violations;
	u32 image_size, high_reads;
	u64 reported, allowed;	/* one bit for each kind of violation */
};

struct card {
	struct spec spec;
	struct card_host host;
	const struct firmware *all_firmware;

	const struct family *family;
	const struct firmware *firmware;
	bool real_driver;	/* is the host, and not tcunlock */
	u32 boot_0;
	struct blob rom;
	u8 made_up_rom[MADE_UP_ROM_MAX];

	u8 config[CONFIG_SIZE];
	struct engines engines;
	bool gate_open;
	u32 ss0, ss1;
	unsigned int noise;
	bool vanished;

	enum phase phase;
	u32 next_states;	/* BIT(enum state): what a machine reset leaves behind */
	bool states_applied;	/* and the machine has not yet set the card up */
	bool flr_announced;
	bool unlocked_by_host;
	bool master_left_on;	/* when a driver last probed */
	bool holds_driver_state;	/* in its memory, which outlasts the GPU's power */

	u32 faults_struck;	/* BIT(enum fault) */
	struct glitch_state glitch;
	char option[OPTION_MAX];	/* as far as the back door has spelt it */
	size_t option_length;

	struct stopwatch stopwatch;
	struct counters counters;
	struct trace trace;
	bool violated;		/* ever: clearing the counters does not hide it */
};

static inline bool has_fault(const struct card *card, enum fault fault)
{
	return card->spec.faults & BIT(fault);
}

/* has_fault(), for the place where the fault takes effect. */
static inline bool strikes(struct card *card, enum fault fault)
{
	card->faults_struck |= card->spec.faults & BIT(fault);
	return has_fault(card, fault);
}

static inline bool within(u32 offset, u32 base, u32 size)
{
	return offset >= base && offset - base < size;
}

static inline bool falcon_did(const struct falcon *falcon, enum step step)
{
	return falcon->done & BIT(step);
}

static inline struct layout card_layout(const struct card *card)
{
	return layout_top(card->spec.vram_mib, card->spec.vga);
}

/* The Booter, bootloader and GSP images that this host is expected to load. */
static inline const struct release *card_release(const struct card *card)
{
	return card->real_driver && card->spec.driver ? &card->spec.driver[card->family->id] :
							&card->firmware->release;
}

/* An error would show tcunlock's mistake, but a real driver reads much that the model lacks. */
static inline u32 absent_register(const struct card *card)
{
	return card->real_driver ? 0 : READ_ABSENT;
}

static inline bool boot_is_done(const struct card *card)
{
	return card->engines.boot_polls >= BOOT_DONE;
}

#endif
