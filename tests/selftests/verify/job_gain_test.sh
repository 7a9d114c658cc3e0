#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# What a job is said to have gained, from saved records; and the advice that ends a run.
# shellcheck source=tests/selftests/verify/lib.sh
. "$(dirname "$0")/lib.sh"

VERIFY=$TCU_BUILD/tcunlock-verify
JOB='.driver = "550.1" | .job = {label: "sdxl", command_tag: "1234", runs: 3, warmed_up: true,
	seconds: {median: 69, spread: 0.02, uncertainty: 0.005}, joules: {median: 20000},
	mean_load_percent: 90, peak_load_percent: 100, compute_processes: 1, cards_used: 1,
	other_cpu_load: 0.2, cpu_governor: "powersave", conditions: {sm_clock_mhz: 1800, power_w: 300,
	power_limit_w: 350, other_compute_processes: 0, throttle_reasons: []}}'
FASTER='.modes.bf16_fp32.flop_per_sm_clock = 1022.4 | .job.seconds.median = 50 |
	.job.joules.median = 16000'
RATE='.job += {unit: "it/s", figure_is_rate: true, figure: {median: 2, uncertainty: 0.005}}'
SINGLE='.job.runs = 1 | del(.job.seconds | .spread, .uncertainty)'

# reads GAIN DIFFERENCES BEFORE-EDIT AFTER-EDIT
reads() {
	record "$JOB | $3" >before.json
	record "$JOB | $FASTER | $4" >after.json
	run_program --compare before.json after.json --json >out || true
	json "[.comparisons[0].differences[].name] | join(\" \") == \"$2\""
	run_program --compare before.json after.json >out || true
	{ cat out && without_intervals out; } | grep -xF "  Job sdxl: $1" || fail "it does not read $1"
}

plain_gain() {
	reads '1.38x (1.35 to 1.41)' '' . .
	says "The card's energy: 20 kJ before, 16 kJ after: 20% less"
	never_says "no gain"
	never_says "no GEMMs"
	VERIFY=$TCU_BUILD/test/tcunlock-verify expect 0 --compare before.json after.json --json
	json '.comparisons[0].job | [.before, .after, .unit, .energy_change] == [69, 50, "seconds", -0.2]'
}

no_gain() {
	reads "1.01x (0.99 to 1.04), gained no more than 4%" '' . '.job |= (.seconds.median = 68 |
		.mean_load_percent = 88 | .memory_load_percent = 30 |
		.conditions.throttle_reasons = ["power-cap"])'
	says "The job shows no gain."
	says "after  88% busy, memory 30% busy, 1800 MHz, 300 W, limit 350 W, throttled by power-cap"
	never_says "waiting on memory"
}

waits_on_memory() {
	reads "1.00x, gained no more than 2%" '' . '.job.seconds.median = 69 | .job.memory_load_percent = 80'
	says "waiting on memory"
}

scattered() {
	reads "1.38x, too scattered to tell" '' '.job.seconds.uncertainty = 0.12' .
	says "time more runs"
	never_says "no gain"
}

another_label() {
	record "$JOB" >before.json
	record "$JOB | $FASTER | .job.label = \"flux\"" >after.json
	expect 0 --compare before.json after.json
	says "The first run has no job of this label"
	never_says 1.38x
}

damaged() {
	local edit

	for edit in 'label = ""' 'seconds = null' 'seconds.median = 0' 'runs = 0' 'figure = {median: 1}'; do
		record "$JOB | .job.$edit" >record.json
		expect 2 --show record.json
		complains "damaged record"
	done
}

# advises TEXT CARD OUTCOME [SETTINGS-LINE...]
advises() {
	install -D /dev/null root/usr/local/bin/tcunlock
	install -D <(echo "$3") "root/sys/class/tcunlock/$ADDRESS/outcome"
	[ $# = 3 ] || install -D <(printf '%s\n' "${@:4}") root/etc/modprobe.d/tcunlock.conf
	FAKE_CARDS=$SMALL,$2 run_program --quick >out || true
	says Verdict
	[ "$(grep -oP "run '\K[a-z ]+" out)" = "$1" ] || fail "the advice is not '$1'"
}

no_advice() {
	TCUNLOCK_NO_ADVICE=1 advises '' capped=all ''
	expect 1 --show "$STATE/last.json"
	never_says "tcunlock try"
}

# As after a plain make: no root, no PyTorch and nothing installed.
from_the_source() {
	with_a_user
	without_cublas
	mkdir 'my source'
	cp "$VERIFY" 'my source'
	VERIFY='my source/tcunlock-verify'
	launcher=("${AS_USER[@]}")
	on "$SMALL" 1
	says "Verdict: capped"
	says "which is not installed"

	install <(printf '#!/bin/sh\necho found') 'my source/tcunlock'
	on "$SMALL" 1
	never_says sudo
	[ "$(sh -c "$(sed -n 's/.*, run: //p' out)")" = found ]
}

OPTIONS='options tcunlock targets'
ENABLE='sudo tcunlock enable'

add "a plain gain, and its energy" plain_gain
add "a single pair is marked" reads "1.38x, single pair" '' "$SINGLE" "$SINGLE"
add "no gain gets the telemetry" no_gain
add "a job that waits on memory" waits_on_memory
add "runs that scatter are not taken for no gain" scattered
add "the mean counts where a record has one" reads 1.25x '' . '.job.seconds.mean = 55.2'
add "a loss" reads "0.50x, slower" '' . '.job.seconds.median = 138'
add "the job's own rate" reads 1.50x '' "$RATE" "$RATE | .job.figure.median = 3"
add "or its own time" reads 1.25x '' "$RATE | .job.figure_is_rate = false" \
	"$RATE | .job.figure_is_rate = false | .job.figure.median = 1.6"
add "a figure on one side only" reads 1.38x unit "$RATE" .
add "a gain with no unlock" reads "1.38x, not from the unlock" '' . \
	'.modes.bf16_fp32.flop_per_sm_clock = 511'
add "another command" reads "1.38x, doubtful" command . '.job.command_tag = "4321"'
add "a higher power limit" reads "1.38x, doubtful" power-limit . '.job.conditions.power_limit_w = 450'
add "a lower clock casts no doubt" reads 1.38x clock . '.job.conditions.sm_clock_mhz = 1600'
add "another driver" reads "1.38x, doubtful" driver . '.driver = "580.2"'
add "another governor" reads "1.38x, doubtful" governor . '.job.cpu_governor = "performance"'
add "a busy card before" reads "1.38x, doubtful" other-load '.job.conditions.load_before_percent = 60' .
add "a program that joined in" reads "1.38x, doubtful" job-processes '.job.compute_processes = 2' .
add "busy CPUs before" reads "1.38x, doubtful" cpu-load '.job.other_cpu_load = 4' .
add "a second card after" reads "1.38x, doubtful" job-cards . '.job.cards_used = 2'
add "a warm-up on one side" reads "1.38x, doubtful, single pair" warm-up \
	"$SINGLE | .job.warmed_up = false" .
add "a job that hardly used the card" reads "1.38x, doubtful" idle '.job.mean_load_percent = 5' .
add "more time saved than the card's work can give" reads "1.38x, doubtful" excess-job-gain \
	'.job.mean_load_percent = 30' .
add "jobs of two labels are not compared" another_label
add "a damaged job" damaged

add "a capped card leads to a try" advises 'sudo tcunlock try' capped=all ''
add "or, with nothing installed, to the tool beside the verifier" from_the_source
add_slow "unless the unlock should be on" advises tcunlock capped=all skipped "$OPTIONS=all guard=on"
add_slow "or cannot help it" advises '' cc=12.0 ''
add_slow "a try leads to enable" advises "$ENABLE" capped=none unlocked
add "a trial boot leads to enable" advises "$ENABLE" capped=none unlocked "$OPTIONS=all guard=once"
add_slow "so does a try after disable" advises "$ENABLE" capped=none unlocked "$OPTIONS=all guard=on" \
	'blacklist tcunlock'
add_slow "or of a card that is left out" advises "$ENABLE" capped=none unlocked "$OPTIONS=02:00.0 guard=on"
add "an unlock at every boot needs nothing" advises '' capped=none unlocked "$OPTIONS=01:00.0 guard=off"
add_slow "nor does a card that was never capped" advises '' capped=none already-full
add_slow "a saved record, or a run for 'try', has no advice" no_advice
run_cases
