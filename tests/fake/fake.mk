# SPDX-License-Identifier: GPL-2.0-only
# The fake CUDA, NVML and cuBLAS libraries. Included by tests/tests.mk.

$(BUILD)/fake/mma-vectors: tests/fake/mma-vectors.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $< -ldl
