# SPDX-License-Identifier: GPL-2.0-only
#
#   make tools    build/tcunlock, build/tcunlock-verify and the loader, build/load
#   make install  the tools, the module through DKMS, and loading at boot; FIRMWARE=PATH
#   make uninstall
#   make bundle   one folder that unlocks at boot, for a system without DKMS
#   make deb      Debian packages, in build/deb
#   make module   tcunlock.ko, for the running kernel or KDIR=
#   make demo     the unlock on simulated cards, in a virtual machine
#   make check    every test that needs no virtual machine
#   make test     those and the rest; SUITES="logic guest/sleep" picks some
#   make test-all the same on every kernel, with every installation and package; it resumes
#   make test-debian13 the demo and the tests, on a fresh Debian 13
#   make test-faults   every fault at every stage of an unlock
#   make test-debug    the module on a kernel with every checker on
#   make bench    what an unlock costs, on simulated cards; RUNS= and TCU_KERNEL=
#   make fuzz     the parsers under libFuzzer; FUZZ= picks one, FUZZ_SECONDS= its time
#   make cache    fetch all that the rig needs, as for a system without apt
#   make toolkit  fetch the CUDA parts that the toolkit suite needs
#   make docs     write the manual's generated tables again
#   make lint     checkpatch, sparse, clang-tidy and shellcheck
#
# V=1 shows each command.

BUILD := build
KDIR ?= /lib/modules/$(shell uname -r)/build

VERSION := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"$$/\1/p' dkms.conf)
COMMIT := $(shell packaging/commit)
VERSION_TEXT := $(VERSION)$(if $(COMMIT), (commit $(COMMIT)))

ifneq ($(V),1)
.SILENT:
ANNOUNCE = $(if $(findstring s,$(firstword -$(MAKEFLAGS))),,@echo "  BUILD   $@")
endif

CFLAGS ?= -O2 -g
override CFLAGS += -std=gnu11 -Wall -Wextra
override CPPFLAGS += -D_GNU_SOURCE -DTCU_VERSION='"$(VERSION)"' \
	-DTCU_VERSION_TEXT='"$(VERSION_TEXT)"'

TOOL_PACKAGES := libpci libcrypto jansson libarchive
TOOL_CPPFLAGS = -Imodule -Itools -Itools/tcunlock $(shell pkg-config --cflags $(TOOL_PACKAGES))
TOOL_LIBS = $(shell pkg-config --libs $(TOOL_PACKAGES)) -lm

LOGIC_SOURCES := $(wildcard module/logic/*.c)
RECORD_SOURCES := $(wildcard tools/record/*.c)
LIB_SOURCES := $(wildcard tools/lib/*.c tools/rules/*.c) module/logic/models.c
TOOL_SOURCES := $(sort $(shell find tools/tcunlock -name '*.c')) $(RECORD_SOURCES) $(LIB_SOURCES)
TOOL_C_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(sort $(TOOL_SOURCES) $(LOGIC_SOURCES)))
RELOAD_SCRIPT := $(BUILD)/obj/reload_script.o
TOOL_OBJECTS := $(TOOL_C_OBJECTS) $(RELOAD_SCRIPT)

# The loader needs only libc.
LOADER_OWN_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tools/load/*.c))
LOADER_OBJECTS := $(LOADER_OWN_OBJECTS) $(patsubst %.c,$(BUILD)/obj/%.o, \
	$(filter-out %/output.c %/sudo.c,$(LIB_SOURCES)) module/logic/targets.c)

.PHONY: tools module install uninstall deb dist clean libraries FORCE
.DELETE_ON_ERROR:

tools: $(BUILD)/tcunlock $(BUILD)/load

$(BUILD)/tcunlock: $(TOOL_OBJECTS)
	$(ANNOUNCE)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TOOL_LIBS)

$(BUILD)/load: $(LOADER_OBJECTS)
	$(ANNOUNCE)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

$(TOOL_C_OBJECTS) $(LOADER_OWN_OBJECTS): $(BUILD)/obj/%.o: %.c dkms.conf
	$(ANNOUNCE)
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(TOOL_CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(RELOAD_SCRIPT): tools/tcunlock/live/reload_script.S tools/tcunlock/live/reload.sh
	@mkdir -p $(@D)
	$(CC) -c -o $@ $<

$(TOOL_C_OBJECTS): | libraries

libraries:
	@pkg-config --exists --print-errors $(TOOL_PACKAGES) || { echo "The tools need pkg-config," \
		"and the headers of $(TOOL_PACKAGES); see docs/install.md" >&2; exit 1; }

# Only the files that show the commit are compiled again when it changes.
$(patsubst %,$(BUILD)/obj/tools/tcunlock/%.o,main cmd/cmd_report): $(BUILD)/version

$(BUILD)/version: FORCE
	@mkdir -p $(@D)
	@echo '$(VERSION_TEXT)' | cmp -s - $@ || echo '$(VERSION_TEXT)' >$@

module:
	$(MAKE) -C $(KDIR) M=$(CURDIR) modules

# The installer reads PREFIX, DESTDIR and FIRMWARE, and builds the programs in build/ alone.
install uninstall:
	@packaging/installer $@

deb dist:
	@packaging/make-$@

clean:
	rm -rf $(BUILD) tcunlock.ko tcunlock.mod* tcunlock.o .*.cmd .*.o Module.symvers modules.order
	find module \( -name '*.o' -o -name '.*.cmd' \) -delete

-include $(TOOL_OBJECTS:.o=.d) $(LOADER_OWN_OBJECTS:.o=.d)
include tools/verify/verify.mk
-include packaging/bundle.mk
include tests/tests.mk
include tests/bench/bench.mk
