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

passes_on_output_and_status() {
	vm_exits 7 'modprobe nvidia; dmesg | grep -o "refused: WPR2 up"; echo two >&2; exit 7' \
		--card 2204,state=wpr2-up && [ "$(cat "$work/out")" = $'refused: WPR2 up\ntwo' ]
}

notices_a_crash() {
	vm_exits 2 'echo c >/proc/sysrq-trigger' --card 1e04 && grep -q 'Kernel panic' "$work/err"
}

stops_a_guest_that_panics_at_each_start() {
	vm_exits 2 true --restart --memory 448 --timeout 300 --card 1e04 &&
		grep -q 'do not fit in its 448 MiB' "$work/err"
}

notices_a_hang() {
	vm_exits 2 'sleep 1000' --timeout 2 --card 1e04 && grep -q 'did not finish' "$work/err"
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
ktap_set_plan 9
ktap_test_result "vm passes on output and status, here of the stand-in refusing WPR2 up" \
	passes_on_output_and_status
ktap_test_result "vm notices a guest that crashes" notices_a_crash
ktap_test_result "vm stops a guest with too little memory to start" \
	stops_a_guest_that_panics_at_each_start
ktap_test_result "vm notices a guest that hangs" notices_a_hang
ktap_test_result "vm tells a crash of QEMU from one of the guest" notices_that_qemu_died
ktap_test_result "vm refuses a card that it cannot make" refuses_a_bad_card
ktap_test_result "four CPUs run at once: they lose a race that one CPU cannot" cpus_run_at_once
ktap_test_result "the test build differs from the release in five digests" differs_in_five_digests
ktap_test_result "QEMU uses only its own libraries, wherever the cache is" \
	qemu_can_be_moved
ktap_finished
