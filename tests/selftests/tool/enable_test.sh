#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# enable, disable and setup.
# shellcheck disable=SC2016 # for jq

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "$0")/machine.sh"

fresh() {
	machine 1e04
	rm "$ROOT/$SETTINGS"
}

round_trip() {
	fresh
	device 0000:0a:00.0 1e04
	expect 0 enable
	says "Every boot"
	settings_are "options tcunlock targets=all guard=on"
	loader_loads

	expect 0 enable 0A:00.0,0000:01:00.0 a:0.0 --json
	json '.ok and .enabled and .targets == "0000:0a:00.0,0000:01:00.0" and .rebuilt == []'
	expect 0 disable
	says "Only a power-off"
	grep -q '^blacklist tcunlock ' "$ROOT/$SETTINGS"
	expect 0 enable
	settings_are "options tcunlock targets=0000:0a:00.0,0000:01:00.0 guard=on"
	expect 0 enable all
	settings_are "options tcunlock targets=all guard=on"
	expect 0 disable --forget
	[ ! -e "$ROOT/$SETTINGS" ]
	! loader_loads || fail "the loader needs no settings"
}
add "enable and disable keep the targets, and --forget leaves no file" round_trip

owners_lines() {
	fresh
	put $SETTINGS '# mine, not guard=on\r\noptions  tcunlock \\\n "resume=0" dry-run=1 targets='\''01:00.0'\'' # why\r\nblacklist x'
	! loader_loads || fail "options alone are an opt-in"
	expect 0 enable
	expect 0 enable
	settings_are "options tcunlock targets=01:00.0 guard=on" "# mine, not guard=on" "# why" \
		"options tcunlock resume=0" "blacklist x"
	expect 0 disable --forget
	[ "$(grep -c . "$ROOT/$SETTINGS")" = 4 ]
	! loader_loads || fail "the loader still loads it"
}
add "the owner's own lines stay, however they are written" owners_lines

# modprobe would pass over both lines. To do the same would enable it, and for every card.
spoilt_by_an_editor() {
	fresh
	put $SETTINGS '\xef\xbb\xbfoptions tcunlock targets=01:00.0 guard=on\r\nblacklist "tcunlock"\r\n'
	expect 1 setup
	says "not enabled"
	expect 0 enable
	settings_are "options tcunlock targets=01:00.0 guard=on"
}
add "a byte order mark or a carriage return never widens the settings" spoilt_by_an_editor

# refused STATUS TEXT ARGUMENT...
refused() {
	fresh
	expect "$1" "${@:3}"
	complains "$2"
	[ ! -e "$ROOT/$SETTINGS" ]
}
add "not an address" refused 2 "'gpu0' is not a PCI address" enable gpu0
add "all among addresses" refused 2 "'all' is not" enable all 01:00.0
add "an empty address" refused 2 "addresses" enable ''
add "an address with no card" refused 1 0000:05:00.0 enable 05:00.0
add "--dry-run alone" refused 2 "goes with --once" enable --dry-run
add "--once where it means nothing" refused 2 "does not take --once" disable --once

not_root() {
	fresh
	chmod a-w "$ROOT/etc" "$ROOT/etc/modprobe.d"
	obey_modes
	expect 1 enable
	complains "Permission denied"
}
add "without the right to write" not_root

blockers() {
	fresh
	put sys/module/gpu_unlock/refcnt
	expect 1 enable --json
	json '.enabled == false and [.findings[].id] == ["other-unlock"]'
	expect 1 setup
	says "1. Another unlock module"
	[ ! -e "$ROOT/$SETTINGS" ]
	expect 0 enable --force
	loader_loads
}
add "a blocker stops enable and setup, unless forced" blockers

once() {
	fresh
	expect 0 enable --once --dry-run
	says "Only the next boot"
	says "not unlock"
	settings_are "options tcunlock targets=all guard=once dry_run=1"
	cmp "$ROOT/$TICKET" <(printf '\x07\x00\x00\x001\n')
	expect 0 enable
	settings_are "options tcunlock targets=all guard=on"
	[ ! -e "$ROOT/$TICKET" ]

	rm "$ROOT/$SECURE_BOOT"
	expect 1 enable --once
	complains "needs EFI variables"
	settings_are "options tcunlock targets=all guard=on"
}
add "--once writes a ticket, and refuses without EFI variables" once

decisions() {
	machine 1e04
	variable "$MARKER" 'state=running\n'
	variable "${MARKER/Guard/Wake}" '1\n'
	expect 0 setup
	expect 0 disable
	expect 0 setup
	says "not enabled"
	says "Nothing is left to do"
	[ -e "$ROOT/$MARKER" ]
	expect 1 enable --json
	json '.ok == false and .enabled and any(.findings[]; .id == "guard-tripped")'
	[ -e "$ROOT/$MARKER" ]
	expect 0 enable --reset-guard
	[ ! -e "$ROOT/$MARKER" ]
	[ ! -e "$ROOT/${MARKER/Guard/Wake}" ]
}
add "only enable undoes a disable, and only --reset-guard a tripped guard" decisions

steps() {
	machine 2520
	rm "$ROOT/$SETTINGS" "$STORE/ampere/payload.bin"
	expect 1 setup
	says "Still missing for ampere: payload"
	[ ! -e "$ROOT/$SETTINGS" ]

	variable "$SECURE_BOOT" '\x01'
	expect 0 setup "$FIXTURES/payload-ampere.bin"
	grep -A 1 '^[0-9]\. ' out | paste -s |
		grep -E '^1\. Secure Boot.*2\. .*sudo tcunlock try$'
}
add "setup imports, and numbers this machine's steps" steps

first_installation() {
	fresh
	expect 0 setup --json
	json '.enabled == false and .changed == false and
		[.next_steps[].command] == ["sudo tcunlock try"]'
	[ ! -e "$ROOT/$SETTINGS" ]
	[ ! -e "$ROOT/$TICKET" ]

	expect 0 enable --once
	reboot
	card_is full unlocked confirmed
	expect 0 setup --json
	json '.changed == false and [.next_steps[].command] == ["sudo tcunlock enable"]'
	[ ! -e "$ROOT/$TICKET" ]

	expect 0 enable
	expect 0 setup
	says "Nothing is left to do"
	settings_are "options tcunlock targets=all guard=on"
}
add "a first setup arms nothing, and later ones keep what they find" first_installation

run_cases
