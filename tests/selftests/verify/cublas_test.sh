#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# Finding cuBLAS, and what root will not load.
# shellcheck source=tests/selftests/verify/lib.sh
. "$(dirname "$0")/lib.sh"

WHEELS=lib/python3.12/site-packages

# uses PATH [ARGUMENT...]: that copy was the last one loaded, and gave the figures.
uses() {
	on cc=7.5 1 --size 16 --json "${@:2}"
	card '.cublas == "12.4.5" and (.gemm | length) == 2'
	[ "$(grep 'libcublas\.' log | tail -n 1)" = "load $PWD/$1" ] || fail "it loaded: $(cat log)"
	never_says "$PWD"
}

# found_in FOLDER VERSION [VARIABLE=VALUE]
found_in() {
	without_cublas
	put_cublas "$1" "$2"
	[ $# -lt 3 ] || export "${3%%=*}=$PWD/${3#*=}"
	uses "$1/libcublas.so.$2"
}

environment_first() {
	put_cublas "venv/$WHEELS/nvidia/cublas/lib" 12
	VIRTUAL_ENV=$PWD/venv uses "venv/$WHEELS/nvidia/cublas/lib/libcublas.so.12"
}

version_13() {
	put_cublas "venv/$WHEELS/nvidia/cu13/lib" 13
	export VIRTUAL_ENV=$PWD/venv
	uses cublas/libcublas.so.12
	! grep -q so.13 log || fail "it loaded a version that is too new for the driver"
	FAKE_DRIVER=13000 uses "venv/$WHEELS/nvidia/cu13/lib/libcublas.so.13"
}

falls_back() {
	put_cublas conda/lib 12
	echo text >conda/lib/libcublas.so.11
	CONDA_PREFIX=$PWD/conda FAKE_CUBLAS_BROKEN=conda uses cublas/libcublas.so.12
	complains "conda/lib/libcublas.so.12 does not start"
	complains "cannot load cuBLAS: $PWD/conda/lib/libcublas.so.11"
	json '.error == null'
}

named() {
	put_cublas mine 12
	uses mine/libcublas.so.12 --cublas mine/libcublas.so.12
	grep -qxF "load $PWD/mine/libcublasLt.so.12" log
	uses mine/libcublas.so.12 --cublas mine
}

named_badly() {
	expect 2 --cublas nowhere
	complains "--cublas nowhere: No such file or directory"
	expect 2 --cublas root
	complains "not a library, nor a folder with libcublas.so.11 to .13"
	on cc=7.5 2 --cublas driver/libnvidia-ml.so.1
	complains "is not cuBLAS: it has no cublasGetProperty"
	says "Verdict: capped"
}

none() {
	without_cublas
	on cc=7.5,capped=none 0
	says "Verdict: full"
	[ "$(cat out err | grep -c cuBLAS)" = 1 ]
	says "GEMM figures need cuBLAS"
	on cc=7.5,capped=none 2 --soak 1
	complains "a soak needs cuBLAS"
}

need_root() {
	[ "$EUID" = 0 ] || skip "not root"
}

# refused COMMAND...: after that, root takes the environment's copy only if it is named.
refused() {
	need_root
	without_cublas
	put_cublas conda/lib 12
	"$@"
	CONDA_PREFIX=$PWD/conda on cc=7.5 1 --size 16
	complains "a user can write to it"
	! grep -q libcublas log || fail "it was loaded"
	uses "$(realpath --relative-to=. conda/lib/libcublas.so.12)" --cublas conda/lib/libcublas.so.12
}

link_into_open_folder() {
	mv conda/lib open
	chmod 777 open
	ln -s ../open conda/lib
}

refused_sibling() {
	need_root
	without_cublas
	put_cublas conda/lib 12
	chown nobody conda/lib/libcublasLt.so.12
	CONDA_PREFIX=$PWD/conda on cc=7.5 1 --size 16
	! grep -q libcublas log || fail "it was loaded"
}

refused_on_loader_path() {
	need_root
	cp -r driver open
	put_cublas open 12
	chmod 777 open
	LD_LIBRARY_PATH=$PWD/open:$LD_LIBRARY_PATH uses cublas/libcublas.so.12
	complains "ignoring '$PWD/open' in LD_LIBRARY_PATH"
	! grep -q /open/ log || fail "it loaded: $(cat log)"
}

as_a_user() {
	need_root
	without_cublas
	put_cublas conda/lib 12
	cp "$TCU_BUILD/tcunlock-verify" .
	chown -R nobody .
	chmod 755 "$WORK"
	launcher=(setpriv --reuid nobody --regid nogroup --clear-groups)
	"${launcher[@]}" true || skip "root cannot become a user here"
	VERIFY=./tcunlock-verify CONDA_PREFIX=$PWD/conda uses conda/lib/libcublas.so.12
	[ -s "$STATE/capped-$ADDRESS.json" ]
}

add "on the loader's path" uses cublas/libcublas.so.12
add "in a virtualenv" found_in "venv/$WHEELS/nvidia/cublas/lib" 12 VIRTUAL_ENV=venv
add "in an old PyTorch, in a folder with an odd name" \
	found_in "a [b] {c,d}/$WHEELS/torch/lib" 12 "VIRTUAL_ENV=a [b] {c,d}"
add "in conda" found_in conda/lib 12 CONDA_PREFIX=conda
add "in conda's wheels" found_in "conda/$WHEELS/nvidia/cublas/lib" 12 CONDA_PREFIX=conda
add "version 11, in CUDA_HOME" found_in toolkit/lib64 11 CUDA_HOME=toolkit
add "in /usr/local" found_in root/usr/local/cuda-12.4/lib64 12
add "in /opt" found_in root/opt/cuda/lib64 12
add "the active environment comes first" environment_first
add "version 13 needs a driver that is new enough" version_13
add "copies that do not work are passed over" falls_back
add "--cublas names a file or a folder" named
add "--cublas names something else" named_badly
add "without cuBLAS there is still a verdict" none
add "root refuses a user's folder" refused chown nobody conda/lib
add "root refuses a user's file" refused chown nobody conda/lib/libcublas.so.12
add "root refuses a folder below a group's" refused chmod g+w conda
add "root refuses a sticky folder" refused chmod 1777 conda/lib
add "root refuses a link into an open folder" refused link_into_open_folder
add "root refuses a user's cuBLASLt" refused_sibling
add "root refuses an open folder on the loader's path" refused_on_loader_path
add "a user needs no privilege, and gets their own copy" as_a_user
run_cases
