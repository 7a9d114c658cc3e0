# SPDX-License-Identifier: GPL-2.0-only
# What the packaging suite needs. Included by tests/tests.mk.

$(BUILD)/kernel-%/changed/.done: tests/selftests/packaging/build-changed $(MODULE_SOURCES) \
		$(CACHE)/linux-%
	@$< $* $(@D)
	@touch $@
