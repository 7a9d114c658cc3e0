#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The build that owners get runs nothing but the pinned payloads.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --module release --card 1e04 --card 2204 --card 2684

refuses() {
	unload_all
	load
	expect_skipped "$1" payload-wrong
	expect_counter "$1" fwsec_starts 0
}

add_case "Turing's stand-in payload is refused" refuses "$card1"
add_case "Ampere's stand-in payload is refused" refuses "$card2"
add_case "Ada's stand-in payload is refused" refuses "$card3"
run_cases
