# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What the host's scripts of this suite share.

HERE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tests/rig/lib.sh
. "$HERE/../../rig/lib.sh"
# shellcheck source=/dev/null
. "$CACHE/linux/tools/testing/selftests/kselftest/ktap_helpers.sh"

KERNEL=${TCU_KERNEL:--}
KERNEL=${KERNEL/#-/6.1}
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT

declare -A PCI_IDS=([turing]=1e04 [ampere]=2204 [ada]=2684)

# run_behind_iommu VM_OPTION... SCRIPT
run_behind_iommu() {
	"$TOP/tests/vm" --kernel "$KERNEL" --iommu --logs "$WORK" "$@" 2>&1 | tee "$WORK/output"
	return "${PIPESTATUS[0]}"
}

# boot CARDS [VM_OPTION...]: give a guest the cases on standard input, each
# "PROFILE OPTIONS EXPECTED", and print what it and the cards say.
boot() {
	local cards=() profile rest

	while read -r profile rest; do
		echo "${PCI_IDS[$profile]} $rest"
	done >"$WORK/cases"
	while [ ${#cards[@]} -lt "$1" ]; do
		cards+=(--card=1e04)
	done
	run_behind_iommu "${cards[@]}" --file "$WORK/cases" "${@:2}" "$HERE/guest"
}

comment() {
	sed 's/^/# /'
}
