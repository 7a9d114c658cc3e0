#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# --run: how the owner's command is run, and what is kept of it.
# shellcheck disable=SC2016 # the jobs' own variables, and jq's
# shellcheck source=tests/selftests/verify/lib.sh
. "$(dirname "$0")/lib.sh"

SANITIZED=$VERIFY
VERIFY=$TCU_BUILD/tcunlock-verify
CAPPED=$SMALL,job=working
FULL=$CAPPED,capped=none

# It prints the next of its speeds, after it has kept the fake card busy for two samples. A speed
# of 99 is a warm-up's, which is not sampled.
WORK_SCRIPT='read -r speed rest <speeds; echo "$rest" >speeds; : >log; : >working
	until [ "$(grep -cx job log)" -ge 2 -o $speed = 99 ]; do sleep 0.05; done
	rm working; echo "$speed it/s" # secret'

# work CARDS STATUS SPEEDS [ARGUMENT...]
work() {
	echo "$3" >speeds
	on "$1" "$2" --run "${LABEL:-sdxl}" "${@:4}" -- bash -c "$WORK_SCRIPT"
}

nothing_is_kept() {
	[ ! -e "$STATE" ] || fail "it kept: $(ls "$STATE")"
}

before_and_after() {
	VERIFY=$SANITIZED work "$CAPPED" 1 '99 5.1 5 4.9' --figure it/s --repeat 3
	says "Job sdxl: the mean of 3 runs, after a warm-up"
	says "5.00  it/s, spread 4.0%"
	says "Run the same again after the unlock"
	VERIFY=$SANITIZED work "$FULL,power=200" 0 '99 6.8 7.0' --figure it/s --repeat 2 --svg gain.svg
	grep -qx '  Job sdxl: 1.38x (1.28 to 1.49)' out
	grep -qE "energy: .* kJ before, .* kJ after: [0-9]+% (less|more)" out
	grep -qF '>Job sdxl, in it/s: 1.38x (1.28 to 1.49)<' gain.svg
	grep -qF "energy: " gain.svg

	expect 0 --compare "$STATE"/job-*-capped-*.json "$STATE/last.json" --json
	json '.comparisons[0] | .differences == [] and (.job | .label == "sdxl" and .gain_low > 1 and
		.gain_from == "unlock" and (.single | not) and .energy_change != null)'
	card '.job | .runs == 2 and .peak_load_percent == 100 and .memory_load_percent > 0 and
		.figure.median == 6.9 and .seconds.median > 0.1 and
		.joules.median > 20 and .compute_processes == 1 and (.conditions | .power_w == 200 and
		.sm_clock_mhz == 1700 and .other_compute_processes == 0 and .throttle_reasons == [])'
	! grep -rE 'secret|bash|speed' "$STATE" || fail "a record has the command"
}

either_order() {
	work "$FULL,nvml=no-energy" 0 6 --figure it/s
	says "there is no capped run of 'sdxl' on this card in $STATE/"
	work "$CAPPED" 1 4 --figure it/s --json
	json '.comparisons[0] | .before == "capped" and
		(.job | .gain == 1.5 and .single and .joules_after > 0)'
	complains "4 it/s"
}

from_release() {
	install -D "$TOP/tests/selftests/verify/format-1-job.json" \
		"$STATE/job-4f175bec887ace02-capped-$ADDRESS.json"
	work "$FULL" 0 '99 6.9 7 7.1' --figure it/s --repeat 3 --json
	json '.comparisons[0].job | .before == 5 and .answer == "gained" and .gain_low < 1.4'
}

keeps_good_runs() {
	install -D "$TOP/tests/selftests/verify/format-1-baseline.json" "$STATE/capped-$ADDRESS.json"
	work "$CAPPED" 1 5 --figure it/s
	work "$CAPPED,compute=1" 1 2 --figure it/s
	says "poor baseline: other programs were using the card"
	echo 1 >speeds
	on "$CAPPED" 1 --run sdxl --figure it/s -- bash -c "$WORK_SCRIPT" another
	LABEL=other work "$CAPPED" 1 3 --figure it/s
	work "$FULL" 0 6 --figure it/s
	grep -qx '  Job sdxl: 1.20x, single pair' out
	cmp "$TOP/tests/selftests/verify/format-1-baseline.json" "$STATE"/capped-*
}

bounded() {
	local first copy

	on "$SMALL" 1 --run sdxl -- true
	first=$(echo "$STATE"/job-*)
	for copy in {1..15}; do
		cp "$first" "${first%.json}-$copy.json"
	done
	on "$SMALL" 1 --run sdxl -- true
	[ "$(find "$STATE" -name 'job-*' | wc -l)" = 16 ]
}

label_stays_text() {
	local label="../<b>&\"%s*$UGLY_NAME" shown="../<b>&\"%s*$UGLY_ESCAPED"

	on "$SMALL" 1 --run "$label" -- true
	VERIFY=$SANITIZED on "$SMALL,capped=none" 0 --run "$label" --svg gain.svg -- true
	[ "$(grep -cF "Job $shown: " out)" = 2 ]
	xmllint --xpath 'string(/)' gain.svg | grep -F "Job $shown, in seconds: "
	expect 0 --show "$STATE/last.json" --json
	card --arg shown "$shown" '.job.label == $shown'
	! find state -type f | grep -vE '^state/tcunlock/[a-z0-9:.-]+$' || fail "that is no plain name"
}

circumstances() {
	local governor=root/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor

	install -D <(echo powersave) $governor
	install -D <(echo 'cpu  0 0 0 0') root/proc/stat
	on "$SMALL" 1 --run a -- sh -c 'echo "cpu  9000000 0 0 0" >root/proc/stat'
	says "The job hardly used this card."
	echo performance >$governor
	FAKE_DRIVER_NAME=580.1 on "$SMALL,capped=none,limit=300" 0 --run a --json -- true
	json '[.comparisons[0].differences[].name] ==
		["power-limit", "driver", "cpu-load", "command", "governor", "idle"]'
}

only_the_working_card() {
	work "$SMALL $CAPPED" 1 5 --json
	json '[.cards[].job.label] == [null, "sdxl"]'
}

loses_unlock() {
	on "$FULL,capped_from=2" 2 --run a -- true
	complains "its verdict went from full to capped during the job"
	[ "$(ls "$STATE")" = last.json ]
}

no_verdict() {
	on "$SMALL,wrong=int8" 4 --run a -- touch ran
	[ ! -e ran ]
	on "$SMALL,slow=int8:50" 3 --run a -- touch ran
	says "not kept, since the card's rate is unknown"
	[ -e ran ] && [ -z "$(find "$STATE" -name 'job-*')" ]
}

# passes_through [ARGUMENT...]
passes_through() {
	printf 'in\0\r\377' >input
	on "$SMALL" 1 --run a "$@" -- sh -c 'cat; printf "[%s]" "$@" >&2; printf "\n1 s" >&2' sh \
		'$HOME; *' '' --json <input
	cmp -n 5 input out
	complains '[$HOME; *][][--json]'
}

input_for_each_run() {
	echo line >input
	on "$SMALL" 1 --run a --repeat 2 -- cat <input
	[ "$(grep -cx line out)" = 3 ]
	on "$SMALL" 2 --run a --repeat 2 -- cat <<<line
	complains "the warm-up has used up the job's input"
}

# fails TEXT COMMAND...
fails() {
	echo old >saved.json
	on "$SMALL" 2 --run a --save saved.json --json -- "${@:2}"
	json --arg text "$1" '.error | contains($text)'
	nothing_is_kept
	[ "$(cat saved.json)" = old ]
}

no_figure() {
	on "$SMALL" 2 --run a --figure it/s --repeat 9 -- echo once
	[ "$(cat out)" = once ]
	nothing_is_kept
	on "$SMALL" 2 --run a --figure it/s -- true
	complains "printed no figure for 'it/s'"
	expect 1 --show "$STATE"/job-*
}

unreadable() {
	on "$SMALL" 2 --run a --figure it/s --json -- printf '%s\n' '5 it/s' 'now 1 234 it/s'
	complains "no figure can be read for sure in: now 1 234 it/s"
	card '.job.figure == null'
}

by_expression() {
	on "$SMALL" 1 --run a --figure it/s --match 'a=([^ ]*)' -- echo a=4 b=9
	on "$SMALL,capped=none" 0 --run a --figure it/s --match 'b=([^ ]*)' --json -- echo a=4 b=9
	json '.comparisons[0] | .job.gain == 2.25 and any(.differences[]; .name == "command")'
}

# signalled SIGNAL STATUS [ARGUMENT...]: the job catches it, and ends well.
signalled() {
	FAKE_CARDS=$SMALL env --default-signal "$VERIFY" --root root --run a "${@:3}" -- \
		sh -c 'trap "kill \$!; touch got; exit 0" INT TERM HUP USR1; sleep 300 & touch up; wait' \
		>out 2>err &
	signal_when "$1" "$2" test -e up
	timeout 300 sh -c 'until [ -e got ]; do sleep 0.05; done'
	[ "$2" != 2 ] || complains "interrupted by SIG$1"
	[ "$2" = 1 ] || nothing_is_kept
}

reader_leaves() {
	FAKE_CARDS=$SMALL run_program --run a --figure s -- yes 2>err | head -n 1 || true
	complains "ended by signal 13"
}

left_behind() {
	mkfifo never
	on "$SMALL" 1 --run a --figure s -- sh -c 'cat never & seq 30000; echo 2 s'
	: >never
	cmp -n "$(seq 30000 | wc -c)" out <(seq 30000)
	says "2.00  s"
}

# in_terminal ARGUMENT...
in_terminal() {
	FAKE_CARDS=$SMALL TERM=xterm SHELL=$BASH launch script -qec \
		"stty cols 91 rows 30; trap : INT; $(printf '%q ' "$VERIFY" --root root "$@"); exit" \
		/dev/null >out
}

keeps_terminal() {
	in_terminal --run a --figure s -- sh -c 'test -t 0 -a -t 1 -a -t 2 && stty size <&2 &&
		echo 3 s' </dev/null || [ $? = 1 ]
	says $'30 91\r\n3 s\r'
	never_says $'\r\r'
	on "$SMALL" 1 --run a --figure s -- sh -c '! test -t 1 -o -t 2 && echo 3 s'
}

# keyboard_interrupt PERL: a second SIGINT is what makes many jobs give up saving their work.
keyboard_interrupt() {
	{
		timeout 300 sh -c 'until [ -e up ]; do sleep 0.05; done'
		printf '\3'
	} | in_terminal --run a --figure s -- perl -e 'print "relayed\n";
		select(undef, undef, undef, 0.05) while system("grep -q ^relayed out");
		'"$1"'; $SIG{INT} = sub { $n++ }; open(F, ">up");
		select(undef, undef, undef, 0.1) until $n or ++$tries > 300;
		kill(CONT, getppid); select(undef, undef, undef, 0.5); print "got $n\n"' || [ $? = 2 ]
	says "got 1"
	says "nothing is saved"
}

real_tqdm() {
	/usr/bin/python3 -c 'import tqdm' || skip "Python has no tqdm"

	# With disable=None the bar shows only on a terminal. Its clock is made to read 8 s.
	in_terminal --run a --figure it/s -- /usr/bin/python3 -c 'if True:
		from tqdm import tqdm
		with tqdm(total=2, disable=None, colour="green") as bar:
			bar.update(2)
			bar._time = lambda: bar.start_t + 8' </dev/null || [ $? = 1 ]
	says "4.00s/it"
	says "0.2500  it/s"
}

as_the_user() {
	with_a_user
	through_sudo
	mkdir venv
	install -m 755 <(printf '#!/bin/sh\necho "$(id -ru) $(id -u) $(id -G) $USER $HIDDEN $KEPT %s"' \
		'${SUDO_USER-none}') venv/job
	launcher=(env HIDDEN=back KEPT=old PATH="$PWD/venv:$PATH" "${launcher[@]:0:3}" -u HIDDEN
		"${launcher[@]:3}" PATH=/usr/bin:/bin KEPT=given)
	on "$SMALL" 1 --run a -- job
	says "$(id -u nobody) $(id -u nobody) $(id -G nobody) nobody back given none"
	[ -z "$(find user ! -user nobody)" ]

	launcher=(env SUDO_USER=no-such-user)
	on "$SMALL" 2 --run a -- touch ran
	complains "cannot run the job as no-such-user"
	[ ! -e ran ]
}

# misuse TEXT ARGUMENT...
misuse() {
	expect 2 "${@:2}"
	complains "$1"
	[ ! -s log ]
}

usage() {
	misuse "--run needs a command" --run a
	misuse "--run needs a value" --run -- true
	misuse "--run needs a value" --run '' -- true
	misuse "the command goes last" --run a python train.py
	misuse "at most 95 bytes" --run "$(printf %096d 0)" -- true
	misuse "go with --run" --repeat 3
	misuse "from 1 to 100" --run a --repeat 0 -- true
	misuse "takes a rate such as it/s" --run a --figure loss -- true
	complains "comfyui, tqdm"
	misuse "takes a rate such as it/s" --run a --figure 'it/s...' -- true
	misuse "--match goes with --figure" --run a --match '(.*)' -- true
	misuse "takes only the figure's unit" --run a --figure tqdm --match '(.*)' -- true
	misuse "--match '(': Unmatched" --run a --figure s --match '(' -- true
	misuse "needs parentheses" --run a --figure s --match 'took .*' -- true
	misuse "--run excludes" --run a --soak 1 -- true
}

add "a job before and after, in the table, JSON and SVG" before_and_after
add_slow "the full run may come first, and need not count its energy" either_order
add "a job that the second release kept still serves" from_release
add "no later run displaces a good one, or a baseline" keeps_good_runs
add_slow "a job's history is bounded" bounded
add "a label stays text" label_stays_text
add_slow "what else has changed is flagged" circumstances
add_slow "an idle card gets no credit" only_the_working_card
add "an unlock that is lost during the job" loses_unlock
add_slow "a card that fails runs no job, and an inconclusive one keeps none" no_verdict
add_slow "arguments, input and output pass through" passes_through
add "arguments, input and output pass through --figure" passes_through --figure s
add_slow "each run gets the same input, or none is kept" input_for_each_run
add "a job that fails" fails "failed with exit status 7" sh -c 'echo text; exit 7'
add_slow "or crashes" fails "ended by signal 9" sh -c 'kill -KILL $$'
add_slow "or cannot start" fails "cannot run 'no such job': No such file" 'no such job'
add_slow "or is paused" fails "was paused" sh -c 'kill -CONT $PPID; sleep 0.2'
add_slow "a job that prints no figure" no_figure
add "a figure that could be read in two ways is quoted" unreadable
add "--match picks the figure, and counts as part of the command" by_expression
add_slow "SIGINT reaches the job" signalled INT 2
add "SIGTERM reaches the job, whose success then counts for nothing" signalled TERM 2 --figure s
add_slow "and a hang-up" signalled HUP 2
add_slow "SIGUSR1 is the job's own affair" signalled USR1 1
add_slow "the job does not outlive a killed verifier" signalled KILL 137
# The verifier is held until the job has had the first, or two signals could merge into one.
add "Ctrl-C reaches the job once" keyboard_interrupt 'kill(STOP, getppid)'
add_slow "also in a process group of its own" keyboard_interrupt 'setpgrp'
add_slow "a job learns that its reader has gone" reader_leaves
add_slow "what a job leaves running holds nothing up" left_behind
add "with --figure, the job has a terminal just where we do" keeps_terminal
add_slow "real tqdm, on a terminal and slower than 1 it/s" real_tqdm
add "under sudo the job is the user's, with their variables" as_the_user
add "mistakes on the command line" usage
run_cases
