#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Which PCI functions the module takes an interest in.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

if [ -f "${TCU_SHARED-}/cards.csv" ]; then
	set -- --file "$TCU_SHARED/cards.csv"
fi
boot "$@" --card 1e04 --card 2204,class=0302 --card 1c82,foreign --card 1f36,foreign \
	--card 2205,foreign --card 2684,foreign,class=0403

leaves_others_alone() {
	local card

	start_over
	load
	load_driver
	expect "the cards shown" "$(cd /sys/class/tcunlock && echo *)" "$card1 $card2"
	for card in "$card3" "$card4" "$card5" "$card6"; do
		expect_counter "$card" reads 0
		expect_counter "$card" config_writes 0
	done
}

loads_with_no_card() {
	unload_all
	echo 1 >"$PCI/$card1/remove"
	echo 1 >"$PCI/$card2/remove"
	load
	expect "the cards shown" "$(ls /sys/class/tcunlock)" ""
	echo 1 >/sys/bus/pci/rescan
}

has_no_device_table() {
	expect "the module's aliases" \
		"$(strings /lib/modules/*/tcunlock.ko | grep -c '^alias=')" 0
}

# With no files, a card that passes every test of identity stops at the payload.
finds_every_id() {
	local id family profile reason found=0

	unload_all
	rm -rf "$FILES"
	while IFS=, read -r id _ _ family _; do
		case $family in
		TU10x) profile=turing ;;
		GA10x) profile=ampere ;;
		AD10x) profile=ada ;;
		*) continue ;;
		esac
		reason="payload-missing"
		[ "$id" != 1e02 ] || reason="found-full"

		tell "$1" become "0x$id"
		echo 1 >"$PCI/$1/remove"
		echo 1 >/sys/bus/pci/rescan
		load "targets=$1"
		expect "the card" "$(cat "$PCI/$1/device" "/sys/class/tcunlock/$1/profile" \
			"/sys/class/tcunlock/$1/reason" | xargs)" "0x$id $profile $reason"
		rmmod tcunlock
		found=$((found + 1))
	done </rig/cards.csv
	expect "the number of ids tried" $found $(($(wc -l </rig/cards.csv) - 1))
}

add_case "other ids and other classes are never touched" leaves_others_alone
add_case "the module loads with no card" loads_with_no_card
add_case "nothing loads it by accident" has_no_device_table
if [ -f /rig/cards.csv ]; then
	add_case "every id of cards.csv is found, with its profile" finds_every_id "$card1"
else
	skip_case "every id of cards.csv is found, with its profile" "no cards.csv in TCU_SHARED"
fi
run_cases
