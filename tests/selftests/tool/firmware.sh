# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What the firmware suites share.

# shellcheck source=tests/selftests/tool/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

export TURING=$NVIDIA/tu102/gsp

# holds PROFILE NAME...: its folder has these files, in this order, and no others.
holds() {
	local names

	names=$(find "$STORE/$1" -mindepth 1 -printf '%f\n' | sort | xargs)
	[ "$names" = "${*:2}" ] || fail "$1 holds: $names"
}

# noted KIND FILE TEXT: in the JSON report.
noted() {
	json "any(.notes[]; .kind == \"$1\" and (.path | endswith(\"$2\")) and
		(.message | contains(\"$3\")))"
}

# A Turing card that lacks only these files.
turing_without() {
	device 0000:01:00.0 1e04
	install_by_hand turing
	(cd "$STORE/turing" && rm -f "$@")
}
