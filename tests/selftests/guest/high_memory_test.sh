#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Plenty of memory above 4 GiB, as real machines have, and little below, where the cards need it.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --memory 1024 --low-memory 512 --card 1e04 --card 1e04 --card 1e04 --card 1e04

steady_memory
log_files_read

# Free pages of a zone, above the kernel's own reserve.
spare_mib() {
	awk -v wanted="$1" '$1 == "Node" { zone = $4 }
		zone == wanted && $1 $2 == "pagesfree" { pages = $3 }
		zone == wanted && $1 == "high" { print int((pages - $2) / 256) }' /proc/zoneinfo
}

# The kernel fills the high zone first, so the second file lies in the low one.
leave_low() {
	rm -f /tmp/ballast/low
	fallocate -l $(($(spare_mib Normal) + 4))M /tmp/ballast/high
	fallocate -l $(($(spare_mib DMA32) - $1))M /tmp/ballast/low
	rm /tmp/ballast/high
}

# take_turns MIB READINGS
take_turns() {
	local card

	start_over
	leave_low "$1"
	load together=1
	for card in $CARDS; do
		expect_unlocked "$card"
	done
	expect_read gsp "$(yes turing/gsp-570.144.bin | head -n "$2" | xargs)"
}

alone() {
	start_over
	leave_low "$1"
	load "targets=$card1"
	expect_unlocked "$card1"
}

# Turing's image takes 28 MiB, and the lowest zone adds up to 15 to these figures.
add_case "a card with none to wait for tries with nothing to spare" alone 20
add_case "room for one image: the cards take turns" take_turns 30 4
add_case "two would leave none for the small buffers" take_turns 46 4
add_case "room for two: they take turns, and it is read once" take_turns 76 1
run_cases
