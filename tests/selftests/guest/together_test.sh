#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Cards side by side: who waits for whom, and what the boot guard is told.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --sleep --card 1e04 --card 1e04 --card 1e04 --card 1e04 --card 1e04

# The Booter of such a card runs until the module gives up, five seconds later.
STUCK=fault=gate-never-opens
EFI=/sys/module/efivars/parameters

modprobe efivars
echo 5c0f1a7e-3b9d-4c62-a8e4-7d21f6b0c953 | tr -d '\n' >"$EFI/vendor"

marker() {
	sed -n 's/^TcunlockGuard //p' "$EFI/variables" | sed 's/ version=[^ ]*//'
}

marker_is() {
	[ "$(marker)" = "$1" ]
}

is_unlocked() {
	grep -qsx unlocked "/sys/class/tcunlock/$1/outcome"
}

expect_at_work() {
	booter_has_started "$1" || fail "$1 has not started"
	expect_attribute "$1" outcome pending
}

# first_goes_alone PARAMETER...
first_goes_alone() {
	start_over
	arm "$card1" "$STUCK"
	arm "$card2" "$STUCK"
	load "targets=$card1,$card2,$card3" "$@" &
	await $! booter_has_started "$card1"
	await $! marker_is "state=running card=$card1 step=booter"
	expect_counter "$card2" writes 0
	expect_counter "$card3" writes 0
	expect_at_work "$card1"

	await $! is_unlocked "$card3"
	await $! booter_has_started "$card2"
	expect_attribute "$card1" outcome failed
	expect_at_work "$card2"
	await $! marker_is "state=running card=$card2 step=booter"

	wait $!
	expect_state "$card2" failed booter-timeout capped
	expect "the marker" "$(marker)" ""
}

in_a_trial() {
	echo TcunlockOnce >"$EFI/add"
	first_goes_alone guard=once together=1
}

# With an override, the driver takes the one card.
bind() {
	echo nvidia >"$PCI/$1/driver_override"
	echo "$1" >/sys/bus/pci/drivers_probe
	echo >"$PCI/$1/driver_override"
}

all_at_once() {
	start_over
	modprobe nvidia override_only=1
	arm "$card1" "$STUCK"
	arm "$card3" "$STUCK"
	load guard=on together=1 "targets=$card1,$card2,$card3" &
	await $! test -e "/sys/class/tcunlock/$card3"
	bind "$card2"
	expect_bound "$card2" full
	expect_counter "$card2" booter_starts 1

	await $! booter_has_started "$card1"
	await $! booter_has_started "$card3"
	expect_at_work "$card1"
	expect_at_work "$card3"
	marker | grep -qx "state=running card=.* others=yes" || fail "the marker is $(marker)"
	wait $!
	expect_state "$card1" failed booter-timeout capped
	expect "the marker" "$(marker)" ""
}

in_the_background() {
	start_over
	modprobe nvidia override_only=1
	bind "$card4"
	arm "$card1" "$STUCK"
	load together=1 background=1 "targets=$card1,$card2,$card4"
	expect_attribute "$card4" reason driver-bound
	expect_attribute "$card5" reason not-targeted
	bind "$card2"
	expect_bound "$card2" full
	await $$ booter_has_started "$card1"
	! rmmod tcunlock || fail "the module was unloaded under running firmware"
	expect_at_work "$card1"
	until rmmod tcunlock; do
		usleep 100000
	done
	expect_counter "$card1" flrs 1
}

# The second card waits for the first, for longer than a sleep waits for a card's lock.
sleep_waits_for_the_load() {
	start_over
	arm "$card1" "$STUCK"
	arm "$card2" "$STUCK"
	load background=1 "targets=$card1,$card2,$card3"
	suspend_to_ram
	expect_log 0 "passed over"
	expect_unlocked "$card3"
	expect_counter "$card3" booter_starts 2
}

# few_writes MOST PARAMETER...
few_writes() {
	local most="$1" card

	shift
	start_over
	echo 0 >"$EFI/writes"
	load guard=on "$@"
	for card in $CARDS; do
		expect_unlocked "$card"
	done
	expect "the marker" "$(marker)" ""
	[ "$(cat "$EFI/writes")" -le "$most" ] || fail "there were $(cat "$EFI/writes") writes"
}

killed_in_line() {
	start_over
	arm "$card1" "$STUCK"
	modprobe tcunlock "targets=$card1,$card2" &
	await $! booter_has_started "$card1"
	kill -KILL $!
	wait
	expect_state "$card1" failed booter-timeout capped
	expect_skipped "$card2" interrupted

	load_driver
	expect_unlocked "$card2"
}

# A card's line is logged as it finishes.
wake_side_by_side() {
	start_over
	load together=1 "targets=$card1,$card2,$card3"
	arm "$card1" "$STUCK"
	arm "$card3" "$STUCK"
	dmesg -c >/dev/null
	suspend_to_ram
	expect "the order of the results" \
		"$(dmesg | grep 'tcunlock: ' | grep -oE '(unlocked|failed) \(' | tr -d '(' | xargs)" "unlocked failed failed"
	expect_counter "$card2" booter_starts 2
}

events() {
	grep "^$1 " /tmp/events | cut -d ' ' -f 2- | xargs
}

# expect_events CARD EVENTS: the listener takes its time.
expect_events() {
	for _ in $(seq 300); do
		[ "$(events "$1")" != "$2" ] || return 0
		usleep 100000
	done
	expect "the events" "$(events "$1")" "$2"
}

uevents() {
	start_over
	: >/tmp/events
	# shellcheck disable=SC2016 # for the shell that uevent starts
	uevent sh -c '[ "$SUBSYSTEM $ACTION" != "tcunlock change" ] ||
		echo "${DEVPATH##*/} $OUTCOME/$REASON" >>/tmp/events' &
	listener=$!
	trap 'kill $listener' EXIT
	await $listener grep -q "^[0-9a-f]* *15 *$listener " /proc/net/netlink

	without_files load "targets=$card1"
	load_driver
	without_files suspend_to_ram
	suspend_to_ram
	expect_events "$card1" \
		"skipped/payload-missing unlocked/confirmed skipped/payload-missing unlocked/confirmed"

	# Nothing tries to restore this one, so only its rate has changed.
	start_over
	: >/tmp/events
	load resume=0 "targets=$card1"
	suspend_to_ram
	expect_events "$card1" "unlocked/confirmed unlocked/confirmed"
}

# This one pins the module.
lost_at_wake() {
	local card

	start_over
	load "targets=$card1,$card2,$card3"
	for card in $card1 $card2 $card3; do
		give "$card" booter=91 fault=flr-ignored
	done
	suspend_to_ram
	expect "the reasons" "$(cat /sys/class/tcunlock/*/reason | sort | xargs)" \
		"booter-error not-targeted not-targeted other-card-lost other-card-lost"
}

add_case "by hand, the first card goes alone and the rest together" first_goes_alone guard=on
add_case "in a trial too, whatever the loader asks for" in_a_trial
add_case "when enabled, all start at once, and a driver waits for its own card" all_at_once
add_case "in the background, the load ends first, and a driver waits for its own card" in_the_background
add_case "a sleep waits for such a load" sleep_waits_for_the_load
add_case "five cards cost an enabled boot two writes" few_writes 2 together=1
add_case "and a load by hand those of its first card and its last" few_writes 14
add_case "a kill stops the cards that have not started" killed_in_line
add_case "cards wake side by side" wake_side_by_side
add_case "each change of a card's state sends a uevent" uevents
add_case "unless enabled, a wake loses one card at most" lost_at_wake
run_cases
