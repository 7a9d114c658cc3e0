# SPDX-License-Identifier: GPL-2.0-only

.PHONY: bench

bench:
	@tests/rig/packages rig
	@$(SUBMAKE) $(BUILD)/tcunlock $(BUILD)/test/tcunlock
	@tests/bench/boot
	@tests/bench/unlock
