// SPDX-License-Identifier: GPL-2.0-only
/* Loads cuBLAS, and queues matrix products with it. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

#include "cublas.h"
#include "lib/alloc.h"
#include "lib/output.h"
#include "trust.h"

/* In the order of their timing. In the middle, the control drifts most like the others. */
const struct gemm_kind gemm_kinds[GEMM_KINDS] = {
	{ MODE_FP16_FP32, CUDA_R_16F, CUBLAS_COMPUTE_32F },
	{ MODE_BF16_FP32, CUDA_R_16BF, CUBLAS_COMPUTE_32F },
	{ MODE_FP16_FP16, CUDA_R_16F, CUBLAS_COMPUTE_16F },
	{ MODE_TF32_FP32, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32 },
};

/*
 * Some wheels cannot find the cuBLASLt beside them, and the loader's path may
 * have one of another release. Once the right one is loaded, it is the one used.
 */
static void *open_sibling(const char *path, bool is_named)
{
	char *sibling __free(text) = NULL;
	char *usable __free(text) = NULL;
	const char *name = strrchr(path, '/'), *suffix = name ? strstr(name, ".so.") : NULL;

	if (!suffix)
		return NULL;
	sibling = xasprintf("%.*s/libcublasLt.so.%ld", (int)(name - path), path,
			    strtol(suffix + strlen(".so."), NULL, 10));
	usable = is_named ? xstrdup(sibling) : trusted_path(sibling);
	return usable ? dlopen(usable, RTLD_LAZY) : NULL;
}

static bool create_handle(struct cublas *cublas, void *library, const char *path)
{
	static const char *const symbols[] = { CUBLAS_CALLS(LIBRARY_SYMBOL) NULL };
	const char *missing = library_bind(&cublas->calls, library, symbols);
	struct cublas_calls *calls = &cublas->calls;
	int major, minor, patch;
	unsigned int code;

	if (missing) {
		caution("%s is not cuBLAS: it has no %s", path, missing);
		return false;
	}
	code = calls->property(MAJOR_VERSION, &major) ?: calls->property(MINOR_VERSION, &minor) ?:
	       calls->property(PATCH_LEVEL, &patch) ?: calls->create(&cublas->handle);
	if (code) {
		caution("%s does not start (error %u): too new for the driver, or out of memory",
			path, code);
		return false;
	}

	/* Or partial sums of an FP32 mode could be rounded to 16 bits. */
	calls->set_math_mode(cublas->handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
	snprintf(cublas->card->cublas, sizeof(cublas->card->cublas), "%d.%d.%d",
		 major, minor, patch);
	return true;
}

/* The library that works stays loaded, for the next card. */
static bool try_candidate(struct cublas *cublas, const char *path, bool is_named)
{
	void *sibling = open_sibling(path, is_named), *library = dlopen(path, RTLD_LAZY);

	if (library && create_handle(cublas, library, path))
		return true;

	if (library)
		dlclose(library);
	else if (strchr(path, '/'))
		caution("cannot load cuBLAS: %s", dlerror());
	if (sibling)
		dlclose(sibling);
	return false;
}

bool cublas_open(struct cublas *cublas, struct card_record *card,
		 const struct candidates *candidates)
{
	const char *path;

	*cublas = (struct cublas){ .card = card };
	for_each_word(path, &candidates->paths)
		if (try_candidate(cublas, path, candidates->are_named))
			return true;
	return false;
}

void cublas_close(struct cublas *cublas)
{
	cublas->calls.destroy(cublas->handle);
}

int cublas_multiply(struct cublas *cublas, const struct gemm_kind *kind, int size, u64 a, u64 b,
		    u64 c)
{
	/* The scalars have the accumulator's type. Little-endian, so a u32 does for either. */
	u32 one = number_encode(modes[kind->mode].accumulator, 1), zero = 0;
	unsigned int code;

	code = cublas->calls.gemm(cublas->handle, CUBLAS_OP_N, CUBLAS_OP_N, size, size, size, &one,
				  (void *)(uintptr_t)a, kind->data_type, size,
				  (void *)(uintptr_t)b, kind->data_type, size, &zero,
				  (void *)(uintptr_t)c, kind->data_type, size,
				  kind->compute_type, CUBLAS_GEMM_DEFAULT);
	if (code)
		return card_fail(cublas->card, "the %s GEMM of size %d failed (cuBLAS error %u)",
				 modes[kind->mode].label, size, code);
	return 0;
}
