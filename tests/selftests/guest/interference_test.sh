#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Removal, rmmod, signals and readers, all while the module is at work.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --card 1e04 --card 1e04,fault=gate-never-opens

# The second card keeps its Booter running until the module gives up.
good=$card1 stuck=$card2

expect_gone() {
	[ ! -e "$PCI/$1" ] || fail "the card is still on the bus"
	[ ! -e "/sys/class/tcunlock/$1" ] || fail "the removed card is still shown"
}

removed_during_load() {
	local free

	start_over
	free=$(free_kib)
	load "targets=$good" &
	await $! holds_bar0 "$good"
	echo 1 >"$PCI/$good/remove"
	wait $!
	expect_gone "$good"
	expect_freed "$free"

	echo 1 >/sys/bus/pci/rescan
	load_driver
	expect_bound "$good" full
	expect_counter "$good" booter_starts 1
}

removed_under_firmware() {
	local free

	load_for_bind "$stuck"
	free=$(free_kib)
	load_driver &
	await $! booter_has_started "$stuck"
	echo 1 >"$PCI/$stuck/remove"
	wait $!
	expect_gone "$stuck"
	expect_freed "$free"
	expect_log 1 "tcunlock: $stuck: failed (booter-timeout)"

	rmmod nvidia
	echo 1 >/sys/bus/pci/rescan
	expect_counter "$stuck" flrs 1
	! masters_bus "$stuck" || fail "bus mastering is on"
}

# It is refused, unless the attempt has ended in the meantime.
unloaded_during_bind() {
	local free

	load_for_bind "$good"
	free=$(free_kib)
	load_driver &
	await $! holds_bar0 "$good"
	until rmmod tcunlock; do
		usleep 100000
	done
	wait $!
	expect_bound "$good" full
	expect_counter "$good" booter_starts 1
	expect_freed "$free"
}

# Where the signal lands decides which of the two it is.
killed_early() {
	start_over
	modprobe tcunlock "targets=$good" &
	await $! holds_bar0 "$good"
	kill -KILL $!
	wait
	if [ "$(attribute "$good" outcome)" = unlocked ]; then
		expect_unlocked "$good"
	else
		expect_skipped "$good" interrupted
	fi

	load_driver
	expect_bound "$good" full
	expect_unlocked "$good"
}

killed_under_firmware() {
	start_over
	modprobe tcunlock "targets=$stuck" &
	await $! booter_has_started "$stuck"
	kill -KILL $!
	wait
	expect_state "$stuck" failed booter-timeout capped
	[ "$(attribute "$stuck" timings/booter)" -ge 5000000 ] || fail "the wait was cut short"
	expect_counter "$stuck" flrs 1

	load_driver
	expect_bound "$stuck" capped
}

# start_reader CARD: as an ordinary user, until stop_reader or the end of the case.
start_reader() {
	rm -f /tmp/seen /tmp/stop
	trap 'touch /tmp/stop' EXIT
	su nobody -c "until [ -e /tmp/stop ]; do
		for file in rate outcome; do
			read -r value </sys/class/tcunlock/$1/\$file && echo \$value
		done
	done 2>/dev/null >/tmp/seen" &
	await $! test -s /tmp/seen
}

stop_reader() {
	touch /tmp/stop
	wait
}

# A stalled bind would never return: the reader stops only afterwards.
reader_cannot_stall_a_bind() {
	load_for_bind "$good"
	start_reader "$good"
	load_driver
	stop_reader
	expect_bound "$good" full
	expect_unlocked "$good"
	grep -qx unknown /tmp/seen || fail "the reader was not answered during the attempt"
}

unloaded_under_readers() {
	rmmod nvidia
	start_reader "$good"
	for _ in $(seq 5); do
		exec 3<"/sys/class/tcunlock/$good/rate"
		rmmod tcunlock
		! cat <&3 || fail "a file outlived the module"
		load "targets=$good"
	done
	stop_reader
	expect "what else was read" \
		"$(grep -vxE 'full|unknown|unlocked|pending|already-full' /tmp/seen)" ""
	expect_state "$good" already-full found-full full
}

# make_busy CARD FILE WORD: write that to take the driver off a card that a program is using.
make_busy() {
	start_over
	modprobe nvidia override_only=1 persistence=0 hold_remove=1
	echo nvidia >"$PCI/$1/driver_override"
	echo "$1" >/sys/bus/pci/drivers_probe
	trap 'echo 0 >/sys/module/nvidia/parameters/hold_remove' EXIT
	echo "$3" >"$2" &
	await $! logged "holding the removal"
}

briefly_busy() {
	make_busy "$good" /sys/bus/pci/drivers/nvidia/unbind "$good"
	modprobe tcunlock "targets=$good" &
	await $! grep -q msleep "/proc/$!/wchan"
	echo 0 >/sys/module/nvidia/parameters/hold_remove
	wait
	echo >"$PCI/$good/driver_override"
	expect_unlocked "$good"
}

# behind_busy_card FILE WORD
behind_busy_card() {
	make_busy "$stuck" "$@"
	load
	expect_unlocked "$good"
	expect_log 1 "tcunlock: $stuck: passed over"
	rmmod tcunlock

	echo 0 >/sys/module/nvidia/parameters/hold_remove
	wait
	echo 1 >/sys/bus/pci/rescan
	echo >"$PCI/$stuck/driver_override"
}

user_changes_nothing() {
	tell "$good" clear_counters
	expect "the files that an ordinary user could write" "$(su nobody -c "
		for file in \$(find /sys/module/tcunlock /sys/class/tcunlock/$good/ -type f); do
			true 2>/dev/null >\$file && echo \$file
		done")" ""
	! su nobody -c "rmmod tcunlock" || fail "an ordinary user unloaded the module"
	su nobody -c "tcunlock status" | grep -q "$good"
	expect_counter "$good" writes 0
}

add_case "a card is removed during the load" removed_during_load
add_case "a card is removed while its firmware runs for a bind" removed_under_firmware
add_case "rmmod during a bind" unloaded_during_bind
add_case "modprobe is killed early, and the bind unlocks" killed_early
add_case "modprobe is killed while firmware runs" killed_under_firmware
add_case "a user who reads in a loop does not stall a bind" reader_cannot_stall_a_bind
add_case "rmmod while files are being read, or are open" unloaded_under_readers
add_case "a user can read the status and change nothing" user_changes_nothing
add_case "modprobe waits for a card that is busy for a moment" briefly_busy
add_case "modprobe and rmmod do not wait for the unbinding of a busy card" \
	behind_busy_card /sys/bus/pci/drivers/nvidia/unbind "$stuck"
add_case "nor for its removal" behind_busy_card "$PCI/$stuck/remove" 1
run_cases
