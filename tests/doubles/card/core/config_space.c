// SPDX-License-Identifier: GPL-2.0-only
/* What PCI configuration space holds, and what follows from it. */
#include "config_space.h"
#include "facts/backdoor_words.h"
#include "facts/vendor_words.h"

#define PM_CAP		0x60
#define PIN_INTA	1
#define VENDOR_FILLING	0x50000000U
#define BAR_SIZE	(16 * MIB)

struct word {
	u32 cold;
	u32 writable;
};

#define WORD(offset)	((offset) / 4)

static const struct word words[WORD(CONFIG_SIZE)] = {
	[WORD(PCI_COMMAND)] = {
		PCI_STATUS_CAP_LIST << 16,
		PCI_COMMAND_IO | PCI_COMMAND_MEMORY | PCI_COMMAND_MASTER | PCI_COMMAND_PARITY |
		PCI_COMMAND_SERR | PCI_COMMAND_INTX_DISABLE,
	},
	[WORD(PCI_CACHE_LINE_SIZE)] = { 0, 0xff },
	[WORD(PCI_BASE_ADDRESS_0)] = { 0, (u32)-BAR_SIZE },
	/* Far smaller than a real BAR1: SeaBIOS cannot place several large 32-bit BARs. */
	[WORD(PCI_BASE_ADDRESS_1)] = { PCI_BASE_ADDRESS_MEM_PREFETCH, (u32)-BAR_SIZE },
	[WORD(PCI_SUBSYSTEM_VENDOR_ID)] = { VENDOR_NVIDIA, 0 },
	[WORD(PCI_CAPABILITY_LIST)] = { PM_CAP, 0 },
	/* Real drivers insist on an interrupt pin. The card never raises it. */
	[WORD(PCI_INTERRUPT_LINE)] = { PIN_INTA << 8, 0xff },
	[WORD(PM_CAP)] = { PCI_CAP_ID_PM | EXPRESS_CAP << 8 | 3 << 16, 0 },
	[WORD(PM_CAP + PCI_PM_CTRL)] = { PCI_PM_CTRL_NO_SOFT_RESET, PCI_PM_CTRL_STATE_MASK },
	[WORD(EXPRESS_CAP)] = { PCI_CAP_ID_EXP | BACKDOOR_HEADER << 8 | 2 << 16, 0 },
	[WORD(DEVICE_CONTROL)] = { 0x2810, PCI_EXP_DEVCTL_BCR_FLR - 1 },
	[WORD(EXPRESS_CAP + PCI_EXP_LNKCAP)] = { PCI_EXP_LNKCAP_SLS_2_5GB | 16 << 4, 0 },
	[WORD(EXPRESS_CAP + PCI_EXP_LNKCTL)] = {
		(PCI_EXP_LNKSTA_CLS_2_5GB | 16 << PCI_EXP_LNKSTA_NLW_SHIFT) << 16,
		PCI_EXP_LNKCTL_CCC,
	},
};

u32 config_word(const struct card *card, u32 offset)
{
	return get_le(card->config + offset, 4);
}

/* Changes the writable bits among @lanes. */
void config_store(struct card *card, u32 offset, u32 lanes, u32 value)
{
	u32 mask = lanes;

	if (!is_vendor_word(card->family->id, offset))
		mask &= words[WORD(offset)].writable;
	put_le(card->config + offset, 4, (config_word(card, offset) & ~mask) | (value & mask));
}

/* Assumed: the boot leaves a value in each vendor word that is not its value after an FLR. */
void config_fill_vendor_words(struct card *card)
{
	for (u32 offset = 0; offset < CONFIG_SIZE; offset += 4)
		if (is_vendor_word(card->family->id, offset))
			put_le(card->config + offset, 4, VENDOR_FILLING | offset);
}

void config_reset(struct card *card)
{
	for (u32 offset = 0; offset < CONFIG_SIZE; offset += 4)
		put_le(card->config + offset, 4, words[WORD(offset)].cold);
}

bool config_bus_master(const struct card *card)
{
	return config_word(card, PCI_COMMAND) & PCI_COMMAND_MASTER;
}

enum bar config_decode(const struct card *card, u64 address, u32 *offset)
{
	u64 base = align_down(address, BAR_SIZE);

	*offset = address - base;
	if (!(config_word(card, PCI_COMMAND) & PCI_COMMAND_MEMORY) ||
	    config_word(card, PM_CAP + PCI_PM_CTRL) & PCI_PM_CTRL_STATE_MASK)
		return BAR_NONE;
	if (base == config_word(card, PCI_BASE_ADDRESS_0))
		return BAR_REGISTERS;
	if (base == align_down(config_word(card, PCI_BASE_ADDRESS_1), BAR_SIZE))
		return BAR_FRAMEBUFFER;
	return BAR_NONE;
}
