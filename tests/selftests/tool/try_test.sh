#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# try: its choice of route, its questions, and what it makes of the measurements. tool/reload has
# the driver's reload. guest/try and system/try have real modules, and real systemd.
# shellcheck disable=SC2016 # for jq, and for other shells

# shellcheck source=tests/selftests/tool/live.sh
. "$(dirname "$0")/live.sh"

VERIFY="tcunlock-verify --device=$CARD"

whole_way() {
	server
	persistenced
	expect 0 try --yes
	says nvidia-persistenced.service
	[ "$(tail -n 1 out)" = "    sudo tcunlock enable --add $CARD" ]
	calls_are "$VERIFY --strict" "$SYSTEMD_RUN" sync "$INSMOD" \
		"systemctl stop nvidia-persistenced.service" "rmmod nvidia_uvm" "rmmod nvidia" \
		"udevadm settle" "modprobe nvidia" "modprobe nvidia_uvm" "udevadm settle" \
		"systemctl start nvidia-persistenced.service" "$VERIFY" "$VERIFY --json --soak=30"
	[ ! -e "$ROOT/$SETTINGS" ]
	[ ! -e "$ROOT/$TICKET" ]
	[ -z "$(ls "$ROOT/run/modprobe.d")" ]

	put calls
	expect 0 try --json
	json '.result == "full" and .route == "measure" and .before == null and .after and .soak'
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
	json --arg card $CARD '.next_command == "sudo tcunlock enable --add " + $card'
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
	complains $SETTINGS
	ran_nothing
}
add "a choice in another file counts, and a slip in one does not mean all" owners_choice

restart() {
	reboot
	put run/systemd/system/.keep
}

nothing_is_armed() {
	[ ! -e "$ROOT/$SETTINGS" ] && [ ! -e "$ROOT/$TICKET" ]
}

asks() {
	server
	expect 1 try </dev/null
	says "nvidia_uvm, nvidia"
	says "Clock locks"
	complains --yes
	expect 1 try --json
	json '.result == "unchanged" and .route == "live" and (.error | contains("--yes"))'
	converse 1 n try
	ran_nothing

	converse 0 yn try
	says "sudo tcunlock enable --add $CARD"
	nothing_is_armed
}
add "it asks first, and again before it keeps the unlock; without a terminal it needs --yes" asks

keeps() {
	server
	device $OTHER 2204 0300 nvidia
	device 0000:03:00.0 2204 0300 nvidia
	eval "$1"
	converse 0 '' try --yes $CARD
	never_says '[y/N]'
	converse 0 y try $CARD
	settings_are "options tcunlock targets=$2 guard=on"
	[ ! -e "$ROOT/$TICKET" ]

	converse 0 '' try $CARD
	never_says "tcunlock enable"
}
add "only a typed yes keeps it, and for no other card" keeps : $CARD
add "nor is another card dropped" keeps 'expect 0 enable $OTHER' $CARD,$OTHER

# verifier PATTERN STATUS: how it ends when its arguments match.
verifier() {
	put on/tcunlock-verify "case \"\$*\" in $1) exit $2; esac"
}

# poor PATTERN STATUS [ARGUMENT...]
poor() {
	server
	verifier "$1" "$2"
	expect 1 try --yes --json "${@:3}"
	json '.result == "unchanged" and (.error | contains("baseline"))'
	converse 1 yynn try "${@:3}"
	only_measured
	[ "$(grep -c -- "${1//\*/.*}" "$ROOT/calls")" = 3 ]
	converse 0 ynyn try "${@:3}"
}
add "a poor baseline stops it, even with --yes; the owner may measure again, or go on" \
	poor '*--strict' 5
add "so does an inconclusive one" poor '*--strict' 3
add "and a poor one of the job" poor '*--strict*--run*' 5 --run job -- true

better_baseline() {
	server
	put on/tcunlock-verify 'rm /on/tcunlock-verify; exit 5'
	converse 0 yyn try
	[ "$(grep -c -e --strict "$ROOT/calls")" = 2 ]
}
add "a good second baseline lets it go on" better_baseline

two_at_full_rate() {
	server
	device $OTHER 2204 0300 nvidia
	state $CARD full unlocked confirmed
	state $OTHER full unlocked confirmed
	put $SETTINGS 'options tcunlock targets=all guard=on\n'
}

# next_boot_unlocks TARGETS
next_boot_unlocks() {
	loader_loads
	grep "targets=$1 *\$" loaded
}

# wrong PATTERN
wrong() {
	two_at_full_rate
	verifier "$1" 4
	expect 1 try --json
	json --arg card $OTHER '.result == "failed" and (.error | startswith($card))'
	next_boot_unlocks $CARD

	verifier '*--soak*' 2
	expect 0 try --json $OTHER
	json '.left_out == ["soak"] and .next_command == null'

	rm "$ROOT/on/tcunlock-verify"
	expect 0 try --json $OTHER
	json --arg card $OTHER '.next_command == "sudo tcunlock enable --add " + $card'
	next_boot_unlocks $CARD
}
add "wrong results keep that card out, and no other, until the owner asks" wrong "*$OTHER*"
add "also those that only show under load" wrong "*$OTHER*--soak*"

one_report() {
	two_at_full_rate
	expect 0 try --json
	json --arg cards "$CARD $OTHER" '[.after, .soak | .cards | join(" ")] == [$cards, $cards]'
}
add "the cards are measured one by one, into one report" one_report

unchecked() {
	server
	verifier '*--soak*' "$1"
	converse 0 y try
	nothing_is_armed
}
add "it does not offer to keep a card that it could not check under load" unchecked 2
add "nor one that slowed down there" unchecked 3

failure_is_remembered() {
	server
	put on/modprobe 'cp -r /gone.$1 /sys/module/$1; cd /sys/class/tcunlock/*
		echo failed >outcome; echo booter-error >reason; exit'
	expect 1 try --yes --json
	json '.result == "failed" and .after == null'
	restart
	expect 0 report
	says booter-error
}
add "a failed unlock is still known after the power-off" failure_is_remembered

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
add "and an option that the verifier refuses" fails tcunlock-verify 'exit 2' unchanged --cublas \
	--cublas /nowhere
add "a module that stays away is reported" \
	fails modprobe '[ $1 = nvidia ] || exit 1' failed "nvidia_uvm did not come back"
add "so is a service" fails systemctl '[ $1 = stop ] || exit 1' failed "did not all start"
add "and a card that only claims full rate" fails tcunlock-verify 'exit 1' failed "does not measure"

JOB=(--run 'my job' --repeat 3 --figure it/s --match '(.*) x' -- train --json "\$a; it's")

job_is_timed() {
	local job="--run=my job --repeat=3 --figure=it/s --match=(.*) x -- train --json \$a; it's"
	local gemms='--cublas=/opt/venv --size=2048'

	server
	put on/tcunlock-verify 'for last; do :; done; echo "$last" >>/last'
	expect 0 try --yes --json --cublas /opt/venv --size 2048 "${JOB[@]}"
	json '.job_before and .job_after'
	sed -i '/^tcunlock-verify/!d' "$ROOT/calls"
	calls_are "$VERIFY --json "{"--strict $gemms","--strict $job","$gemms","$job","--soak=30 $gemms"}
	[ "$(grep -cxF "${JOB[-1]}" "$ROOT/last")" = 2 ]
}
add "a job is timed twice, and each option reaches the runs that take it" job_is_timed

# The job ends at Ctrl-C, as a server does under the verifier.
stop_server() {
	await test -e "$ROOT/serving"
	rm "$ROOT/serving"
	printf '\3' >&3
}

job_is_a_server() {
	server
	mkfifo "$ROOT/gate"
	put on/tcunlock-verify 'case $* in *--run*)
		trap "exit 1" INT; exec 4<>/gate; : >/serving; read _ <&4; esac'
	start_on_terminal try --run art --figure comfyui -- main.py
	await has_asked 1
	echo y >&3
	stop_server
	await has_asked 2
	only_measured
	echo y >&3
	stop_server
	await has_asked 3
	called "$VERIFY --json --soak=30"
	echo n >&3
	wait $!
}
add "Ctrl-C ends a server, and try asks whether to go on" job_is_a_server

bare() {
	server
	rm -r "$ROOT"/{run/systemd,sys/firmware,bin/tcunlock-verify}
	expect 0 try --yes --json
	json '.result == "full" and .left_out == ["guard", "tuning", "services", "baseline",
		"comparison", "soak"]'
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

tripped_fix_works() {
	local fix

	server
	variable "$MARKER" "state=running"
	expect 1 try --json
	fix=$(jq -r '.findings[] | select(.id == "guard-tripped").fix' out)
	# shellcheck disable=SC2086 # its words
	expect 0 ${fix#sudo tcunlock}
	expect 0 try --yes
}
add "whose fix lets it go on" tripped_fix_works

guard_is_off() {
	server
	variable "$MARKER" "state=running"
	put $SETTINGS 'options tcunlock targets=all guard=off\n'
	expect 0 try --yes --json
	json 'any(.left_out[]; . == "guard")'
	called "${INSMOD/guard=on/guard=off}"
}
add "unless the owner has switched it off" guard_is_off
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
	says kwin_wayland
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
	local command

	server 1e07
	expect 0 try --yes --json 1:0.0 --cublas lib "${JOB[@]}"
	json '.result == "reboot" and .cards[0].obstacle == "card-used" and
		.next_command == "sudo reboot"'
	command=$(jq -r .after_reboot out)
	only_measured
	settings_are 'options tcunlock targets=all guard=once'
	[ -e "$ROOT/$TICKET" ]
	sed 's/ --strict\| --json//; s/ --strict//' "$ROOT/calls" >before

	rm "$ROOT/$TICKET"
	state $CARD full unlocked confirmed
	desktop
	put calls
	(
		# shellcheck disable=SC2317 # the command calls it
		sudo() { expect 0 "${@:2}"; }
		cd /
		eval "$command"
	)
	says "sudo tcunlock enable --add $CARD"
	diff before <(head -n 2 "$ROOT/calls")
}
add "an RTX 20 gets one armed boot, and the command that it prints then compares" one_boot

named_for_one_boot() {
	server 1e07
	device $OTHER 1e07 0300 nvidia
	state $CARD full unlocked confirmed
	verifier '*' 4
	expect 1 try $CARD
	rm "$ROOT/on/tcunlock-verify"
	restart

	expect 0 try --yes $CARD
	next_boot_unlocks $CARD
	restart
	expect 1 try --json
	json '.route == "none"'

	expect 0 try --yes $CARD
	expect 0 enable --once all
	next_boot_unlocks $OTHER
	expect 0 enable all
	next_boot_unlocks $OTHER
}
add "a card that gave wrong results is let into one boot by its name, and no other" \
	named_for_one_boot

CONSOLE_FIX=etc/modprobe.d/zz-nvidia-console.conf

# One card, which shows the console and the desktop, with a driver of 570's defaults.
only_card() {
	server
	desktop
	put sys/bus/pci/devices/$CARD/boot_vga 1
	printf '.section .modinfo\n.asciz "parm=fbdev:enable (default)\\0parm=modeset:off"\n' |
		as -o "$ROOT/lib/modules/$RELEASE/updates/nvidia-drm.ko"
}

console_is_mended() {
	only_card
	converse 1 n try
	says /$CONSOLE_FIX
	never_says dark-console
	[ ! -e "$ROOT/$CONSOLE_FIX" ]
	nothing_is_armed

	converse 0 y try
	[ -e "$ROOT/$TICKET" ]
	finds_no dark-console
}
add "the console's fix is a part of the plan" console_is_mended
add "but not if the kernel's line would overrule it" diverted none console \
	'rm -r "$ROOT"; set_up_case; only_card; put proc/cmdline nvidia-drm.fbdev=0'

# gives_up COMMAND: run it while the baseline is measured.
gives_up() {
	only_card
	mkfifo "$ROOT/gate"
	put on/tcunlock-verify 'exec 4<>/gate; echo $PPID >/tool; read _ <&4'
	start_on_terminal try --yes
	await test -s "$ROOT/tool"
	eval "$1"
	await has_ended "$(cat "$ROOT/tool")"
	echo 1<>"$ROOT/gate"
	nothing_is_armed
	[ ! -e "$ROOT/$CONSOLE_FIX" ]
}
add "Ctrl-C leaves no boot armed" gives_up 'printf "\3" >&3'
add "nor does a hang-up" gives_up 'kill -KILL $!'

armed_before() {
	server
	expect 0 enable --once
	converse 1 n try
	says "sudo tcunlock disable"
}
add "after a No, it tells of a boot that an earlier command armed" armed_before

boot_in_vain() {
	server 1e07
	put etc/modprobe.d/no.conf 'blacklist tcunlock\n'
	expect 1 try --yes --json
	json '.result == "unchanged" and any(.findings[]; .id == "blacklisted")'
	ran_nothing
}
add "it asks for no reboot that would unlock nothing" boot_in_vain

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
	expect 2 try --match x
	expect 2 try --repeat 3
	server
	expect 1 try --yes 09:00.0
	complains 0000:09:00.0
}
add "wrong usage" usage

run_cases
