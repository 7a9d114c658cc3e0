// SPDX-License-Identifier: GPL-2.0-only
/*
 * The words that NVIDIA's driver puts back after its own function-level reset
 * (NV_PCFG_XVE_REGISTER_WR_MAP), less those of standard capabilities. Few are
 * documented. Bit 25 of 0x488 enables the audio function for HDMI.
 */
#include "config.h"

#define TURING	BIT(TCU_TURING)
#define LATER	(BIT(TCU_AMPERE) | BIT(TCU_ADA))
#define ADA	BIT(TCU_ADA)

static const struct {
	u16 first, last;
	u8 only;	/* these families, or 0 for all */
} ranges[] = {
	{ 0x040, 0x040 }, { 0x050, 0x05c }, { 0x0f0, 0x0f0 }, { 0x144, 0x144 }, { 0x14c, 0x154 },
	{ 0x158, 0x158, LATER }, { 0x15c, 0x170 }, { 0x174, 0x174, LATER }, { 0x418, 0x41c },
	{ 0x47c, 0x488 }, { 0x4b0, 0x4b0 }, { 0x4b8, 0x4b8 }, { 0x4c0, 0x4c8 }, { 0x4e0, 0x4f4 },
	{ 0x500, 0x514 }, { 0x51c, 0x51c }, { 0x610, 0x610 }, { 0x624, 0x624 }, { 0x62c, 0x62c },
	{ 0x634, 0x634 }, { 0x63c, 0x63c }, { 0x658, 0x658 }, { 0x660, 0x660 }, { 0x700, 0x734 },
	{ 0x738, 0x73c, TURING }, { 0x740, 0x740, LATER }, { 0x800, 0x804 }, { 0x818, 0x830 },
	{ 0x838, 0x838 }, { 0x848, 0x848 }, { 0x84c, 0x84c, LATER }, { 0x858, 0x858 },
	{ 0x898, 0x8bc }, { 0x8c4, 0x8c4 }, { 0x8cc, 0x8d0 }, { 0x8d8, 0x8d8 }, { 0x8e8, 0x8f0 },
	{ 0x92c, 0x938 }, { 0x948, 0x9cc }, { 0x9d4, 0x9d4, LATER }, { 0x9d8, 0x9d8, ADA },
	{ 0xa00, 0xa00, LATER }, { 0xa08, 0xa20 }, { 0xa28, 0xa58 }, { 0xa60, 0xab8 },
	{ 0xc88, 0xca4 }, { 0xca8, 0xcd4, TURING }, { 0xcd8, 0xcf4 }, { 0xd48, 0xd94 },
	{ 0xda8, 0xdac }, { 0xdb4, 0xdb4 }, { 0xdc0, 0xdc4 }, { 0xdcc, 0xdd0 },
	{ 0xddc, 0xde4, TURING }, { 0xdf0, 0xdf8, LATER }, { 0xe0c, 0xeb4, LATER },
	{ 0xebc, 0xedc, LATER }, { 0xfe0, 0xfe0, ADA }, { 0xfe4, 0xffc, LATER },
};

static bool is_kept(enum tcu_family family, int offset)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(ranges); i++)
		if (offset >= ranges[i].first && offset <= ranges[i].last)
			return !ranges[i].only || ranges[i].only & BIT(family);
	return false;
}

void tcu_config_save(struct pci_dev *pdev, enum tcu_family family, u32 *words)
{
	int offset;

	for (offset = 0; offset < pdev->cfg_size; offset += sizeof(u32))
		if (is_kept(family, offset))
			pci_read_config_dword(pdev, offset, words++);
}

/* Only the words that the reset has changed, since a write may do more than store a value. */
void tcu_config_restore(struct pci_dev *pdev, enum tcu_family family, const u32 *words)
{
	int offset;
	u32 now;

	for (offset = 0; offset < pdev->cfg_size; offset += sizeof(u32)) {
		if (!is_kept(family, offset))
			continue;
		pci_read_config_dword(pdev, offset, &now);
		if (now != *words)
			pci_write_config_dword(pdev, offset, *words);
		words++;
	}
}
