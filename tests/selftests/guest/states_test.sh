#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The states in which a card can arrive.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --card 1e02 --card 2684,state=unlocked --card 2204,state=wpr2-up --card 1e04,state=used \
	--card 2504,state=gate-open,fault=no-flr --card 2684,chip=172 --card 1f07,state=bus-master \
	--card 1f08

load_for() {
	unload_all
	tell "$1" clear_counters
	load "targets=$1"
}

already_full() {
	load_for "$1"
	expect_state "$1" already-full found-full full
	expect_counter "$1" writes 0
	expect_counter "$1" config_writes 0
	[ "$(counter "$1" reads)" -lt 20 ] || fail "$(counter "$1" reads) register reads"
	expect_attribute "$1" timings/files 0
	expect_status 0 "1 of 1"
}

# skipped CARD REASON STEP
skipped() {
	load_for "$1"
	expect_skipped "$1" "$2"
	expect_attribute "$1" step "$3"
	expect_status 1 "$2"
}

selectors_only() {
	load_for "$1"
	expect_unlocked "$1"
	expect_counter "$1" writes 2
	expect_counter "$1" flrs 0
}

other_chip() {
	load_for "$1"
	expect_state "$1" skipped chip-mismatch unknown
	expect_counter "$1" writes 0
}

bus_mastering_ends_off() {
	masters_bus "$1" || fail "the test needs bus mastering on"
	load_for "$1"
	expect_unlocked "$1"
	! masters_bus "$1" || fail "bus mastering is still on"
}

decoding_off() {
	local before

	unload_all
	setpci -s "$1" COMMAND=0:2
	before=$(footprint "$1")
	load_for "$1"
	expect_state "$1" unlocked confirmed unknown
	expect "what is left on the card" "$(footprint "$1")" "$before"
	setpci -s "$1" COMMAND=2:2
	outwait_rate_cache
	expect_unlocked "$1"
}

in_d3hot() {
	unload_all
	tell "$1" power_cycle
	setpci -s "$1" CAP_PM+4.w=3:3
	load targets=none
	expect_state "$1" skipped not-targeted asleep
	expect "the power state" $((0x$(setpci -s "$1" CAP_PM+4.w) & 3)) 3
	load_for "$1"
	expect_unlocked "$1"
}

bridge_without_dma() {
	local bridge

	bridge=$(basename "$(dirname "$(realpath "$PCI/$1")")")
	unload_all
	tell "$1" power_cycle
	setpci -s "$bridge" COMMAND=0:4
	skipped "$1" no-dma files
	logged "a bridge above the card"
	setpci -s "$bridge" COMMAND=4:4
}

add_case "the TITAN RTX was never capped" already_full "$card1"
add_case "still unlocked after a warm reboot" already_full "$card2"
add_case "WPR2 up" skipped "$card3" wpr2-up inspect
add_case "Turing, used by a driver" skipped "$card4" card-used inspect
add_case "an open gate needs no firmware, and no FLR" selectors_only "$card5"
add_case "the chip id disagrees with the PCI id" other_chip "$card6"
add_case "bus mastering left on by the board" bus_mastering_ends_off "$card7"
add_case "memory decoding off" decoding_off "$card8"
add_case "in D3hot" in_d3hot "$card8"
add_case "behind a bridge with bus mastering off" bridge_without_dma "$card8"
run_cases
