#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# What a wake does with each state that it may find. One sleep serves all the cards.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --sleep --card 1e04 --card 1e04 --card 1e04 --card 1e04 --card 1e04 \
	--card 1e04,fault=booter-error --card 1e04 --file "${TCU_BUILD-}/selftests/rig/suspend_twice"

kept=$card1 gate_open=$card2 wpr2_up=$card3 lost_earlier=$card4 found_full=$card5
failing=$card6 untargeted=$card7

# A sleep with no module is the cheapest way to cards that need no firmware.
unlock_all() {
	local card

	unload_all
	for card in $CARDS; do
		after_reset "$card" gate-open
	done
	after_reset "$found_full" unlocked
	after_reset "$untargeted" unlocked
	suspend_to_ram

	load hibernate=1 "targets=$kept,$gate_open,$wpr2_up,$lost_earlier,$found_full,$failing"
	expect_unlocked "$kept"
	expect_state "$found_full" already-full found-full full
}

mappings() {
	grep -c ioremap /proc/vmallocinfo
}

# sleep_by COMMAND
sleep_by() {
	local card free mapped

	unlock_all
	load_driver
	# The stand-in would refuse to resume with WPR2 up.
	echo "$wpr2_up" >/sys/bus/pci/drivers/nvidia/unbind
	tell "$lost_earlier" power_cycle
	for card in $CARDS; do
		tell "$card" clear_counters
	done
	after_reset "$kept" unlocked
	after_reset "$gate_open" gate-open
	after_reset "$wpr2_up" wpr2-up

	free=$(free_kib)
	mapped=$(mappings)
	$1
	dmesg >/tmp/wake.log
	expect_freed "$free"
	expect "the number of BAR0 mappings" "$(mappings)" "$mapped"
}

# woke CARD RATE FIRMWARE_RUNS
woke() {
	grep -q "$1: resumed, rate $2" /tmp/wake.log || fail "the driver did not resume at rate $2"
	expect_counter "$1" fwsec_starts "$3"
}

only_read() {
	woke "$kept" full 0
	expect_unlocked "$kept"
	expect_counter "$kept" writes 0
}

selectors_only() {
	woke "$gate_open" full 0
	expect_unlocked "$gate_open"
	expect_counter "$gate_open" writes 2
	expect_counter "$gate_open" flrs 0
}

left_alone() {
	expect_skipped "$wpr2_up" wpr2-up
	grep -q "tcunlock: $wpr2_up: skipped (wpr2-up)" /tmp/wake.log
}

looked_after() {
	woke "$1" full 1
	expect_unlocked "$1"
}

failure_is_contained() {
	woke "$failing" capped 1
	expect_state "$failing" failed booter-error capped
	expect_counter "$failing" flrs 1
}

not_ours() {
	woke "$untargeted" capped 0
	expect_skipped "$untargeted" not-targeted
}

gate_open_without_files() {
	start_over
	after_reset "$card1" unlocked
	suspend_to_ram
	load "targets=$card1"
	after_reset "$card1" gate-open
	without_files suspend_to_ram
	expect_unlocked "$card1"
	expect_counter "$card1" writes 2
}

# Opening that file announces a hibernation, which user space then runs or not.
prepared_for_twice() {
	local free

	cat "$FILES"/turing/* | wc -c >/dev/null
	free=$(free_kib)
	suspend_to_ram 3</dev/snapshot
	expect_unlocked "$card1"
	expect_freed "$free"
	tell "$card1" clear_counters
}

# The first wake uses up the buffers, and the second must not try without them.
woken_twice() {
	/rig/suspend_twice
	expect_state "$card1" unlocked confirmed capped
	expect_counter "$card1" booter_starts 1
	load_driver
	tell "$card1" clear_counters
}

# By then the module has its buffers. rmmod cannot end until the sleep goes on.
unloaded_on_the_way_down() {
	local free taken unloader

	expect_unlocked "$card1"
	# The hibernation may have swapped the files out, and their return is no leak.
	cat "$FILES"/turing/* | wc -c >/dev/null
	free=$(free_kib)
	hold_sleep suspend_to_ram
	taken=$((free - $(free_kib)))

	rmmod tcunlock &
	unloader=$!
	await $unloader grep -qx going /sys/module/tcunlock/initstate
	finish_sleep
	wait $unloader

	[ $taken -gt 20480 ] || fail "only $taken KiB were allocated before the sleep"
	expect_log 1 "$card1: resumed, rate capped"
	expect_counter "$card1" fwsec_starts 0
	expect_freed "$free"
}

# add_sleep NAME COMMAND
add_sleep() {
	add_case "$1: it ends, and its memory is released" sleep_by "$2"
	add_case "$1: a card that kept the unlock is only read" only_read
	add_case "$1: an open gate needs only the selectors" selectors_only
	add_case "$1: a card with WPR2 up is left alone" left_alone
	add_case "$1: one that had lost the unlock before it gets it back" looked_after "$lost_earlier"
	add_case "$1: a card that was found full is looked after" looked_after "$found_full"
	add_case "$1: a failure does not keep the driver from resuming" failure_is_contained
	add_case "$1: an untargeted card is left alone" not_ours
}

add_sleep suspend suspend_to_ram
add_sleep hibernation hibernate
add_case "an open gate needs no files" gate_open_without_files
add_case "a suspend within an announced hibernation holds one image" prepared_for_twice
add_case "one preparation is good for one wake" woken_twice
add_case "the module is unloaded on the way down" unloaded_on_the_way_down
run_cases
