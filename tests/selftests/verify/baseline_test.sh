#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# Baselines: which are kept, where, and which is compared with.
# shellcheck disable=SC2016 # jq's variables
# shellcheck source=tests/selftests/verify/lib.sh
. "$(dirname "$0")/lib.sh"

# What release 0.1.0 left in its state folder, after a run on $SMALL with --size 256.
RELEASED=$TOP/tests/selftests/verify/format-1-baseline.json

# The sanitizers double the cost of a run, so only the cases with many files have them.
SANITIZED=$VERIFY
VERIFY=$TCU_BUILD/tcunlock-verify

# As the first run would leave it, but at a fraction of the cost.
good_baseline() {
	mkdir -p "$STATE"
	jq '.cards[0] |= (.tag = "0001" | .time = "2026-01-01T00:00:00Z")' "$RELEASED" \
		>"$STATE/capped-$ADDRESS.json"
}

# capped [SETTINGS [ARGUMENT...]], and the same for an unlocked card.
capped() {
	on "$SMALL${1:+,$1}" 1 --size 256 "${@:2}"
}

unlocked() {
	on "$SMALL,capped=none${1:+,$1}" 0 --size 256 --json "${@:2}"
}

# The GEMM gain is 2x and the unlock's, and nothing is flagged.
compares_cleanly() {
	json '.comparisons[0] | .differences == [] and
		(.figures[-1] | .kind == "gemm" and .gain_from == "unlock" and (.gain - 2 | fabs) < 0.02)'
}

# survives SETTINGS: of a later capped run.
survives() {
	good_baseline
	capped "$1"
	unlocked
	compares_cleanly
}

only_a_disturbed_one() {
	capped nvml=unsupported,busy=60
	unlocked nvml=unsupported
	json '[.comparisons[0].figures[] | select(.kind == "gemm").gain_from] == ["other", "doubtful"]'
}

matching_conditions() {
	good_baseline
	capped limit=250,gemm=2
	unlocked limit=250,gemm=2
	compares_cleanly
	unlocked
	compares_cleanly
}

latest_good() {
	good_baseline
	capped clock=1500
	capped clock=1600,compute=1
	on "$SMALL,clock=1400" 1 --size 128
	unlocked
	json '.comparisons[0].differences[0].text | startswith("The clock differs: 1500 MHz before")'
}

# crowd EDIT: 15 copies of the baseline, each later than the last, with that edit of copy $n.
crowd() {
	local number=0 copy

	jq -c ". as \$run | range(15) as \$n | \$run | .cards[0] |= (.time += \"\\(\$n + 10)\" | $1)" \
		"$STATE/capped-$ADDRESS.json" | while read -r copy; do
		number=$((number + 1))
		echo "$copy" >"$STATE/capped-$ADDRESS-$number.json"
	done
}

# bounded EDIT NUMBER: the seventeenth run takes the place of that copy.
bounded() {
	good_baseline
	crowd "$1"
	VERIFY=$SANITIZED capped gemm=2
	[ "$(find "$STATE" -name 'capped-*' | wc -l)" = 16 ]
	[ ! -e "$STATE/capped-$ADDRESS-$2.json" ]
}

twins_change_places() {
	on "$SMALL,serial=1 $SMALL,serial=2,clock=1200" 1 --size 256
	on "$SMALL,serial=2,clock=1200,capped=none $SMALL,serial=1,capped=none" 0 --size 256 --json
	json '[.comparisons[].differences] == [[], []]'
	unlocked serial=3
	json '.comparisons == []'
}

from_release() {
	install -D "$RELEASED" "$STATE/capped-$ADDRESS.json"
	capped compute=1,gemm=2
	says "A good one from before is still kept"
	capped name=Another
	VERIFY=$SANITIZED unlocked
	compares_cleanly
	cmp "$RELEASED" "$STATE/capped-$ADDRESS-2.json"

	unlocked address=0000:05:00.0 --quick
	json '.comparisons[0].before == "capped"'
}

# poor REASON SETTINGS [ARGUMENT]
poor() {
	capped "${@:2}"
	says "This run is a poor baseline: $1. Measure again before you unlock"
}

strict() {
	capped '' --strict
	on "$SMALL,compute=1" 5 --size 256 --strict
	on "$SMALL" 5 --strict --run idle -- true
	XDG_STATE_HOME=$PWD/log on "$SMALL" 5 --size 256 --strict
	unlocked compute=1 --strict
}

no_gemms() {
	poor "it has no GEMM figures" '' --quick
	on "$SMALL,capped=none" 0 --size 256
	says "The first run has no GEMM figures."
	says "this does not show what real work gains"
}

none_found() {
	on "$SMALL,capped=none" 0 --quick
	says "No baseline: there is no capped run of this card in $STATE/"
	on "$SMALL,slow=int8:50" 3 --quick --json
	json '.baseline_remarks[0].text | endswith("this run cannot be one.")'
}

cannot_keep() {
	XDG_STATE_HOME=$PWD/log capped
	says "could not be kept as a baseline"
}

with_and_without_sudo() {
	with_a_user
	through_sudo
	capped
	[ -z "$(find user ! -user nobody)" ]
	[ ! -e home ]
	never_says baseline
	launcher=("${AS_USER[@]}")
	unlocked
	compares_cleanly

	capped name=Second
	through_sudo
	unlocked name=Second
	compares_cleanly
	launch "$TCU_BUILD/tcunlock" report >out
	says "- name: Second"
}

roots_own_from_release() {
	with_a_user
	through_sudo
	install -D "$RELEASED" "home/.local/state/tcunlock/capped-$ADDRESS.json"
	unlocked
	compares_cleanly
}

# As with "sudo -E", and then with "su -m".
users_variables() {
	with_a_user
	capped '' --quick
	[ ! -e user/.local ]
	SUDO_USER=nobody HOME=$PWD/user capped '' --quick
	[ -s user/.local/state/tcunlock/last.json ]
	[ -z "$(find user ! -user nobody)" ]
}

users_link() {
	with_a_user
	mkdir roots
	install -d -o nobody user/.local user/.local/state
	ln -s "$PWD/roots" user/.local/state/tcunlock
	through_sudo
	capped '' --quick
	[ -z "$(ls -A roots)" ]
}

add "a baseline survives a run beside a game" survives graphics=1,busy=60
add "and one that only the control shows to be disturbed" survives nvml=unsupported,busy=60
add "and another model in its slot" survives name=Another
add "and a twin in its slot" survives serial=2,gemm=2
add "a disturbed baseline gives no gain of the unlock's" only_a_disturbed_one
add "the latest good run of the same size is compared with" latest_good
add "and of the same power limit" matching_conditions
add "the history is bounded: the oldest poor run goes" bounded \
	'if $n == 6 or $n == 9 then .gemm = [] else . end' 7
add "or else the oldest" bounded 'if $n == 3 then .time = "2025" else . end' 4
add "twins that change places keep their baselines" twins_change_places
add "a baseline from 0.1.0 serves, and is never rewritten" from_release
add "a baseline beside another job is poor" poor "other programs were using the card" compute=1
add "so is one of an overheated card" poor "the card slowed down to protect itself" reasons=20
add "or one without GEMMs, which the comparison says too" no_gemms
add "--strict gives a poor baseline a status of its own" strict
add "no baseline, and where it was looked for" none_found
add "a baseline that cannot be kept" cannot_keep
add "runs with and without sudo share a folder, which the report finds" with_and_without_sudo
add "under sudo, root's baseline from 0.1.0 serves too" roots_own_from_release
add "root leaves nothing of its own in a user's folder" users_variables
add "nor does it write through a user's link" users_link
run_cases
