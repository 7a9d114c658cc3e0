#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# firmware import at its limits: files that are too much for it, no room, and sudden death.

# shellcheck source=tests/selftests/tool/firmware.sh
. "$(dirname "$0")/firmware.sh"

PAYLOAD=$FIXTURES/payload-turing.bin
LIMIT=$((128 << 20))
TOO_LARGE="it holds more than the limit of 128 MiB"
TOO_MUCH="it holds more than the limit of 8 GiB"
TOO_COSTLY="unpacking it would take too much memory"

# Room for a file at the limit and for the libraries, but not for what a bomb asks for.
with_little_memory() {
	launcher=(prlimit --as=$((400 << 20)))
}

# refused FILE MESSAGE: by name, and the payload after it is still imported.
refused() {
	turing_without payload.bin
	with_little_memory
	expect 1 firmware import "$1" "$PAYLOAD"
	complains "$1: $2"
	cmp "$PAYLOAD" "$STORE/turing/payload.bin"
}

# at_the_limit COMMAND...: a filter. Only a file that was read whole has the right digest.
at_the_limit() {
	truncate -s $LIMIT zeroes
	"$@" <zeroes >largest
	expect 1 firmware import --json --profile turing largest
	noted unrecognised largest "$(openssl sha256 -r zeroes | cut -d ' ' -f 1)"

	truncate -s +1 zeroes
	"$@" <zeroes >larger
	refused larger "$TOO_LARGE"
}
add "128 MiB is read, and one byte more is not" at_the_limit dd bs=1M conv=sparse
add "the same after unpacking" at_the_limit zstd -1 --no-content-size

# repeat FILE DOUBLINGS
repeat() {
	for _ in $(seq "$2"); do
		cat "$1" "$1" >doubled
		mv doubled "$1"
	done
}

# bomb COMMAND...: 16 GiB, in streams that each state at most their own size.
bomb() {
	head -c 4M /dev/zero | "$@" >packed
	repeat packed 12
	refused packed "$TOO_LARGE"
}
add "an xz bomb" bomb xz -0
add "a zstd bomb" bomb zstd

# with_dictionary SIZE: the payload, for which xz must set aside that much to unpack it.
with_dictionary() {
	xz --lzma2="preset=0,dict=$1" <"$PAYLOAD" >packed
}

large_dictionary() {
	turing_without payload.bin
	with_dictionary 192MiB
	expect 0 firmware import packed
	cmp "$PAYLOAD" "$STORE/turing/payload.bin"
}
add "an xz dictionary of three times xz -9's is taken" large_dictionary

# With all the memory that it wants, so that the refusal is the tool's own.
huge_dictionary() {
	turing_without payload.bin
	with_dictionary 1GiB
	expect 1 firmware import packed
	complains "packed: $TOO_COSTLY"
	[ ! -e "$STORE/turing/payload.bin" ]
}
add "one of 1 GiB is refused" huge_dictionary

# zstd_window BITS STATUS. NVIDIA's installer has 27.
zstd_window() {
	turing_without payload.bin
	zstd --long="$1" <"$PAYLOAD" >packed
	zstd -lv packed | grep -F "($((1 << $1)) B)"
	expect "$2" firmware import packed
	[ "$2" = 0 ] || complains "packed: $TOO_COSTLY"
}
add "a zstd window of 128 MiB is taken" zstd_window 27 0
add "one of 256 MiB is refused" zstd_window 28 1

# Without its end mark, a tar file can be joined to others. GNU tar pads to the blocking factor.
tar_part() {
	tar -b 1 -cf - "$@" | head -c -1024
}

many_files() {
	: >empty
	tar_part empty >one
	cp one many
	repeat many 17
	cp "$PAYLOAD" payload
	{ head -c $((99999 * 512)) many && tar -cf - payload; } | zstd -1 >most.tar.zst
	expect 1 firmware import --profile turing most.tar.zst
	cmp payload "$STORE/turing/payload.bin"

	zstd <one | cat - most.tar.zst >more.tar.zst
	refused more.tar.zst "it holds more than the limit of 100000 files"
}
add "100000 files are read, and one more is not" many_files

deep_nesting() {
	cp "$PAYLOAD" 0
	tar -czf 1 0
	zip -q 2.zip 1
	tar --zstd -cf 3 2.zip
	tar -cf 4 3
	tar -cJf 5 4
	expect 1 firmware import --profile turing 4
	cmp 0 "$STORE/turing/payload.bin"
	refused 5 "its archives are nested more than the limit of 4 deep"
}
add "4 archives deep is read, and 5 is not" deep_nesting

# Only the header is there. To read on would end in another message.
stated_size() {
	truncate -s 8G huge
	(tar -cf - huge || true) | head -c 1M | zstd >packed
	refused packed "$TOO_MUCH"

	tar -cf padded.tar -C "$FIXTURES" payload-turing.bin
	truncate -s 9G padded.tar
	expect 1 firmware import padded.tar
	complains "padded.tar: $TOO_MUCH"
}
add "an archive or a member of over 8 GiB is refused unread" stated_size

# No one member is too large.
archive_bomb() {
	[ -n "${TCU_ALL-}" ] || skip "slow; make test-all runs it"
	truncate -s 128M zeroes
	tar_part zeroes | zstd >packed
	repeat packed 10
	refused packed "$TOO_MUCH"
}
add "so are 128 GiB in smaller members, after the first 8" archive_bomb

# A folder whose payload and GSP image are both to be replaced.
with_old_files() {
	turing_without gsp-570.144.bin
	echo old | tee "$STORE/turing/payload.bin" >"$STORE/turing/gsp-610.43.03.bin"
	cp -r "$STORE/turing" before
}

full_disk() {
	unshare -rm true || skip "there are no mount namespaces here"
	with_old_files
	# The disk has room for the payload but not for the image, and ends with its namespace.
	# shellcheck disable=SC2016 # the inner shell's variables
	launcher=(unshare -rm sh -c 'mount -t tmpfs -o size=1M disk "$0" && cp before/* "$0" &&
		"$@"; status=$?; cp -r "$0" after; exit $status' "$STORE/turing")
	expect 1 firmware import "$PAYLOAD" "$(gsp_610 turing)"
	complains "cannot install $STORE/turing/gsp-610.43.03.bin: No space left on device"
	cp "$PAYLOAD" before/payload.bin
	diff -r before after
}
add "a full disk leaves the old file whole, and no other" full_disk

# signal_in FUNCTION SIGNAL: the tool gets it when it calls that function, which then fails.
signal_in() {
	echo "int raise(int); int $1(void) { raise($(kill -l "$2")); return -1; }" |
		"${CC:-cc}" -shared -fPIC -x c -o signal.so -
	launcher=(env LD_PRELOAD="$PWD/signal.so")
}

terminated() {
	with_old_files
	signal_in fsync TERM
	expect 143 firmware import "$PAYLOAD"
	diff -r before "$STORE/turing"
}
add "so does SIGTERM" terminated

# killed FUNCTION
killed() {
	with_old_files
	signal_in "$1" KILL
	for _ in 1 2 3; do
		expect 137 firmware import "$PAYLOAD"
		diff -r -x '.*' before "$STORE/turing"
	done
	[ "$(find "$STORE/turing" -name '.*' | wc -l)" -le 1 ] || fail "each try leaves a file"

	launcher=()
	expect 1 firmware import "$PAYLOAD"
	cp "$PAYLOAD" before/payload.bin
	diff -r before "$STORE/turing"
}
for function in write fsync rename; do
	add "SIGKILL in $function leaves the old files, and the next try clears up" killed $function
done

others_files() {
	local busy=$STORE/turing/.payload.bin.partial-in-use

	turing_without payload.bin
	touch "$STORE/turing/.payload.bin.backup"
	launcher=(flock "$busy")
	expect 0 firmware import "$PAYLOAD"
	ls "$busy" "$STORE/turing/.payload.bin.backup"
}
add "it spares the file of an import that is still running, and the owner's" others_files

run_cases
