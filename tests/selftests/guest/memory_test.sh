#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# With little memory free there is a clean skip or an unlock, and never the OOM killer.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --memory 768 --card 1e04

# Should the OOM killer come, let it take modprobe rather than the test.
echo -1000 >/proc/self/oom_score_adj
# Fragmentation would raise the kernel's reserve, and the ballast itself would not fit.
echo 0 >/proc/sys/vm/watermark_boost_factor
mkdir /tmp/ballast
mount -t tmpfs -o size=100% ballast /tmp/ballast

# leave_free MIB: above the kernel's own reserve. There is no swap to take the rest.
leave_free() {
	local reserve

	rm -f /tmp/ballast/file
	reserve=$(cat /proc/sys/vm/min_free_kbytes)
	fallocate -l $((($(free_pages_kib) - reserve - $1 * 1024) * 1024)) /tmp/ballast/file
}

free_pages_kib() {
	awk '$1 == "MemFree:" { print $2 }' /proc/meminfo
}

# load_with MIB [REASON]
load_with() {
	local free reason

	start_over
	leave_free "$1"
	free=$(free_kib)
	sh -c 'echo 1000 >/proc/self/oom_score_adj; exec modprobe tcunlock' || true
	dmesg | grep -A25 "invoked oom-killer" || true
	expect_log 0 "invoked oom-killer"
	expect_freed "$free"

	reason=$(attribute "$card1" reason)
	expect "the reason" "$reason" "${2:-$reason}"
	if [ "$reason" = confirmed ]; then
		expect_unlocked "$card1"
	else
		expect_skipped "$card1" no-memory
	fi
}

tried_again() {
	rm /tmp/ballast/file
	load_driver
	expect_bound "$card1" full
	expect_unlocked "$card1"
}

# Turing's image takes 28 MiB as a file, and as much again in buffers.
add_case "room for the file and the buffers" load_with 128 confirmed
add_case "barely room for both" load_with 60
add_case "room for the file alone" load_with 40
add_case "no room for the file" load_with 12 no-memory
add_case "the next bind unlocks, once there is memory" tried_again
run_cases
