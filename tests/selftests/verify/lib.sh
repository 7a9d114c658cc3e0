# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The verifier, built with ASan and UBSan, on the fake libraries of tests/doubles/cuda/README.md.

# shellcheck source=tests/selftests/cases.sh
. "$(dirname "${BASH_SOURCE[0]}")/../cases.sh"

VERIFY=$TCU_BUILD/test/tcunlock-verify
FAKES=$TCU_BUILD/fake
export ADDRESS=0000:01:00.0

# The card that takes the least time. The fake interprets every mode on every SM; and
# GEMMs that are slow in simulated time fill a batch with few calls, from about --size 256.
export SMALL=cc=7.5,sms=1,gemm=1

# The fakes are copied, because root would refuse them in a checkout that is a user's.
set_up_case() {
	unset "${!FAKE_@}" VIRTUAL_ENV CONDA_PREFIX CUDA_HOME CUDA_PATH NO_COLOR NVIDIA_TF32_OVERRIDE
	umask 022
	chmod 755 .
	mkdir -p root/sys/bus/pci/drivers/nvidia driver
	cp "$FAKES"/lib*.so.1 driver
	put_cublas cublas 12
	export LD_LIBRARY_PATH=$PWD/driver:$PWD/cublas XDG_STATE_HOME=$PWD/state FAKE_LOG=$PWD/log
	export HOME=$PWD/home STATE=$XDG_STATE_HOME/tcunlock
	: >log
}

run_program() {
	launch "$VERIFY" --root root "$@"
}

# put_cublas FOLDER VERSION
put_cublas() {
	mkdir -p "$1"
	cp "$FAKES/cublas/libcublas.so.12" "$1/libcublas.so.$2"
	cp "$FAKES/cublas/libcublasLt.so.12" "$1/libcublasLt.so.$2"
}

# Takes ours off the loader's path. A real one there must not be tried on a fake card.
without_cublas() {
	LD_LIBRARY_PATH=$PWD/driver
	! PATH=$PATH:/sbin ldconfig -p | grep -E 'libcublas\.so\.1[12] ' ||
		skip "this machine has a real cuBLAS 11 or 12"
}

# on CARDS STATUS ARGUMENT...
on() {
	FAKE_CARDS=$1 expect "${@:2}"
}

# card [JQ-OPTION...] CONDITION: it holds of the first card.
card() {
	json "${@:1:$#-1}" ".cards[0] | ${*: -1}"
}

# record [JQ-OPTION...] EDIT: the least that a record needs, of a capped card, with that edited.
record() {
	jq -n "${@:1:$#-1}" '{format: 1, cards: [{address: "0000:01:00.0", name: "Made-up GPU",
		compute_capability: "8.6", sm_count: 82, modes: {
			fp16_fp16: {flop_per_sm_clock: 1022.1},
			bf16_fp32: {flop_per_sm_clock: 511.7}}} | '"${*: -1}"']}'
}

# without_intervals FILE
without_intervals() {
	sed -E 's/x \([0-9.]+ to [0-9.]+\)/x/' "$1"
}

need_root() {
	[ "$EUID" = 0 ] || skip "not root"
}

# From here on, "nobody" has the folder user/ and may run the verifier.
with_a_user() {
	need_root
	install -d -o nobody user
	cp "$TCU_BUILD/tcunlock-verify" .
	chmod 755 "$WORK"
	chmod 666 log
	VERIFY=./tcunlock-verify
	AS_USER=(setpriv --reuid nobody --regid nogroup --clear-groups)
	"${AS_USER[@]}" true || skip "root cannot become a user here"
	XDG_STATE_HOME=$PWD/user/.local/state
}

# As sudo does, this stays as the command's parent, and hides XDG_STATE_HOME from it.
through_sudo() {
	cp "$(command -v timeout)" sudo
	# shellcheck disable=SC2034 # launch() reads it
	launcher=(./sudo 300 env -u XDG_STATE_HOME SUDO_USER=nobody)
}

# signal_when SIGNAL STATUS CONDITION...: to the verifier that was last put in the background.
signal_when() {
	local pid=$! status=0

	until "${@:3}" &>/dev/null; do
		kill -0 $pid || fail "it ended before this held: ${*:3}"
		sleep 0.05
	done
	kill -s "$1" $pid
	wait $pid || status=$?
	[ $status = "$2" ] || fail "exit status $status, not $2"
	! grep -qE 'Sanitizer|runtime error|fake GPU' err || fail "it did not clean up"
}

# interrupt SIGNAL STATUS ARGUMENT...: once the first GEMM has been queued.
interrupt() {
	"$VERIFY" --root root "${@:3}" >out 2>err &
	signal_when "$1" "$2" grep -qx gemm log
}
