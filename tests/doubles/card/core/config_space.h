/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SIM_CONFIG_SPACE_H
#define SIM_CONFIG_SPACE_H

#include <linux/pci_regs.h>

#include "state.h"

#define VENDOR_NVIDIA	0x10de
#define EXPRESS_CAP	0x78
#define DEVICE_CONTROL	(EXPRESS_CAP + PCI_EXP_DEVCTL)

enum bar { BAR_REGISTERS, BAR_FRAMEBUFFER, BAR_NONE };

u32 config_word(const struct card *card, u32 offset);
void config_store(struct card *card, u32 offset, u32 lanes, u32 value);
void config_fill_vendor_words(struct card *card);
void config_reset(struct card *card);
bool config_bus_master(const struct card *card);
enum bar config_decode(const struct card *card, u64 address, u32 *offset);

#endif
