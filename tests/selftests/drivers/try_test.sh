#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# `tcunlock try` on NVIDIA's open module. Its card is opened only afterwards: the model cannot
# play GSP, so that open fails, and leaves WPR2 up as no working driver would.
# shellcheck source=tests/selftests/cases.sh
. "$(dirname "$0")/../cases.sh"
# shellcheck source=tests/rig/lib.sh
. "$TOP/tests/rig/lib.sh"
# shellcheck source=tests/selftests/guest/owner.sh
. "$TOP/tests/selftests/guest/owner.sh"

if [ -z "${TCU_NVIDIA-}" ]; then
	ktap_skip_all "only in make test-all, or with SUITES=drivers"
	exit "$KSFT_SKIP"
fi

cat >"$WORK/script" <<'END'
set -e
. /rig/owner.sh
tar -xf /rig/nvidia-open.tar -C /
set_up_owner
rm /bin/tcunlock-verify
/sbin/modprobe nvidia NVreg_RestrictProfilingToAdminUsers=0 NVreg_EnableMSI=0 \
	NVreg_RegistryDwords='a=1;b=2' NVreg_TemporaryFilePath=/var/tmp
tee /tmp/before </proc/driver/nvidia/params

mknod /dev/nvidiactl c 195 255
exec 3</dev/nvidiactl
tcunlock try --yes 3<&- || echo "held by $$: status $?"
exec 3<&-

tcunlock try --yes
diff /tmp/before /proc/driver/nvidia/params && echo "the options are the same"
dmesg | grep -E 'NVRM: loading|parameter'

setpci -s "$CARDS" b8.l=1000d
cat /dev/nvidia0 || sleep 1.1
tcunlock status
END

archive=$("$TOP/tests/rig/real-driver" nvidia-open 6.12) || exit
with_owners_files "$TOP" 6.12 "$TOP/tests/vm" --kernel 6.12 --logs "$WORK" --file "$archive" \
	--card "2204,driver=$CACHE/nvidia-open/firmware:open" "$WORK/script" >"$WORK/output" 2>&1
status=$?

set_up_case() {
	cp "$WORK/output" out
}

holder_is_named() {
	says "(process $(sed -n 's/^held by \([0-9]*\): status 1$/\1/p' out)) is using"
}

comes_back() {
	says "is unlocked."
	[ "$(grep -c 'NVRM: loading' out)" = 2 ]
	says "ResmanDebugLevel: 4294967295"
	says "RmProfilingAdminOnly: 0"
	says "the options are the same"
	never_says parameter
}

takes_the_card() {
	grep 'Booter halted, MAILBOX0 0x77' "$WORK/cards.log"
	says "at full rate: 1 of 1"
	[ "$status" = 0 ]
}

add "a program that has it open is named" holder_is_named
add "it comes back, and takes every option that it had" comes_back
add "it then starts its own firmware, and the rate stays full" takes_the_card
run_cases
