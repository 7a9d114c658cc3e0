// SPDX-License-Identifier: GPL-2.0-only
/*
 * The supported cards. Ids and names are those of NVIDIA's name table in
 * open-gpu-kernel-modules 595.45.04. Names mislead (the RTX 2050 is Ampere),
 * so only the chip says which family a card belongs to.
 */
#include "models.h"

#define CLASS_VGA	0x0300
#define CLASS_3D	0x0302

const char * const tcu_family_names[TCU_FAMILY_COUNT] = {
	[TCU_TURING]	= "turing",
	[TCU_AMPERE]	= "ampere",
	[TCU_ADA]	= "ada",
};

static const struct tcu_model models[] = {
	{ 0x1e02, TCU_TU102, "TITAN RTX" },
	{ 0x1e04, TCU_TU102, "GeForce RTX 2080 Ti" },
	{ 0x1e07, TCU_TU102, "GeForce RTX 2080 Ti" },
	{ 0x1e81, TCU_TU104, "GeForce RTX 2080 SUPER" },
	{ 0x1e82, TCU_TU104, "GeForce RTX 2080" },
	{ 0x1e84, TCU_TU104, "GeForce RTX 2070 SUPER" },
	{ 0x1e87, TCU_TU104, "GeForce RTX 2080" },
	{ 0x1e89, TCU_TU104, "GeForce RTX 2060" },
	{ 0x1e90, TCU_TU104, "GeForce RTX 2080" },
	{ 0x1e91, TCU_TU104, "GeForce RTX 2070 Super" },
	{ 0x1e93, TCU_TU104, "GeForce RTX 2080 Super" },
	{ 0x1ec2, TCU_TU104, "GeForce RTX 2070 SUPER" },
	{ 0x1ec7, TCU_TU104, "GeForce RTX 2070 SUPER" },
	{ 0x1ed0, TCU_TU104, "GeForce RTX 2080" },
	{ 0x1ed1, TCU_TU104, "GeForce RTX 2070 Super" },
	{ 0x1ed3, TCU_TU104, "GeForce RTX 2080 Super" },
	{ 0x1f02, TCU_TU106, "GeForce RTX 2070" },
	{ 0x1f03, TCU_TU106, "GeForce RTX 2060" },
	{ 0x1f06, TCU_TU106, "GeForce RTX 2060 SUPER" },
	{ 0x1f07, TCU_TU106, "GeForce RTX 2070" },
	{ 0x1f08, TCU_TU106, "GeForce RTX 2060" },
	{ 0x1f10, TCU_TU106, "GeForce RTX 2070" },
	{ 0x1f11, TCU_TU106, "GeForce RTX 2060" },
	{ 0x1f12, TCU_TU106, "GeForce RTX 2060" },
	{ 0x1f14, TCU_TU106, "GeForce RTX 2070" },
	{ 0x1f15, TCU_TU106, "GeForce RTX 2060" },
	{ 0x1f42, TCU_TU106, "GeForce RTX 2060 SUPER" },
	{ 0x1f47, TCU_TU106, "GeForce RTX 2060 SUPER" },
	{ 0x1f50, TCU_TU106, "GeForce RTX 2070" },
	{ 0x1f51, TCU_TU106, "GeForce RTX 2060" },
	{ 0x1f54, TCU_TU106, "GeForce RTX 2070" },
	{ 0x1f55, TCU_TU106, "GeForce RTX 2060" },
	{ 0x2203, TCU_GA102, "GeForce RTX 3090 Ti" },
	{ 0x2204, TCU_GA102, "GeForce RTX 3090" },
	{ 0x2206, TCU_GA102, "GeForce RTX 3080" },
	{ 0x2207, TCU_GA102, "GeForce RTX 3070 Ti" },
	{ 0x2208, TCU_GA102, "GeForce RTX 3080 Ti" },
	{ 0x220a, TCU_GA102, "GeForce RTX 3080" },
	{ 0x2216, TCU_GA102, "GeForce RTX 3080" },
	{ 0x2414, TCU_GA103, "GeForce RTX 3060 Ti" },
	{ 0x2420, TCU_GA103, "GeForce RTX 3080 Ti Laptop GPU" },
	{ 0x2460, TCU_GA103, "GeForce RTX 3080 Ti Laptop GPU" },
	{ 0x2482, TCU_GA104, "GeForce RTX 3070 Ti" },
	{ 0x2484, TCU_GA104, "GeForce RTX 3070" },
	{ 0x2486, TCU_GA104, "GeForce RTX 3060 Ti" },
	{ 0x2487, TCU_GA104, "GeForce RTX 3060" },
	{ 0x2488, TCU_GA104, "GeForce RTX 3070" },
	{ 0x2489, TCU_GA104, "GeForce RTX 3060 Ti" },
	{ 0x249c, TCU_GA104, "GeForce RTX 3080 Laptop GPU" },
	{ 0x249d, TCU_GA104, "GeForce RTX 3070 Laptop GPU" },
	{ 0x24a0, TCU_GA104, "GeForce RTX 3070 Ti Laptop GPU" },
	{ 0x24c7, TCU_GA104, "GeForce RTX 3060" },
	{ 0x24c9, TCU_GA104, "GeForce RTX 3060 Ti" },
	{ 0x24dc, TCU_GA104, "GeForce RTX 3080 Laptop GPU" },
	{ 0x24dd, TCU_GA104, "GeForce RTX 3070 Laptop GPU" },
	{ 0x24e0, TCU_GA104, "GeForce RTX 3070 Ti Laptop GPU" },
	{ 0x2503, TCU_GA106, "GeForce RTX 3060" },
	{ 0x2504, TCU_GA106, "GeForce RTX 3060" },
	{ 0x2507, TCU_GA106, "GeForce RTX 3050" },
	{ 0x2508, TCU_GA106, "GeForce RTX 3050 OEM" },
	{ 0x2520, TCU_GA106, "GeForce RTX 3060 Laptop GPU" },
	{ 0x2521, TCU_GA106, "GeForce RTX 3060 Laptop GPU" },
	{ 0x2523, TCU_GA106, "GeForce RTX 3050 Ti Laptop GPU" },
	{ 0x2544, TCU_GA106, "GeForce RTX 3060" },
	{ 0x2560, TCU_GA106, "GeForce RTX 3060 Laptop GPU" },
	{ 0x2563, TCU_GA106, "GeForce RTX 3050 Ti Laptop GPU" },
	{ 0x2582, TCU_GA107, "GeForce RTX 3050" },
	{ 0x2584, TCU_GA107, "GeForce RTX 3050" },
	{ 0x25a0, TCU_GA107, "GeForce RTX 3050 Ti Laptop GPU" },
	{ 0x25a2, TCU_GA107, "GeForce RTX 3050 Laptop GPU" },
	{ 0x25a5, TCU_GA107, "GeForce RTX 3050 Laptop GPU" },
	{ 0x25a7, TCU_GA107, "GeForce RTX 2050" },
	{ 0x25a9, TCU_GA107, "GeForce RTX 2050" },
	{ 0x25ab, TCU_GA107, "GeForce RTX 3050 4GB Laptop GPU" },
	{ 0x25ac, TCU_GA107, "GeForce RTX 3050 6GB Laptop GPU" },
	{ 0x25ad, TCU_GA107, "GeForce RTX 2050" },
	{ 0x25e0, TCU_GA107, "GeForce RTX 3050 Ti Laptop GPU" },
	{ 0x25e2, TCU_GA107, "GeForce RTX 3050 Laptop GPU" },
	{ 0x25e5, TCU_GA107, "GeForce RTX 3050 Laptop GPU" },
	{ 0x25ec, TCU_GA107, "GeForce RTX 3050 6GB Laptop GPU" },
	{ 0x25ed, TCU_GA107, "GeForce RTX 2050" },
	{ 0x2684, TCU_AD102, "GeForce RTX 4090" },
	{ 0x2685, TCU_AD102, "GeForce RTX 4090 D" },
	{ 0x2689, TCU_AD102, "GeForce RTX 4070 Ti SUPER" },
	{ 0x2702, TCU_AD103, "GeForce RTX 4080 SUPER" },
	{ 0x2704, TCU_AD103, "GeForce RTX 4080" },
	{ 0x2705, TCU_AD103, "GeForce RTX 4070 Ti SUPER" },
	{ 0x2709, TCU_AD103, "GeForce RTX 4070" },
	{ 0x2717, TCU_AD103, "GeForce RTX 4090 Laptop GPU" },
	{ 0x2757, TCU_AD103, "GeForce RTX 4090 Laptop GPU" },
	{ 0x2782, TCU_AD104, "GeForce RTX 4070 Ti" },
	{ 0x2783, TCU_AD104, "GeForce RTX 4070 SUPER" },
	{ 0x2786, TCU_AD104, "GeForce RTX 4070" },
	{ 0x2788, TCU_AD104, "GeForce RTX 4060 Ti" },
	{ 0x27a0, TCU_AD104, "GeForce RTX 4080 Laptop GPU" },
	{ 0x27e0, TCU_AD104, "GeForce RTX 4080 Laptop GPU" },
	{ 0x2803, TCU_AD106, "GeForce RTX 4060 Ti" },
	{ 0x2805, TCU_AD106, "GeForce RTX 4060 Ti" },
	{ 0x2808, TCU_AD106, "GeForce RTX 4060" },
	{ 0x2820, TCU_AD106, "GeForce RTX 4070 Laptop GPU" },
	{ 0x2822, TCU_AD106, "GeForce RTX 3050 A Laptop GPU" },
	{ 0x2860, TCU_AD106, "GeForce RTX 4070 Laptop GPU" },
	{ 0x2882, TCU_AD107, "GeForce RTX 4060" },
	{ 0x28a0, TCU_AD107, "GeForce RTX 4060 Laptop GPU" },
	{ 0x28a1, TCU_AD107, "GeForce RTX 4050 Laptop GPU" },
	{ 0x28a3, TCU_AD107, "GeForce RTX 3050 A Laptop GPU" },
	{ 0x28e0, TCU_AD107, "GeForce RTX 4060 Laptop GPU" },
	{ 0x28e1, TCU_AD107, "GeForce RTX 4050 Laptop GPU" },
	{ 0x28e3, TCU_AD107, "GeForce RTX 3050 A Laptop GPU" },
};

const struct tcu_model *tcu_model_find(u16 vendor, u16 device, u16 class)
{
	size_t i;

	if (vendor != TCU_VENDOR_NVIDIA || (class != CLASS_VGA && class != CLASS_3D))
		return NULL;

	for (i = 0; i < ARRAY_SIZE(models); i++)
		if (models[i].device == device)
			return &models[i];
	return NULL;
}

enum tcu_family tcu_model_family(const struct tcu_model *model)
{
	if (model->chip >= TCU_AD102)
		return TCU_ADA;
	return model->chip >= TCU_GA102 ? TCU_AMPERE : TCU_TURING;
}
