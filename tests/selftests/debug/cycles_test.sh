#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The module comes and goes a hundred times, with the checkers watching.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --card 1e04

# Every twentieth load finds a cold card, and the others the unlock that it made.
twenty_cycles() {
	local before

	start_over
	before=$(footprint "$card1")
	load
	expect_unlocked "$card1"
	rmmod tcunlock
	for _ in $(seq 19); do
		load
		expect_attribute "$card1" reason found-full
		rmmod tcunlock
	done
	expect_counter "$card1" booter_starts 1
	expect "what is left on the card" "$(footprint "$card1")" "$before"
}

for last in $(seq 20 20 100); do
	add_case "cycles $((last - 19)) to $last" twenty_cycles
done
run_cases
