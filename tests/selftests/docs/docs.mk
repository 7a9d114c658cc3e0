# SPDX-License-Identifier: GPL-2.0-only
# The pages that end in tables from the code, as they should be. The docs suite compares them.

GENERATED_PAGES := $(addprefix $(BUILD)/docs/,cards.md reference.md dev/tested.md)

.PHONY: docs
docs: $(GENERATED_PAGES)
	cd $(BUILD) && cp --parents $(^:$(BUILD)/%=%) "$(CURDIR)"

test-programs: $(GENERATED_PAGES)

$(BUILD)/docs/tables: tests/selftests/docs/tables.c \
		$(BUILD)/obj-verify/tools/verify/job/named_jobs.o \
		$(BUILD)/obj/tools/tcunlock/doctor/evidence.o $(BUILD)/obj/module/logic/models.o
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) -Imodule -Itools $(CFLAGS) $(LDFLAGS) -o $@ $^

$(GENERATED_PAGES): $(BUILD)/docs/%.md: docs/%.md $(BUILD)/docs/tables
	@mkdir -p $(@D)
	sed '/^<!-- make docs /q' $< >$@
	$(BUILD)/docs/tables $* >>$@
