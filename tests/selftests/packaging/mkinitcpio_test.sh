#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# The mkinitcpio hook's own logic. Debian has no mkinitcpio, so its functions here
# only record their calls, and no image is built or booted.
# shellcheck disable=SC2016,SC2034,SC2317 # the hook uses these variables and functions

# shellcheck source=tests/selftests/packaging/lib.sh
. "$(dirname "$0")/lib.sh"

# run_hook: for the mock machine, with the calls in "out".
run_hook() {
	local name BUILDROOT=$PWD/image

	for name in add_file add_binary add_symlink add_runscript; do
		eval "$name() { echo $name \"\$@\"; }"
	done
	install -D /dev/null "image/$SETTINGS"
	sed "s|/usr/lib/tcunlock/load|$TCU_BUILD/load --root $ROOT|" \
		"$TOP/packaging/mkinitcpio/install" >hook
	# shellcheck source=/dev/null
	. ./hook
	build >out 2>err
	[ ! -e "image/$SETTINGS" ] || fail "the settings stay in the image"
}

not_wanted() {
	run_hook
	[ ! -s out ]
	put $SETTINGS 'options tcunlock guard=on\n'
	TCU_BUILD=/nowhere run_hook
	[ ! -s out ]
}
add "before the opt-in, or with no loader, it adds nothing and does not fail" not_wanted

with_busybox() {
	put $SETTINGS 'options tcunlock guard=on\n'
	run_hook
	printf '%s\n' 'add_file /usr/lib/tcunlock/hold' add_runscript | diff out -
}
add "a busybox image gets the script and an early hook" with_busybox

with_systemd() {
	put $SETTINGS 'options tcunlock guard=on\n'
	install -D /dev/null image/usr/lib/systemd/system/initrd.target
	install -D /dev/null image/usr/bin/mkdir
	run_hook
	says "add_file /usr/lib/tcunlock/hold"
	says "tcunlock-hold.service /usr/lib/systemd/system/tcunlock-hold.service"
	says "add_symlink /usr/lib/systemd/system/sysinit.target.wants/tcunlock-hold.service"
	says "add_binary /usr/bin/sh"
	never_says mkdir
	never_says add_runscript
}
add "a systemd image gets the unit, and the programs that it lacks" with_systemd

early_hook() {
	printf '#!/bin/sh\necho held; exit 1\n' >hold
	chmod +x hold
	sed 's|/usr/lib/tcunlock/|./|' "$TOP/packaging/mkinitcpio/hook" >hook
	udevd_running=1 "$CACHE/busybox/busybox" ash -ec 'udevadm() { echo "$@"; }
		. ./hook; run_earlyhook; echo on' >out
	[ "$(xargs <out)" = "held control --reload on" ]
}
add "the early hook runs the script and tells udevd, and the boot goes on if it fails" early_hook

# drop_in CODE: in a file with no final newline. mkinitcpio joins the files with cat.
drop_in() {
	printf %s "$1" | cat - "$TOP/packaging/mkinitcpio/drop-in.conf" >config
	# shellcheck source=/dev/null
	. ./config
	[ "$(printf '%s,' "${HOOKS[@]}")" = base,kms,tcunlock, ]
}
add "the drop-in puts the hook last" drop_in 'HOOKS=(base kms)'
add "and only once" drop_in 'HOOKS=(base tcunlock kms)'
add "even if HOOKS is one string" drop_in 'HOOKS="base kms"'

run_cases
