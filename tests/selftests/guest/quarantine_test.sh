#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Firmware that cannot be stopped: needs-power-off, the one case that leaves things behind.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --card 2204,fault=gate-never-opens --card 2204,fault=flr-ignored \
	--card 1e04,fault=gate-never-opens,fault=flr-ignored --card 1e04,fault=vanish-in-booter \
	--card 1e04,fault=transactions-pending --card 1e04 \
	--card 1e04,state=gate-open,glitch=selectors:vanish:409664 --card 1e04,fault=booter-error

# No card starts after one is lost. But the first goes alone, and takes so long
# over its failure that the other seven are all ready, and follow in one piece.
read -r _ card1 card2 card3 card4 card5 card6 card7 <<END
$CARDS
END

free_before=$(free_kib)
load
load_driver
dmesg >/tmp/log

# Not every driver claims BAR0, so the driver must not even be asked.
expect_no_probe() {
	[ ! -e "$PCI/$1/driver" ] || fail "a driver has it"
	! echo "$1" >/sys/bus/pci/drivers/nvidia/bind || fail "the driver bound"
	expect_log 0 "nvidia.* $1: refused"
}

# quarantined CARD REASON
quarantined() {
	expect_attribute "$1" outcome needs-power-off
	expect_attribute "$1" reason "$2"
	grep -q "tcunlock: $1: needs-power-off ($2): .* power the machine off" /tmp/log
	expect_no_probe "$1"
	expect_counter "$1" fwsec_starts 1
	holds_bar0 "$1" || fail "BAR0 is not claimed"
}

# A reset by somebody else restores the saved state, which must not restart DMA.
dma_stays_off() {
	local card

	for card in "$card1" "$card2" "$card4"; do
		! masters_bus "$card" || fail "$card has bus mastering on"
	done
	tell "$card1" announce_flr
	echo 1 >"$PCI/$card1/reset"
	! masters_bus "$card1" || fail "a reset turned bus mastering on"
}

# One Ampere image of 60 MiB and three Turing images of 27.
buffers_are_kept() {
	[ $((free_before - $(free_kib))) -gt $((135 * 1024)) ] || fail "buffers were freed"
}

module_is_pinned() {
	! rmmod tcunlock || fail "the module was unloaded"
	expect "its reference count" "$(cat /sys/module/tcunlock/refcnt)" 5
}

outlasts_a_rescan() {
	local reason

	reason=$(attribute "$1" reason)
	setpci -s "$1" COMMAND=4:4
	echo 1 >"$PCI/$1/remove"
	echo 1 >/sys/bus/pci/rescan
	expect_attribute "$1" outcome needs-power-off
	expect_attribute "$1" reason "$reason"
	expect_no_probe "$1"
	! masters_bus "$1" || fail "bus mastering is on"
	expect_counter "$1" fwsec_starts 1
}

# The probe then runs, and must fail on BAR0. The fence is back for the next one.
no_memory_for_the_fence() {
	echo 1 >"$PCI/$card2/remove"
	with_failure devm_add_action,__devm_add_action 1 -12 sh -c 'echo 1 >/sys/bus/pci/rescan'
	expect_log 1 "$card2: refused: BAR0 claimed"
	dmesg -c >/dev/null
	expect_no_probe "$card2"
}

lost_without_firmware() {
	expect_attribute "$card6" outcome needs-power-off
	expect_attribute "$card6" reason card-lost
}

failure_outlasts_a_rescan() {
	echo 1 >"$PCI/$card7/remove"
	grep -qx "$card7 failed" /sys/module/tcunlock/parameters/cards_seen
	echo 1 >/sys/bus/pci/rescan
	expect_bound "$card7" capped
	expect_state "$card7" failed booter-error capped
	expect_counter "$card7" fwsec_starts 1
}

other_card_is_fine() {
	expect_unlocked "$card5"
	grep -q "$card5: bound, rate full" /tmp/log
}

add_case "the FLR does not stop Ampere's Booter" quarantined "$card1" reset-failed
add_case "nor Turing's, after a time-out" quarantined "$card2" booter-timeout
add_case "the card vanishes" quarantined "$card3" card-lost
add_case "its transactions stay pending" quarantined "$card4" not-confirmed
add_case "bus mastering stays off" dma_stays_off
add_case "removing the card and scanning again changes nothing" outlasts_a_rescan "$card2"
add_case "nor does doing so twice" outlasts_a_rescan "$card2"
add_failure "nor does a lack of memory meanwhile" no_memory_for_the_fence
add_case "a card lost with its gate open stays lost after a bind" lost_without_firmware
add_case "a failed card stays failed after a rescan" failure_outlasts_a_rescan
add_case "the buffers are kept" buffers_are_kept
add_case "rmmod fails" module_is_pinned
add_case "tcunlock says what to do" expect_status 1 needs-power-off
add_case "another card is unlocked all the same" other_card_is_fine
run_cases
