#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Each check of the last reset and the hand-back, tripped alone. Every one costs its card.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
FAILING=1e04,fault=booter-error
AFTER_RESET=$FAILING,misread=reset-wait
boot --card 1e04,fault=gate-never-opens --card $AFTER_RESET:0:0 --card $AFTER_RESET:118234:0 \
	--card $AFTER_RESET:840100:0 --card $AFTER_RESET:1fa828:1ffe00 \
	--card $FAILING,glitch=reset-wait:hang:c000080 \
	--card $FAILING,glitch=confirm:vanish:c000004 --card 1e04,glitch=confirm:vanish:c000004

# As in quarantine_test.sh, the first card is slow, so that all the others start together.
load
dmesg >/tmp/log

# lost CARD REASON WHY...
lost() {
	grep "tcunlock: $1: " /tmp/log | tee /tmp/lines
	grep -q "needs-power-off ($2): .*, and $(shift 2 && echo "$*")" /tmp/lines
}

add_case "the chip id stays wrong" lost "$card2" booter-error the card did not come back
add_case "the boot firmware does not finish" lost "$card3" booter-error the card.s boot firmware
add_case "SEC2 runs on" lost "$card4" booter-error SEC2 did not stop
add_case "WPR2 stays up" lost "$card5" booter-error WPR2 is still up
add_case "a request stays in flight" lost "$card6" booter-error the card is still busy
add_case "a failed card goes with our last write" lost "$card7" booter-error it has not come back
add_case "so does an unlocked one" lost "$card8" card-lost it has not come back
run_cases
