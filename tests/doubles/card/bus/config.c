// SPDX-License-Identifier: GPL-2.0-only
/* The host's accesses to PCI configuration space. */
#include "backdoor.h"
#include "card.h"
#include "config.h"
#include "core/config_space.h"
#include "core/dma.h"
#include "core/glitch.h"
#include "core/report.h"
#include "core/stage.h"
#include "facts/backdoor_words.h"
#include "facts/vendor_words.h"

#define REVISION	0xa1
#define DEVCAP		0x012c8de1

static bool in_backdoor(u32 offset)
{
	return offset >= BACKDOOR_HEADER && offset < BACKDOOR_END;
}

/* No glitch begins at these words: they are hundreds, and all alike. */
static bool is_plain_word(const struct card *card, u32 offset)
{
	return offset >= PCI_CFG_SPACE_SIZE || is_vendor_word(card->family->id, offset);
}

static bool transactions_pending(struct card *card)
{
	if (card->phase == PHASE_IDLE)
		return false;
	return strikes(card, FAULT_TRANSACTIONS_PENDING) ||
	       glitch_strikes(card, GLITCH_HANG, CONFIG_SITES + DEVICE_CONTROL);
}

static u32 true_word(struct card *card, u32 offset)
{
	switch (offset) {
	case PCI_VENDOR_ID:
		return VENDOR_NVIDIA | (u32)card->spec.device << 16;
	case PCI_CLASS_REVISION:
		return REVISION | card->spec.class << 16;
	case EXPRESS_CAP + PCI_EXP_DEVCAP:
		return DEVCAP | (strikes(card, FAULT_NO_FLR) ? 0 : PCI_EXP_DEVCAP_FLR);
	case DEVICE_CONTROL:
		if (transactions_pending(card))
			return config_word(card, offset) | PCI_EXP_DEVSTA_TRPND << 16;
		return config_word(card, offset);
	default:
		return config_word(card, offset);
	}
}

static u32 read_word(struct card *card, u32 offset)
{
	if (in_backdoor(offset))
		return backdoor_read(card, offset);
	if (is_plain_word(card, offset))
		return card->vanished ? READ_DEAD : config_word(card, offset);
	if (glitch_vanishes(card, CONFIG_SITES + offset))
		return READ_DEAD;
	/* Until then it is the PCI core that reads, to save what it will restore unchecked. */
	if (!stage_has_written(card))
		return true_word(card, offset);
	return glitch_read(card, CONFIG_SITES + offset, 4, true_word(card, offset));
}

u32 card_config_read(struct card *card, u32 offset, unsigned int width)
{
	dma_check_held(card);
	if (offset >= CONFIG_SIZE)
		return ones(width);
	return read_word(card, align_down(offset, 4)) >> (offset % 4 * 8) & ones(width);
}

static void write_word(struct card *card, u32 offset, u32 lanes, u32 value)
{
	bool flr = offset == DEVICE_CONTROL && value & lanes & PCI_EXP_DEVCTL_BCR_FLR;
	bool was_master = config_bus_master(card);

	if (flr && !card->flr_announced)
		trace_flr(&card->trace);
	if (offset == PCI_COMMAND && was_master && lanes & ~value & PCI_COMMAND_MASTER)
		stage_see_dma_stop(card);
	if (glitch_vanishes(card, CONFIG_SITES + offset))
		return;
	if (glitch_strikes(card, GLITCH_DROP, CONFIG_SITES + offset)) {
		if (flr)
			card_flr_lost(card);
		return;
	}

	config_store(card, offset, lanes, value);

	/* Not any write: QEMU turns decoding off before each reset. */
	if (offset == PCI_COMMAND && value & lanes & PCI_COMMAND_MEMORY)
		card_configured(card);
	if (config_bus_master(card) != was_master) {
		log_event(card, "bus mastering %s", was_master ? "off" : "on");
		if (!was_master)
			card_bus_master_enabled(card);
	}
	if (flr)
		card_flr(card);
}

static void write_plain_word(struct card *card, u32 offset, u32 lanes, u32 value)
{
	if (!is_vendor_word(card->family->id, offset) && !in_extended_capability(offset))
		violation(card, V_STRAY_WRITE,
			  "configuration word %#x, which NVIDIA's FLR leaves alone", offset);
	if (!card->vanished)
		config_store(card, offset, lanes, value);
}

void card_config_write(struct card *card, u32 offset, unsigned int width, u32 value)
{
	unsigned int shift = offset % 4 * 8;

	dma_check_held(card);
	/* It reads 0, and NVIDIA's FLR writes back what it has read at this offset. */
	if (offset == BACKDOOR_COMMAND && value)
		backdoor_command(card, value & ones(width));
	if (in_backdoor(offset) || offset >= CONFIG_SIZE)
		return;

	card->counters.config_writes++;
	offset = align_down(offset, 4);
	if (is_plain_word(card, offset))
		write_plain_word(card, offset, ones(width) << shift, value << shift);
	else
		write_word(card, offset, ones(width) << shift, value << shift);
}
