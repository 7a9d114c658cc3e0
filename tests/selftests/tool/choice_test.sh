#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A choice is about a card, and what has happened to a card is remembered.
# shellcheck disable=SC2016 # for jq

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "$0")/machine.sh"

LEDGER=etc/tcunlock/cards
BOOT_ID=proc/sys/kernel/random/boot_id
SECOND=0000:02:00.0 THIRD=0000:03:00.0

# in_slot SLOT ADDRESS ID: behind that root port.
in_slot() {
	local folder=devices/pci0000:00/0000:00:0$1.0

	device "$2" "$3"
	mkdir -p "$ROOT/sys/$folder"
	mv "$ROOT/sys/bus/pci/devices/$2" "$ROOT/sys/$folder"
	ln -s "../../../$folder/$2" "$ROOT/sys/bus/pci/devices"
}

pull_all() {
	rm -rf "$ROOT"/sys/{devices,bus/pci/devices/*}
}

two_cards() {
	common_files
	install_by_hand turing
	in_slot 1 $CARD 1e04
	in_slot 2 $SECOND 1e04
	put $BOOT_ID '1\n'
}

a_drive_is_added() {
	pull_all
	in_slot 1 $SECOND 1e04
	in_slot 2 $THIRD 1e04
}

# boot_gives TARGETS: to the module, for which the last value counts.
boot_gives() {
	loader_loads
	[ "$(grep -oP 'targets=\K\S+' loaded | tail -n 1)" = "$1" ] || fail "it gives $(cat loaded)"
}

random_life() {
	[ "$EUID" = 0 ] || launcher=(unshare --map-root-user)
	"${launcher[@]}" true || skip "no user namespaces"
	common_files
	install_by_hand turing
	rm "$ROOT/$SETTINGS"
	host_program modprobe "echo \$(grep ^options $ROOT/$SETTINGS) \"\$@\" >$ROOT/loaded"
	launch "$TOP/tests/selftests/tool/choices.py" "$TOOL" "$TCU_BUILD/load" "$ROOT" "$1" "$2"
}
for seed in 1 2 3; do
	add "boots unlock just what was agreed to, and as the tool says: seed $seed" \
		random_life $seed 60
done
add_slow "the same, for longer" random_life "${TCU_SEED:-4}" 2000

left_out_moves() {
	two_cards
	expect 0 disable $SECOND
	says "each supported card but $SECOND"
	a_drive_is_added
	in_slot 3 0000:04:00.0 1e04
	boot_gives $SECOND,0000:04:00.0
	run_program doctor --json >out || true
	json --arg fix "sudo tcunlock enable --add $THIRD " \
		'any(.findings[]; .id == "card-left-out" and (.fix | startswith($fix)))'
	expect 0 enable --add $THIRD
	boot_gives all
}
add "a card that is left out stays so at its new address, and a new one does not" left_out_moves

dropped() {
	two_cards
	expect 0 enable $SECOND
	complains "enable --add $CARD"
	expect 0 enable --add $CARD
	[ ! -s err ]
	boot_gives $CARD,$SECOND
	expect 2 enable --add
	expect 2 enable --add all
}
add "enable names the card that it drops, and the command that adds it" dropped

edited() {
	two_cards
	expect 0 enable $CARD
	a_drive_is_added
	boot_gives $SECOND
	put $SETTINGS "options tcunlock targets=$THIRD guard=on\n"
	boot_gives $THIRD
}
add "a list follows its card, until the owner edits it" edited

narrowed() {
	two_cards
	in_slot 3 $THIRD 1e04
	expect 0 disable $THIRD
	put etc/modprobe.d/zz.conf "options tcunlock targets=$SECOND,$THIRD\n"
	boot_gives $SECOND
}
add "a list in another file narrows the choice, and never widens it" narrowed

# migrated SETTINGS ROSTER
migrated() {
	two_cards
	put $SETTINGS "# 'tcunlock enable' and 'tcunlock disable' keep this file. You may add lines.\n$1\n"
	[ -z "$2" ] || put var/lib/tcunlock/cards "$2"
	cp "$ROOT/$SETTINGS" before
	expect 0 setup
	cmp before "$ROOT/$SETTINGS"
	[ ! -e "$ROOT/var/lib/tcunlock" ]
	a_drive_is_added
}

from_first_release() {
	migrated "options tcunlock targets=$CARD guard=on" ''
	boot_gives $SECOND
}
add "an upgrade ties an older release's list to its cards" from_first_release

from_second_release() {
	migrated "options tcunlock targets=all guard=on" "$CARD\n$SECOND\n0000:0a:00.0\n"
	boot_gives all
	expect 1 status --json
	json '.absent_targets == ["0000:0a:00.0"]'
}
add "and keeps its roster, with a card that was missing already" from_second_release

# guest PATH TEXT
guest() {
	two_cards
	echo 0x1e82 >"$ROOT/sys/bus/pci/devices/$SECOND/device"
	put "$1" "$2"
	expect 0 enable
	says "each supported card but $SECOND"
	boot_gives $CARD
	expect 0 enable --add $SECOND
	boot_gives $CARD,$SECOND
}
add "a guest's card is left alone until it is named" guest proc/cmdline vfio-pci.ids=10de:1e82
add "also one that driverctl sets aside" guest etc/driverctl.d/pci-$SECOND 'vfio-pci\n'

failure_kept() {
	machine 1e04
	expect 0 enable --once
	reboot
	card_is capped failed booter-error
	put sys/class/tcunlock/$CARD/registers_after/mailbox0 '0x00000031\n'
	expect 0 setup
	reboot
	card_is capped skipped trial-over
	expect 0 report
	grep 'reason.*booter-error' out
	grep 'registers_after/mailbox0.*0x00000031' out
	expect 0 --json
	json '.next_step | contains("failed") and (contains("enable") | not)'
	expect 0 status --prometheus
	grep -x 'tcunlock_card_failed_last{.*} 1' out

	card_is full unlocked confirmed
	expect 0 enable
	finds_no card-failed
	expect 0 report
	says booter-error
}
add "a failure and its registers outlive the power-off, and a later success" failure_kept

hang_kept() {
	two_cards
	variable "$MARKER" "state=running card=$SECOND step=booter version=0.1.0\n"
	expect 0 enable --reset-guard
	expect 0 report
	sed -n "/On record for $SECOND/,\$p" out | grep 'outcome.*hung'
	never_says "On record for $CARD"
}
add "a hang outlives the guard's reset" hang_kept

wrong_results() {
	two_cards
	expect 0 enable
	sed -i "/address=$SECOND/s/\$/ wrong_results=2027-01-02 out=wrong-results later=key/" \
		"$ROOT/$LEDGER"
	expect 0 enable all
	boot_gives $CARD
	expect 0 enable $CARD $SECOND
	boot_gives $CARD
	finds warning card-wrong-results

	card_is full unlocked confirmed
	card_is full unlocked confirmed $SECOND
	expect 1 status
	says "Do not use it"
	expect 0 enable --add $SECOND
	boot_gives $CARD,$SECOND
	grep 'wrong_results=2027-01-02 later=key' "$ROOT/$LEDGER"
}
add "only --add brings back a card that gave wrong results" wrong_results

# spoilt TEXT
spoilt() {
	two_cards
	put $LEDGER "$1"
	cp "$ROOT/$LEDGER" before
	! run_loader || fail "the loader takes it"
	finds blocker settings-invalid /$LEDGER
	expect 1 disable $CARD
	expect 0 disable
	cmp before "$ROOT/$LEDGER"
}
add "a ledger that a crash has partly zeroed unlocks nothing, and is kept" spoilt "address=$CARD\n\0\0"
add "so is one with a line that names no card" spoilt "address=$CARD\nadress=$SECOND out=left-out\n"

resaved() {
	two_cards
	put $LEDGER "\xef\xbb\xbf# mine\r  address=2:0.0\tout=left-out \r\n"
	boot_gives $CARD
}
add "one that an editor has saved is read" resaved

# watched_boot ID
watched_boot() {
	reboot
	put $BOOT_ID "$1\n"
	card_is capped pending not-tried
	host_program modprobe "touch $PWD/loaded"
	rm -f loaded
	loader watch 2>err
}

never_came_up() {
	two_cards
	watched_boot 1
	finds_no guard-tripped
	loader came-up
	watched_boot 2
	[ -e loaded ]

	! watched_boot 3 || fail "the hang is repeated"
	[ ! -e loaded ]
	loader came-up
	! watched_boot 4 || fail "a boot that unlocked nothing has reset the guard"
	finds warning guard-tripped --reset-guard
	expect 0 enable --reset-guard
	expect 0 report
	says never-came-up
	watched_boot 5
	expect 0 disable --forget
	[ ! -e "$ROOT/etc/tcunlock" ]
}
add "a boot that never came up is not repeated until the guard is reset" never_came_up

not_watched() {
	two_cards
	card_is capped pending not-tried
	loader_loads
	card_is capped skipped trial-over
	loader watch
	put $SETTINGS 'options tcunlock guard=off\n'
	watched_boot 1
	put $BOOT_ID '2\n'
	finds_no guard-tripped
}
add "a boot is not watched without systemd, an unlock or the guard" not_watched

run_cases
