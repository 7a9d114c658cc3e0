// SPDX-License-Identifier: GPL-2.0-only
/* Memory accesses: decoding, the ROM window, the boot firmware and the plain registers. */
#include "bar0.h"
#include "core/config_space.h"
#include "core/dma.h"
#include "core/glitch.h"
#include "core/report.h"
#include "core/stage.h"
#include "core/timing.h"
#include "engines/booter.h"
#include "engines/falcon_regs.h"
#include "engines/gate.h"

/* A bad ROM keeps its first image's headers, and then reads like erased flash. */
#define BAD_ROM_INTACT	1024

/* The clock moves only as it is read, so that a busy host cannot run a driver out of time. */
#define CLOCK_STEP_NS	32768

static bool boot_hangs_before(struct card *card, unsigned int poll)
{
	switch (poll) {
	case BOOT_MEMORY_RANGE:
		return card->family->vram_register == MEMORY_RANGE &&
		       glitch_strikes(card, GLITCH_HANG, MEMORY_RANGE);
	case BOOT_GSP_HALTED:
		return glitch_strikes(card, GLITCH_HANG, GSP_BASE + CPUCTL);
	case BOOT_MASK_OPEN:
		return glitch_strikes(card, GLITCH_HANG, BOOT_PROGRESS_MASK);
	case BOOT_DONE:
		return strikes(card, FAULT_BOOT_NEVER_DONE) ||
		       glitch_strikes(card, GLITCH_HANG, BOOT_PROGRESS);
	default:
		return false;
	}
}

static void advance_boot(struct card *card)
{
	if (!boot_is_done(card) && !boot_hangs_before(card, card->engines.boot_polls + 1) &&
	    ++card->engines.boot_polls == BOOT_DONE)
		log_event(card, "boot firmware done");
}

static bool poll_boot(struct card *card, unsigned int milestone)
{
	const struct engines *engines = &card->engines;
	unsigned int due = timing_polls_due(card, engines->boot_schedule, engines->boot_polls,
					    BOOT_DONE);

	while (due--)
		advance_boot(card);
	return engines->boot_polls >= milestone;
}

static u32 read_progress_mask(struct card *card)
{
	if (!poll_boot(card, BOOT_MASK_OPEN))
		return card->family->progress_mask & ~MASK_HOST_READS;
	card->engines.progress_mask_seen = true;
	return card->family->progress_mask;
}

static u32 read_progress(struct card *card)
{
	if (!card->engines.progress_mask_seen) {
		violation(card, V_PROGRESS_BEFORE_MASK, "the mask has not yet allowed this read");
		return READ_ABSENT;
	}
	return poll_boot(card, BOOT_DONE) ? PROGRESS_DONE : PROGRESS_BUSY;
}

static u32 read_vram_size(struct card *card)
{
	bool valid = card->family->vram_register == MEMORY_RANGE ?
		     poll_boot(card, BOOT_MEMORY_RANGE) : boot_is_done(card);
	u32 value;

	return valid && encode_vram(card->family, card->spec.vram_mib, &value) ? value : 0;
}

static u32 read_gate(struct card *card)
{
	booter_poll(card);
	return card->gate_open ? GATE_OPEN : GATE_CLOSED;
}

static u32 read_fuse_or_mask(const struct card *card, u32 offset)
{
	bool open = card->engines.wpr_masks_open;

	if (offset == WPR_MASK)
		return open ? WPR_MASK_OPEN : WPR_MASKS_COLD;
	if (offset == WPR_CONFIG_MASK)
		return open ? WPR_CONFIG_MASK_OPEN : WPR_MASKS_COLD;
	if (offset == SEC2_UCODE_FUSES + 4 * (UCODE_ID_BOOTER - 1))
		return card->family->booter_fuse;
	if (offset == GSP_UCODE_FUSES + 4 * (UCODE_ID_FWSEC - 1))
		return card->family->fwsec_fuse;
	if (within(offset, SEC2_UCODE_FUSES, 4 * UCODE_IDS) ||
	    within(offset, GSP_UCODE_FUSES, 4 * UCODE_IDS))
		return 0;	/* assumed */
	return absent_register(card);
}

static u32 read_family_register(struct card *card, u32 offset)
{
	const struct family *family = card->family;

	if (offset == family->gate)
		return read_gate(card);
	if (offset == family->ss0)
		return card->ss0;
	if (offset == family->ss1)
		return card->ss1;
	if (offset == family->readout)
		return gate_readout(card);
	if (offset == family->vram_register)
		return read_vram_size(card);

	for (size_t i = 0; i < family->fixed_count; i++)
		if (offset == family->fixed[i].offset)
			return family->fixed[i].value;

	if (family->loader == LOADER_DMA)
		return read_fuse_or_mask(card, offset);
	return offset == BOOT_HANDOFF ? card->engines.handoff : absent_register(card);
}

static struct falcon *falcon_at(struct card *card, u32 offset)
{
	if (within(offset, GSP_BASE, FALCON_SPAN))
		return &card->engines.falcons[GSP];
	if (within(offset, SEC2_BASE, FALCON_SPAN))
		return &card->engines.falcons[SEC2];
	return NULL;
}

static u32 read_register(struct card *card, u32 offset)
{
	struct falcon *falcon = falcon_at(card, offset);

	if (offset == GSP_BASE + CPUCTL && !poll_boot(card, BOOT_GSP_HALTED))
		return 0;
	if (falcon)
		return falcon_read(card, falcon, offset % FALCON_SPAN);

	switch (offset) {
	case PMC_BOOT_0:
		return card->boot_0;
	case PMC_BOOT_1:
		return 0;	/* no virtual function */
	case PMC_BOOT_42:
		return (card->boot_0 & BOOT_0_CHIP_MAX << BOOT_0_CHIP_SHIFT) | BOOT_42_REVISION_A1;
	case CLOCK_LOW:
	case USER_CLOCK_LOW:
		return card->engines.clock_ns += CLOCK_STEP_NS;
	case CLOCK_HIGH:
	case USER_CLOCK_HIGH:
		return card->engines.clock_ns >> 32;
	case FRTS_STATUS:
		return card->engines.frts_status;
	case BOOT_PROGRESS_MASK:
		return read_progress_mask(card);
	case BOOT_PROGRESS:
		return read_progress(card);
	case WPR2_LOW:
		return card->engines.wpr2_low;
	case WPR2_HIGH:
		return card->engines.wpr2_high;
	case VGA_WORKSPACE:
		return card->spec.vga;
	default:
		return read_family_register(card, offset);
	}
}

static u64 read_rom(struct card *card, u32 offset, unsigned int width)
{
	struct blob rom = card->rom;
	u64 value = 0;

	card->counters.rom_reads++;
	if (rom.size > BAD_ROM_INTACT && strikes(card, FAULT_BAD_ROM))
		rom.size = BAD_ROM_INTACT;
	while (width--)
		value = value << 8 | (offset + width < rom.size ? rom.data[offset + width] : 0xff);
	return value;
}

/* An access of any other width reaches no register, even from a host that may try it. */
static bool check_width(struct card *card, u32 offset, unsigned int width)
{
	if (width == 4 && offset % 4 == 0)
		return true;
	violation(card, V_ACCESS_WIDTH, "%u-byte access at %#x", width, offset);
	return false;
}

/* The ROM has too many words for each to be a site of its own. */
static u32 site_of(u32 offset)
{
	return within(offset, ROM_WINDOW, ROM_WINDOW_SIZE) ? align_down(offset, GPU_PAGE) : offset;
}

static u64 read_bar0(struct card *card, enum bar bar, u32 offset, unsigned int width)
{
	u32 value;

	card->counters.bar0_reads++;
	if (card->spec.foreign)
		violation(card, V_FOREIGN, "read of %#x", offset);
	dma_check_held(card);
	stage_see_read(card, offset);
	if (bar == BAR_NONE || glitch_vanishes(card, site_of(offset)) || timing_is_silent(card))
		return ones(width);
	if (card->engines.dead_reads) {
		card->engines.dead_reads--;
		return ones(width);
	}
	if (within(offset, ROM_WINDOW, ROM_WINDOW_SIZE))
		return glitch_read(card, site_of(offset), width,
				   read_rom(card, offset - ROM_WINDOW, width));
	if (!check_width(card, offset, width))
		return absent_register(card) & ones(width);

	/* The read may itself be the poll at which the card vanishes. */
	value = glitch_misread(card, offset, read_register(card, offset));
	return card->vanished ? READ_DEAD : glitch_read(card, offset, width, value);
}

u64 card_memory_read(struct card *card, u64 address, unsigned int width)
{
	u32 offset;
	enum bar bar = config_decode(card, address, &offset);
	u64 value;

	if (bar == BAR_FRAMEBUFFER)
		return card->vanished ? ones(width) : 0;

	timing_read_begins(card);
	value = read_bar0(card, bar, offset, width);
	timing_read_ends(card, offset);
	return value;
}

static bool is_permitted(struct card *card, u32 offset)
{
	const struct falcon *falcon = falcon_at(card, offset);

	if (falcon)
		return falcon_is_writable(card, falcon, offset % FALCON_SPAN);
	return offset == card->family->ss0 || offset == card->family->ss1;
}

static bool check_target(struct card *card, u32 offset, unsigned int width)
{
	if (card->spec.foreign)
		return violation(card, V_FOREIGN, "write to %#x", offset);
	if (!check_width(card, offset, width))
		return false;
	if (is_permitted(card, offset))
		return true;
	violation(card, V_STRAY_WRITE, "at %#x", offset);
	return false;
}

static void write_register(struct card *card, u32 offset, u32 value)
{
	struct falcon *falcon = falcon_at(card, offset);

	if (card->engines.driver_running)
		violation(card, V_NOT_FRESH, "write to %#x under a running driver", offset);

	if (falcon)
		falcon_write(card, falcon, offset % FALCON_SPAN, value);
	else if (offset == card->family->ss0)
		gate_write_ss0(card, value);
	else
		gate_write_ss1(card, value);
}

void card_memory_write(struct card *card, u64 address, unsigned int width, u64 value)
{
	u32 offset;
	enum bar bar = config_decode(card, address, &offset);

	if (bar == BAR_FRAMEBUFFER)
		return;

	timing_host_goes_on(card);
	trace_write(&card->trace, card->family, offset, value);
	card->counters.bar0_writes++;
	dma_check_held(card);
	stage_see_write(card, offset);

	/* What was aimed at the wrong place counts even if it would never have arrived. */
	if (!check_target(card, offset, width) || glitch_vanishes(card, offset))
		return;
	if (bar == BAR_NONE)
		violation(card, V_NOT_DECODING, "write to %#x with memory off or outside D0",
			  offset);
	else if (!glitch_strikes(card, GLITCH_DROP, offset))
		write_register(card, offset, value);
}
