#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# Mistakes on the command line, and drivers that say no.
# shellcheck disable=SC2016 # jq's variables
# shellcheck source=tests/selftests/verify/lib.sh
. "$(dirname "$0")/lib.sh"

# usage MESSAGE ARGUMENT...
usage() {
	expect 2 "${@:2}"
	complains "$1"
	[ ! -s out ]
	[ ! -s log ]
}

help_is_whole() {
	local option

	expect 0 --help
	grep -oP '^\t\{ "\K[a-z]+' "$TOP/tools/verify/options.c" >options
	[ -s options ]
	while read -r option; do
		says "--$option"
	done <options
	expect 0 --version
	grep -qxE "tcunlock-verify $VERSION( \(commit .*\))?" out
}

no_driver() {
	rmdir root/sys/bus/pci/drivers/nvidia
	expect 2 --json
	json '.error | contains("the NVIDIA driver is not loaded")'
	[ ! -s log ] || fail "it loaded a library, which would load the driver"
	mkdir -p root/proc/driver/nvidia
	on "$SMALL" 1 --quick
}

no_root() {
	rm -r root
	usage "--root root: No such file"
}

wsl2() {
	rmdir root/sys/bus/pci/drivers/nvidia
	install -D /dev/null root/dev/dxg
	on "$SMALL" 1 --quick
	complains "under WSL2 the card belongs to Windows"
	! grep modprobe out err || fail "there is no module to load"
}

bad_libcuda() {
	echo text >driver/libcuda.so.1
	expect 2
	complains "cannot load the NVIDIA driver's CUDA library"
	cc -shared -o driver/libcuda.so.1 -x c /dev/null
	expect 2
	complains "has no cuInit"
}

# start_fails CODE MESSAGE
start_fails() {
	FAKE_INIT_ERROR=$1 expect 2
	complains "$2"
	complains "(CUDA error $1)"
}

# card_fails SYMBOL:CODE[:N] MESSAGE: and the next card is still measured.
card_fails() {
	on "$SMALL,fail=$1 $SMALL" 2 --quick --json
	complains "$2"
	json --arg text "$2" '[.cards[].verdict] == ["inconclusive", "capped"] and
		(.cards[0].error | contains($text))'
}

# card_crashes CODE MESSAGE: that ends CUDA for the process, which is not the next card's fault.
card_crashes() {
	on "$SMALL,fail=cuMemcpyDtoH_v2:$1:5 $SMALL" 2 --quick --json
	card --arg text "$2" '.error | contains($text)'
	json '.cards[1].error == "not measured, since CUDA stopped working at card 0000:01:00.0; " +
		"run tcunlock-verify --device 0000:02:00.0"'
}

compiler_log() {
	on fail=cuModuleLoadDataEx:218 2 --quick
	says "The PTX compiler says: "
}

# gemm_fails SYMBOL:CODE[:N] MESSAGE: the verdict stands.
gemm_fails() {
	on "$SMALL,capped=none,fail=$1" 2 --size 256
	complains "$2"
	says "Verdict: full"
	says "The run ended early"
}

full_disk() {
	local status=0

	record . >record.json
	run_program --show record.json >/dev/full 2>err || status=$?
	[ $status = 2 ]
	complains "cannot write to standard output"
}

add "an abbreviation that fits several options" usage "unknown option '--s'" --s
add "an unknown option" usage "unknown option '--fast'" --fast
add "a stray word" usage "unexpected argument 'a.json'" a.json
add "three records" usage "unexpected argument 'c'" --compare a b c
add "--show and AFTER" usage "given twice" --compare a b --show c
add "a missing value" usage "--save needs a value" --save
add "an empty value" usage "--svg needs a value" --svg ''
add "--device takes no index" usage "takes a PCI address" --device 0
add "--device takes no keyword" usage "takes a PCI address" --device all
for size in 0 15 32769 -64 64x '' 99999999999999999999; do
	add "--size '$size'" usage "--size takes a whole number from 16 to 32768" --size "$size"
done
add "--soak 0" usage "--soak takes a whole number" --soak 0
add "--quick with --soak" usage "exclude each other" --quick --soak 1
add "--soak with --show" usage "do not apply to a saved record" --soak 1 --show a
add "--help and the docs have every option" help_is_whole
add "it does not load the driver" no_driver
add "a --root that is missing is not taken for a missing driver" no_root
add "under WSL2 there is none to load" wsl2
add "a libcuda that is none" bad_libcuda
add "error 34" start_fails 34 "the toolkit's stub"
add "error 100" start_fails 100 "CUDA sees no card"
add "error 803" start_fails 803 "reboot after a driver update"
add "error 804" start_fails 804 "newer than the driver"
add "error 999" start_fails 999 "reload nvidia_uvm"
add "an error with no words of ours" start_fails 3 "cannot start CUDA: initialization error"
add "error 2" card_fails cuDevicePrimaryCtxRetain:2 "out of memory"
add "error 2, later" card_fails cuMemAlloc_v2:2:3 "out of memory"
add "error 46" card_fails cuDevicePrimaryCtxRetain:46 "compute mode"
add "error 218" card_fails cuModuleLoadDataEx:218 "rejects our PTX"
add "error 218 comes with the compiler's log" compiler_log
add "error 221" card_fails cuModuleLoadDataEx:221 "libnvidia-ptxjitcompiler"
add "error 222" card_fails cuModuleLoadDataEx:222 "too old for our PTX"
add "error 223" card_fails cuModuleLoadDataEx:223 "CUDA_DISABLE_PTX_JIT"
add "error 700" card_crashes 700 "undervolt"
for code in {714..719}; do
	add "error $code" start_fails "$code" "crashed on the card"
done
add "error 702" card_crashes 702 "display watchdog"
add "error 702 in a GEMM" gemm_fails cuEventSynchronize:702:3 "display watchdog"
add "an error of cuBLAS" gemm_fails cublasGemmEx:13:4 "GEMM of size 256 failed (cuBLAS error 13)"
add "output that cannot be written" full_disk
run_cases
