#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# GEMM figures and their conditions.
# shellcheck disable=SC2016 # jq's variables
# shellcheck source=tests/selftests/verify/lib.sh
. "$(dirname "$0")/lib.sh"

# Without the sanitizers, which take long over matrices of this size.
default_run() {
	VERIFY=$TCU_BUILD/tcunlock-verify on sms=4,clock=2000,gemm=90 1 --json
	card '[.gemm[] | "\(.mode) \(.size)"] == ["fp16_fp16 4096", "fp16_fp16 8192",
		"fp16_fp32 4096", "fp16_fp32 8192", "bf16_fp32 4096", "bf16_fp32 8192",
		"tf32_fp32 4096", "tf32_fp32 8192"]'
	card '{fp16_fp16: 1024, fp16_fp32: 512, bf16_fp32: 512, tf32_fp32: 256} as $rates |
		all(.gemm[]; .tflops / ($rates[.mode] * 4 * 2000e6 * 0.9 / 1e12) - 1 | fabs < 0.01)'
	card 'all(.gemm[]; .checked_outputs >= 64 and .worst_error > 0 and .worst_error < 0.5 and
		.spread > 0 and .spread < 0.01)'
}

turing() {
	on "$SMALL" 1 --size 33 --json
	card '[.gemm[] | [.mode, .size]] == [["fp16_fp16", 33], ["fp16_fp32", 33]]'
}

short_of_memory() {
	VERIFY=$TCU_BUILD/tcunlock-verify on sms=1,memory=100 1 --json
	card '[.gemm[].size] == [2048, 2048, 2048, 1024] and (.notes[0] | contains("Memory is short"))'
	on "$SMALL,memory=30" 1 --json
	card '.gemm == [] and (.notes[0] | contains("Memory is short"))'
}

# The first seven allocations are those of the rates.
allocation_fails() {
	on "$SMALL,fail=cuMemAlloc_v2:2:9" 1 --size 64 --json
	card '.gemm == [] and .error == null and (.notes[0] | contains("Memory is short"))'
}

wrong() {
	on "$SMALL,capped=none,wrong=$1" 4 --size 256 --json
	card '.verdict == "failed" and [.gemm[] | [.wrong, .tflops]] == [[true, null]] and
		all(.modes[]; .flop_per_sm_clock == null)'
}

conditions() {
	local card=$SMALL,clock=1234,power=199,limit=200,temperature=83,reasons=24,compute=2,graphics=3

	on "$card" 1 --size 256 --json
	card '[., .gemm[] | .conditions] | length == 3 and unique == [{sm_clock_mhz: 1234,
		memory_clock_mhz: 9500, power_w: 199, power_limit_w: 200, default_power_limit_w: 350,
		temperature_c: 83, other_compute_processes: 2, other_graphics_processes: 3,
		load_before_percent: 0, throttle_reasons: ["power-cap", "software-thermal"]}]'
	expect 1 --show "$STATE/last.json"
	says "1234 MHz, 199 W, limit 200 W, 83 C, throttled by power-cap, software-thermal"
	says "The power limit is lowered to 200 W from 350 W"
	says "Other programs computing on this card: 2"

	on "$SMALL" 1 --quick
	never_says lowered
	never_says "Other programs"
}

unknown_throttle() {
	on "$SMALL,reasons=601" 1 --quick
	says "throttled by 0x200, 0x400"
	expect 1 --show "$STATE/last.json" --json
	card '.conditions.throttle_reasons == ["0x200", "0x400"]'
	record '.conditions.throttle_reasons = ["named-later"]' >record.json
	expect 1 --show record.json
	says "throttled by unknown"
}

# spares SETTINGS: the memory of a card that has those.
spares() {
	on "$SMALL,memory=1500,$1" 1
	says "Verdict: capped"
	says "There are no GEMM figures: another job is using the card"
	! grep -q cublas log || fail "it loaded cuBLAS, which takes memory too"
}

soak_or_size_beside_a_job() {
	on "$SMALL,memory=1500,compute=1" 2 --soak 1
	complains "there is no soak: another job"
	on "$SMALL,memory=1500,compute=1" 1 --size 256 --json
	card '(.gemm | length) == 2'
}

# cuBLAS is made to fail, which spares the test the large GEMMs.
room_for_both() {
	on "$SMALL,compute=1,used=500,fail=cublasCreate_v2:1" 1
	never_says "another job"
	grep -q cublas log
}

no_telemetry() {
	on "$SMALL,nvml=unsupported" 1 --size 256 --json
	card 'all(., .gemm[] | .conditions[]; . == null)'
	FAKE_NVML_ERROR=18 on "$SMALL" 1 --quick
	says "NVML does not answer"
	never_says "not throttled"
}

tf32_override() {
	NVIDIA_TF32_OVERRIDE=0 on "$SMALL" 1 --size 256
	says "NVIDIA_TF32_OVERRIDE is 0"
}

# Many cards, so that the run is sure to outlast the signal.
interrupted_run() {
	echo old >saved.json
	FAKE_CARDS=$(printf 'cc=8.6,sms=1 %.0s' {1..8}) interrupt INT 2 --save saved.json
	complains "interrupted; nothing is saved"
	[ "$(cat saved.json)" = old ]
	[ ! -e state ]
}

add "the default run" default_run
add "Turing gets FP16 only, here at an odd size" turing
add "smaller when memory is short" short_of_memory
add "memory that goes at the last moment" allocation_fails
add "wrong outputs" wrong gemm
add "outputs that were never written" wrong gemm-unwritten
add "conditions are sampled under load, for every figure" conditions
add "throttle reasons that have no name here" unknown_throttle
add "another job's card keeps its memory" spares compute=1
add "so does one whose job a container hides" spares used=22000
add "a soak spares it too, but --size insists" soak_or_size_beside_a_job
add "a card with room for both gets its GEMMs" room_for_both
add "without telemetry" no_telemetry
add "NVIDIA_TF32_OVERRIDE is reported" tf32_override
add "Ctrl-C ends a run, and saves nothing" interrupted_run
run_cases
