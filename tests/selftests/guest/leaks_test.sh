#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Small leaks, which free memory does not show. The kernel notes who allocated each object.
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
	tell "$card1" power_cycle
	load_driver
	suspend_to_ram
	rmmod nvidia
	echo 1 >"$PCI/$card1/remove"
	echo 1 >/sys/bus/pci/rescan
}

# Once the module is unloaded, its functions show as bare addresses.
nothing_is_left() {
	local before

	load targets=none
	before=$(holdings)
	[ "$(objects tcunlock)" -gt 0 ] || fail "the kernel does not say who allocates"
	rmmod tcunlock

	load
	work
	expect_counter "$card1" booter_starts 3
	rmmod tcunlock

	load targets=none
	expect "what is held" "$(holdings)" "$before"
}

add_case "a load, a bind, a sleep and a removal leave nothing behind" nothing_is_left
run_cases
