#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# Saving records, reading them, and judging them anew.
# shellcheck disable=SC2016 # jq's variables
# shellcheck source=tests/selftests/verify/lib.sh
. "$(dirname "$0")/lib.sh"

round_trip() {
	TCUNLOCK_NO_ADVICE=1 on cc=8.9,sms=1,gemm=1,reasons=4 1 --size 256 --save first.json
	mv out first.txt
	: >log
	rm -r root
	expect 1 --show first.json --save second.json
	[ ! -s log ] || fail "--show loaded a library"
	cmp out first.txt
	cmp first.json second.json
	cmp first.json "$STATE/last.json"

	# What --json prints is a record too.
	expect 1 --show first.json --json
	mv out printed.json
	expect 1 --show printed.json
	cmp out first.txt
}

# A file of each released format, which every later release must read whole.
format_1() {
	local stored=$TOP/tests/selftests/verify/$1

	expect "$2" --show "$stored" --json
	json --slurpfile stored "$stored" '. as $now | $stored[0] | del(.written_by) | . as $old |
		all(paths(type != "object" and type != "array"); . as $path |
			($old | getpath($path)) == ($now | getpath($path)))'
}

wrong_outlives_good() {
	on "$SMALL" 1 --quick
	[ ! -e "$STATE/wrong.json" ]
	on "$SMALL,wrong=int8" 4 --quick
	on "$SMALL" 1 --quick
	expect 4 --show "$STATE/wrong.json"
	rm "$STATE/wrong.json"
	on "$SMALL,flip_after=9" 4 --soak 60 --size 64
	expect 4 --show "$STATE/wrong.json"
}

anonymous() {
	on "$SMALL" 1 --size 256 --save saved.json
	! grep -iE 'uuid|serial|host|"/|GPU-' saved.json || fail "that identifies a machine"
	! grep -Fw "$(uname -n)" saved.json || fail "that is the host name"
}

# judged EDIT STATUS VERDICT [CAUSE]
judged() {
	record "$1" >record.json
	expect "$2" --show record.json --json
	card --arg verdict "$3" --arg cause "${4:-}" '.verdict == $verdict and (.cause // "") == $cause'
	expect "$2" --show record.json
	says "Verdict: $3"
	! grep -iwE 'nan|inf' out || fail "a figure is no number"
}

# rates CONTROL BF16 STATUS VERDICT [CAUSE]
rates() {
	judged ".modes.fp16_fp16.flop_per_sm_clock = $1 | .modes.bf16_fp32.flop_per_sm_clock = $2" "${@:3}"
}

precedence() {
	local -A edits=([0]='.modes.bf16_fp32 = .modes.fp16_fp16' [3]='del(.modes.bf16_fp32)' [1]=.
		[2]='.error = "trouble"' [4]='.modes.bf16_fp32.wrong = true')
	local lower=0 higher

	for higher in 3 1 2 4; do
		record "(${edits[$higher]}), (${edits[$lower]} | .address = \"02:00.0\")" >record.json
		expect $higher --show record.json
		expect $lower --show record.json --device 02:00.0
		lower=$higher
	done
}

# Rows without a clock get the one that puts the control at nominal, and so test the ratios only.
published() {
	need_shared published-rates.csv
	jq -Rnc '[inputs | split(",") | select(.[4] == "mma")] | group_by(.[0, 3])[] |
		(map(select(.[5] == "fp16_fp16"))[0] // empty) as $control |
		($control[2] | tonumber) as $sms |
		(if $control[8] == "" then 1024 / ($control[7] | tonumber)
		 else 1e6 / $sms / ($control[8] | tonumber) end) as $scale |
		{format: 1, state: $control[3], cards: [{address: "01:00.0", name: $control[0],
			compute_capability: {"20": "7.5", "30": "8.6", "40": "8.9"}[$control[0][4:6]],
			sm_count: $sms, modes: (map({key: .[5], value:
				{flop_per_sm_clock: ((.[7] | tonumber) * $scale)}}) | from_entries)}]}' \
		"$TCU_SHARED/published-rates.csv" >records
	[ "$(wc -l <records)" = "$(grep -c ',mma,fp16_fp16,' "$TCU_SHARED/published-rates.csv")" ]

	while read -r line; do
		echo "$line" >record.json
		if [[ $line == *'"state":"stock"'* ]]; then
			expect 1 --show record.json --json
			card '.verdict == "capped"'
		else
			expect 0 --show record.json
		fi
	done <records
}

# resaved COMMAND...: a filter that leaves its meaning alone.
resaved() {
	record '.name = "Carte graphique \u00e9"' >record.json
	expect 1 --show record.json
	mv out plain
	"$@" <record.json >resaved.json
	! cmp -s record.json resaved.json || fail "that changed nothing"
	expect 1 --show resaved.json
	cmp out plain
}

# refused MESSAGE: record.json is, wherever it is given, before any measuring.
refused() {
	expect 2 --show record.json --json
	json --arg text "$1" '.error | startswith("record.json: ") and contains($text)'
	expect 2 --compare record.json
	complains "$1"
	[ ! -s log ]
}

# holding TEXT MESSAGE
holding() {
	printf %s "$1" >record.json
	refused "$2"
}

# edited EDIT MESSAGE
edited() {
	record "$1" >record.json
	refused "$2"
}

# made_by MESSAGE COMMAND...
made_by() {
	"${@:2}" record.json
	refused "$1"
}

# utf16 ENCODING: with a byte order mark, as Windows writes it.
utf16() {
	record . | sed '1s/^/\xef\xbb\xbf/' | iconv -f UTF-8 -t "$1" >record.json
	refused "it looks like UTF-16"
	complains "iconv -f UTF-16 -t UTF-8"
	iconv -f UTF-16 -t UTF-8 record.json >converted.json
	expect 1 --show converted.json
}

hostile_text() {
	record '.name = "<a>&\u001b[2J\n\uffff" | .notes = [.name] | .driver = .name | .error = .name' \
		>record.json
	expect 2 --show record.json --svg picture.svg
	says '<a>&\x1b[2J\x0a'
	! grep -q $'\e' out err picture.svg || fail "an escape sequence got through"
	xmllint --noout picture.svg
}

# cannot_save PATH MESSAGE: which is found out before the run.
cannot_save() {
	mkfifo fifo
	ln -s nowhere dangling
	expect 2 --save "$1"
	complains "--save $1: $2"
	[ ! -s log ]
	[ -p fifo ]
}

saves_whole_or_not_at_all() {
	record . >record.json
	mkdir kept
	echo old >kept/saved.json
	ln -s kept/saved.json link.json
	(
		# The output goes through pipes, which the limit does not bind.
		ulimit -f 0
		run_program --show record.json --save link.json 2>&1 || echo "status $?"
	) | cat >out
	says "--save link.json: File too large"
	says "status 2"
	[ "$(ls -A kept)" = saved.json ]
	[ "$(cat kept/saved.json)" = old ]

	expect 1 --show record.json --save link.json
	[ -L link.json ]
	expect 1 --show kept/saved.json
}

add "a saved record shows as the run did, with no GPU" round_trip
add "a wrong result is still there after a good run" wrong_outlives_good
add "format 1 opens whole" format_1 format-1.json 0
add "so does a baseline in it" format_1 format-1-baseline.json 1
add "and one with uncertainties, from the second release" format_1 format-1-uncertainty.json 1
add "and its job, which has only medians" format_1 format-1-job.json 1
add "a record names no machine" anonymous
add "the least that a record needs" judged . 1 capped
add "a stored verdict counts for nothing" judged '.verdict = "full" | .modes[].verdict = "full"' 1 capped
add "keys of a later release are passed over" judged '.new = [1] | .modes.fp4 = {}' 1 capped
add "a mode that the card only emulates does not count" \
	judged '.modes.fp8_fp32.flop_per_sm_clock = 9000' 1 capped
add "no control" judged 'del(.modes.fp16_fp16)' 3 inconclusive not-measured
add "no modes" judged '.modes = {}' 3 inconclusive not-measured
add "one doubtful mode" judged '.modes.tf32_fp32.flop_per_sm_clock = null' 3 inconclusive disturbed
add "ratio 0.44" rates 1000 440 3 inconclusive odd-ratio
add "ratio 0.45" rates 1000 450 1 capped
add "ratio 0.55" rates 1000 550 1 capped
add "ratio 0.56" rates 1000 560 3 inconclusive odd-ratio
add "ratio 0.89" rates 1000 890 3 inconclusive odd-ratio
add "ratio 0.90" rates 1000 900 0 full
add "ratio 1.10" rates 1000 1100 0 full
add "ratio 1.11" rates 1000 1110 3 inconclusive odd-ratio
add "a control at 84%" rates 865 865 3 inconclusive control-low
add "a control at 85%" rates 871 871 0 full
add "a control at 105%" rates 1075 1075 0 full
add "a control at 106%" rates 1081 1081 3 inconclusive control-high
add "exit statuses rank 4, 2, 1, 3, 0" precedence
add "every published card with the control" published
add "with a byte order mark" resaved sed '1s/^/\xef\xbb\xbf/'
add "with CRLF" resaved sed 's/$/\r/'
add "with sorted keys, on one line" resaved jq -Sc .
add "in UTF-16, which is refused with its name and the way back" utf16 UTF-16LE
add "the same, big-endian" utf16 UTF-16BE
add "with 82.0 for 82" resaved sed 's/: 82,/: 82.0,/'
add "no such file" refused "No such file"
add "a folder" made_by "Is a directory" mkdir
add "a FIFO" made_by "not a regular file" mkfifo
add "a huge file" made_by "too large for a record" truncate -s 20G
add "an empty file" holding '' "damaged record: line 1"
add "cut short" holding '{"format": 1, "cards": [{"addr' "damaged record: line 1"
add "a key given twice" holding '{"format": 1, "format": 1}' "duplicate object key"
add "nesting without end" holding "$(printf '[%.0s' {1..5000})" "maximum parsing depth"
add "some other JSON" holding '[1]' '"format" is missing'
add "no cards" holding '{"format": 1, "cards": []}' '"cards" is missing or empty'
add "a newer format" holding '{"format": 2, "cards": 7}' "format 2, which needs a newer"
add "too many cards" edited 'limit(65; repeat(.))' '"cards" is not a list of at most 64'
for key in address name compute_capability sm_count modes; do
	add "no $key" edited "del(.$key)" "\"$key\" of card 1 is missing"
done
add "a bad address" edited '.address = "all"' "is not a PCI address"
add "a bad capability" edited '.compute_capability = "8.6.1"' 'is not like "8.6"'
add "a long name" edited '.name = "x" * 512' "is longer than 511 bytes"
add "a mode without its rate" edited '.modes.bf16_fp32 = {}' '"flop_per_sm_clock" of card 1 is missing'
for rate in 0 -1 1e300 '"512"'; do
	add "a rate of $rate" edited ".modes.bf16_fp32.flop_per_sm_clock = $rate" "is not a number"
done
add "a GEMM without a size" edited '.gemm = [{mode: "bf16_fp32", tflops: 1}]' '"size" of card 1'
add "a soak without an end" edited '.soak = {"end": "soon"}' "is no way for a soak to end"
add "text stays text" hostile_text
add "--save into no folder" cannot_save nowhere/a.json "No such file"
add "--save over a FIFO" cannot_save fifo "not a regular file"
add "--save over a folder" cannot_save root "not a regular file"
add "--save over a dangling link" cannot_save dangling "not a regular file"
add "a save is whole or not at all, and follows a link" saves_whole_or_not_at_all
run_cases
