#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The tool, the loader and the real modprobe agree on the settings, and no slip widens them.
# shellcheck disable=SC2016 # for jq

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "$0")/machine.sh"

ON='options tcunlock targets=all guard=on\n'
TRIAL='options tcunlock targets=01:00.0 guard=once dry_run=1\n'

# With no firmware, which doctor would be slow to check. So enable needs --force.
bare_machine() {
	common_files
	device $CARD "${1:-1e04}"
	variable "$TICKET" '1\n'
}

# boot_is loads|idle|refused: by the loader, and by doctor's word.
boot_is() {
	local got=refused

	if run_loader; then
		[ -s loaded ] && got=loads || got=idle
	else
		[ ! -e loaded ]
		grep -q 'no card is unlocked, because' loader.err
	fi
	[ $got = "$1" ] || fail "$got, not $1, for $(cat -A "$ROOT"/etc/modprobe.d/*)"

	expect 1 doctor --json
	json --arg want "$1" '$want == if any(.findings[]; .id == "settings-invalid")
		then "refused" elif .enabled then "loads" else "idle" end'
}

# each ANSWER TEXT...
each() {
	local text

	bare_machine
	for text in "${@:2}"; do
		echo "$text"
		put $SETTINGS "$text"
		boot_is "$1"
	done
}
add "settings that load, as the first release wrote them and as people do" each loads \
	"# 'tcunlock enable' and 'tcunlock disable' keep this file. You may add lines.\n$TRIAL" \
	'\xef\xbb\xbf# mine\r\n\r\noptions tcunlock guard=on\r\n' \
	' options\ttcunlock \\\n "guard=once" targets="01:00.0" dry-run resume=N' \
	"$ON"'options tcunlock targets=01:00.0 guard=on\noptions other safeguard=1\nblacklist x\n' \
	'# a backslash \\\\\n'"$ON\0\0"
add "settings that are no opt-in" each idle '' 'options other safeguard=1\n' \
	'options tcunlock hibernate=1\n# guard=on' '# goes on \\\n'"$ON" \
	"${ON}blacklist tcunlock # until\r\n"
add "a slip in an option unlocks nothing" each refused \
	"${ON}options tcunlock "{dryrun=1,target=01:00.0,hibernate=always,'resume=0,dry_run=1'} \
	'options tcunlock guard=on '{'targets=01:00.0, 02:00.0',targets=,"targets='01:00.0'",'dry_run = 1'} \
	'options tcunlock targets=01:00.0 guard=on # was targets=all guard=off\n' \
	'options tcunlock '{safeguard=1,guard=onec,'guard="on'} \
	"${TRIAL}options tcunlock "{targets=all,guard=on,dry_run=0}
add "nor does a slip in a line" each refused \
	"$ON"{'option tcunlock','options tcunlok','options "tcunlock"',options}' dry_run=1' \
	"$ON"{dry_run=1,'options tcunlock.resume=0','blacklist "tcunlock"'}
add "nor the way that the file was saved" each refused \
	"${ON}blacklist tcunlock\r\n" '\xef\xbb\xbfoptions tcunlock dry_run=1\n'"$ON" \
	'options tcunlock guard=on \\\r\n dry_run=1\r\n' '# mine\roptions tcunlock guard=on\r' \
	'\0\0\0\0' "$(echo -n 'options tcunlock guard=once' | sed 's/./&\\0/g')"

other_files() {
	bare_machine
	put $SETTINGS "$TRIAL"
	put "etc/modprobe.d/zz old; it's.conf" "$ON"
	boot_is refused
	bash -c "sudoedit() { echo \"\$1\"; }; sudo() { :; }
		$(jq -r '.findings[] | select(.id == "settings-invalid").fix' out)" >edited
	[ "$(cat edited)" = "/etc/modprobe.d/zz old; it's.conf" ]

	mv "$ROOT"/etc/modprobe.d/{zz*,a.conf}
	put etc/modprobe.d/a.conf 'options tcunlock targets=all hibernate=1'
	boot_is loads
	put proc/cmdline 'ro tcunlock.dryrun=1'
	finds blocker settings-invalid
	says "command line"
}
add "another file cannot lift a limit, and its name stays text in the fix" other_files

every_parameter() {
	local name

	bare_machine
	sed -nE 's/^module_param(_named)?\(([a-z_]+),.* bool,.*/\2/p' "$TOP"/module/*.c >names
	grep -qx resume names
	while read -r name; do
		put $SETTINGS "${ON}options tcunlock $name=1"
		# Those are the loader's to give, and a value in the file would be overridden.
		if [ "$name" = together ] || [ "$name" = background ]; then
			boot_is refused
		else
			boot_is loads
		fi
	done <names
}
add "each of the module's switches is known" every_parameter

opted_in() {
	bare_machine
	rm "$ROOT/$SETTINGS"
	! loader opted-in || fail "with no settings"
	expect 0 disable
	! loader opted-in || fail "after only a disable"
	expect 0 enable --force
	loader opted-in
	expect 0 disable
	loader opted-in
	expect 0 disable --forget
	! loader opted-in || fail "after uninstalling"
}
add "the hooks are told of an opt-in from the first enable to the uninstalling" opted_in

only_libc() {
	[ "$(readelf -d "$TCU_BUILD/load" | grep -oP 'NEEDED.*\[\K[^.]+')" = libc ]
}
add "the loader needs only libc" only_libc

kept_for_the_owner() {
	bare_machine
	put $SETTINGS 'options tcunlock guard=on dryrun=1 targets=01:00.0 targets=all\n# \\\\\n'
	expect 1 enable
	says '"dryrun=1" is not a valid option'
	expect 0 enable --force
	says "unlocks no card"
	sed -i 's/dryrun=1//' "$ROOT/$SETTINGS"
	boot_is refused
	grep -qxF "# \\\\" "$ROOT/$SETTINGS"
}
add "enable does not guess at a slip" kept_for_the_owner

not_text() {
	bare_machine
	printf %b "$TRIAL" | iconv -t UTF-16 | tee before >"$ROOT/$SETTINGS"
	boot_is refused
	expect 0 report
	says "not plain text"
	expect 1 enable --force
	complains "name the cards again"
	expect 0 disable
	cmp before "$ROOT/$SETTINGS.damaged"
	boot_is idle
	expect 0 enable --force --json
	json '.targets == "none"'
}
add "a file that is not text stops no command, and is not lost" not_text

# advice_keeps_trial COMMAND...: every enable that doctor then prints.
advice_keeps_trial() {
	local fix

	bare_machine 2560
	put $SETTINGS "$TRIAL"
	"$@"
	expect 1 doctor --json
	jq -r '.findings[].fix' out | sed -n 's/ *#.*//; s/^sudo tcunlock enable//p' >fixes
	[ -s fixes ]
	while read -r fix; do
		# shellcheck disable=SC2086 # its options
		run_program enable --force $fix >out || true
		loader_loads
		grep -q 'targets=01:00.0 guard=once dry_run=1' loaded || fail "after enable $fix"
	done <fixes
}
add "doctor's commands keep a trial a trial: one that is over" advice_keeps_trial \
	eval 'rm "$ROOT/$TICKET"'
add "one that was disabled" advice_keeps_trial expect 0 disable
add "one that an editor spoilt" advice_keeps_trial put $SETTINGS "\xef\xbb\xbf$TRIAL"

run_cases
