# SPDX-License-Identifier: GPL-2.0-only
# What the verify and toolkit suites need. Included by tests/tests.mk.

.PHONY: toolkit
toolkit:
	@tests/rig/fetch-toolkit

test-programs: $(BUILD)/tcunlock-verify $(BUILD)/test/tcunlock-verify

SANITIZED_VERIFY_OBJECTS := $(VERIFY_SOURCES:%.c=$(BUILD)/test/obj-verify/%.o)

$(BUILD)/test/tcunlock-verify: $(SANITIZED_VERIFY_OBJECTS) $(EMBEDDED_PTX)
	$(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) -o $@ $^ $(VERIFY_LIBS)

$(SANITIZED_VERIFY_OBJECTS): $(BUILD)/test/obj-verify/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(VERIFY_CPPFLAGS) $(CFLAGS) $(SANITIZE) -MMD -MP -c -o $@ $<

-include $(SANITIZED_VERIFY_OBJECTS:.o=.d)

test-programs: $(BUILD)/selftests/verify/gain_test $(BUILD)/selftests/verify/figure_test

VERIFY_TEST_LINK = $(CC) $(CPPFLAGS) $(VERIFY_CPPFLAGS) -isystem $(KSELFTEST) $(CFLAGS) \
	$(LDFLAGS) -o $@ $^ $(VERIFY_LIBS)

$(BUILD)/selftests/verify/gain_test: tests/selftests/verify/gain_test.c \
		$(patsubst %.c,$(BUILD)/obj-verify/%.o,$(RECORD_SOURCES) $(LIB_SOURCES) \
		module/logic/targets.c) | $(CACHE)/linux
	@mkdir -p $(@D)
	$(VERIFY_TEST_LINK)

$(BUILD)/selftests/verify/figure_test: tests/selftests/verify/figure_test.c \
		$(patsubst %,$(BUILD)/test/obj-verify/tools/%.o,lib/words lib/alloc lib/program \
		$(addprefix verify/job/,amount figure named_jobs unit)) | $(CACHE)/linux
	@mkdir -p $(@D)
	$(VERIFY_TEST_LINK) $(SANITIZE)
