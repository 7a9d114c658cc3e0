#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# A warm reboot leaves a card in one of three states. The guest really restarts,
# and runs this script again; the cards, and their counters, live on.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --restart --card 1e04 --card 1e04 --card 1e04

cold=$card1 wpr2_up=$card2 kept=$card3

first_boot() {
	local card

	load
	load_driver
	for card in $CARDS; do
		expect_unlocked "$card"
		expect_bound "$card" full
	done
	expect "the kernel's warnings" $(($(cat /proc/sys/kernel/tainted) & 0x280)) 0

	after_reset "$cold" cold
	after_reset "$wpr2_up" wpr2-up
	after_reset "$kept" unlocked
	reboot -f
}

[ "$(counter "$cold" booter_starts)" -gt 0 ] || first_boot

for card in $CARDS; do
	tell "$card" clear_counters
done
load

unlocked_again() {
	expect_unlocked "$cold"
	expect_counter "$cold" booter_starts 1
}

refused() {
	expect_skipped "$wpr2_up" wpr2-up
	expect_status 1 wpr2-up
}

still_unlocked() {
	expect_state "$kept" already-full found-full full
	expect_counter "$kept" writes 0
}

driver_finds_them() {
	load_driver
	expect_bound "$cold" full
	expect_bound "$kept" full
	expect_skipped "$wpr2_up" wpr2-up
}

told_even_when_off() {
	unload_all
	load targets=none
	expect_state "$kept" skipped not-targeted full
}

add_case "a card that comes back cold is unlocked again" unlocked_again
add_case "one with WPR2 still up is left alone" refused
add_case "one with the unlock still in place is only read" still_unlocked
add_case "the driver gets them as they are" driver_finds_them
add_case "targets=none does not pass a kept unlock off as stock" told_even_when_off
run_cases
