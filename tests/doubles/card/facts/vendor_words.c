// SPDX-License-Identifier: GPL-2.0-only
/* NVIDIA's own registers in configuration space. Nearly all are undocumented. */
#include "vendor_words.h"

/* The offsets of the first word and the last. */
struct run {
	u16 first, last;
};

/*
 * What kbifDoFunctionLevelReset_TU102() writes back, by NV_PCFG_XVE_REGISTER_WR_MAP in NVIDIA's
 * open driver, 595.45.04. Left out are the words that the PCI specifications define, and 0xb8 to
 * 0xc4, where the model has its back door.
 */
static const struct run in_all[] = {
	{ 0x040, 0x040 }, { 0x050, 0x05c }, { 0x0f0, 0x0f0 }, { 0x144, 0x144 }, { 0x14c, 0x154 },
	{ 0x15c, 0x170 }, { 0x418, 0x41c }, { 0x47c, 0x488 }, { 0x4b0, 0x4b0 }, { 0x4b8, 0x4b8 },
	{ 0x4c0, 0x4c8 }, { 0x4e0, 0x4f4 }, { 0x500, 0x514 }, { 0x51c, 0x51c }, { 0x610, 0x610 },
	{ 0x624, 0x624 }, { 0x62c, 0x62c }, { 0x634, 0x634 }, { 0x63c, 0x63c }, { 0x658, 0x658 },
	{ 0x660, 0x660 }, { 0x700, 0x734 }, { 0x800, 0x804 }, { 0x818, 0x830 }, { 0x838, 0x838 },
	{ 0x848, 0x848 }, { 0x858, 0x858 }, { 0x898, 0x8bc }, { 0x8c4, 0x8c4 }, { 0x8cc, 0x8d0 },
	{ 0x8d8, 0x8d8 }, { 0x8e8, 0x8f0 }, { 0x92c, 0x938 }, { 0x948, 0x9cc }, { 0xa08, 0xa20 },
	{ 0xa28, 0xa58 }, { 0xa60, 0xab8 }, { 0xc88, 0xca4 }, { 0xcd8, 0xcf4 }, { 0xd48, 0xd94 },
	{ 0xda8, 0xdac }, { 0xdb4, 0xdb4 }, { 0xdc0, 0xdc4 }, { 0xdcc, 0xdd0 }, {}
};

static const struct run in_turing[] = {
	{ 0x738, 0x73c }, { 0xca8, 0xcd4 }, { 0xddc, 0xde4 }, {}
};

static const struct run since_ampere[] = {
	{ 0x158, 0x158 }, { 0x174, 0x174 }, { 0x740, 0x740 }, { 0x84c, 0x84c }, { 0x9d4, 0x9d4 },
	{ 0xa00, 0xa00 }, { 0xdf0, 0xdf8 }, { 0xe0c, 0xeb4 }, { 0xebc, 0xedc }, { 0xfe4, 0xffc }, {}
};

static const struct run since_ada[] = { { 0x9d8, 0x9d8 }, { 0xfe0, 0xfe0 }, {} };

/* Each starts where lspci shows it on real cards, but for SR-IOV, which is by NVIDIA's headers. */
static const struct run extended_capabilities[] = {
	{ 0x100, 0x118 },	/* virtual channel */
	{ 0x128, 0x134 },	/* power budgeting */
	{ 0x250, 0x264 },	/* latency tolerance, L1 substates */
	{ 0x420, 0x444 },	/* error reporting */
	{ 0x900, 0x928 },	/* secondary PCI Express */
	{ 0xbb0, 0xc08 },	/* resizable BAR, SR-IOV */
	{ 0xc1c, 0xc48 },	/* 16 GT/s */
	{ 0xd00, 0xd44 },	/* lane margining */
	{ 0xe00, 0xe08 },	/* data link features */
	{}
};

static bool among(const struct run *run, u32 offset)
{
	for (; run->last; run++)
		if (offset >= run->first && offset <= run->last)
			return true;
	return false;
}

bool is_vendor_word(enum family_id family, u32 offset)
{
	return among(in_all, offset) ||
	       among(family == TURING ? in_turing : since_ampere, offset) ||
	       (family == ADA && among(since_ada, offset));
}

bool in_extended_capability(u32 offset)
{
	return among(extended_capabilities, offset);
}
