#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What configuration tools rely on: changed, reboot_required and --check.
# shellcheck disable=SC2016 # for jq

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "$0")/machine.sh"

bare_machine() {
	common_files
	install_by_hand turing
	rm "$ROOT/$SETTINGS"
	device $CARD 1e04
}

# A file that is written again, even with the same bytes, has a new time or a new inode.
snapshot() {
	find "$ROOT" -type f -printf '%p %i %T@ %s\n' | sort
}

touches_nothing() {
	snapshot >before
	expect "$@"
	snapshot | diff before -
}

# changes_once ARGUMENT...: --check foresees the whole report, and a repeat does nothing.
changes_once() {
	touches_nothing 0 "$@" --json --check
	mv out foreseen
	expect 0 "$@" --json
	mv out first
	touches_nothing 0 "$@" --json
	json --slurpfile foreseen foreseen --slurpfile first first '$foreseen == $first and
		$first[0].changed and .changed == false and .rebuilt == [] and
		.reboot_required == $first[0].reboot_required'
}

each_command() {
	bare_machine
	device 0000:0a:00.0 1e04
	changes_once enable
	json '.reboot_required and .every_boot'
	touch -d @0 "$ROOT/$EFIVARS"
	expect 0 enable
	[ "$(stat -c %Y "$ROOT/$EFIVARS")" = 0 ] || fail "a variable was made or removed"
	changes_once enable --once
	changes_once disable 0a:00.0
	changes_once disable
	json '.reboot_required == false'
	changes_once disable --forget
}
add "enable and disable change the system once, and --check not at all" each_command

as_text() {
	bare_machine
	touches_nothing 0 enable --check
	says "this would change the system"
	says "Afterwards: Every boot"
	rm "$STORE/turing/payload.bin"
	touches_nothing 1 enable --check --json
	json '.changed == false and .enabled == false and .findings[0].severity == "blocker"'
}
add "--check says what would follow, or what would stop it" as_text

guard() {
	bare_machine
	expect 0 enable
	variable "$MARKER" 'state=running\n'
	expect 1 enable
	touches_nothing 1 enable --json
	json '.changed == false and .reboot_required == false'
	changes_once enable --reset-guard
	variable "${MARKER/Guard/Wake}" '1\n'
	changes_once enable --reset-guard
}
add "resetting either marker is a change, and a tripped guard asks for no reboot" guard

reboots() {
	bare_machine
	expect 0 enable
	reboot
	card_is capped failed booter-error
	expect 0 enable --json
	json '.changed == false and .reboot_required == false'

	card_is full unlocked confirmed
	changes_once enable $CARD
	json '.reboot_required == false'
	changes_once disable
	json .reboot_required
}
add "a reboot is asked for once, and only if it would change a card's rate" reboots

upgrade() {
	machine 1e04
	rm "$STORE/turing/payload.bin"
	with_driver
	old_release_image
	generator usr/sbin/update-initramfs "cp /good /$IMAGE"
	changes_once setup "$FIXTURES/payload-turing.bin"
	jq -e --arg image "/$IMAGE" '.rebuilt == [$image] and (.installed | length) == 1' first
	[ "$(wc -l <"$ROOT/calls")" = 1 ]
}
add "setup foresees its import and its rebuild, and repeats neither" upgrade

unfinished() {
	machine 1e04
	rm "$ROOT/$SETTINGS"
	with_driver
	touches_nothing 1 enable --once --check
	complains ".bak"

	generator usr/sbin/update-initramfs "exit 1"
	expect 1 enable --once --json
	json '.changed and .reboot_required == false'
	[ ! -e "$ROOT/$TICKET" ]

	generator usr/sbin/update-initramfs "cp /good /$IMAGE"
	changes_once enable --once
	[ -e "$ROOT/$TICKET" ]
}
add "a repeat finishes what a failed run left undone" unfinished

run_cases
