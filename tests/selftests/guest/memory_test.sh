#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# With little memory free cards take turns, or are skipped cleanly; the OOM killer never comes.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --memory 768 --card 1e04 --card 1e04 --card 1e04 --card 2204

# Should the OOM killer come, let it take modprobe rather than the test.
echo -1000 >/proc/self/oom_score_adj
steady_memory
log_files_read

# Above the kernel's own reserve.
spare_mib() {
	awk -v reserve="$(cat /proc/sys/vm/min_free_kbytes)" \
		'$1 == "MemFree:" { print int(($2 - reserve) / 1024) }' /proc/meminfo
}

# leave_free MIB: there is no swap to take the rest.
leave_free() {
	local spare

	rm -f /tmp/ballast/file
	fallocate -l $(($(spare_mib) - $1))M /tmp/ballast/file
	spare=$(spare_mib)
	[ $((spare > $1 - 4 && spare < $1 + 4)) -eq 1 ] || fail "the ballast leaves $spare MiB, not $1"
}

# load_with MIB PARAMETER...
load_with() {
	local free

	start_over
	leave_free "$1"
	shift
	free=$(free_kib)
	sh -c "echo 1000 >/proc/self/oom_score_adj; exec modprobe tcunlock $*" || true
	dmesg | grep -A25 "invoked oom-killer" || true
	expect_log 0 "invoked oom-killer"
	expect_freed "$free"
}

one_card() {
	load_with "$1" "targets=$card1"
	expect_unlocked "$card1"
}

runs_out() {
	load_with "$1" "targets=$card1"
	expect_skipped "$card1" no-memory
	expect_log 1 "$card1: skipped (no-memory): not enough free memory .* turing files"
}

# take_turns MIB READINGS [PARAMETER]
take_turns() {
	local card

	load_with "$1" "targets=$card1,$card2,$card3" "${3-}"
	for card in $card1 $card2 $card3; do
		expect_unlocked "$card"
	done
	expect_read gsp "$(yes turing/gsp-570.144.bin | head -n "$2" | xargs)"
	expect_read payload turing/payload.bin
}

# No card frees its image before the wake, so the others must not wait for one.
sleep_does_not_wait() {
	local free

	free=$(free_kib)
	pretend_to_sleep mem
	expect_freed "$free"
}

killed_while_waiting() {
	start_over
	arm "$card1" fault=gate-never-opens
	arm "$card2" fault=gate-never-opens
	modprobe tcunlock "targets=$card1,$card2" &
	await $! either_has_started
	kill -KILL $!
	wait
	expect_log 1 "skipped (interrupted): killed while waiting for the turing files"
}

either_has_started() {
	booter_has_started "$card1" || booter_has_started "$card2"
}

# Whichever gets the memory first, the other must neither fail nor be waited for.
generations_take_turns() {
	load_with 104 "targets=$card1,$card4"
	expect_unlocked "$card1"
	expect_unlocked "$card4"
}

one_is_too_big() {
	load_with 48 "targets=$card1,$card4"
	expect_unlocked "$card1"
	expect_skipped "$card4" no-memory
}

tried_again() {
	rm /tmp/ballast/file
	load_driver
	expect_bound "$card1" full
	expect_unlocked "$card1"
}

# Turing's image takes 28 MiB and Ampere's 80, and the module leaves 8 free.
add_case "room for one image is enough" one_card 48
add_case "no room for the image" runs_out 24
add_case "the next bind unlocks, once there is memory" tried_again
# The faults suite runs this again behind an IOMMU, with one card.
if [ -n "$card4" ]; then
	add_case "room for one image: three cards take turns" take_turns 48 3 together=1
	add_case "a sleep does not wait for more" sleep_does_not_wait
	add_case "a kill ends the wait for memory" killed_while_waiting
	add_case "room for two: they take turns, and it is read once" take_turns 80 1
	add_case "a sleep does not wait for a third" sleep_does_not_wait
	add_case "two generations take turns" generations_take_turns
	add_case "a card that can never fit holds up no other" one_is_too_big
fi
run_cases
