#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The model can fail: each of tests/mutants breaks the module, and is caught at it.
# shellcheck source=/dev/null
. "$KSELFTEST/kselftest/ktap_helpers.sh"

vm=$(dirname "$0")/../../vm
script=$(mktemp)
trap 'rm -f "$script"' EXIT

# The script always succeeds, so any other status is the model's.
echo 'modprobe tcunlock; modprobe nvidia; cat /sys/class/tcunlock/*/outcome; exit 0' >"$script"

# run VARIANT CARD STATUS PATTERN
# shellcheck disable=SC2317 # called through ktap_test_result
run() {
	local output status=0

	output=$("$vm" --module "$1" --card "$2" "$script" 2>&1) || status=$?
	[ $status -eq "$3" ] && grep -q "$4" <<<"$output" && return
	echo "# exit status $status"
	echo "# ${output//$'\n'/$'\n# '}"
	return 1
}

# caught DESCRIPTION MUTANT CARD VIOLATION
caught() {
	ktap_test_result "$1" run "$2" "$3" 99 "violation:.$4:"
}

ktap_print_header
ktap_set_plan 8
ktap_test_result "the intact module passes the same script" run test 2204 0 '^unlocked$'
caught "a wrong signature index for FWSEC" fwsec-signature 2204 fwsec-signature
caught "a wrong signature index for the Booter" booter-signature 2684 booter-signature
caught "a wrong metadata field" metadata-field 2204 metadata
caught "a skipped FWSEC wait on Turing" no-fwsec-wait 1e04 fwsec-running
caught "a skipped FWSEC wait on Ada" no-fwsec-wait 2684 fwsec-running
caught "a missing FLR on Ampere" no-flr 2204 missing-flr
caught "an extra FLR on Turing" extra-flr 1e04 extra-flr
ktap_finished
