#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# try: its choice of route, its questions, and what it makes of the measurements. tool/reload has
# the driver's reload. guest/try and system/try have real modules, and real systemd.
# shellcheck disable=SC2016 # for jq, and for other shells

# shellcheck source=tests/selftests/tool/live.sh
. "$(dirname "$0")/live.sh"

whole_way() {
	server
	persistenced
	expect 0 try --yes
	says "stop nvidia-persistenced.service"
	says "$CARD is unlocked."
	[ "$(tail -n 1 out)" = "    sudo tcunlock enable" ]
	calls_are "tcunlock-verify --device=$CARD" "$SYSTEMD_RUN" sync "$INSMOD" \
		"systemctl stop nvidia-persistenced.service" "rmmod nvidia_uvm" "rmmod nvidia" \
		"udevadm settle" "modprobe nvidia" "modprobe nvidia_uvm" "udevadm settle" \
		"systemctl start nvidia-persistenced.service" "tcunlock-verify --device=$CARD"
	[ ! -e "$ROOT/$SETTINGS" ]
	[ ! -e "$ROOT/$TICKET" ]
	[ -z "$(ls "$ROOT/run/modprobe.d")" ]

	put calls
	expect 0 try --json
	json '.result == "full" and .route == "measure" and .before == null and
		.after.from == "verifier" and .next_command == "sudo tcunlock enable"'
	only_measured
}
add "each step in its order; a second try only compares" whole_way

one_of_two() {
	server
	device $OTHER 2204 0300 nvidia
	put $SETTINGS 'options tcunlock targets=all guard=once dry_run=1 hibernate=1\n'
	variable "$TICKET" '1\n'
	state $CARD capped skipped dry-run-ok
	cp "$ROOT/$SETTINGS" settings
	expect 0 try --yes --json 1:0.0
	called "rmmod tcunlock"
	called "$INSMOD hibernate=1"
	json --arg card $CARD '.next_command == "sudo tcunlock enable " + $card'
	cmp settings "$ROOT/$SETTINGS"
	[ -e "$ROOT/$TICKET" ]
}
add "a choice of one card stays that, whatever the settings say" one_of_two

left_out() {
	server
	device $OTHER 2204 0300 nvidia
	device 0000:03:00.0 1e04 0300 nvidia
	device 0000:04:00.0 2204 0300 vfio-pci
	put $SETTINGS "options tcunlock targets=$CARD,03:00.0,04:00.0 guard=once\n"
	expect 0 try --yes --json
	called "$INSMOD"
	json '[.cards[] | [.route, .obstacle]] ==
		[["live", null], ["boot", "card-used"], ["none", "other-driver"]]'
}
add "cards that were disabled, or cannot be tried now, are left out" left_out

owners_choice() {
	server
	device $OTHER 2204 0300 nvidia
	put etc/modprobe.d/zz.conf 'options tcunlock targets=1:0.0\r\n'
	expect 1 try --json
	json --arg card $CARD '[.cards[].address] == [$card]'

	rm "$ROOT/etc/modprobe.d/zz.conf"
	put $SETTINGS 'options tcunlock targets=01:00 guard=once\n'
	expect 1 try --yes
	complains "name the cards to try"
	ran_nothing
}
add "a choice in another file counts, and a slip in one does not mean all" owners_choice

asks() {
	server
	expect 1 try </dev/null
	says "unload NVIDIA's driver (nvidia_uvm, nvidia)"
	complains "without a terminal, add --yes"
	expect 1 try --json
	json '.result == "unchanged" and .route == "live" and (.error | contains("--yes"))'

	start_on_terminal try
	await grep -q 'y/N' out
	echo >&3
	await grep -q 'nothing was changed' out
	ran_nothing

	start_on_terminal try
	await grep -q 'y/N' out
	echo y >&3
	await grep -q 'sudo tcunlock enable' out
}
add "it asks first, and without a terminal needs --yes" asks

# fails HOOK SCRIPT RESULT ERROR [ARGUMENT...]
fails() {
	server
	persistenced
	put "on/$1" "$2"
	expect 1 try --yes --json "${@:5}"
	json --arg result "$3" --arg error "$4" '.result == $result and (.error | contains($error))
		and (.next_command // "" | contains("enable") | not)'
	[ "$3" != unchanged ] || ! grep -E '^(rmmod|systemctl)' "$ROOT/calls"
}
add "a module that is refused stops it before any unload" \
	fails insmod 'echo Key was rejected; exit 1' unchanged "Key was rejected"
add "so do wrong results" fails tcunlock-verify 'exit 4' unchanged "wrong results"
add "and a job that fails" fails tcunlock-verify 'case $* in *--run*) exit 2; esac' unchanged \
	"could not be timed" --run job -- false
add "a module that stays away is reported" \
	fails modprobe '[ $1 = nvidia ] || exit 1' failed "nvidia_uvm did not come back"
add "so is a service" fails systemctl '[ $1 = stop ] || exit 1' failed "did not all start"
add "and a card that only claims full rate" fails tcunlock-verify 'exit 1' failed "does not measure"

job_is_timed() {
	local verify="tcunlock-verify --device=$CARD --json --run=my job --repeat=3 --figure=it/s --"

	server
	put on/tcunlock-verify 'for last; do :; done; echo "$last" >/last'
	expect 0 try --yes --json --run 'my job' --repeat 3 --figure it/s -- train --json '$a; b'
	[ "$(grep -cxF "$verify train --json \$a; b" "$ROOT/calls")" = 2 ]
	[ "$(cat "$ROOT/last")" = '$a; b' ]
	json '.job_before and .job_after'
}
add "a job is timed twice" job_is_timed

bare() {
	server
	rm -r "$ROOT"/{run/systemd,sys/firmware,bin/tcunlock-verify}
	expect 0 try --yes --json
	json '.result == "full" and .left_out == ["guard", "tuning", "services", "baseline", "comparison"]'
}
add "without EFI, systemd and the verifier it unlocks, and says what it left out" bare

# stops FINDING COMMAND
stops() {
	server
	eval "$2"
	expect 1 try --yes --json
	json --arg id "$1" '.result == "unchanged" and
		any(.findings[]; .id == $id and .severity == "blocker")'
	ran_nothing
}
add "a missing file stops it" stops file-missing 'rm "$STORE/ampere/payload.bin"'
add "a tripped guard" stops guard-tripped 'variable "$MARKER" "state=running"'
add "a desktop without EFI variables" stops no-guard 'desktop; rm -r "$ROOT/sys/firmware"'
add "a desktop on which every boot is another card's" stops not-targeted 'desktop
	put $SETTINGS "options tcunlock targets=$OTHER guard=on\n"
	run_program() { launch "$TOOL" --root "$ROOT" "$@" $CARD; }'

# diverted ROUTE OBSTACLE COMMAND
diverted() {
	server
	eval "$3"
	expect 1 try --json
	json --arg route "$1" --arg obstacle "$2" '.route == $route and .cards[0].obstacle == $obstacle'
	ran_nothing
}

compositor() {
	process 1 systemd /init.scope
	process 900 kwin_wayland /
	put proc/devices
	mkdir -p "$ROOT"/sys/{dev/char,devices/$CARD/drm/card1}
	ln -s ../../devices/$CARD/drm/card1 "$ROOT/sys/dev/char/1:3"
	expect 1 try
	says "The desktop (kwin_wayland)"
}
add "a Wayland desktop calls for a boot" diverted boot desktop compositor
add "so does a GPU that powers down" diverted boot powers-down \
	'put sys/class/dmi/id/chassis_type 10'
add "a key that Secure Boot lacks" diverted boot module-not-trusted \
	'put sys/module/module/parameters/sig_enforce Y'
add "a driver that could not be loaded again" diverted boot driver-not-loadable \
	'sed -i /uvm/d "$ROOT/lib/modules/$RELEASE/modules.dep"'
add "a console that would stay dark is left alone" diverted none console \
	'put sys/bus/pci/devices/$CARD/boot_vga 1'
add "and so is a card that has failed" diverted none failed-before \
	'state $CARD capped failed booter-error'

one_boot() {
	server 1e07
	expect 0 try --yes
	says "An RTX 20 can be unlocked only before"
	says "The next boot, and no other, will try to unlock each supported card."
	only_measured
	grep -qx 'options tcunlock targets=all guard=once' "$ROOT/$SETTINGS"

	rm "$ROOT/$TICKET"
	state $CARD full unlocked confirmed
	desktop
	expect 0 try
	[ "$(tail -n 1 out)" = "    sudo tcunlock enable" ]
	calls_are "tcunlock-verify --device=$CARD"{,}
}
add "an RTX 20 gets one armed boot, after which the same command compares" one_boot

every_boot() {
	server
	desktop
	put $SETTINGS 'options tcunlock targets=all guard=on\n'
	cp "$ROOT/$SETTINGS" settings
	expect 0 try --yes --json
	json '.result == "reboot" and .before'
	cmp settings "$ROOT/$SETTINGS"
	[ ! -e "$ROOT/$TICKET" ]
}
add "an unlock at every boot is not cut down to one" every_boot

usage() {
	expect 2 try --run job
	complains "needs a command"
	expect 2 try --repeat 3
	server
	expect 1 try --yes 09:00.0
	complains "no supported card is at 0000:09:00.0"
}
add "wrong usage" usage

run_cases
