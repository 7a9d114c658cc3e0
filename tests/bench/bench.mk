# SPDX-License-Identifier: GPL-2.0-only

.PHONY: bench

bench:
	@tests/rig/packages rig
	@$(SUBMAKE) $(BUILD)/tcunlock
	@tests/bench/unlock
