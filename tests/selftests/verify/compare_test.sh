#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# Before and after: what is remembered, and how it is shown.
# shellcheck disable=SC2016 # jq's variables
# shellcheck source=tests/selftests/verify/lib.sh
. "$(dirname "$0")/lib.sh"

UNLOCK='.modes.bf16_fp32.flop_per_sm_clock = 1022.4'
GEMM='.driver = "550.1" | .cublas = "12.4.5" | .gemm = [{mode: "bf16_fp32", size: 4096, tflops: 70,
	spread: 0.04, conditions: {sm_clock_mhz: 1800, power_w: 300, power_limit_w: 350,
	memory_clock_mhz: 9500, other_compute_processes: 0, other_graphics_processes: 0,
	throttle_reasons: []}}] | .gemm += [.gemm[0] | .mode = "fp16_fp16" | .tflops = 140]'

# pair EDIT [ARGUMENT...]: compare a capped record with an unlocked one that has this edit.
pair() {
	record "$GEMM" >before.json
	record "$GEMM | $UNLOCK | $1" >after.json
	expect 0 --compare before.json after.json "${@:2}"
}

unasked() {
	on "$SMALL" 1 --size 256
	never_says "Before and after"
	cp "$STATE/capped-$ADDRESS.json" baseline
	on "$SMALL,capped=none" 0 --size 256
	says "Before and after: capped, then full"
	on "$SMALL,capped=none" 0 --size 256 --json
	json '[.comparisons[0].figures[] | [.kind, .mode, .changed, (.gain | round)]] == [
		["mma", "fp16_fp16", false, 1], ["mma", "int8", false, 1], ["mma", "fp16_fp32", true, 2],
		["gemm", "fp16_fp16", false, 1], ["gemm", "fp16_fp32", true, 2]]'
	cmp baseline "$STATE/capped-$ADDRESS.json"
}

latest_capped_run() {
	on "$SMALL,clock=1500" 1 --quick
	on "$SMALL,clock=1600" 1 --size 256
	says "capped, then capped"
	on "$SMALL,clock=1700" 1 --size 256

	# This one has less to say, and must not cost the owner the GEMM figures.
	on "$SMALL,clock=1800" 1 --quick
	expect 1 --show "$STATE/capped-$ADDRESS.json" --json
	card '.conditions.sm_clock_mhz == 1700'
}

each_card_its_own() {
	on "$SMALL,name=A $SMALL,name=B,capped=none" 1 --quick
	on "$SMALL,name=A,capped=none $SMALL,name=B,capped=none" 0 --quick --json
	json '[.comparisons[].address] == ["0000:01:00.0"]'
	on "$SMALL,name=C,capped=none" 0 --quick --json
	json '.comparisons == []'
}

bad_state() {
	local baseline=$STATE/capped-$ADDRESS.json

	mkdir -p "$STATE"
	echo '{"format": 2}' | tee newer >"$baseline"
	on "$SMALL" 1 --quick
	complains "needs a newer tcunlock-verify"
	cmp newer "$baseline"

	echo '{' >"$baseline"
	on "$SMALL" 1 --quick
	complains "damaged record"
	expect 1 --show "$baseline"

	XDG_STATE_HOME=$PWD/newer on "$SMALL,capped=none" 0 --quick
	complains "cannot remember this run"
}

state_at_home() {
	mkdir home
	XDG_STATE_HOME=relative HOME=$PWD/home on "$SMALL" 1 --quick
	[ -s home/.local/state/tcunlock/last.json ]
	[ ! -e relative ]
}

named_before() {
	on "$SMALL,clock=1500" 1 --quick --save before.json
	on "$SMALL,clock=1700" 1 --quick
	on "$SMALL,capped=none,clock=1700" 0 --quick --compare before.json
	says "The clock differs: 1500 MHz before, 1700 MHz after."
}

# gain EDIT ANSWER TEXT: against 70 TFLOPS, from a record that has only a spread, of 4%.
gain() {
	pair ".gemm[0] |= ($1)" --json --svg picture.svg
	json --arg answer "$2" --arg text "$3" '.comparisons[0].figures[-2] |
		(.answer // "") == $answer and (.advice != null) == ($answer == "unclear") and
		[.gain_low, .gain_high | values] == [$text | scan("[0-9.]+(?= to |[)])") | tonumber]'
	grep -qF "after, $3<" picture.svg
	expect 0 --compare before.json after.json
	[ "$(grep -A 1 'BF16/FP32 4096  before .*#' out | sed -n '2s/.*# *//p')" = "$3" ]
	[ "$2" != unclear ] || { says "measure again" && grep -qF "measure again" picture.svg; }
}

unsteady() {
	on "$SMALL,jitter=100,slow=fp16_fp32:91" 1 --size 256
	on "$SMALL,jitter=100" 1 --size 256 --json
	card '.gemm[1] | .spread > 0.13 and .uncertainty > 0.002 and .uncertainty < 0.03'
	json '[.comparisons[0].figures[] | select(.kind == "gemm").changed] == [false, true]'
}

# flagged EDIT NAME TEXT
flagged() {
	pair "$1" --json
	json "[.comparisons[0].differences[].name] == [\"$2\"]"
	expect 0 --compare before.json after.json
	says "$3"
}

# gain_from SOURCE TEXT EDIT [DIFFERENCE]: of the BF16 GEMM, which rises from 70 to 126.
gain_from() {
	pair ".gemm[0].tflops = 126 | $3" --json --svg picture.svg
	json ".comparisons[0].figures[-2].gain_from == \"$1\""
	json "[.comparisons[0].differences[].name] | join(\" \") == \"${4:-}\""
	without_intervals picture.svg | grep -F "after, $2<"
	expect 0 --compare before.json after.json
	without_intervals out | grep -E "after .*  $2\$"
}

# Nothing was unlocked between these two.
faster_clock() {
	record "$GEMM" >before.json
	record "$GEMM | .gemm[].tflops *= 1.2" >after.json
	expect 1 --compare before.json after.json --json
	json '[.comparisons[0].figures[].gain_from] == [null, null, "other", "other"]'
	expect 1 --compare before.json after.json
	without_intervals out | grep -F "1.20x, not from the unlock"
}

# doubtful_before EDIT: the same gain, from a first run with that edit.
doubtful_before() {
	pair '.gemm[0].tflops = 126'
	record "$GEMM | $1" >before.json
	expect 0 --compare before.json after.json
	without_intervals out | grep -F "1.80x, doubtful"
}

kept_from_save() {
	pair .
	cp before.json copy
	ln -s before.json link.json
	expect 2 --compare before.json --save link.json
	complains "--save would overwrite a record, before.json"
	expect 2 --compare link.json after.json --save before.json
	expect 2 --show before.json --device "$ADDRESS" --save before.json
	cmp before.json copy
	[ ! -s log ]
}

nothing_to_flag() {
	pair '.gemm[0] |= (.tflops = 135 | .conditions.sm_clock_mhz = 1785)'
	never_says differs
	never_says "did not"
	says 1.93x
}

lags() {
	pair '.gemm[0] |= (.tflops = 68 | .conditions.power_w = 346)'
	says "The instruction rate doubled and these did not"
	says "after  1800 MHz, 346 W, limit 350 W, not throttled"
	never_says "throttled by"
	pair '.gemm[0].conditions.throttle_reasons = ["power-cap"]'
	says "after  1800 MHz, 300 W, limit 350 W, throttled by power-cap"
	pair 'del(.gemm[0].conditions)'
	says "after  none recorded"
}

other_cards() {
	pair '.address = "05:00.0"'
	says "capped, then full"
	record '.name = "Another"' >before.json
	expect 2 --compare before.json after.json
	complains "before.json has none of these cards"

	# Which of two twins has moved is anybody's guess.
	record '., .address = "02:00.0"' >before.json
	expect 2 --compare before.json after.json
}

picture() {
	pair '.gemm[0].tflops = 140 | .driver = "<&>"' --svg picture.svg
	xmllint --noout picture.svg
	grep -q '140.0 after, 2.00x' picture.svg
	grep -q 'The driver differs' picture.svg
	[ "$(grep -oP '<rect class.* width="\K\d+' picture.svg | xargs)" = '440 440 220 440 220 440 440 440' ]

	expect 1 --show before.json --svg picture.svg
	[ "$(grep -c '<rect class' picture.svg)" = 4 ]
	expect 2 --show before.json --svg ./before.json
	complains "would overwrite a record"
}

# on_terminal VARIABLE=VALUE...
on_terminal() {
	env TERM=xterm FAKE_CARDS="$SMALL,capped=none" "$@" \
		script -qec "$(printf %q "$VERIFY") --root root --size 256" /dev/null >out
}

terminal() {
	on_terminal LC_ALL=C.UTF-8
	says $'\e[32mfull'
	says $'\xe2\x96\x88'
	says "$ADDRESS: FP16/FP32 GEMM of size 256"
	on_terminal NO_COLOR=1
	! grep -q $'\e\[[0-9]*m' out || fail "there is colour"
	says '####'
	on_terminal TERM=dumb
	never_says $'\e'

	on "$SMALL" 1 --quick
	never_says $'\e'
	[ ! -s err ]
}

add "run, unlock, run again: the comparison comes unasked" unasked
add "capped-ADDRESS.json is the last capped run, unless it has fewer figures" latest_capped_run
add "each card is compared with itself only" each_card_its_own
add "bad state is worth a warning, and a newer format is left alone" bad_state
add "the state folder's default" state_at_home
add "--compare with this run" named_before
add "a gain, with its interval" gain '.tflops = 97.3' gained '1.39x (1.34 to 1.44)'
add "no more than so much" gain '.tflops = 70.7' at-most \
	'1.01x (0.97 to 1.05), gained no more than 5%'
add "too much scatter to tell" gain '.tflops = 74 | .uncertainty = 0.03' unclear \
	'1.06x (0.96 to 1.16), too scattered to tell'
add "a loss" gain '.tflops = 60' at-most '0.86x (0.83 to 0.89), slower'
add "a record with no scatter gives no interval" gain '.tflops = 98 | del(.spread)' '' \
	'1.40x, single pair'
add "a tenth more on an unsteady card" unsteady
add "another power limit" flagged '.gemm[0].conditions.power_limit_w = 250' power-limit \
	"350 W before, 250 W after"
add "another clock" flagged '.gemm[0].conditions.sm_clock_mhz = 1521' clock \
	"1800 MHz before, 1521 MHz after, in GEMM BF16/FP32 4096"
add "another memory clock" flagged '.gemm[0].conditions.memory_clock_mhz = 5000' memory-clock \
	"9500 MHz before, 5000 MHz after"
add "other programs" flagged '.gemm[0].conditions.other_compute_processes = 1' other-processes \
	"0 before, 1 after"
add "another driver" flagged '.driver = "580.2"' driver "550.1 before, 580.2 after"
add "another cuBLAS" flagged '.cublas = "13.1.0"' cublas "12.4.5 before, 13.1.0 after"
add "TF32 turned off" flagged '.tf32_override = "0"' tf32-override "unset before, 0 after"
add "other graphics programs" flagged '.gemm[0].conditions.other_graphics_processes = 1' \
	graphics-processes "0 before, 1 after"
add "a busy card" flagged '.conditions.load_before_percent = 60' other-load "busy in the second run"
add "a gain of the unlock's" gain_from unlock 1.80x .
add "also at a lower clock" gain_from unlock 1.80x '.gemm[0].conditions.sm_clock_mhz = 1500' clock
add "or with a slower control" gain_from unlock 1.80x '.gemm[1].tflops = 120' control
add "or with one that moved as clocks do" gain_from unlock 1.80x '.gemm[1].tflops = 146'
add "a gain beside a control that gained" gain_from doubtful "1.80x, doubtful" \
	'.gemm[1].tflops = 170' control
add "a small gain that the control nearly matches" gain_from doubtful "1.06x, doubtful" \
	'.gemm[0].tflops = 74 | .gemm[1].tflops = 146.5'
add "a gain of more than the unlock can give" gain_from doubtful "3.00x, doubtful" \
	'.gemm[0].tflops = 210' excess-gain
add "a gain at a higher power limit" gain_from doubtful "1.80x, doubtful" \
	'.gemm[0].conditions.power_limit_w = 450' power-limit
add "a gain with another cuBLAS" gain_from doubtful "1.80x, doubtful" '.cublas = "13.1.0"' cublas
add "a gain on what may be another card" gain_from doubtful "1.80x, doubtful" \
	'.address = "05:00.0"' card
add "a gain over a busy card" doubtful_before '.conditions.load_before_percent = 60'
add "a gain over an inconclusive run" doubtful_before '.modes.bf16_fp32.flop_per_sm_clock = 700'
add "a gain with no unlock" faster_clock
add "--save does not replace what is compared with" kept_from_save
add "nothing to flag" nothing_to_flag
add "a GEMM that lags gets its telemetry" lags
add "a card that has moved, and one that is another" other_cards
add "--svg" picture
add "colour, bars and progress on a terminal only" terminal
run_cases
