#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# tcunlock with no command, in each state that an owner can be in.
# shellcheck disable=SC2016 # for jq

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "$0")/machine.sh"

OTHER=0000:0a:00.0
TRY="sudo tcunlock try"
ENABLE="sudo tcunlock enable"
ONCE='options tcunlock targets=all guard=once\n'

# As after a boot that had these settings.
settings() {
	machine 1e04
	ln -s ../../drivers/nvidia "$ROOT/sys/bus/pci/devices/$CARD/driver"
	case $1 in
	none) rm "$ROOT/$SETTINGS" ;;
	trial) put $SETTINGS "$ONCE" ;;
	dry) put $SETTINGS "${ONCE/once/once dry_run=1}" ;;
	off) put $SETTINGS 'options tcunlock guard=on\nblacklist tcunlock\n' ;;
	esac
}

# step_is TEXT [NEVER]: the next step has the one, and lacks the pattern in any case.
step_is() {
	expect 0 --json
	json --arg text "$1" --arg never "${2:-reboot|doctor}" \
		'"\(.next_step) \(.command)" | contains($text) and (test($never; "i") | not)'
}

# state SETTINGS CARD TEXT [NEVER]: CARD is "RATE OUTCOME REASON", or "" with no module.
state() {
	settings "$1"
	# shellcheck disable=SC2086 # three words
	[ -z "$2" ] || card_is $2
	step_is "${@:3}"
}
add "just installed" state none "" "$TRY" "reboot|enable"
add "after a try" state none "full unlocked confirmed" "$ENABLE"
add "in the trial boot" state trial "full unlocked confirmed" "$ENABLE"
add "in the boot after it" state trial "capped skipped trial-over" "$ENABLE"
add "in a trial that failed" state trial "capped failed booter-error" "Shut the machine" enable
add "after a dry run" state dry "capped skipped dry-run-ok" "$TRY" "reboot|enable"
add "in the boot after that" state dry "capped skipped trial-over" "$TRY" "reboot|enable"
add "all is well" state every "full unlocked confirmed" None "try|enable"
add "the module came after the driver" state none "capped skipped driver-bound" "$TRY"
add "it did so at boot" state every "capped skipped driver-bound" journalctl
add "the files came after the attempt" state every "capped skipped payload-missing" "$TRY"
add "a card needs a power-off" state off "unknown needs-power-off card-lost" "power off" "try"
add "disabled, in the same boot" state off "full unlocked confirmed" None
add "enabled, and nothing explains the missing module" state every "" journalctl

as_text() {
	settings none
	rm "$STORE/turing/payload.bin"
	expect 0
	grep -q '^Now: .*not loaded' out
	grep -q '^Next boot: .*not enabled' out
	grep -q '^Next step: Still missing for turing: payload' out
	grep -qx ' *sudo tcunlock firmware import PATH' out
}
add "a missing file comes first" as_text

way_in() {
	settings none
	expect 0 setup
	step_is "$TRY"
	card_is full unlocked confirmed
	expect 0 status
	says "$ENABLE"
	expect 0 enable
	expect 0 status
	never_says "$ENABLE"
}
add "install, try, enable" way_in

just_enabled() {
	settings trial
	card_is capped skipped trial-over
	expect 0 enable
	step_is "$TRY" "enable"
}
add "what the owner has just done is not asked for again" just_enabled

disabled() {
	settings off
	rm "$STORE/turing/payload.bin"
	step_is None "doctor|fix|try"
	expect 1 status --json
	json '.cards[0].next_step | startswith("None")'
}
add "a disable is nothing to mend" disabled

left_out() {
	settings every
	device $OTHER 1e04
	put $SETTINGS "options tcunlock targets=$CARD guard=on\n"
	card_is full unlocked confirmed
	card_is capped skipped not-targeted $OTHER
	put sys/module/tcunlock/parameters/targets "$CARD\n"
	step_is None "try|enable"
	expect 0 status --json
	json '.cards[1].next_step | startswith("None")'
}
add "nor is a card that was left out" left_out

lost() {
	state every "capped unlocked confirmed" "$TRY"
	json '.explanation | contains("not at full rate any more")'
	put sys/class/tcunlock/$CARD/detail 'GeForce RTX 2080 Ti is at full rate\n'
	expect 1 status
	says "lost since"
	never_says "is at full rate"
}
add "a lost unlock is not also called full" lost

tripped() {
	settings every
	variable "$MARKER" "state=running card=$CARD\n"
	card_is capped skipped guard-tripped
	step_is "$ENABLE --reset-guard" "$TRY"
	expect 0 enable --reset-guard
	step_is "$TRY"
}
add "a tripped guard, before and after its reset" tripped

next_boot_spoilt() {
	settings every
	card_is full unlocked confirmed
	kernel 6.9.0 nvidia
	mkdir "$ROOT/lib/modules/6.9.0/build"
	step_is "dkms install"
}
add "all is well now, but a new kernel lacks the module" next_boot_spoilt

card_gone() {
	settings every
	card_is full unlocked confirmed
	put sys/module/tcunlock/parameters/cards_seen "$CARD unlocked\n$OTHER unlocked\n"
	step_is "sudo tcunlock disable $OTHER"
	put sys/module/tcunlock/parameters/cards_seen "$CARD unlocked\n$OTHER needs-power-off\n"
	step_is "power off" disable
}
add "a card has left the bus" card_gone

without_root() {
	settings every
	card_is full unlocked confirmed
	chmod 0 "$ROOT/$IMAGE"
	launcher=(unshare --map-user=1000)
	"${launcher[@]}" true || skip "no user namespaces"
	step_is None
	json '.next_boot | startswith("Every boot") and endswith("was not checked.")'

	put sys/module/tcunlock/parameters/cards_seen "$CARD needs-power-off\n"
	finds warning guard-unseen "sudo tcunlock doctor"
}
add "what only root can read is called unchecked, and is no fault" without_root

for_a_guest() {
	machine 1e04
	ln -s ../../drivers/vfio-pci "$ROOT/sys/bus/pci/devices/$CARD/driver"
	card_is unknown skipped vfio-resets-card
	step_is "inside the guest"
}
add "the only card is a guest's" for_a_guest

run_cases
