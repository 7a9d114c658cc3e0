# SPDX-License-Identifier: GPL-2.0-only

rig: $(BUILD)/selftests/rig/suspend_twice
rig-programs: $(BUILD)/selftests/rig/race

$(addprefix $(BUILD)/selftests/rig/,race suspend_twice): $(BUILD)/%: tests/%.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $<
