#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# firmware import under a configuration tool: --check, "changed", and doing it all again.

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "$0")/machine.sh"

without_payload() {
	machine 1e04
	rm "$STORE/turing/payload.bin"
	tar -czf download -C "$FIXTURES" payload-turing.bin
}

# To look for a variable that efivarfs hides, the tool makes its name for a moment.
list_tree() {
	find "$ROOT" ! -name efivars -printf '%p %i %T@\n'
}

# writes_nothing STATUS ARGUMENT...: not even a folder.
writes_nothing() {
	list_tree >before
	expect "$@"
	list_tree | diff before -
}

# imports_once STATUS CONDITION: the check gives the very report of the import, which meets that.
imports_once() {
	writes_nothing "$1" firmware import --json --check download
	mv out foreseen
	expect "$1" firmware import --json download
	diff foreseen out
	json ".changed and (.installed | length == 1) and $2"
	cmp "$FIXTURES/payload-turing.bin" "$STORE/turing/payload.bin"

	writes_nothing "$1" firmware import --json download
	json '.changed == false and .installed == [] and .rebuilt == []'
}

not_enabled() {
	without_payload
	rm "$ROOT/$SETTINGS"
	imports_once 0 '.reboot_required == false'
}
add "before it is enabled, an import needs no reboot" not_enabled

enabled() {
	without_payload
	held_image
	imports_once 0 '.reboot_required and .rebuilt == []'
}
add "afterwards it does, and still rebuilds nothing" enabled

still_incomplete() {
	without_payload
	rm "$STORE/turing/gsp-570.144.bin"
	imports_once 1 '.ok == false and .reboot_required == false'
}
add "no reboot is required while a file is missing" still_incomplete

outranked() {
	without_payload
	put lib/firmware/updates/tcunlock/turing/payload.bin wrong
	imports_once 1 '(.profiles[0].next_steps[0] | contains("Remove that copy"))'
}
add "a wrong copy that the kernel takes first does not make each import write" outranked

as_text() {
	without_payload
	rm -r "$ROOT/lib/firmware"
	writes_nothing 0 firmware import --check download "$NVIDIA/tu102"
	says "Would install turing/payload.bin from download:payload-turing.bin"
	says "turing: would be complete"
	never_says Installed
}
add "--check as text" as_text

in_setup() {
	without_payload
	expect 0 setup download
	cmp "$FIXTURES/payload-turing.bin" "$STORE/turing/payload.bin"
}
add "setup opens an archive too" in_setup

run_cases
