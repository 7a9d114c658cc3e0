#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# The fake's mma against h100.txt, which is what mma-vectors printed on a real H100.
# shellcheck source=tests/selftests/cases.sh
. "$(dirname "$0")/../cases.sh"

RECORDED=$TOP/tests/selftests/fake/h100.txt

set_up_case() {
	unset "${!FAKE_@}"
}

run_program() {
	FAKE_CARDS=$1 LD_LIBRARY_PATH=$TCU_BUILD/fake launch "$TCU_BUILD/fake/mma-vectors"
}

matches_hardware() {
	[ -s "$RECORDED" ] || fail "$RECORDED is missing"
	expect 0 cc=9.0
	diff "$RECORDED" out
}

# spoils MODE FORM: that form's line changes, and no other.
spoils() {
	expect 0 cc=9.0
	mv out right
	expect 0 "cc=9.0,wrong=$1"
	[ "$(grep -vxFf right out | cut -d ' ' -f 1)" = "$2" ]
}

add "every form of mma gives what an H100 gave" matches_hardware
add "wrong= spoils one mode alone" spoils bf16_fp32 m16n8k16.row.col.f32.bf16.bf16.f32
run_cases
