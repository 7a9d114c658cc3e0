#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# tcunlock report.

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "$0")/machine.sh"

export HOME=/root
unset XDG_STATE_HOME
RECORD=.local/state/tcunlock/last.json

failure() {
	local pair

	machine 1e04
	put sys/module/tcunlock/version '0.1.0\n'
	put sys/module/tcunlock/parameters/guard 'on\n'
	put sys/module/nvidia/version '595.45.04\n'
	put etc/os-release 'PRETTY_NAME="Some Linux 1"\n'
	for pair in rate=capped outcome=failed reason=booter-error step=booter timings/fwsec=812 \
		timings/booter=5021 timings/selectors=0 registers_before/gate=0xffffff8f \
		registers_firmware/gate=0xffffff8e 'detail=mailbox 0x89'; do
		put "sys/class/tcunlock/$CARD/${pair%=*}" "${pair#*=}\n"
	done

	expect 0 report
	for pair in "## $CARD, GeForce RTX 2080 Ti" "- PCI id: 10de:1e04" "- profile: turing" \
		"- NVIDIA driver: 595.45.04" "- distribution: Some Linux 1" "guard=on" \
		"- detail: mailbox 0x89" "| fwsec | 812 |" "| booter | 5021 | failed here |" \
		"| selectors | 0 | not run |" "| gate | 0xffffff8f | 0xffffff8e |" \
		"- note [file-unproven]" "There is no record"; do
		says "$pair"
	done
	mv out text
	expect 0 report --json
	jq -r '.lines[]' out | cmp - text
}
add "a failure: the step, its time, the registers, versions and findings" failure

record() {
	put "$1" '{"format": 1, "host": "secret", "cards": [{"address": "0000:01:00.0",
		"serial": "secret", "name": "'"$2"'", "compute_capability": "8.6", "sm_count": 82,
		"verdict": "full", "tf32_override": "secret", "modes": {
			"fp16_fp16": {"flop_per_sm_clock": 1022.1},
			"bf16_fp32": {"flop_per_sm_clock": 511.7}},
		"gemm": [{"mode": "bf16_fp32", "size": 4096, "tflops": 70,
			"conditions": {"throttle_reasons": ["power-cap"]}}]}],
		"written_by": "tcunlock-verify 0.0.1"}'
}

whose_record() {
	machine 1e04
	record root/$RECORD "Root's card"
	record home/alice/$RECORD "The user's card"
	record state/tcunlock/last.json "Another card"
	put etc/passwd 'alice:x:1000:1000::/home/alice:/bin/sh\n'
	expect 0 report
	says "- name: Root's card"
	says "- modes bf16_fp32: verdict capped, flop_per_sm_clock 511.7"
	says "- verdict: capped"
	says "- written by: tcunlock-verify 0.0.1"
	says "throttle_reasons: power-cap"
	SUDO_USER=alice expect 0 report
	says "The user's card"
	never_says alice
	XDG_STATE_HOME=/state expect 0 report
	says "Another card"
}
add "the verifier's record is the invoking user's" whose_record

# Without --root, since only then do the files' owners mean anything.
owner() {
	[ "$EUID" = 0 ] || skip "not root"
	record private.json secret
	mkdir -p state/tcunlock
	ln -s "$ROOT/private.json" state/tcunlock/last.json
	SUDO_USER=nobody XDG_STATE_HOME=$PWD/state ROOT=/ expect 0 report
	says "The last record is unreadable"
	never_says secret
	chown nobody "$ROOT/private.json"
	SUDO_USER=nobody XDG_STATE_HOME=$PWD/state ROOT=/ expect 0 report
	says "- name: secret"
}
add "under sudo, a link to another user's file is not followed" owner

many_cards() {
	machine 1e04
	jq '.cards |= [limit(64; repeat(.[0]))]' "$TOP/tests/selftests/verify/format-1.json" >many
	install -D many "$ROOT/root/$RECORD"
	expect 0 report
	says "more cards"
	(($(wc -l <out) < 500))
}
add "a record of very many cards is cut, and says so" many_cards

identifiers() {
	machine 1e04
	put etc/hostname secret
	put proc/cmdline 'root=UUID=secret module_blacklist=tcunlock'
	put sys/class/dmi/id/board_serial secret
	put etc/kernel/entry-token 'private-pc\n'
	image nvidia
	install -D "$ROOT/$IMAGE" "$ROOT/efi/private-pc/$RELEASE/initrd"
	record root/$RECORD 'GPU-01234567-89ab-cdef-0123-456789abcdef in /home/secret/x'
	expect 0 report
	never_says secret
	never_says 01234567
	never_says private-pc
	says "/efi/(removed)/$RELEASE/initrd"
	says "[blacklisted]"
}
add "no personal identifiers" identifiers

markup() {
	machine 1e04
	# shellcheck disable=SC2016 # Markdown's quotes
	record root/$RECORD '\\u001b[2J\\n# Forged <img src=x> ![a](b) `c` @d _e_ ~f~ $g$ h://i'
	expect 0 report
	says Forged
	! grep -qE $'\e|^# Forged|<img|\\]\\(|`|@|_e_|~f|[$]g|://' out || fail "markup got through"
}
add "a record's text is only ever text" markup

# bad_record COMMAND...: it gets the file's path.
bad_record() {
	machine 1e04
	record root/$RECORD secret
	"$@" "$ROOT/root/$RECORD"
	expect 0 report
	says "The last record is unreadable"
	never_says secret
}
make_fifo() {
	rm "$1"
	mkfifo "$1"
}
add "a record that is cut off" bad_record truncate -s -5
add "a record that is too large" bad_record perl -pi -e 's/^/" " x 400000/e'
add "a record of a later format" bad_record sed -i 's/"format": 1/"format": 2/'
add "a record that is a FIFO" bad_record make_fifo

wrong_kept() {
	machine 1e04
	HOME=/root expect 0 report
	never_says "Last wrong results"
	record root/$RECORD "Right"
	record "root/${RECORD/last/wrong}" "Wrong"
	HOME=/root expect 0 report
	sed -n '/Last wrong results/,$p' out | grep Wrong
}
add "a wrong result is reported after later runs" wrong_kept

run_cases
