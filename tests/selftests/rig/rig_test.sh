#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What the other suites rely on: tests/vm reports truly, and the test build is the product.
# shellcheck disable=SC2317 # the cases are called through ktap_test_result
# shellcheck source=/dev/null
. "$KSELFTEST/kselftest/ktap_helpers.sh"

top=$(dirname "$0")/../../..
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT

# vm_exits STATUS SCRIPT OPTION...
vm_exits() {
	local status=0

	echo "$2" >"$work/script"
	"$top/tests/vm" "${@:3}" "$work/script" >"$work/out" 2>"$work/err" || status=$?
	[ $status -eq "$1" ]
}

# This boot serves the next two cases as well. No guest reaches its script with no patience.
passes_on_output_and_status() {
	# shellcheck disable=SC2016 # for the guest's shell
	vm_exits 7 'modprobe nvidia; dmesg | grep -o "refused: WPR2 up"; echo two >&2
		echo "poison=$(cat /sys/kernel/slab/kmalloc-64/poison)"
		grep -o "^100000000-.*RAM" /proc/iomem; exit 7' \
		--card 2204,state=wpr2-up --patience 0 --low-memory 512 &&
		[ "$(head -n 2 "$work/out")" = $'refused: WPR2 up\ntwo' ]
}

spares_a_slow_guest() {
	grep -q 'booting it again' "$work/err" && [ "$(grep -cx two "$work/out")" -eq 1 ]
}

has_poison_and_high_memory() {
	[ "$(tail -n +3 "$work/out")" = $'poison=1\n100000000-11fffffff : System RAM' ]
}

notices_a_crash() {
	vm_exits 2 'echo c >/proc/sysrq-trigger' --card 1e04 && grep -q 'Kernel panic' "$work/err"
}

stops_a_guest_that_panics_at_each_start() {
	vm_exits 2 true --restart --memory 448 --timeout 300 --card 1e04 &&
		grep -q 'do not fit in its 448 MiB' "$work/err"
}

# On a busy host, the script may not start in time at all. It must never start twice.
notices_a_hang() {
	vm_exits 2 'echo once; sleep 1000' --patience 8 --timeout 10 --card 1e04 || return
	case $(cat "$work/out") in
	once) grep -q 'did not finish' "$work/err" ;;
	'') grep -q 'did not reach its script within 10' "$work/err" ;;
	*) false ;;
	esac
}

# QEMU's -S starts no CPU.
notices_a_guest_that_never_starts() {
	vm_exits 2 true --qemu -S --patience 1 --timeout 3 --card 1e04 &&
		grep -q 'did not reach its script within 3' "$work/err" &&
		[ "$(grep -c 'booting it again' "$work/err")" -eq 1 ]
}

# The limit on CPU time ends QEMU with a signal.
notices_that_qemu_died() {
	(ulimit -t 3 && vm_exits 2 'while :; do :; done' --card 1e04) && grep -q 'QEMU crashed' "$work/err"
}

refuses_a_bad_card() {
	vm_exits 2 true --card 1e04,fault=nonesuch && grep -q nonesuch "$work/err"
}

# On a busy host, one race may pass without any two CPUs meeting.
cpus_run_at_once() {
	# shellcheck disable=SC2016 # for the guest's shell
	vm_exits 0 'set -e; nproc; taskset 1 /rig/race
		for _ in $(seq 100); do [ "$(/rig/race)" -gt 0 ] && exit; done; exit 1' \
		--cpus 4 --file "$TCU_BUILD/selftests/rig/race" && [ "$(cat "$work/out")" = $'4\n0' ]
}

qemu_can_be_moved() {
	cp -a "$CACHE/qemu-vfio/." "$work/elsewhere" &&
		LD_DEBUG=libs "$work/elsewhere/usr/bin/qemu-system-x86_64" --version \
			2>"$work/err" | grep -q "^QEMU emulator" &&
		sed -n '/calling init: .*elsewhere/,$ s/.*calling init: //p' "$work/err" >"$work/out" &&
		grep -q libglib "$work/out" && ! grep -v "^$work/elsewhere/" "$work/out"
}

# Print a module with every digest, and the checksums of its own source, blanked.
without_digests() {
	objcopy --remove-section .note.gnu.build-id "$1" "$work/module" &&
		perl -0777 -pe 's/[0-9a-f]{64}/digest/g; s/(srcversion|source_digest)=\w+//g' "$work/module"
}

digests() {
	strings "$1" | grep -oE '[0-9a-f]{64}' | sort
}

differs_in_five_digests() {
	local folder=$TCU_BUILD/kernel-${KERNELS%% *}

	without_digests "$folder/release.ko" >"$work/release" &&
		without_digests "$folder/test.ko" >"$work/test" &&
		cmp "$work/release" "$work/test" &&
		diff <(comm -13 <(digests "$folder/release.ko") <(digests "$folder/test.ko")) \
			<(sha256sum "$TCU_FIXTURES"/*.bin | cut -c-64 | sort)
}

ktap_print_header
ktap_set_plan 12
ktap_test_result "vm passes on output and status, here of the stand-in refusing WPR2 up" \
	passes_on_output_and_status
ktap_test_result "vm does not fail a guest that is slow to start" spares_a_slow_guest
ktap_test_result "freed memory is poisoned, and --low-memory puts RAM above 4 GiB" \
	has_poison_and_high_memory
ktap_test_result "vm notices a guest that crashes" notices_a_crash
ktap_test_result "vm stops a guest with too little memory to start" \
	stops_a_guest_that_panics_at_each_start
ktap_test_result "vm notices a script that hangs, and does not run it again" notices_a_hang
ktap_test_result "vm boots a guest that never starts twice, and says so" \
	notices_a_guest_that_never_starts
ktap_test_result "vm tells a crash of QEMU from one of the guest" notices_that_qemu_died
ktap_test_result "vm refuses a card that it cannot make" refuses_a_bad_card
ktap_test_result "four CPUs run at once: they lose a race that one CPU cannot" cpus_run_at_once
ktap_test_result "the test build differs from the release in five digests" differs_in_five_digests
ktap_test_result "QEMU uses only its own libraries, wherever the cache is" \
	qemu_can_be_moved
ktap_finished
