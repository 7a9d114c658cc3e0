#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# tcunlock status, on mock sysfs trees.

# shellcheck source=tests/selftests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

FIRST=0000:01:00.0
SECOND=0000:0a:00.0

module() {
	mkdir -p "$ROOT/sys/module/tcunlock/parameters"
	echo "$1" >"$ROOT/sys/module/tcunlock/parameters/targets"
}

# record ADDRESS RATE OUTCOME REASON [NAME=VALUE...]
record() {
	local folder=$ROOT/sys/class/tcunlock/$1 pair

	mkdir -p "$folder"
	for pair in "rate=$2" "outcome=$3" "reason=$4" file= gsp_image= step= detail= "${@:5}"; do
		echo "${pair#*=}" >"$folder/${pair%%=*}"
	done
}

# one_card DRIVER RATE OUTCOME REASON [NAME=VALUE...]
one_card() {
	module all
	device $FIRST 2206 0300 "$1"
	record $FIRST "${@:2}"
}

unlocked() {
	one_card nvidia full unlocked confirmed gsp_image=gsp-610.43.03.bin step=confirm detail=fine
	expect 0 status
	says "$FIRST  GeForce RTX 3080"
	grep -qx '  rate: *full' out
	grep -qx '  outcome: *unlocked' out
	never_says "next step"
	never_says "GSP image"
	expect 0 status --json
	json '.ok and .module_loaded and .targets == "all" and .error == null'
	json '.cards[0] | del(.explanation) == {address: "0000:01:00.0", device_id: 8710,
		name: "GeForce RTX 3080", supported: true, targeted: true, profile: "ampere",
		choice: "wanted", last_failure: null, last_wrong_results: null,
		driver: "nvidia", rate: "full", outcome: "unlocked", reason: "confirmed",
		detail: "fine", lost: false, step: "confirm", file: null,
		gsp_image: "gsp-610.43.03.bin", files_installed: false, next_step: null}'
}
add "an unlocked card" unlocked

# state STATUS TEXT DRIVER RATE OUTCOME REASON [NAME=VALUE...]
state() {
	one_card "${@:3}"
	expect "$1" status
	says "$2"
	[[ $2 == *"lost since" ]] || never_says "lost since"
	expect "$1" status --json
	json ".ok == ($1 == 0) and .cards[0].lost == (\"$2\" | endswith(\"lost since\")) and
		.ok == (.cards[0].next_step == null)"
}
add "already full" state 0 "no firmware was started" "" full already-full found-full
add "lost" state 1 "unlocked, lost since" nvidia capped unlocked confirmed
add "partly lost" state 1 "unlocked, lost since" nvidia partial unlocked confirmed
add "found full, then lost" state 1 "already full, lost since" \
	nvidia capped already-full found-full
add "asleep is neither full nor lost" state 1 "powered down" nvidia asleep unlocked confirmed
add "unknown is neither full nor lost" state 1 "not known" nvidia unknown unlocked confirmed
add "skipped, yet at full rate" state 0 "full rate now" nvidia full skipped driver-bound
add "a failure leaves the card usable" state 1 "usable" "" capped failed booter-timeout
add "the driver that won is named" state 1 "The driver nouveau had" \
	nouveau capped skipped driver-bound
add "the driver that won has left" state 1 "A driver had" "" capped skipped driver-bound
add "vfio-pci came first" state 1 "inside the guest" vfio-pci unknown skipped driver-bound
add "unlocked, then passed through" state 1 "inside the guest" vfio-pci unknown unlocked confirmed

passed_through() {
	one_card vfio-pci unknown unlocked confirmed
	expect 1 status
	grep -qx '  outcome: *not known while vfio-pci holds it' out
	says "may have powered it off"
}
add "a card that vfio-pci may have powered off is not called unlocked" passed_through
add "a card that was lost under its driver" state 1 "its driver still has it" \
	nvidia unknown needs-power-off card-lost
add "a card that was lost with no driver" state 1 "drivers are kept away" \
	"" unknown needs-power-off card-lost
add "the file is named" state 1 "tcunlock/ampere/payload.bin" \
	"" capped skipped payload-wrong file=tcunlock/ampere/payload.bin
add "the module's own sentence is shown" state 1 "mailbox 0x91" \
	"" capped failed booter-error "detail=mailbox 0x91"
add "the 570.144 image is pointed out" state 0 "gsp-570.144.bin is in use" \
	nvidia full unlocked confirmed gsp_image=gsp-570.144.bin
add "needs-power-off is bad even at full rate" state 1 "switch its power off" \
	"" full needs-power-off reset-failed
add "needs-power-off with a later module's reason" state 1 "switch its power off" \
	"" unknown needs-power-off melted
add "a later module's words" state 1 "reason is 'moon-phase'" "" turbo postponed moon-phase

# "KEYWORD OUTCOME" for each reason that the module can give.
all_reasons() {
	sed -n 's/.*{ "\(.*\)", TCU_OUTCOME_\(.*\) },$/\1 \2/p' "$TOP/module/logic/result.c" |
		tr 'A-Z_' 'a-z-'
}

every_reason() {
	local keyword outcome address bus=0

	module all
	while read -r keyword outcome; do
		bus=$((bus + 1))
		address=$(printf 0000:%02x:00.0 $bus)
		device "$address" 2206
		record "$address" capped "$outcome" "$keyword"
	done < <(all_reasons)
	[ "$bus" = "$(grep -c $'^\tTCU_REASON_.*,' "$TOP/module/logic/result.h")" ]

	expect 1 status --json
	json "[.cards[].explanation] | unique | length == $bus"
	json 'all(.cards[]; (.explanation | test("^[A-Z].{20}")) and (.next_step | length > 20))'
	never_says "too old"

	sed -i 's/^failed$/needs-power-off/' "$ROOT"/sys/class/tcunlock/*/outcome
	expect 1 status --json
	json '[.cards[] | select(.outcome == "needs-power-off").next_step] |
		length > 1 and all(contains("switch its power off"))'
}
add "every reason has its own words and a next step" every_reason

odd_values() {
	one_card "" "" "" "" "file=$UGLY_NAME"
	expect 1 status
	says "$UGLY_ESCAPED"
	expect 1 status --json
	json '.cards[0] | .rate == "unknown" and .outcome == null and .file == env.UGLY_ESCAPED'
}
add "empty and unprintable values" odd_values

# targets VALUE STATUS TEXT: the first card is capped, the second full.
targets() {
	module "$1"
	device $FIRST 1e04
	record $FIRST capped skipped not-targeted
	device $SECOND 2684
	record $SECOND full unlocked confirmed
	device 0000:0b:00.0 1d10
	expect "$2" status
	says "$3"
}
add "every targeted card counts" targets all 1 "1 of 2"
add "an untargeted card does not" targets 0A:00.0 0 "1 of 1"
add "a list of targets" targets $SECOND,01:00.0 1 "1 of 2"
add "targets=none" targets none 1 "No supported card is targeted"
add "only an unsupported card is targeted" targets 0b:00.0 1 "No supported card is targeted"
add "a target that is not there" targets 0a:00.0,0c:00.0 1 "0000:0c:00.0 is targeted, but"
add "targets that cannot be parsed count as all" targets "0a:00.0,ada" 1 "1 of 2"

no_card() {
	module all
	expect 1 status
	says "No supported card is present"
	device $FIRST 1d10 0302
	expect 1 status --json
	json '.summary == "No supported card is present." and .cards[0].rate == null'
}
add "no supported card" no_card

no_record() {
	module all
	device $FIRST 2206
	expect 1 status
	says "no record of this card"
}
add "a card that the module does not list" no_record

later_card() {
	module all
	device $FIRST 2b85
	record $FIRST capped skipped wpr2-up profile=later
	expect 1 status --json
	json '.cards[0] | .supported and .targeted and .profile == "later" and .rate == "capped"'
}
add "a card that only a later module knows" later_card

not_loaded() {
	device $FIRST 1e04 0300 nvidia
	expect 1 status
	says "module is not loaded"
	says "firmware import"
	expect 1 status --json
	json '.module_loaded == false and (.cards[0] | .profile == "turing" and .targeted and
		.driver == "nvidia" and .rate == "unknown" and .files_installed == false)'

	install_by_hand turing
	expect 1 status
	grep -qx '  files: *installed' out
	never_says "firmware import"

	damage "$STORE/turing/payload.bin" 9
	expect 1 status --json
	json '.cards[0].files_installed == false'
}
add "without the module" not_loaded

installed_since() {
	module all
	device $FIRST 1e04
	record $FIRST capped skipped payload-missing
	expect 1 status
	says "firmware import"
	install_by_hand turing
	expect 1 status
	never_says "firmware import"
}
add "files that were installed after the attempt" installed_since

large_files_unread() {
	device $FIRST 1e04
	install_by_hand turing
	damage "$STORE/turing/gsp-570.144.bin" 9
	expect 1 status --json
	json '.cards[0].files_installed'
	truncate -s -1 "$STORE/turing/gsp-570.144.bin"
	expect 1 status --json
	json '.cards[0].files_installed == false'
}
add "the GSP image is judged by its size alone" large_files_unread

unprivileged() {
	one_card nvidia full unlocked confirmed
	chmod -R a-w "$ROOT"
	obey_modes
	expect 0 status
	[ ! -s err ]
}
add "read access is enough" unprivileged

run_cases
