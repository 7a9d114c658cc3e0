#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# --run on a server, which the owner ends with Ctrl-C.
# shellcheck disable=SC2016 # the server's own variables
# shellcheck source=tests/selftests/verify/lib.sh
. "$(dirname "$0")/lib.sh"

CAPPED=$SMALL,job=working
FULL=$CAPPED,capped=none

# It prints the file "lines", each once the last has been passed on. Before one that starts with +
# the fake card is seen to work, and then to be idle. Like Python, it fails at Ctrl-C.
SERVER='trap "exit 130" INT
	nap() { sleep 0.05; [ $SECONDS -lt 300 ] || exit; }
	seen() { : >log; until [ "$(grep -cx "$1" log)" -ge 2 ]; do nap; done; }
	while read -r line; do
		[[ $line != +* ]] || { : >working; seen job; rm working; seen no-job; }
		size=$(wc -l <err)
		printf "%b\n" "${line#+}"
		until [ "$(wc -l <err)" -gt "$size" ]; do nap; done
	done <lines
	touch up; while :; do nap; done'

# serve CARDS STATUS FIGURE LINE...
serve() {
	printf '%s\n' "${@:4}" >lines
	rm -f up
	# shellcheck disable=SC2086 # the options are words
	FAKE_CARDS=$1 env --default-signal "$VERIFY" --root root --run sdxl --json --figure $3 -- \
		bash -c "$SERVER" >out 2>err &
	signal_when "${SIGNAL:-INT}" "$2" test -e up
}

DONE='Prompt executed in'

before_and_after() {
	serve "$CAPPED" 1 comfyui "+$DONE 30.00 seconds" "+$DONE "{14.1,14.0,14.1}" seconds"
	complains "then press Ctrl-C"
	complains "the warm-up was: $DONE 30.00 seconds"
	card '.job | .runs == 3 and .warmed_up and .figure.median == 14.1 and .seconds == null'
	serve "$FULL" 0 comfyui "+$DONE 30.00 seconds" "+$DONE "{10.1,10.0,10.1}" seconds"
	json '.comparisons[0] | .differences == [] and (.job | .answer == "gained" and
		.gain_from == "unlock" and .gain_low > 1.35 and .gain_high < 1.45)'
}

idle_time_is_left_out() {
	serve "$CAPPED,memory_busy=70" 1 it/s '+1 it/s' '+2 it/s'
	card '.job | .runs == 1 and .mean_load_percent == 100 and .memory_load_percent == 70 and
		.joules.mean > 0 and .conditions.power_w == 300'
}

# no_runs FIGURE: the manual of the second release has "seconds" for ComfyUI.
no_runs() {
	serve "$CAPPED" 1 "$1" '+   1.4 seconds: a node' "+$DONE 30.00 seconds" \
		"$DONE 0.40 seconds" "+$DONE 0.01 seconds" "+$DONE 00:12:34" \
		'Processing interrupted' "+$DONE 3.00 seconds" "+$DONE ever" "+$DONE 00:12:34"
	card '.job | .runs == 2 and .figure.mean == 754'
	[ "$(grep -c "no run, .*: $DONE" err)" = 3 ]
	complains "no figure can be read for sure in: $DONE ever"
}

# Without NVML, nothing is known of the card's work.
one_figure() {
	serve "$SMALL,nvml=unsupported" 1 seconds 'done in 12.34 seconds'
	card '.job | .runs == 1 and (.warmed_up | not) and .figure.mean == 12.34'
	expect 1 --show "$STATE"/job-*
}

bars() {
	local half='\r 50%|#  | 1/2 [00:01<00:01,  9.00it/s]' whole='\r100%|##| 2/2 [00:01<00:00,  2.00it/s]'

	serve "$SMALL" 1 tqdm "$half$whole" "$half$whole$whole\r" "$half$whole" "$half"
	card '.job | .runs == 2 and .figure.mean == 2'
}

vllm() {
	local lines=() period

	for period in 900,8 5000,8 5000,10 700,0 0.0,0 800,8 5000,8; do
		lines+=("Avg prompt throughput: ${period%,*} tokens/s, Running: ${period#*,} reqs")
	done
	serve "$SMALL" 1 vllm-serve "${lines[@]}"
	card '.job | .runs == 3 and .figure.mean == 5000'
}

# dropped FIGURE LINE...
dropped() {
	serve "$SMALL" 2 "$@"
	complains "nothing is saved"
	[ ! -e "$STATE" ]
}

terminated() {
	SIGNAL=TERM dropped s '1 s' '2 s'
}

no_whole_time() {
	serve "$SMALL" 1 s '2 s'
	on "$SMALL,capped=none" 0 --run sdxl --json -- true
	json '.comparisons[0] | .job == null and any(.differences[]; .name == "no-job")'
}

add "each figure is a run, and the first is the warm-up" before_and_after
add "idle time does not count against the job" idle_time_is_left_out
add "cached, cancelled and unreadable prompts are no runs" no_runs comfyui
add "nor are ComfyUI's import times, with --figure seconds" no_runs seconds
add "a lone figure is kept as a single run" one_figure
add "a bar is one run, and only if it was finished" bars
add "vLLM's periods count only if it was never idle in them" vllm
add "Ctrl-C before any figure keeps nothing" dropped s starting
add "nor does Ctrl-C with --repeat" dropped 's --repeat 2' '1 s' '2 s'
add "nor does SIGTERM" terminated
add "a server has no whole time to compare" no_whole_time
run_cases
