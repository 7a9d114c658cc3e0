#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A card that has gone from the bus or tripped the guard, and leaving it out with disable.
# shellcheck disable=SC2016 # for jq

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "$0")/machine.sh"

OTHER=0000:0a:00.0
SEEN=sys/module/tcunlock/parameters/cards_seen

# Both are unlocked.
two_cards() {
	local address

	common_files
	install_by_hand turing
	put sys/module/tcunlock/parameters/targets 'all\n'
	for address in $CARD $OTHER; do
		device "$address" 1e04
		put "sys/class/tcunlock/$address/rate" 'full\n'
		put "sys/class/tcunlock/$address/outcome" 'unlocked\n'
	done
}

remove_other() {
	rm -r "$ROOT"/sys/{bus/pci/devices,class/tcunlock}/$OTHER
}

gone_in_this_boot() {
	two_cards
	put $SEEN "$CARD unlocked\n$OTHER needs-power-off\n"
	remove_other
	expect 1 status
	says "1 of 2"
	says "It needed a power-off"
	expect 0 disable a:0.0
	says "each supported card."
	expect 0 status
}
add "a card that left in this boot is a failure, until it is disabled" gone_in_this_boot

gone_since_enable() {
	two_cards
	expect 0 enable
	remove_other
	expect 0 enable all
	expect 1 status --json
	json --arg other $OTHER '.absent_targets == [$other]'
	finds warning target-absent "sudo tcunlock disable --gone"
	put sys/module/tcunlock/parameters/targets "$CARD\n"
	expect 1 status
	expect 0 disable --gone
	complains $OTHER
	expect 0 status

	# Its replacement.
	device $OTHER 1e04
	expect 0 enable
	says "each supported card."
	expect 0 disable --forget
	[ ! -e "$ROOT/etc/tcunlock" ]
}
add "so is one that was there at an enable, however often that is repeated" gone_since_enable

# given_to_a_guest DRIVER
given_to_a_guest() {
	two_cards
	ln -s "../../drivers/$1" "$ROOT/sys/bus/pci/devices/$OTHER/driver"
	put sys/class/tcunlock/$OTHER/rate 'unknown\n'
	expect 0 status
	says "1 of 1"
	put sys/class/tcunlock/$OTHER/outcome 'needs-power-off\n'
	expect 1 status
}
add "a card that a virtual machine has is none" given_to_a_guest vfio-pci
add "nor is one that Xen keeps for a guest" given_to_a_guest pciback

leaving_out() {
	two_cards
	expect 0 enable --once --dry-run
	expect 1 disable 05:00.0
	complains 0000:05:00.0
	expect 2 disable --forget $OTHER
	expect 2 disable ''
	expect 0 disable $OTHER
	expect 0 disable $OTHER
	says "but $OTHER."
	grep "guard=once dry_run=1" "$ROOT/$SETTINGS"
	[ -e "$ROOT/$TICKET" ]
	expect 0 disable $CARD --json
	json '.enabled == false'
	[ ! -e "$ROOT/$TICKET" ]
}
add "disable ADDRESS keeps the other cards and the trial; the last card ends it" leaving_out

tripped() {
	two_cards
	variable "$MARKER" "state=needs-power-off card=$OTHER version=0.1.0\n"
	finds warning guard-tripped "sudo tcunlock disable $OTHER && sudo tcunlock enable --reset-guard"
	expect 0 disable $OTHER
	[ -e "$ROOT/$MARKER" ]
	expect 0 enable --reset-guard --json
	json .every_boot
	expect 0 status --json
	json '[.cards[].choice] == ["wanted", "left-out"]'
}
add "after a trip, doctor offers to leave that card out" tripped

run_cases
