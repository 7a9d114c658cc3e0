# SPDX-License-Identifier: GPL-2.0-only
# The rig, the tests and lint. Included by the top-level Makefile.

FETCHED_KERNELS := 6.1 6.12 latest
export KERNELS ?= $(FETCHED_KERNELS)

CACHE := $(shell bash -c '. tests/rig/lib.sh && echo "$$CACHE"')
RIG_ITEMS := $(shell bash -c '. tests/rig/lib.sh && echo "$${RIG_ITEMS[@]}"')
KSELFTEST := $(CACHE)/linux/tools/testing/selftests
FIXTURES := $(BUILD)/fixtures

MODULE_SOURCES := Kbuild dkms.conf $(wildcard module/*.[ch] module/*/*.[ch])
MUTANTS := $(basename $(notdir $(wildcard tests/mutants/*.sed)))
LOGIC_TESTS := $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/selftests/logic/*_test.c))

# Static, because the kselftest runner preloads a library of its own.
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all -static-libasan

# Packages come first, in a make of their own, since recipes ask pkg-config about them.
SUBMAKE = $(MAKE) -s --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc))

# The slowest come first, so that no core waits for them at the end.
RIG_SUITES := system faults guest drivers mutants rig debug
HOST_SUITES := packaging ansible toolkit verify logic scripts tool
HOST_SUITES += $(filter-out $(RIG_SUITES) $(HOST_SUITES), \
	$(notdir $(patsubst %/,%,$(wildcard tests/selftests/*/))))

WANTED = $(or $(SUITES),$(RIG_SUITES) $(HOST_SUITES))
wants = $(filter $(1) $(1:=/%),$(WANTED))

.PHONY: demo check build-tests test test-all test-debian13 cache lint rig test-programs rig-programs

demo:
	@tests/demo

check:
	@$(MAKE) --no-print-directory test SUITES="$(HOST_SUITES)"

build-tests:
	@tests/rig/packages rig
	@$(SUBMAKE) $(CACHE)/linux
	@$(SUBMAKE) test-programs $(if $(call wants,$(RIG_SUITES)),rig-programs)
ifneq ($(call wants,system),)
	@! tests/rig/system/possible >/dev/null || \
		{ tests/rig/packages system && $(SUBMAKE) $(CACHE)/debian; }
endif

test: build-tests
	@tests/run $(if $(TCU_ALL),--resume) $(WANTED)

test-all:
	@tests/rig/packages distributions
	@TCU_ALL=1 $(MAKE) --no-print-directory test

TREE ?= /var/tmp/tcunlock-debian13

test-debian13:
	@tests/rig/packages debian13
	@tests/rig/debian13 $(TREE)

cache:
	@tests/rig/packages rig
	@$(SUBMAKE) $(RIG_ITEMS:%=$(CACHE)/%)

lint:
	@tests/rig/packages lint
	@$(SUBMAKE) $(CACHE)/linux $(CACHE)/clang $(CACHE)/linux-latest $(KERNELS:%=$(CACHE)/linux-%)
	@$(SUBMAKE) run-lint

.PHONY: run-lint
run-lint:
	@tests/lint $(CPPFLAGS) $(TOOL_CPPFLAGS) $(CFLAGS) -Itools/verify -I$(SIM) -I$(FAKE) \
		-isystem $(KSELFTEST)

ITEMS := $(sort $(RIG_ITEMS) $(basename $(notdir $(wildcard tests/rig/items/*.sh))))

$(addprefix $(CACHE)/,$(ITEMS)):
	@tests/rig/fetch $(@F)

include tests/doubles/card/card.mk
include tests/doubles/cuda/cuda.mk
include $(wildcard tests/selftests/*/*.mk)
include tests/debug/debug.mk
include tests/fuzz/fuzz.mk

rig: $(BUILD)/sim/simcard $(BUILD)/guest/base.cpio

# What the suites without a guest need. The other makefiles add theirs.
test-programs: tools $(BUILD)/test/tcunlock $(LOGIC_TESTS) \
	$(addprefix $(CACHE)/,busybox dkms firmware linux-6.1 $(KERNELS:%=linux-%))

rig-programs: rig \
	$(foreach kernel,$(KERNELS),$(addprefix $(BUILD)/kernel-$(kernel)/,test.ko release.ko))

$(FIXTURES)/.done: $(BUILD)/sim/mkfixtures
	@mkdir -p $(@D)
	$< $(@D)
	@touch $@

$(BUILD)/test/pins.c: module/logic/pins.c tests/rig/test-pins $(FIXTURES)/.done
	@mkdir -p $(@D)
	tests/rig/test-pins $(FIXTURES) >$@

$(BUILD)/test/tcunlock: $(BUILD)/test/pins.c $(filter-out %/pins.o,$(TOOL_OBJECTS))
	$(CC) $(CPPFLAGS) -Imodule/logic $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TOOL_LIBS)

$(BUILD)/guest/%.cpio: tests/rig/initramfs $(FIXTURES)/.done
	@mkdir -p $(@D)
	tests/rig/initramfs $* >$@

$(BUILD)/guest/base.cpio: tests/rig/init tests/selftests/guest/lib.sh $(BUILD)/test/tcunlock \
	| $(CACHE)/busybox $(CACHE)/linux $(CACHE)/firmware

define module_rule
$(BUILD)/kernel-%/$(1).ko: $(MODULE_SOURCES) $(BUILD)/test/pins.c tests/rig/build-module \
		$(wildcard tests/mutants/$(1).sed) | $(CACHE)/linux-%
	@echo "  MODULE  $(1), Linux $$*" >&2
	@tests/rig/build-module $$* $(1)
endef
$(foreach variant,release test $(MUTANTS),$(eval $(call module_rule,$(variant))))

$(BUILD)/kernel-%/nvidia.ko: $(wildcard tests/doubles/drivers/* $(SIM)/facts/*.h) \
		| $(CACHE)/linux-%
	@rm -rf $(@D)/standin $(@D)/card
	@mkdir -p $(@D)/card
	@cp -r $(SIM)/facts $(@D)/card
	@cp -r tests/doubles/drivers $(@D)/standin
	@tests/rig/kbuild $* $(abspath $(@D))/standin
	@for name in bootfb efivars nvidia-uvm nvidia-modeset nvidia-drm nvidia; do \
		strip --strip-debug -o $(@D)/$$name.ko $(@D)/standin/$$name.ko || exit; \
	done

# A kernel that was fetched anew may be of another version.
$(foreach kernel,$(FETCHED_KERNELS),$(eval \
	$(patsubst %,$(BUILD)/kernel-$(kernel)/%.ko,release test nvidia $(MUTANTS)): \
		$(CACHE)/linux-$(kernel)))

$(LOGIC_TESTS): $(BUILD)/%: tests/%.c $(wildcard module/logic/*.[ch] tests/selftests/logic/*.h) \
		| $(CACHE)/linux
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) -Imodule -isystem $(KSELFTEST) $(CFLAGS) $(SANITIZE) $(LDFLAGS) \
		-o $@ $< $(LOGIC_SOURCES)
