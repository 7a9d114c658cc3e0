#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A change to a header in any folder makes the module in an initramfs count as stale.

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "$0")/../tool/machine.sh"

MODULE=lib/modules/$RELEASE/updates/tcunlock.ko
BUILDS=build/kernel-$TCU_KERNEL/changed

# replace_module NAME: the initramfs has the first build, and the disk then gets this one.
replace_module() {
	machine 1e04
	image nvidia
	cp "$TOP/$BUILDS/first.ko" "$ROOT/$MODULE"
	add_us tcunlock udev
	cp "$TOP/$BUILDS/$1.ko" "$ROOT/$MODULE"
}

same_source() {
	replace_module again
	expect 0 doctor
}
add "the same source, built again, is not stale" same_source

changed_header() {
	replace_module "$1/changed"
	finds warning image-stale
	says "another build"
}

cd "$TOP" || exit
MAKEFLAGS='' make -s "$BUILDS/.done" || exit
for folder in $(find module -name '*.h' -printf '%h\n' | sort -u); do
	add "a change to a header in $folder/ makes it stale" changed_header "$folder"
done
run_cases
