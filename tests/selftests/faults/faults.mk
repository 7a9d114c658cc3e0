# SPDX-License-Identifier: GPL-2.0-only
# The whole fault sweep; SWEEP= passes options to it. Included by tests/tests.mk.

.PHONY: test-faults

test-faults:
	@tests/rig/packages rig
	@$(SUBMAKE) $(CACHE)/linux
	@tests/selftests/faults/sweep $(SWEEP)
