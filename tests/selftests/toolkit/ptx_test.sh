#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# The shipped PTX, through NVIDIA's assembler.
# shellcheck source=tests/selftests/toolkit/lib.sh
. "$(dirname "$0")/lib.sh"

# One pass of the loop, which the assembler must neither thin out nor unroll.
PER_KERNEL=64

# assembles MODULE SM [KERNEL:INSTRUCTION...]: those are all of its tensor instructions.
assembles() {
	local pair

	need_programs ptxas cuobjdump nvdisasm
	ptxas --help >help
	grep -q "sm_$2" help || lack "target sm_$2"
	ptxas --warning-as-error --warn-on-spills -arch "sm_$2" -o cubin "$TCU_BUILD/ptx/$1.ptx"
	cuobjdump -sass cubin >sass
	grep -q EXIT sass

	awk '$1 == "Function" { kernel = $3 }
	     match($0, /[A-Z]MMA[.A-Z0-9]*/) { count[kernel ":" substr($0, RSTART, RLENGTH)]++ }
	     END { for (pair in count) print pair, count[pair] }' sass | sort >found
	for pair in "${@:3}"; do
		echo "$pair $PER_KERNEL"
	done | sort | diff - found

	# From a clock read to the next, the kernel may not touch memory or call anything.
	awk '/SR_CLOCKLO/ { timed = !timed; reads++ }
	     timed && /[ \t](LD[GLS]|ST[GLS]|CALL)/ { print; stray = 1 }
	     END { exit stray || reads != 2 * kernels }' kernels=$(($# - 2)) sass
}

modules=()
check() {
	modules+=("$1")
	add "$1.ptx on sm_$2" assembles "$@"
}

covers_every_module() {
	diff <(printf '%s.ptx\n' "${modules[@]}" | sort -u) \
		<(cd "$TOP/tools/verify/ptx" && printf '%s\n' *.ptx)
}

check turing 75 fp16_fp16:HMMA.1688.F16 fp16_fp32:HMMA.1688.F32 int8:IMMA.8816.S8.S8
for sm in 80 86 89 90 120; do
	check ampere $sm fp16_fp16:HMMA.16816.F16 fp16_fp32:HMMA.16816.F32 \
		bf16_fp32:HMMA.16816.F32.BF16 tf32_fp32:HMMA.1688.F32.TF32 int8:IMMA.16832.S8.S8
done
for sm in 89 120; do
	check fp8 $sm fp8_fp32:QMMA.16832.F32.E4M3.E4M3
done
for sm in 75 80 86 89 90 120; do
	check compare $sm
done
add "no module is left out" covers_every_module
run_cases
