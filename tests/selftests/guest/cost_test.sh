#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Each generation's files are read once in a sweep, wherever its cards sit.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --sleep --card 1e04 --card 2204 --card 1e04 --card 2204 --card 1e02

titan=$card5
log_files_read

# files_of PROFILE...
files_of() {
	(cd "$FILES" && find "$@" -type f) | sort
}

# reads FILES COMMAND...
reads() {
	local expected="$1"

	shift
	dmesg -c >/dev/null
	"$@"
	expect_read . "$(echo "$expected" | xargs)"
}

# expect_all_unlocked BOOTER_STARTS
expect_all_unlocked() {
	local card

	for card in $card1 $card2 $card3 $card4; do
		expect_unlocked "$card"
		expect_counter "$card" booter_starts "$1"
	done
}

at_load() {
	reads "$(files_of turing ampere)" load
	expect_all_unlocked 1
}

driver_follows_at_once() {
	load together=1 background=1
	load_driver
}

in_the_background() {
	local card

	start_over
	reads "$(files_of turing ampere)" driver_follows_at_once
	expect_all_unlocked 1
	for card in $CARDS; do
		expect_bound "$card" full
	done
}

before_sleep() {
	reads "$(files_of turing ampere)" suspend_to_ram
	expect_all_unlocked 2
}

already_full() {
	rmmod tcunlock
	reads "" load
	expect_state "$card1" already-full found-full full
}

later_card() {
	tell "$card1" power_cycle
	reads "$(files_of turing)" load_driver
	expect_unlocked "$card1"
}

wrong_image() {
	local image="$FILES/turing/gsp-610.43.03.bin" card

	start_over
	head -c 4194304 /dev/zero >"$image"
	reads "$(files_of turing | grep -v gsp-570)" load "targets=$card1,$card3"
	rm "$image"
	for card in $card1 $card3; do
		expect_skipped "$card" firmware-wrong
		expect_attribute "$card" file tcunlock/turing/gsp-610.43.03.bin
	done
}

no_cap_to_lose() {
	start_over
	load "targets=$titan"
	reads "" suspend_to_ram
	expect_state "$titan" already-full found-full full
}

# Its selectors are set, so somebody has unlocked it.
full_behind_a_closed_gate() {
	start_over
	arm "$card1" state=unlocked misread=first-reads:409650:ffffff8f
	load "targets=$card1"
	reads "$(files_of turing)" pretend_to_sleep mem
}

# nothing_to_restore PARAMETER
nothing_to_restore() {
	start_over
	give "$card1" state=unlocked
	load "targets=$card1" "$1"
	reads "" pretend_to_sleep mem
}

add_case "at load" at_load
add_case "before a sleep" before_sleep
add_case "none for cards at full rate" already_full
add_case "again for a card that is handled later" later_card
add_case "a wrong image is read once too, and stops both cards" wrong_image
add_case "once too if the load goes on in the background" in_the_background
add_case "none before a sleep for a card that never had the cap" no_cap_to_lose
add_case "nor in a dry run" nothing_to_restore dry_run=1
add_case "nor with resume=0" nothing_to_restore resume=0
add_case "but all for a full card whose gate has closed again" full_behind_a_closed_gate
run_cases
