# SPDX-License-Identifier: GPL-2.0-only
# tcunlock-verify. Included by the top-level Makefile. It needs no CUDA toolkit.

PTX_MODULES := $(patsubst tools/verify/%,$(BUILD)/%,$(wildcard tools/verify/ptx/*.ptx))

VERIFY_CPPFLAGS = -Imodule -Itools -Itools/verify $(shell pkg-config --cflags jansson)
VERIFY_LIBS = $(shell pkg-config --libs jansson) -ldl -lm -pthread

VERIFY_SOURCES := $(wildcard tools/verify/*.c tools/verify/*/*.c) $(RECORD_SOURCES) \
	$(LIB_SOURCES) module/logic/targets.c
VERIFY_OBJECTS := $(VERIFY_SOURCES:%.c=$(BUILD)/obj-verify/%.o)
EMBEDDED_PTX := $(BUILD)/obj-verify/embed.o

tools: $(BUILD)/tcunlock-verify

$(BUILD)/tcunlock-verify: $(VERIFY_OBJECTS) $(EMBEDDED_PTX)
	$(ANNOUNCE)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(VERIFY_LIBS)

$(VERIFY_OBJECTS): $(BUILD)/obj-verify/%.o: %.c dkms.conf | libraries
	$(ANNOUNCE)
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(VERIFY_CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/obj-verify/tools/verify/options.o: $(BUILD)/version

$(EMBEDDED_PTX): tools/verify/ptx/embed.S $(PTX_MODULES)
	@mkdir -p $(@D)
	$(CC) -Wa,-I$(BUILD) -c -o $@ $<

# The C preprocessor expands the kernels; the driver compiles them for the card at hand.
$(PTX_MODULES): $(BUILD)/%: tools/verify/% tools/verify/ptx/rate.inc tools/verify/ptx/kernels.h
	@mkdir -p $(@D)
	$(CC) -E -P -undef -nostdinc -x assembler-with-cpp -o $@ $<

-include $(VERIFY_OBJECTS:.o=.d)
