// SPDX-License-Identifier: GPL-2.0-only
/* After a change here, run `make docs`. */
#include "evidence.h"

#define UEFI_TOOL	"physicsdolphin/nv-uefi-unlocker"
#define ADA_TOOL	"JustAResearcher/gpu-unlock-ada"
#define AMPERE_TOOL	"Zagitta/gpu-unlock"
#define TURING_TOOL	"nlzy/turing-unlock"
#define WINDOWS_TOOL	"impacifist/Windows-GPU-UNLOCK"

static const struct evidence known[] = {
	{ 0x1e02, EVIDENCE_REPORTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x1e04, EVIDENCE_REPORTED, TURING_TOOL, "README.md" },
	{ 0x1e07, EVIDENCE_REPORTED, TURING_TOOL, "README.md" },
	{ 0x1e81, EVIDENCE_REPORTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x1e82, EVIDENCE_LISTED, AMPERE_TOOL, "kernel/gpu_unlock/recipes.c" },
	{ 0x1e84, EVIDENCE_REPORTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x1e87, EVIDENCE_REPORTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x1e89, EVIDENCE_REPORTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x1e90, EVIDENCE_LISTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x1e91, EVIDENCE_LISTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x1e93, EVIDENCE_NOT_TIMED, UEFI_TOOL, "docs/evidence/issue156-rc2-bme-bare-success/" },
	{ 0x1ec2, EVIDENCE_LISTED, AMPERE_TOOL, "kernel/gpu_unlock/recipes.c" },
	{ 0x1ec7, EVIDENCE_LISTED, AMPERE_TOOL, "kernel/gpu_unlock/recipes.c" },
	{ 0x1ed0, EVIDENCE_LISTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x1ed1, EVIDENCE_REPORTED, UEFI_TOOL, "docs/evidence/issue191-1ed1-legion7/" },
	{ 0x1ed3, EVIDENCE_LISTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x1f02, EVIDENCE_LISTED, AMPERE_TOOL, "kernel/gpu_unlock/recipes.c" },
	{ 0x1f03, EVIDENCE_NOT_TIMED, "teateatea03/rtx2060-linux-turing-unlock", "evidence/" },
	{ 0x1f06, EVIDENCE_REPORTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x1f07, EVIDENCE_REPORTED, UEFI_TOOL, "docs/evidence/issue99-1f07-x99-gate-open/" },
	{ 0x1f08, EVIDENCE_LISTED, AMPERE_TOOL, "kernel/gpu_unlock/recipes.c" },
	{ 0x1f10, EVIDENCE_LISTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x1f11, EVIDENCE_LISTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x1f12, EVIDENCE_LISTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x1f14, EVIDENCE_REPORTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x1f15, EVIDENCE_REPORTED, "Kaspral1/gpu-unlock", "README.md" },
	{ 0x1f42, EVIDENCE_LISTED, AMPERE_TOOL, "kernel/gpu_unlock/recipes.c" },
	{ 0x1f47, EVIDENCE_LISTED, AMPERE_TOOL, "kernel/gpu_unlock/recipes.c" },
	{ 0x1f50, EVIDENCE_LISTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x1f51, EVIDENCE_LISTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x1f54, EVIDENCE_LISTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x1f55, EVIDENCE_LISTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x2203, EVIDENCE_REPORTED, AMPERE_TOOL, "README.md at 16799539" },
	{ 0x2204, EVIDENCE_REPORTED, AMPERE_TOOL, "README.md at 16799539" },
	{ 0x2206, EVIDENCE_REPORTED, AMPERE_TOOL, "README.md at 16799539" },
	{ 0x2207, EVIDENCE_LISTED, AMPERE_TOOL, "kernel/gpu_unlock/recipes.c" },
	{ 0x2208, EVIDENCE_REPORTED, WINDOWS_TOOL, "docs/CONFIRMED-SETUPS.en.md" },
	{ 0x220a, EVIDENCE_REPORTED, WINDOWS_TOOL, "docs/CONFIRMED-SETUPS.en.md" },
	{ 0x2216, EVIDENCE_REPORTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x2414, EVIDENCE_REPORTED, WINDOWS_TOOL, "docs/CONFIRMED-SETUPS.en.md" },
	{ 0x2420, EVIDENCE_REPORTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x2460, EVIDENCE_REPORTED, AMPERE_TOOL,
	  "docs/compatibility/rtx3080ti-laptop-ga103-windows.md" },
	{ 0x2482, EVIDENCE_REPORTED, WINDOWS_TOOL, "docs/CONFIRMED-SETUPS.en.md" },
	{ 0x2484, EVIDENCE_REPORTED, AMPERE_TOOL, "README.md at 16799539" },
	{ 0x2486, EVIDENCE_NOT_TIMED, UEFI_TOOL, "docs/evidence/issue276-xps8940-renumbering/" },
	{ 0x2487, EVIDENCE_REPORTED, WINDOWS_TOOL, "docs/CONFIRMED-SETUPS.en.md" },
	{ 0x2488, EVIDENCE_REPORTED, "lemonaide152/gpu-unlock-3070-lhr", "COMPATIBILITY.md" },
	{ 0x2489, EVIDENCE_REPORTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x249c, EVIDENCE_LISTED, AMPERE_TOOL, "kernel/gpu_unlock/recipes.c" },
	{ 0x249d, EVIDENCE_REPORTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x24a0, EVIDENCE_LISTED, AMPERE_TOOL, "kernel/gpu_unlock/recipes.c" },
	{ 0x24c7, EVIDENCE_LISTED, AMPERE_TOOL, "kernel/gpu_unlock/recipes.c" },
	{ 0x24c9, EVIDENCE_REPORTED, WINDOWS_TOOL, "docs/CONFIRMED-SETUPS.en.md" },
	{ 0x24dc, EVIDENCE_REPORTED, AMPERE_TOOL, "docs/benchmarks/rtx-3080-laptop-24dc.md" },
	{ 0x24dd, EVIDENCE_LISTED, AMPERE_TOOL, "kernel/gpu_unlock/recipes.c" },
	{ 0x24e0, EVIDENCE_REPORTED, "Ckurius/rtx3070ti-laptop-gpu-unlock-benchmark",
	  "reports/series1-pytorch/" },
	{ 0x2503, EVIDENCE_REPORTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x2504, EVIDENCE_REPORTED, AMPERE_TOOL, "README.md at 16799539" },
	{ 0x2507, EVIDENCE_REPORTED, ADA_TOOL, "docs/ga106-2507-report.md" },
	{ 0x2508, EVIDENCE_LISTED, AMPERE_TOOL, "kernel/gpu_unlock/recipes.c" },
	{ 0x2520, EVIDENCE_REPORTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x2544, EVIDENCE_LISTED, AMPERE_TOOL, "kernel/gpu_unlock/recipes.c" },
	{ 0x2560, EVIDENCE_REPORTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x2582, EVIDENCE_LISTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x2584, EVIDENCE_REPORTED, ADA_TOOL, "docs/ga107-2584-report.md" },
	{ 0x25a0, EVIDENCE_REPORTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x25a2, EVIDENCE_REPORTED, WINDOWS_TOOL, "docs/CONFIRMED-SETUPS.en.md" },
	{ 0x25a5, EVIDENCE_REPORTED, AMPERE_TOOL,
	  "docs/compatibility/asus-tuf-f15-rtx3050-mobile-25a5.md" },
	{ 0x25a9, EVIDENCE_LISTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x25ac, EVIDENCE_REPORTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x25ad, EVIDENCE_REPORTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x25e2, EVIDENCE_NOT_TIMED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x25ec, EVIDENCE_REPORTED, AMPERE_TOOL, "README.md at 16799539" },
	{ 0x2684, EVIDENCE_REPORTED, ADA_TOOL, "README.md" },
	{ 0x2685, EVIDENCE_REPORTED, ADA_TOOL, "README.md" },
	{ 0x2689, EVIDENCE_REPORTED, ADA_TOOL, "README.md" },
	{ 0x2702, EVIDENCE_REPORTED, ADA_TOOL, "README.md" },
	{ 0x2704, EVIDENCE_REPORTED, ADA_TOOL, "README.md" },
	{ 0x2705, EVIDENCE_REPORTED, ADA_TOOL, "README.md" },
	{ 0x2709, EVIDENCE_REPORTED, ADA_TOOL, "README.md" },
	{ 0x2717, EVIDENCE_REPORTED, "Mayhem50/gpu-unlock-ada",
	  "docs/windows-msi-ge78hx-hybrid-runtime-power-validation.md" },
	{ 0x2757, EVIDENCE_REPORTED, ADA_TOOL, "README.md" },
	{ 0x2782, EVIDENCE_REPORTED, ADA_TOOL, "README.md" },
	{ 0x2783, EVIDENCE_REPORTED, ADA_TOOL, "README.md" },
	{ 0x2786, EVIDENCE_REPORTED, ADA_TOOL, "README.md" },
	{ 0x2788, EVIDENCE_LISTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x27a0, EVIDENCE_REPORTED, ADA_TOOL, "docs/ada-27a0-report.md" },
	{ 0x27e0, EVIDENCE_REPORTED, ADA_TOOL, "README.md" },
	{ 0x2803, EVIDENCE_REPORTED, ADA_TOOL, "README.md" },
	{ 0x2805, EVIDENCE_REPORTED, ADA_TOOL, "README.md" },
	{ 0x2808, EVIDENCE_LISTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x2820, EVIDENCE_NOT_TIMED, UEFI_TOOL, "docs/evidence/2820-4070m-modded/" },
	{ 0x2860, EVIDENCE_REPORTED, ADA_TOOL, "docs/ada-2860-report.md" },
	{ 0x2882, EVIDENCE_REPORTED, ADA_TOOL, "README.md" },
	{ 0x28a0, EVIDENCE_REPORTED, ADA_TOOL, "README.md" },
	{ 0x28a1, EVIDENCE_REPORTED, UEFI_TOOL, "docs/compatibility.en.md" },
	{ 0x28e0, EVIDENCE_REPORTED, ADA_TOOL, "README.md" },
	{ 0x28e1, EVIDENCE_REPORTED, ADA_TOOL, "README.md" },
};

static const struct history histories[] = {
	{ 0x1e02, true, CARD_NO_GAIN,
	  "It is at full rate from the factory, so there is nothing to gain." },
	{ 0x2205, true, CARD_NO_GAIN,
	  "This OEM RTX 3080 Ti is reported to take the unlock and run no faster." },
	{ 0x25a0, true, CARD_LOSES_UNLOCK,
	  "In the one published test, the cap came back as soon as the driver started." },
	{ 0x25ec, true, CARD_LOSES_UNLOCK,
	  "In the one published test, the cap came back as soon as the driver started." },
	{ 0x1f15, false, CARD_LOSES_UNLOCK,
	  "One laptop kept the unlock; another lost it when the driver started." },
	{ 0x2757, false, CARD_NO_GAIN,
	  "One laptop doubled its rate; another ran no faster, perhaps from power saving." },
};

const struct evidence *evidence_for(u16 device)
{
	static const struct evidence none = { .kind = EVIDENCE_NONE };
	size_t i;

	for (i = 0; i < ARRAY_SIZE(known); i++)
		if (known[i].device == device)
			return &known[i];
	return &none;
}

const struct history *history_of(u16 device)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(histories); i++)
		if (histories[i].device == device)
			return &histories[i];
	return NULL;
}
