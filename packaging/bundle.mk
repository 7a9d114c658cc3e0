# SPDX-License-Identifier: GPL-2.0-only
# One folder for a system without DKMS; see docs/bundle.md.

.PHONY: bundle
bundle: build/tcunlock build/load-static
	+@KDIR='$(KDIR)' packaging/make-bundle

# That system has a libc of its own.
build/load-static: $(LOADER_OBJECTS)
	$(ANNOUNCE)
	$(CC) $(CFLAGS) $(LDFLAGS) -static -s -o $@ $^
