/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SIM_VENDOR_WORDS_H
#define SIM_VENDOR_WORDS_H

#include "chip.h"

/* Laptops boot with HDMI audio hidden. Linux's quirk_nvidia_hda() then sets this bit. */
#define AUDIO_WORD	0x488
#define   AUDIO_ENABLED	BIT(25)

/* Whether NVIDIA's driver saves this word of configuration space over its FLR, and Linux not. */
bool is_vendor_word(enum family_id family, u32 offset);

/* Whether a real card has one of PCI Express's own extended capabilities there. */
bool in_extended_capability(u32 offset);

#endif
