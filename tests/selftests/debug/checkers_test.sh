#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Planted bugs fail a run whose script succeeds, and each is named.
# shellcheck disable=SC2317 # the cases are called through ktap_test_result
# shellcheck source=tests/selftests/debug/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=/dev/null
. "$KSELFTEST/kselftest/ktap_helpers.sh"

vm=$(dirname "$0")/../../vm
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# run_fails BUG...: the script clears the kernel's log, as the suites' do.
run_fails() {
	local status=0

	cat >"$work/script" <<-END
		set -e
		for bug in $*; do modprobe planted bug=\$bug; rmmod planted; done
		dmesg -c >/dev/null
		echo all planted
	END
	"$vm" --kernel debug --card 1e04 "$work/script" >"$work/out" 2>&1 || status=$?
	[ $status -eq 1 ] && grep -qx "all planted" "$work/out" && return
	sed 's/^/# /' "$work/out"
	return 1
}

# ktap_test_result splits its arguments again, so these take the words one by one.
says() {
	grep -q "$*" "$work/out"
}

reported() {
	grep "^the debug kernel reported: " "$work/out" | grep -q "$*"
}

ktap_print_header
ktap_set_plan 9
# Lockdep comes first, since it turns itself off after another checker's report.
ktap_test_result "bugs that are reported at once fail the run" \
	run_fails lock-order use-after-free shift atomic-sleep dma-size
ktap_test_result "lockdep" reported possible circular locking dependency
ktap_test_result "KASAN" reported KASAN: slab-use-after-free
ktap_test_result "UBSAN" reported UBSAN: shift-out-of-bounds
ktap_test_result "sleeping in atomic context" reported sleeping function called
ktap_test_result "the DMA API checks" reported DMA memory with different size
ktap_test_result "leaks fail the run" run_fails leak dma-leak
ktap_test_result "kmemleak" says kmemleak found leaks
ktap_test_result "a DMA buffer left behind" says DMA buffers were left behind
ktap_finished
