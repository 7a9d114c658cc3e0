# SPDX-License-Identifier: GPL-2.0-only
# The rig, the tests and lint. Included by the top-level Makefile.

CACHE := $(shell bash -c '. tests/rig/lib.sh && echo "$$CACHE"')
KSELFTEST := $(CACHE)/linux/tools/testing/selftests
FIXTURES := $(BUILD)/fixtures

-include tests/sim/sim.mk

$(FIXTURES)/.done: $(BUILD)/sim/mkfixtures
	@mkdir -p $(@D)
	$< $(@D)
	@touch $@

$(BUILD)/test/pins.c: module/logic/pins.c tests/rig/test-pins $(FIXTURES)/.done
	@mkdir -p $(@D)
	tests/rig/test-pins $(FIXTURES) >$@

$(BUILD)/test/tcunlock: $(BUILD)/test/pins.c $(filter-out %/pins.o,$(TOOL_OBJECTS))
	$(CC) $(CPPFLAGS) -Imodule/logic $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TOOL_LIBS)
