#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Each check of an attempt, tripped by one bad access, so that no later check can stand in for it.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --card 1e04 --card 2204 --card "2204,rom=${TCU_FIXTURES-}/turing.rom"

turing=$card1 ampere=$card2

# ends CARD STATE OPTION[,OPTION...] OUTCOME REASON STEP [DETAIL...]
ends() {
	local card="$1"

	start_over
	[ "$2" = cold ] || give "$card" "state=$2"
	# shellcheck disable=SC2046 # a word for each option
	arm "$card" $(echo "$3" | tr , ' ')
	load "targets=$card"
	expect "the result" \
		"$(cd "/sys/class/tcunlock/$card" && cat outcome reason step | xargs)" "$4 $5 $6"
	[ "$4" != skipped ] || expect_counter "$card" writes 0
	expect_log 1 "tcunlock: $card: $4 ($5): .*$(shift 6 && echo "$*")"
}

wrong_rom() {
	unload_all
	load "targets=$card3"
	expect_skipped "$card3" rom-invalid
	logged "is another generation's"
}

# Follows a failure, which is final for that card.
another_model_is_another_card() {
	tell "$turing" become 0x1e07
	echo 1 >"$PCI/$turing/remove"
	echo 1 >/sys/bus/pci/rescan
	load_driver
	expect_unlocked "$turing"
}

# add_table PREFIX_OF_THE_OPTIONS
add_table() {
	while read -r name card state options result; do
		add_case "$(echo "$name" | tr _ ' ')" ends "$card" "$state" "$1$options" "$result"
	done
}

add_table glitch= <<END
the_chip_id	$turing cold	first-reads:badf:0:once		skipped card-unreadable inspect chip id
the_gate	$turing cold	first-reads:badf:409650		skipped card-unreadable inspect the gate
the_second_chip_id $turing cold	first-reads:badf:840044		skipped card-unreadable inspect the gate
the_hand-off	$turing cold	first-reads:badf:1180f8:once	skipped card-unreadable inspect WPR2
WPR2		$turing cold	boot-wait:badf:1fa828:once	skipped card-unreadable boot WPR2
the_memory_size	$ampere cold	boot-wait:badf:1183a4:once	skipped vram-unusable boot
a_silent_card	$ampere cold	boot-wait:badf:1183a4		skipped card-unreadable boot stopped
FWSEC's_fuse	$ampere cold	rom:badf:8241e0:once		skipped no-signature rom FWSEC
the_Booter's_fuse $ampere cold	rom:badf:824148:once		skipped no-signature files Booter
bus_mastering	$turing cold	rom:drop:c000004		skipped no-dma fwsec mastering
GSP's_reset	$turing cold	fwsec-load:badf:11010c:once	failed falcon-stuck fwsec load FWSEC
loading_FWSEC	$turing cold	fwsec-load:badf:110624:once	failed falcon-stuck fwsec load FWSEC
starting_FWSEC	$turing cold	fwsec-load:badf:110100:once	failed falcon-stuck fwsec load FWSEC
GSP's_next_reset $turing cold	fwsec-run:badf:1103c0:once	failed falcon-stuck fwsec after FWSEC
SEC2's_reset	$turing cold	booter-load:badf:8403c0:once	failed falcon-stuck booter SEC2
loading_the_Booter $turing cold	booter-load:badf:840624:once	failed falcon-stuck booter SEC2
starting_the_Booter $turing cold booter-load:badf:840100:once	failed falcon-stuck booter SEC2
the_Booter's_state $ampere cold	booter-run:badf:840100:once	failed booter-error booter
the_first_selector $ampere gate-open selectors:drop:82381c	failed selectors-refused selectors read back
the_second	$ampere gate-open selectors:drop:823820		failed selectors-refused selectors read back
the_last_chip_id $turing cold	confirm:badf:0:once		failed not-confirmed confirm
the_last_gate	$turing cold	confirm:badf:409650:once	failed not-confirmed confirm
the_last_selector $turing cold	confirm:badf:40966c:once	failed not-confirmed confirm
the_last_readout $turing cold	confirm:badf:409668:once	failed not-confirmed confirm
END

# Values that look sound, and reads after a register's first.
NO_DISPLAY=boot-wait:21c04 BAD_VGA=misread=boot-wait:625f04:7fffff09
add_table misread= <<END
a_look_after_the_boot $turing gate-open first-reads:409668:badf5040 unlocked confirmed confirm
selectors_in_vain $turing unlocked first-reads:409650:0,fault=readout-stuck skipped selectors-set inspect
an_error_like_a_size $turing cold boot-wait:100ce0:badf0209:4	skipped vram-unusable boot
no_size_with_an_open_gate $ampere gate-open boot-wait:1183a4:0	unlocked confirmed confirm
no_display $turing cold $NO_DISPLAY:1,$BAD_VGA	unlocked confirmed confirm
an_unreadable_fuse $turing cold	$NO_DISPLAY:badf5041,$BAD_VGA	skipped vram-unusable boot
WPR2_never_rises $turing cold	fwsec-run:1fa828:0		failed fwsec-error fwsec where asked
WPR2_ends_too_high $turing cold	fwsec-run:1fa828:7ffffff0	failed fwsec-error fwsec where asked
evidence_but_no_halt $turing cold booter-run:840100:0		failed booter-timeout booter
evidence_lost_at_the_halt $turing cold booter-run:1fa828:1ffe00:2 failed booter-error booter
END
add_case "another model at the same address is tried afresh" another_model_is_another_card
add_case "a ROM of another generation" wrong_rom
run_cases
