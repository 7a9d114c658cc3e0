#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Each call in the module that allocates is made to fail. The calls are read from its
# object code, and the kernel fails only what has that call on its stack.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --sleep --card 1e04 --card 1e04,fault=fwsec-error,fault=flr-ignored --card 2204 --card 2684

INJECTORS="/sys/kernel/debug/failslab /sys/kernel/debug/fail_page_alloc"

# set_injectors FILE VALUE
set_injectors() {
	local injector

	for injector in $INJECTORS; do
		echo "$2" >"$injector/$1"
	done
}

# set_range require|reject ADDRESS LENGTH: the shell's numbers are signed, so work on the low half.
set_range() {
	local low=$((0x${2#*ffffffff}))

	set_injectors "$1-start" "$(printf 0xffffffff%08x $low)"
	set_injectors "$1-end" "$(printf 0xffffffff%08x $((low + $3)))"
}

# set_range_to_function require|reject NAME: its symbol is followed by the next one.
set_range_to_function() {
	# shellcheck disable=SC2046 # two addresses
	set -- "$1" $(sort /proc/kallsyms | grep -A1 -m1 -w "$2" | cut -c9-16)
	set_range "$1" "ffffffff$2" $((0x$3 - 0x$2))
}

set_injectors ignore-gfp-wait N
set_injectors verbose 0
echo N >/sys/kernel/debug/fail_page_alloc/ignore-gfp-highmem
echo 0 >/sys/kernel/debug/fail_page_alloc/min-order
# KASAN records the stack of every kfree(), and now and then allocates room for more of them.
set_range_to_function reject stack_depot_save_flags

# aim_at_call SECTION OFFSET
aim_at_call() {
	local base

	base=$(cat "/sys/module/tcunlock/sections/$1")
	set_range require "$(printf ffffffff%08x $((0x${base#0xffffffff} + 0x$2 + 4)))" 1
	set_injectors times 1
}

# aim_at_function NAME
aim_at_function() {
	set_range_to_function require "$1"
	set_injectors times 1
}

something_failed() {
	# shellcheck disable=SC2086 # two folders
	find $INJECTORS -name times -exec cat {} + | grep -qx 0
}

# failing NTH COMMAND: fail the NTH allocation that is aimed at, and insist that there was one.
failing() {
	sh -c "echo $1 >/proc/self/fail-nth; $2" || true
	something_failed || fail "allocation $1 was not reached"
}

# Whatever became of the attempt, sysfs and the driver agree with the card.
expect_usable() {
	local reason

	reason=$(attribute "$1" reason)
	case $reason in
	confirmed)
		expect_unlocked "$1"
		expect_bound "$1" full
		;;
	no-memory | bar0-unavailable)
		expect_skipped "$1" "$reason"
		expect_bound "$1" capped
		;;
	*) fail "the reason is $reason" ;;
	esac
	! holds_bar0 "$1" || fail "BAR0 is still claimed"
}

# A hot-add under a loaded driver takes the module from a new card to its unlock.
# fails_at_hot_add CARD SECTION OFFSET NTH
fails_at_hot_add() {
	echo "$1" >/sys/bus/pci/drivers/nvidia/unbind
	tell "$1" power_cycle
	tell "$1" clear_counters
	echo 1 >"$PCI/$1/remove"
	aim_at_call "$2" "$3"
	failing "$4" "echo 1 >/sys/bus/pci/rescan"
	expect_usable "$1"
}

fails_the_load() {
	aim_at_function "$1"
	failing 1 "exec insmod /lib/modules/*/tcunlock.ko targets=none"
	# BusyBox's insmod tries again in another way, and that must work.
	[ -d /sys/module/tcunlock ] || load targets=none
	expect_skipped "$card1" not-targeted
	rmmod tcunlock
}

fails_the_sweep() {
	aim_at_function kthread_create_on_node
	failing 1 "exec insmod /lib/modules/*/tcunlock.ko targets=$card1"
	expect_skipped "$card1" no-memory
	load_driver
	expect_unlocked "$card1"
	start_over
}

# A card's state is allocated only the first time that its address is seen.
fails_for_new_address() {
	echo 1 >"$PCI/$card1/remove"
	load "targets=$card1"
	aim_at_call "$1" "$2"
	failing 1 "echo 1 >/sys/bus/pci/rescan"
	load_driver
	expect_usable "$card1"
	start_over
}

set_up() {
	load_driver
	load "targets=$card1,$card3,$card4"
}

only_turing_is_full() {
	unload_all
	load "targets=$card1"
	load_driver
}

unlock_by_bind() {
	echo "$card1" >/sys/bus/pci/drivers/nvidia/unbind
	tell "$card1" power_cycle
	echo "$card1" >/sys/bus/pci/drivers/nvidia/bind
	expect_unlocked "$card1"
	tell "$card1" clear_counters
}

# fails_before_sleep SECTION OFFSET REASON
fails_before_sleep() {
	unlock_by_bind
	aim_at_call "$1" "$2"
	failing 1 "echo deep >/sys/power/mem_sleep; echo mem >/sys/power/state"
	expect_log 1 "$card1: resumed, rate capped"
	expect_skipped "$card1" "$3"
}

# sleep_failing_under FUNCTION COMMAND...: the first allocation beneath it fails, in any task.
sleep_failing_under() {
	unlock_by_bind
	aim_at_function "$1"
	shift
	set_injectors probability 100
	"$@"
	set_injectors probability 0
}

# wakes_without_allocating COMMAND...
# Hibernation ends in the same callback, and takes too long with every page's stack examined.
wakes_without_allocating() {
	sleep_failing_under after_suspend "$@"
	! something_failed || fail "the wake allocated"
	expect_log 1 "$card1: resumed, rate full"
	expect_counter "$card1" booter_starts 1
}

preparing_does_allocate() {
	sleep_failing_under fill_plan suspend_to_ram
	something_failed || fail "the trap does not work"
}

# This one pins the module. With no fence the probe runs, and must fail on BAR0.
fails_in_quarantine() {
	start_over
	load "targets=$card2"
	load_driver
	echo 1 >"$PCI/$card2/remove"
	aim_at_call "$1" "$2"
	failing 1 "echo 1 >/sys/bus/pci/rescan"
	expect_attribute "$card2" outcome needs-power-off
	[ ! -e "$PCI/$card2/driver" ] || fail "the driver bound"
	! masters_bus "$card2" || fail "bus mastering is on"
	expect_log 1 "$card2: refused: BAR0 claimed"

	! echo "$card2" >/sys/bus/pci/drivers/nvidia/bind || fail "the driver bound"
	expect_log 1 "$card2: refused"
}

# sites GREP_ARGUMENT...: put those that match in /tmp/sites.
sites() {
	grep -E "$@" /rig/allocation-sites >/tmp/sites
}

# turns_of "CALLER CALLEE": which of a site's allocations to fail. The small buffers are FWSEC, the
# Booter, the payload, the metadata, the bootloader, a signature after Turing, and the page tables.
turns_of() {
	case $1 in
	*dma_alloc*) seq 8 ;;
	*) echo 1 ;;
	esac
}

sites '^\.init.* (init_module|tcu_init) '
while read -r _ _ caller callee; do
	add_case "$callee in $caller" fails_the_load "$callee"
done </tmp/sites
add_case "a card's thread at the load" fails_the_sweep

STATE_SITE=' (tcu_state_attach|find_or_add_state) '
sites "$STATE_SITE"
while read -r section offset caller callee; do
	add_case "$callee in $caller" fails_for_new_address "$section" "$offset"
done </tmp/sites

add_case "the driver and the module load" set_up
sites -v "^\.init|quarantine|add_resource|$STATE_SITE"
while read -r section offset caller callee; do
	for nth in $(turns_of "$caller $callee"); do
		add_case "$callee in $caller, allocation $nth" \
			fails_at_hot_add "$card1" "$section" "$offset" "$nth"
	done
done </tmp/sites

# Each of these reads a large image. Their own buffer is the sixth, and the tables follow it.
sites dma_alloc
read -r section offset _ </tmp/sites
for nth in 6 7; do
	add_case "Ampere: small buffer $nth" fails_at_hot_add "$card3" "$section" "$offset" $nth
	add_case "Ada: small buffer $nth" fails_at_hot_add "$card4" "$section" "$offset" $nth
done
add_case "only Turing is left to prepare for a sleep" only_turing_is_full

# add_sleep_cases CALLEE REASON
add_sleep_cases() {
	sites "$1"
	while read -r section offset caller callee; do
		add_case "$callee in $caller, before a sleep" \
			fails_before_sleep "$section" "$offset" "$2"
	done </tmp/sites
}

add_sleep_cases dma_alloc no-memory
add_sleep_cases iomap bar0-unavailable
add_case "preparing for a sleep allocates" preparing_does_allocate
add_case "waking from a suspend does not" wakes_without_allocating suspend_to_ram
add_case "nor does waking a card that was left in D0" \
	wakes_without_allocating lose_unlock_in_d0 "$card1" mem

sites add_action
while read -r section offset caller callee; do
	add_case "$callee in $caller" fails_in_quarantine "$section" "$offset"
done </tmp/sites
run_cases
