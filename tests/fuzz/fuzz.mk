# SPDX-License-Identifier: GPL-2.0-only
# The fuzz targets: under libFuzzer for `make fuzz`, and replayed for `make test`.
# Included by tests/tests.mk.

FUZZ_TARGETS := rom container targets record

FUZZ ?= $(FUZZ_TARGETS)
FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang

FUZZ_SOURCES_rom := $(addprefix module/logic/,rom_chain.c rom_bit.c fwsec.c)
FUZZ_SOURCES_container := module/logic/container.c tools/tcunlock/firmware/convert.c
FUZZ_SOURCES_targets := module/logic/targets.c
FUZZ_SOURCES_record := module/logic/targets.c \
	$(addprefix tools/lib/,address.c atomic.c message.c output.c sudo.c words.c) \
	$(RECORD_SOURCES) $(wildcard tools/verify/show/*.c)

FUZZ_HEADERS := $(shell find tests/fuzz module/logic tools -name '*.h')
FUZZ_LINK = $(CPPFLAGS) $(TOOL_CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^) \
	$(shell pkg-config --libs jansson) -lm

.PHONY: fuzz fuzz-compiler

fuzz: $(FUZZ:%=$(BUILD)/fuzz/fuzz-%) $(FIXTURES)/.done
	@tests/fuzz/run $(FUZZ_SECONDS) $(FUZZ)

fuzz-compiler:
	@mkdir -p $(BUILD)/fuzz
	@echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' | \
		$(FUZZ_CC) -fsanitize=fuzzer,address,undefined -x c -o $(BUILD)/fuzz/probe - || \
		{ echo "make fuzz needs clang and libFuzzer. In Debian they are clang and" \
			"libclang-rt-dev, which 'tests/rig/packages fuzz' installs." >&2; exit 1; }

test-programs: $(FUZZ_TARGETS:%=$(BUILD)/fuzz/replay-%)

define fuzz_rules
$(BUILD)/fuzz/fuzz-$(1) $(BUILD)/fuzz/replay-$(1): tests/fuzz/$(1).c \
	$(addprefix tools/lib/,alloc.c blob.c program.c) $(FUZZ_SOURCES_$(1)) $(FUZZ_HEADERS)

$(BUILD)/fuzz/fuzz-$(1): tests/fuzz/libfuzzer.c | fuzz-compiler
	$$(FUZZ_CC) -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all $$(FUZZ_LINK)

$(BUILD)/fuzz/replay-$(1): tests/fuzz/replay.c
	@mkdir -p $$(@D)
	$$(CC) $$(SANITIZE) $$(FUZZ_LINK)
endef
$(foreach target,$(FUZZ_TARGETS),$(eval $(call fuzz_rules,$(target))))
