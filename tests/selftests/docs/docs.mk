# SPDX-License-Identifier: GPL-2.0-only
# The pages that end in tables from the code, as they should be. The docs suite compares them.

GENERATED_PAGES := $(addprefix $(BUILD)/docs/,cards.md troubleshooting.md verify.md)

.PHONY: docs
docs: $(GENERATED_PAGES)
	cp $^ docs

test-programs: $(GENERATED_PAGES)

$(BUILD)/docs/tables: tests/selftests/docs/tables.c \
		$(BUILD)/obj-verify/tools/verify/job/named_jobs.o $(addprefix $(BUILD)/obj/, \
		$(addprefix tools/tcunlock/doctor/,evidence.o reasons.o) \
		$(addprefix module/logic/,models.o result.o))
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) -Imodule -Itools $(CFLAGS) $(LDFLAGS) -o $@ $^

$(GENERATED_PAGES): $(BUILD)/docs/%.md: docs/%.md $(BUILD)/docs/tables
	sed '/^<!-- make docs /q' $< >$@
	$(BUILD)/docs/tables $* >>$@
