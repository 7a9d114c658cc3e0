#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Behind a translating IOMMU, with the small buffers above 4 GiB, with no room for the image,
# and in a virtual machine's group.
# shellcheck source=tests/selftests/faults/lib.sh
. "$(dirname "$0")/lib.sh"

# check DESCRIPTION COUNT PATTERN STATUS: of the last boot.
check() {
	if [ "$(grep -c "$3" "$WORK/output")" = "$2" ] && [ "$status" = "$4" ]; then
		ktap_test_pass "$1"
	else
		echo "exit status $status" | cat "$WORK/output" - | comment
		ktap_test_fail "$1"
	fi
}

ktap_print_header
ktap_set_plan 5

printf '%s - unlocked/confirmed\n' turing ampere ada | boot 2 --memory 6144 >/dev/null
status=$?
check "every profile unlocks with its small buffers above 4 GiB" 3 '^verdict ok .* high$' 0

echo 'ampere - *' | boot 2 --module frees-early >/dev/null
status=$?
check "a module that frees them before the FLR is caught" 1 'card 1: violation: dma-freed' 99

cp "$TOP/tests/doubles/drivers/group_owner.c" "$WORK"
echo 'obj-m := group_owner.o' >"$WORK/Kbuild"
"$TOP/tests/rig/kbuild" "$KERNEL" "$WORK"
run_behind_iommu --append iommu.forcedac=1 --file "$WORK/group_owner.ko" \
	--card 1e04 --card 1e04 "$HERE/domains" >/dev/null
status=$?
check "no firmware starts while a virtual machine has the card's group" 1 '^left alone$' 0
check "under a driver's wide DMA mask, the card still gets low addresses" 1 '^restored$' 0

# Only here can the small buffers wake the OOM killer, which never comes for memory below 4 GiB.
run_behind_iommu --memory 768 --card 1e04 "$HERE/../guest/memory_test.sh" >/dev/null
status=$?
check "too little memory is a clean skip here too" 1 '^ok .* no room for the image$' 0

ktap_finished
