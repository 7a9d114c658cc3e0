#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What `make bundle` refuses. guest/bundle boots what it writes.

# shellcheck source=tests/selftests/cases.sh
. "$(dirname "$0")/../cases.sh"

set_up_case() {
	unset MAKEFLAGS CARDS PROFILE
}

run_program() {
	launch flock "$TCU_BUILD/.lock" make -s -C "$TOP" bundle KDIR="$CACHE/linux-6.1/build" "$@"
}

# refuses MESSAGE VARIABLE...
refuses() {
	expect 2 "${@:2}"
	complains "$1"
}
add "no card is chosen for the owner" refuses "choose the cards" PROFILE=turing
add "nor does a slip in the list pass" refuses "choose the cards" PROFILE=turing CARDS='all guard=off'
add "it asks for the generation" refuses PROFILE= CARDS=all
add "and for the kernel's headers" refuses "no kernel headers" CARDS=01:00.0 PROFILE=ada KDIR=/

keeps_release_pins() {
	cp -L "$TCU_FIRMWARE"/nvidia/tu102/gsp/*-570.144.bin "$TCU_FIXTURES/payload-turing.bin" .
	"$TCU_BUILD/test/tcunlock" --root . firmware import --profile turing . >out
	refuses "missing    payload.bin" CARDS=all PROFILE=turing FIRMWARE="$PWD/lib"
}
add "files that only the test build takes make no bundle" keeps_release_pins

is_static() {
	flock "$TCU_BUILD/.lock" make -s -C "$TOP" build/load-static
	readelf -lW "$TCU_BUILD/load-static" >out
	says LOAD
	never_says INTERP
}
add "its loader needs no libc of the system's" is_static

run_cases
