# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# A suite lists its cases with "add DESCRIPTION FUNCTION [ARGUMENT...]" and ends
# with run_cases. Each case runs under "set -e" in an empty folder of its own,
# after the suite's set_up_case. The suite's run_program starts what is under test.

# shellcheck source=/dev/null
. "$KSELFTEST/kselftest/ktap_helpers.sh"

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
VERSION=$(sed -n 's/^PACKAGE_VERSION="\(.*\)"$/\1/p' "$TOP/dkms.conf")
export TOP VERSION LC_ALL=C
unset SUDO_USER PREFIX DESTDIR FIRMWARE

WORK=$(realpath "$(mktemp -d)")
trap 'chmod -R u+rwX "$WORK"; rm -rf "$WORK"' EXIT

descriptions=()
commands=()
launcher=()

add() {
	descriptions+=("$1")
	commands+=("$(printf '%q ' "${@:2}")")
}

# Those that only `make test-all` has the time for.
add_slow() {
	[ -z "${TCU_ALL:-}" ] || add "$@"
}

run_case() {
	set -eE -o pipefail
	trap 'echo "line $LINENO failed: $BASH_COMMAND"' ERR
	cd "$WORK/case"
	set_up_case
	eval "$1"
}

run_cases() {
	local i

	ktap_print_header
	ktap_set_plan "${#commands[@]}"
	for i in "${!commands[@]}"; do
		mkdir "$WORK/case"
		# Not as a condition, which would turn "set -e" off.
		(run_case "${commands[i]}") >"$WORK/log" 2>&1
		case $? in
		0) ktap_test_pass "${descriptions[i]}" ;;
		"$KSFT_SKIP") ktap_test_skip "${descriptions[i]} ($(tail -n 1 "$WORK/log"))" ;;
		*)
			cat -v "$WORK/log" "$WORK"/case/{out,err} 2>/dev/null | awk '{ print "# " $0 }'
			ktap_test_fail "${descriptions[i]}"
			;;
		esac
		chmod -R u+rwX "$WORK/case"
		rm -rf "$WORK/case"
	done
	ktap_finished
}

fail() {
	echo "$*"
	exit 1
}

skip() {
	echo "$*"
	exit "$KSFT_SKIP"
}

need_shared() {
	[ -e "${TCU_SHARED:-}/$1" ] || skip "TCU_SHARED has no $1"
}

# From here on, file modes bind the program even if the tests run as root.
obey_modes() {
	local caps=-dac_override,-dac_read_search

	[ "$EUID" = 0 ] || return 0
	launcher=(setpriv --inh-caps "$caps" --bounding-set "$caps")
	"${launcher[@]}" true || skip "root cannot drop its capabilities here"
}

# launch COMMAND...: the time limit only turns a hang into a failure.
launch() {
	timeout 300 "${launcher[@]}" "$@"
}

# expect STATUS ARGUMENT...: run the program, into the files "out" and "err".
expect() {
	local status=0

	run_program "${@:2}" >out 2>err || status=$?
	[ "$status" = "$1" ] || fail "${*:2}: exit status $status, not $1"
	! grep -qE 'Sanitizer|runtime error' err || fail "a sanitizer spoke"
}

says() {
	grep -qF -- "$1" out || fail "the output lacks: $1"
}

never_says() {
	! grep -qF -- "$1" out || fail "the output has: $1"
}

complains() {
	grep -qF -- "$1" err || fail "the errors lack: $1"
}

# json [JQ-OPTION...] CONDITION: the output is one JSON value that meets it.
json() {
	[ "$(jq "$@" out)" = true ] || fail "not true of the output: $*"
}

digest() {
	sha256sum <"$1" | cut -d ' ' -f 1
}

# A name with an escape sequence, a newline, a C1 control and invalid UTF-8, and
# how it must come out. The accented letter is fine as it is.
export UGLY_NAME=$'a\e[31m\n\xc2\x9b\xff\xc0\xaf\xc3\xa9'
export UGLY_ESCAPED='a\x1b[31m\x0a\xc2\x9b\xff\xc0\xaf'$'\xc3\xa9'
