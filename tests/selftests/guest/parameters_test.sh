#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# targets=, dry_run=, guard= and the cost of reading sysfs.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --card 1e04 --card 2204 --card 2684

# targets VALUE REASON1 REASON2 REASON3
# Without files, a targeted card stops at once and says so.
targets() {
	unload_all
	without_files load "targets=$1"
	expect_attribute "$card1" reason "$2"
	expect_attribute "$card2" reason "$3"
	expect_attribute "$card3" reason "$4"
}

bad_targets() {
	start_over
	! load "targets=$card1,$1" || fail "the module loaded"
	dmesg | grep -q "targets: \"$1\" is not a PCI address"
	expect_counter "$card1" reads 0
}

too_many_targets() {
	! load "targets=$(yes 01:00.0 | head -n 33 | xargs | tr ' ' ,)" || fail "the module loaded"
	logged "targets: more than 32 addresses"
}

# This guest has no EFI variables. The system suite has the guard at work.
guard_without_efi() {
	start_over
	! load guard=yes || fail "the module loaded"
	logged 'guard: "yes" is not'
	load guard=once
	load_driver
	expect_attribute "$card1" reason trial-over
	expect_counter "$card1" writes 0

	start_over
	load guard=on "targets=$card1"
	expect_attribute "$card1" outcome unlocked
	logged "no boot guard"
}

untargeted_at_bind() {
	start_over
	load targets=none
	load_driver
	expect_bound "$card2" capped
	expect_skipped "$card2" not-targeted
}

defaults() {
	start_over
	load targets=none
	cd /sys/module/tcunlock/parameters
	expect "the defaults" \
		"$(cat guard keep_console dry_run together background resume hibernate | xargs)" \
		"on Y N N N Y N"
}

dry_run() {
	local card before

	start_over
	before=$(footprint "$card1")
	load dry_run=1
	expect "what is left on the card" "$(footprint "$card1")" "$before"
	for card in $CARDS; do
		expect_skipped "$card" dry-run-ok
		expect_attribute "$card" step files
		[ "$(counter "$card" rom_reads)" -gt 0 ] || fail "$card's ROM was not read"
	done

	load_driver
	for card in $CARDS; do
		expect_bound "$card" capped
		expect_skipped "$card" dry-run-ok
	done
}

# Two reads each time the card is asked: the chip id and the readout.
rate_is_cached() {
	local start seconds rate

	start_over
	load targets=none
	start=$(date +%s)
	for _ in $(seq 500); do
		read -r rate <"/sys/class/tcunlock/$card1/rate"
		expect "the rate" "$rate" capped
	done
	seconds=$(($(date +%s) - start + 2))
	[ "$(counter "$card1" reads)" -le $((2 * seconds)) ] ||
		fail "$(counter "$card1" reads) reads within $seconds s"
}

reading_does_not_wake() {
	echo auto >"$PCI/$card2/power/control"
	outwait_rate_cache
	expect_attribute "$card2" rate asleep
	expect "its runtime state" "$(cat "$PCI/$card2/power/runtime_status")" suspended
	expect_counter "$card2" reads 0
	echo on >"$PCI/$card2/power/control"
}

yes=payload-missing no=not-targeted
add_case "targets=all" targets all $yes $yes $yes
add_case "targets=none" targets none $no $no $no
add_case "addresses with and without a domain" targets 01:00.0,0000:03:00.0 $yes $no $yes
add_case "addresses of other things" targets 0001:01:00.0,0A:1F.7,02:00.1 $no $no $no
add_case "a bad address fails the load before any card is read" bad_targets 01:00
add_case "so do too many" too_many_targets
add_case "an untargeted card is left alone at a bind too" untargeted_at_bind
add_case "without EFI, guard=on unlocks and guard=once does not" guard_without_efi
add_case "the other parameters' defaults" defaults
add_case "dry_run=1 checks everything and writes nothing" dry_run
add_case "the rate is read at most once a second" rate_is_cached
add_case "reading the rate does not wake a card" reading_does_not_wake
run_cases
