#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# From capped to full: each generation alone, and all three in one machine.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --card 1e04 --card 2204,class=0302 --card 2684

# unlocks CARD PROFILE FLRS STOCK_READOUT
unlocks() {
	local before

	start_over
	load targets=none
	expect_state "$1" skipped not-targeted capped
	rmmod tcunlock
	before=$(footprint "$1" && vendor_words "$1")

	load "targets=$1"
	expect_unlocked "$1"
	expect_attribute "$1" profile "$2"
	expect_counter "$1" fwsec_starts 1
	expect_counter "$1" booter_starts 1
	expect_counter "$1" flrs "$3"
	expect_log 1 "tcunlock: $1"
	expect "what is left on the card" "$(footprint "$1" && vendor_words "$1")" "$before"
	expect_status 0 "1 of 1"

	expect_attribute "$1" step confirm
	expect_attribute "$1" gsp_image gsp-570.144.bin
	expect_log 1 "(confirmed): $(attribute "$1" detail)\$"
	expect_log 1 "is at full rate, with gsp-570.144.bin, which has few"
	expect_attribute "$1" registers_before/gate 0xffffff8f
	expect_attribute "$1" registers_before/readout "$4"
	expect_attribute "$1" registers_firmware/gate 0xffffffff
	expect_attribute "$1" registers_after/ss0 0x88888888
	expect_attribute "$1" registers_after/ss1 0x00000008
	expect_attribute "$1" registers_after/readout 0x00000000
	expect "the steps that took no time" \
		"$(grep -lx 0 "/sys/class/tcunlock/$1"/timings/*)" ""

	load_driver
	expect_bound "$1" full
	expect_unlocked "$1"
	expect_counter "$1" booter_starts 1
}

unlocks_all() {
	local card free

	start_over
	free=$(free_kib)
	load
	expect_freed "$free"
	load_driver
	for card in $CARDS; do
		expect_unlocked "$card"
		expect_bound "$card" full
	done
	expect_status 0 "3 of 3"
}

works_without_root() {
	su nobody -c "tcunlock status" | grep -q "3 of 3"
	expect "the files that are not read-only for all" \
		"$(find /sys/module/tcunlock/parameters "/sys/class/tcunlock/$card1/" -type f \
			! -path '*/power/*' ! -name uevent ! -perm 444)" ""
}

outlives_the_module() {
	local card

	unload_all
	[ ! -e /sys/class/tcunlock ] || fail "the class is still there"
	expect_status 1 "not loaded"
	load
	for card in $CARDS; do
		expect_state "$card" already-full found-full full
		expect_counter "$card" booter_starts 1
	done
}

reports_a_loss() {
	start_over
	load "targets=$card1"
	expect_unlocked "$card1"
	tell "$card1" power_cycle
	outwait_rate_cache
	expect_state "$card1" unlocked confirmed capped
	expect_status 1 "unlocked, lost since"
}

add_case "Turing, with no FLR" unlocks "$card1" turing 0 0x00400080
add_case "Ampere, with one FLR" unlocks "$card2" ampere 1 0x00400080
add_case "Ada, with one FLR" unlocks "$card3" ada 1 0x00410080
add_case "three generations in one machine" unlocks_all
add_case "an ordinary user can read everything and write nothing" works_without_root
add_case "the unlock outlives the module, and is then already-full" outlives_the_module
add_case "an unlock that is lost is said to be" reports_a_loss
run_cases
