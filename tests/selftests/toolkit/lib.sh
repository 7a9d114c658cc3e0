# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# These cases need NVIDIA's toolkit. They skip without it, unless $TCU_NEED_TOOLKIT is set.

# shellcheck source=tests/selftests/cases.sh
. "$(dirname "${BASH_SOURCE[0]}")/../cases.sh"

toolkit=${CUDA_HOME:-/usr/local/cuda}
[ ! -e "$CACHE/cuda/.whole" ] || toolkit=$CACHE/cuda
TARGET=$toolkit/targets/x86_64-linux
[ -d "$TARGET" ] || TARGET=$toolkit
PATH=$toolkit/bin:$PATH

set_up_case() {
	:
}

lack() {
	[ -z "${TCU_NEED_TOOLKIT:-}" ] || fail "the CUDA toolkit has no $1"
	skip "the CUDA toolkit has no $1; 'make toolkit' fetches one that does"
}

need_programs() {
	local program

	for program; do
		command -v "$program" >/dev/null || lack "$program"
	done
}

need_file() {
	[ -e "$TARGET/$1" ] || lack "$1"
}
