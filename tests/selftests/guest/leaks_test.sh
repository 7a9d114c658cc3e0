#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Calls into the kernel that fail, and small leaks, which free memory does not show.
# The kernel notes who allocated each object.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --sleep --append 'slub_debug=FP;FPU,kmalloc-*' --card 1e04 --card 1e04

grep -q debugfs /proc/mounts || mount -t debugfs debugfs /sys/kernel/debug

# objects PATTERN: how many are alive that such a function has allocated.
objects() {
	cat /sys/kernel/debug/slab/kmalloc-*/alloc_traces |
		awk -v pattern="$1" '$1 ~ /^[0-9]+$/ && $0 ~ pattern { count += $1 } END { print count + 0 }'
}

holdings() {
	echo "$(objects 'tcunlock|0xffffffffc|pci_alloc_dev|sg_kmalloc|_request_firmware') objects," \
		"$(grep -cE 'vmap|ioremap' /proc/vmallocinfo) mappings"
}

work() {
	start_over
	load
	tell "$card1" power_cycle
	load_driver
	suspend_to_ram
	rmmod nvidia
	echo 1 >"$PCI/$card1/remove"
	echo 1 >/sys/bus/pci/rescan
	expect_counter "$card1" booter_starts 3
}

# Once the module is unloaded, its functions show as bare addresses.
take_stock() {
	load targets=none
	holdings >/tmp/before
	[ "$(objects tcunlock)" -gt 0 ] || fail "the kernel does not say who allocates"
}

nothing_is_left() {
	unload_all
	load background=1
	until rmmod tcunlock; do
		usleep 100000
	done
	load targets=none
	expect "what is held" "$(holdings)" "$(cat /tmp/before)"
}

# skips FUNCTION NTH RESULT REASON DETAIL...
skips() {
	start_over
	with_failure "$1" "$2" "$3" load "targets=$card1"
	expect_skipped "$card1" "$4"
	expect_log 1 "tcunlock: $card1: skipped ($4): .*$(shift 4 && echo "$*")"
	! holds_bar0 "$card1" || fail "BAR0 is still claimed"
}

# BusyBox tries a failed load once more, which works only if the first has undone everything.
load_fails() {
	unload_all
	with_failure "$1" 1 -12 load targets=none
	expect_attribute "$card1" reason not-targeted
	pretend_to_sleep mem
}

# card_is_not_added FUNCTION NTH RESULT: at the load, and at a bind. The next event adds it.
card_is_not_added() {
	unload_all
	with_failure "$@" load "targets=$card2" dry_run=1
	[ ! -e "/sys/class/tcunlock/$card1" ] || fail "the card is shown"
	with_failure "$1" 1 "$3" load_driver
	expect_skipped "$card1" not-targeted
}

# fails_before_sleep FUNCTION REASON
fails_before_sleep() {
	start_over
	give "$card1" state=unlocked
	load "targets=$card1"
	with_failure "$1" 1 0 suspend_to_ram
	expect_skipped "$card1" "$2"
}

# A load allocates a state, a card and a job for the first card, two of those for the second,
# and then the buffers.
KMALLOC=kmalloc_trace,__kmalloc_cache_noprof

add_case "the kernel says what the module holds" take_stock
for function in __class_register,class_register register_pm_notifier bus_register_notifier; do
	add_failure "${function#*,} fails" load_fails $function
done
add_failure "no memory for a card's state" card_is_not_added $KMALLOC 1 0
add_failure "none for the card" card_is_not_added $KMALLOC 2 0
add_failure "device_add fails" card_is_not_added device_add 1 -12
while read -r function nth result outcome; do
	add_failure "call $nth of ${function%,*} gives $result" skips "$function" "$nth" "$result" "$outcome"
done <<END
$KMALLOC			3 0	no-memory a thread
kthread_create_on_node		1 -12	no-memory a thread
kthread_create_on_node		1 -4	interrupted a thread
pci_request_region		1 -16	bar0-unavailable already claimed
pci_iomap			1 0	bar0-unavailable cannot map
$KMALLOC			6 0	no-memory below 4 GiB
request_firmware_into_buf	1 -4	interrupted reading a file
crypto_alloc_shash		1 -2	file-unreadable no SHA-256
crypto_alloc_shash		1 -12	no-memory to load the turing files
vmap				1 0	no-memory to load the turing files
dma_map_sgtable			1 -5	no-dma cannot map the GSP image
pci_save_state			1 -5	no-dma cannot set the card up
END
# FWSEC, the Booter, the payload, the metadata, the bootloader and the first page table.
for nth in $(seq 6); do
	add_failure "no memory for small buffer $nth" skips dma_alloc_attrs "$nth" 0 no-memory below 4 GiB
done
add_failure "none before a sleep" fails_before_sleep dma_alloc_attrs no-memory
add_failure "no mapping before a sleep" fails_before_sleep pci_iomap bar0-unavailable
add_case "a load, a bind, a sleep and a removal" work
add_case "none of this leaves anything behind" nothing_is_left
run_cases
