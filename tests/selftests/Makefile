# SPDX-License-Identifier: GPL-2.0-only
# The names that the kernel's selftests use. TARGETS and SKIP_TARGETS are folders here.

TOP := ../..
TARGETS ?= $(patsubst %/,%,$(wildcard */))

.PHONY: all run_tests clean

all:
	@$(MAKE) --no-print-directory -C $(TOP) build-tests SUITES="$(SUITES)"

run_tests:
	@$(MAKE) --no-print-directory -C $(TOP) test SUITES="$(SUITES)"

clean:
	@$(MAKE) --no-print-directory -C $(TOP) clean

SUITES = $(or $(filter-out $(SKIP_TARGETS),$(TARGETS)),$(error no target is left to run))
