#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The boot guard, on a stand-in for the firmware's variables; and the VGA text console.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --sleep --vga --card 1e04 --card 1e04

# The other programs that sleep have no VGA, and show that the first card does not wait then.
console=$card1 plain=$card2
EFI=/sys/module/efivars/parameters

modprobe efivars

expect_variables() {
	expect "the EFI variables" "$(cut -d ' ' -f 1 "$EFI/variables" | xargs)" "$1"
}

load_guarded() {
	start_over
	load "targets=$plain"
	load_driver
}

wakes_share_a_marker() {
	load_guarded
	echo 0 >"$EFI/writes"
	suspend_to_ram
	suspend_to_ram
	expect_unlocked "$plain"
	expect_counter "$plain" booter_starts 3
	expect_variables TcunlockWake
	expect "the number of writes" "$(cat "$EFI/writes")" 1

	rmmod tcunlock
	expect_variables ""
}

# The variables stay as they were during the sleep, as if the machine had hung in the wake.
hang_is_not_repeated() {
	load_guarded
	hold_sleep suspend_to_ram
	echo 1 >"$EFI/frozen"
	finish_sleep
	unload_all
	echo 0 >"$EFI/frozen"

	load_guarded
	expect_unlocked "$plain"
	suspend_to_ram
	expect_state "$plain" skipped wake-guard capped
	expect_counter "$plain" fwsec_starts 1
	expect_status 1 wake-guard
}

owner_allows_it() {
	echo TcunlockWake >"$EFI/delete"
	suspend_to_ram
	expect_unlocked "$plain"
}

unreadable() {
	start_over
	echo 1 >"$EFI/unreadable"
	load "guard=$1" "targets=$plain"
	echo 0 >"$EFI/unreadable"
	load_driver
	expect_skipped "$plain" guard-unreadable
}

console_waits() {
	start_over
	load keep_console=0
	expect_state "$console" pending boot-display capped
	expect_counter "$console" writes 0
	expect_unlocked "$plain"

	load_driver
	expect_unlocked "$console"
}

console_is_kept() {
	start_over
	load
	load_driver
	expect_skipped "$console" keeps-console
	expect_unlocked "$plain"
}

add_case "any number of wakes costs one marker, which a clean end removes" wakes_share_a_marker
add_case "after a hang at a wake, a boot unlocks but a wake does not" hang_is_not_repeated
add_case "until the owner removes the marker" owner_allows_it
add_case "an EFI error is not taken for a missing marker" unreadable on
add_case "nor for a used ticket" unreadable once
add_case "the card with the text console waits for its driver" console_waits
add_case "a bare load leaves it alone even then" console_is_kept
run_cases
