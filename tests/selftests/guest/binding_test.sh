#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# When the module runs: at load, and ahead of a driver's probe.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --card 1e04 --card 2204

# Leaves the module loaded and the cards capped, as after a power loss.
load_then_lose() {
	start_over
	load "targets=$1"
	tell "$1" power_cycle
	tell "$1" clear_counters
}

load_driver_as() {
	modprobe nvidia "name=$1"
}

driver_came_first() {
	start_over
	load_driver
	load
	expect_skipped "$card1" driver-bound
	expect_bound "$card1" capped
	expect_log 1 "tcunlock: $card1: .* nvidia had the card first"
	expect_status 1 driver-bound
}

driver_reload() {
	rmmod nvidia
	load_driver
	expect_unlocked "$card2"
	expect_bound "$card2" full
	expect_skipped "$card1" card-used
	expect_bound "$card1" capped
}

reload_of_idle_driver() {
	start_over
	modprobe nvidia persistence=0
	load
	rmmod nvidia
	load_driver
	expect_unlocked "$card1"
	expect_bound "$card1" full
}

own_unlock_found_again() {
	rmmod nvidia
	load_driver
	expect_unlocked "$card1"
	expect_counter "$card1" booter_starts 1
	expect_attribute "$card1" step confirm
	expect_log 0 "tcunlock: $card1"
}

triggers() {
	load_then_lose "$card1"
	load_driver_as "$1"
	expect_log 2 "tcunlock: $card1: unlocked"
	expect_bound "$card1" full
	expect_unlocked "$card1"
}

does_not_trigger() {
	load_then_lose "$card1"
	load_driver_as pci-stub
	expect_bound "$card1" capped
	expect_counter "$card1" writes 0
}

vfio_on_ampere() {
	load_then_lose "$card2"
	load_driver_as vfio-pci
	expect_bound "$card2" full
	expect_state "$card2" unlocked confirmed unknown
	expect_log 1 "until vfio-pci powers it off"
}

vfio_on_turing() {
	load_then_lose "$card1"
	load_driver_as vfio-pci
	expect_bound "$card1" capped
	expect_state "$card1" skipped vfio-resets-card unknown
	expect_counter "$card1" writes 0
}

# The way that cards really get to vfio-pci, which has no ids of its own.
overridden() {
	load_for_bind "$card2"
	modprobe nvidia name=vfio-pci override_only=1
	expect_counter "$card2" writes 0

	echo vfio-pci >"$PCI/$card2/driver_override"
	echo "$card2" >/sys/bus/pci/drivers_probe
	echo >"$PCI/$card2/driver_override"
	expect_bound "$card2" full
	expect_state "$card2" unlocked confirmed unknown
	[ ! -e "$PCI/$card1/driver" ] || fail "the other card was bound too"

	echo "$card2" >/sys/bus/pci/drivers/vfio-pci/unbind
	expect_unlocked "$card2"
}

# set_aside OVERRIDE
set_aside() {
	start_over
	echo "$1" >"$PCI/$card2/driver_override"
	load
	echo >"$PCI/$card2/driver_override"
	expect_skipped "$card2" vm-set-aside
	expect_unlocked "$card1"

	load_driver_as vfio-pci
	expect_state "$card2" skipped vm-set-aside unknown
	expect_counter "$card2" writes 0
}

# Follows a case that leaves the card unlocked and bound.
runtime_power_off() {
	expect_unlocked "$card1"
	echo auto >"$PCI/$card1/power/control"
	await $$ grep -qx suspended "$PCI/$card1/power/runtime_status"
	expect_log 1 "$card1: powered off"
	tell "$card1" clear_counters

	outwait_rate_cache
	expect_state "$card1" unlocked confirmed asleep
	find "/sys/class/tcunlock/$card1/" -type f ! -path '*/power/*' -exec cat {} + >/dev/null
	tcunlock status | grep -q asleep
	expect_counter "$card1" reads 0
	expect_log 0 "$card1: resumed"

	echo on >"$PCI/$card1/power/control"
	expect_log 1 "$card1: resumed, rate capped"
	outwait_rate_cache
	expect_state "$card1" unlocked confirmed capped
	expect_counter "$card1" writes 0
	expect_status 1 "lost since"
}

hot_add() {
	load_then_lose "$card1"
	echo 1 | tee "$PCI/$card1/remove" >"$PCI/$card2/remove"
	expect "the cards seen" "$(xargs </sys/module/tcunlock/parameters/cards_seen)" \
		"$card1 unlocked $card2 skipped"
	[ ! -e "/sys/class/tcunlock/$card1" ] || fail "the removed card is still shown"
	echo 1 >/sys/bus/pci/rescan
	expect_attribute "$card1" outcome pending
	expect_attribute "$card1" reason not-tried
	expect_attribute "$card2" reason not-targeted

	load_driver
	expect_bound "$card1" full
	expect_unlocked "$card1"
}

# boot_display CARD TIMES_REMOVED
boot_display() {
	start_over
	dmesg -c >/dev/null
	modprobe bootfb "card=$1"
	load keep_console=0 "targets=$1"
	expect_state "$1" pending boot-display capped
	expect_counter "$1" writes 0
	expect_log 0 "bootfb.*removed"

	load_driver
	expect_bound "$1" full
	expect_unlocked "$1"
	expect_log "$2" "bootfb.*removed"
}

add_case "a card with a driver is skipped" driver_came_first
add_case "a reload of that driver unlocks Ampere, and finds Turing used" driver_reload
add_case "it unlocks Turing too if nothing has opened the card" reload_of_idle_driver
add_case "finding our own unlock again keeps the outcome" own_unlock_found_again
for driver in nvidia-current nouveau NovaCore; do
	add_case "$driver's bind is preceded" triggers "$driver"
done
add_case "another driver's is not" does_not_trigger
add_case "Ampere is unlocked for vfio-pci, and then not read" vfio_on_ampere
add_case "Turing is not, since a reset would undo it" vfio_on_turing
add_case "the boot display waits for its driver; Turing keeps its picture" boot_display "$card1" 0
add_case "Ampere gives up the framebuffer before its reset" boot_display "$card2" 1
add_case "driver_override to vfio-pci is preceded" overridden
add_case "targets=all leaves out a card that is set aside for vfio-pci" set_aside vfio-pci
add_case "or for pci-stub" set_aside pci-stub
add_case "a card that is added later" hot_add
add_case "runtime power-off: asleep, not woken by readers, then lost" runtime_power_off
run_cases
