# SPDX-License-Identifier: GPL-2.0-only
# The suites on a kernel with every checker on. Too slow for CI.

.PHONY: test-debug $(CACHE)/linux-debug

test-debug:
	@tests/rig/packages debug
	@$(SUBMAKE) $(CACHE)/linux-debug
	@$(MAKE) --no-print-directory test KERNELS=debug SUITES="$(or $(SUITES),debug guest)"

$(CACHE)/linux-debug:
	@tests/debug/build-kernel

$(addprefix $(BUILD)/kernel-debug/,test.ko release.ko nvidia.ko): tests/debug/config

$(BUILD)/kernel-debug/allocation-sites: $(BUILD)/kernel-debug/test.ko tests/debug/allocation-sites
	@tests/debug/allocation-sites $< >$@
