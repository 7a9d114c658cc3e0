#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# resume= and hibernate=. The simulated cards lose power in both kinds of sleep.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --sleep --card 1e04 --card 2204 --card 2684

# sleep_with HOW PARAMETER...
sleep_with() {
	local how="$1"

	shift
	start_over
	load "$@"
	load_driver
	$how
}

# back CARD RATE BOOTER_STARTS
back() {
	expect_log 1 "$1: resumed, rate $2"
	expect_state "$1" unlocked confirmed "$2"
	expect_counter "$1" booter_starts "$3"
}

unlocked_again() {
	local card

	sleep_with suspend_to_ram
	for card in $CARDS; do
		back "$card" full 2
		expect_attribute "$card" gsp_image gsp-570.144.bin
	done
}

power_kept() {
	sleep_with "pretend_to_sleep mem" "targets=$card1"
	back "$card1" full 1
}

# The driver needs its bus mastering back.
left_in_d0() {
	sleep_with "lose_unlock_in_d0 $card1 mem" "targets=$card1"
	back "$card1" full 2
}

# stays_capped HOW PARAMETER...
stays_capped() {
	sleep_with "$@" "targets=$card1"
	back "$card1" capped 1
	expect_status 1 "lost since"
}

suspend_without_files() {
	without_files suspend_to_ram
}

files_gone() {
	sleep_with suspend_without_files "targets=$card1"
	expect_log 1 "$card1: resumed, rate capped"
	expect_state "$card1" skipped payload-missing capped
	expect_attribute "$card1" file tcunlock/turing/payload.bin
}

# Follows a case in which a wake could not restore the unlock.
next_wake_restores() {
	dmesg -c >/dev/null
	suspend_to_ram
	back "$card1" full 2
}

# The model takes firmware or a reset in such a sleep for a violation.
light_sleep() {
	start_over
	load "targets=$card1"
	modprobe nvidia s0ix=1
	lose_unlock_in_d0 "$card1" freeze
	expect_log 1 "$card1: resumed, rate capped"
	expect_state "$card1" skipped light-sleep capped
	expect_counter "$card1" fwsec_starts 1
	expect_status 1 "lost in a light sleep"
}

# The module mapped BAR0 before the sleep, and that address is now nothing's, or another's.
bar0_moves() {
	start_over
	load "targets=$card1"
	modprobe nvidia move_bar0=1
	suspend_to_ram
	echo 0 >/sys/module/nvidia/parameters/move_bar0
	expect_log 1 "$card1: BAR0 moved"
	expect_state "$card1" skipped bar0-unavailable capped
	expect_counter "$card1" fwsec_starts 1
}

# The driver resumes twice: once while the image is written, and once at the wake.
hybrid_sleep() {
	sleep_with "hibernate suspend" "targets=$card1"
	expect_log 2 "$card1: resumed, rate full"
	expect_unlocked "$card1"
	expect_counter "$card1" booter_starts 2
}

hibernates() {
	sleep_with hibernate resume=0 hibernate=1 "targets=$card2"
	back "$card2" full 2
}

# NVIDIA's service stops the card first, so that the module finds it capped before the sleep.
suspend_by_service() {
	echo suspend >/proc/driver/nvidia/suspend
	tell "$card1" power_cycle
	suspend_to_ram
	echo resume >/proc/driver/nvidia/suspend
}

unlocked_by_an_earlier_load() {
	sleep_with "rmmod tcunlock" "targets=$card1"
	load "targets=$card1"
	expect_attribute "$card1" reason driver-bound
	suspend_by_service
	back "$card1" full 2
}

never_full() {
	start_over
	load_driver
	load "targets=$card1"
	suspend_to_ram
	expect_skipped "$card1" driver-bound
}

other_driver() {
	start_over
	load "targets=$card1"
	modprobe nvidia name=nouveau
	suspend_to_ram
	expect_counter "$card1" fwsec_starts 1
}

failure_is_final() {
	start_over
	load "targets=$card1"
	arm "$card1" fault=booter-error
	suspend_to_ram
	suspend_to_ram
	expect_counter "$card1" fwsec_starts 2
}

removed_on_the_way_down() {
	local free

	start_over
	load "targets=$card1"
	modprobe nvidia override_only=1
	free=$(free_kib)
	hold_sleep pretend_to_sleep mem
	echo 1 >"$PCI/$card1/remove"
	finish_sleep
	echo 1 >/sys/bus/pci/rescan
	expect_freed "$free"
}

unbound_on_the_way_down() {
	local free

	sleep_with true "targets=$card1"
	free=$(free_kib)
	hold_sleep pretend_to_sleep mem
	echo "$card1" >/sys/bus/pci/drivers/nvidia/unbind
	trap finish_sleep EXIT
	expect_freed "$free"
}

add_case "each generation is unlocked again before its driver resumes" unlocked_again
add_case "a card that kept its power is only read" power_kept
add_case "one that was left in D0 gets its saved PCI state back" left_in_d0
add_case "resume=0 leaves the card capped, and says so" stays_capped suspend_to_ram resume=0
add_case "missing files do not stand in the way of sleep" files_gone
add_case "the next wake makes up for it" next_wake_restores
add_case "a card is not reset after a sleep in which its driver may keep state" light_sleep
add_case "a deep sleep then restores it" next_wake_restores
add_case "a card whose BAR0 moves during the sleep is left alone" bar0_moves
add_case "until the next wake" next_wake_restores
add_case "a card that an earlier load unlocked, asleep before we hear of it" unlocked_by_an_earlier_load
add_case "a card that never was full is not unlocked under its driver" never_full
add_case "no firmware runs under another driver than NVIDIA's" other_driver
add_case "a failure at a wake is not repeated" failure_is_final
add_case "a card that is removed on the way down frees its buffers" removed_on_the_way_down
add_case "so does one whose driver lets go of it then" unbound_on_the_way_down
add_case "hybrid sleep counts as a suspend" hybrid_sleep
add_case "hibernation leaves the card capped by default" stays_capped hibernate
add_case "until the next suspend" next_wake_restores
add_case "hibernate=1 unlocks it again" hibernates
run_cases
