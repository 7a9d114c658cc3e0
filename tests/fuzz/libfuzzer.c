// SPDX-License-Identifier: GPL-2.0-only
#include "fuzz.h"
#include "lib/program.h"

const char *const program_name = "fuzz";
const int program_failure = EXIT_FAILURE;

int test_one_input(const u8 *data, size_t size) __asm__("LLVMFuzzerTestOneInput");

int test_one_input(const u8 *data, size_t size)
{
	fuzz_target((struct tcu_bytes){ data, size });
	return 0;
}
