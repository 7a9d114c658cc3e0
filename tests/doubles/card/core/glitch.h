/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SIM_GLITCH_H
#define SIM_GLITCH_H

#include "state.h"

bool glitch_strikes(struct card *card, enum glitch_kind kind, u32 site);
bool glitch_vanishes(struct card *card, u32 site);
u64 glitch_read(struct card *card, u32 site, unsigned int width, u64 value);
u32 glitch_misread(struct card *card, u32 site, u32 value);
void glitch_end(struct card *card);
bool glitch_dropped(const struct card *card, enum stage stage, u32 site);

#endif
