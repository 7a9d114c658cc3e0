# SPDX-License-Identifier: GPL-2.0-only
# tcunlock-verify. Included by the top-level Makefile. It needs no CUDA toolkit.

PTX_MODULES := $(patsubst tools/verify/%,$(BUILD)/%,$(wildcard tools/verify/ptx/*.ptx))

# The C preprocessor expands the kernels; the driver compiles them for the card at hand.
$(PTX_MODULES): $(BUILD)/%: tools/verify/% tools/verify/ptx/rate.inc tools/verify/kernels.h
	@mkdir -p $(@D)
	$(CC) -E -P -undef -nostdinc -x assembler-with-cpp -o $@ $<
