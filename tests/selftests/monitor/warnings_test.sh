#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What the boot's check and the package managers' hook say. system/monitor has the real systemd.

# shellcheck source=tests/selftests/monitor/lib.sh
. "$(dirname "$0")/lib.sh"

# quiet_boot OPTIONS [DRIVER RATE OUTCOME REASON]
quiet_boot() {
	settings "$1"
	device $CARD 2204
	[ $# = 1 ] || booted $CARD "${@:2}"
	expect 0 monitor boot
	[ ! -s out ]
}
add "a boot passes at full rate" quiet_boot guard=on nvidia full unlocked confirmed
add "and while the driver is starting" quiet_boot guard=on nvidia unknown unlocked confirmed
add "and with a guest's card" quiet_boot guard=on vfio-pci unknown skipped driver-bound
add "and after a trial" quiet_boot guard=once nvidia capped skipped trial-over
add "and after a trial, with no module" quiet_boot guard=once
add "and in a dry run" quiet_boot 'guard=on dry_run=1' nvidia capped skipped dry-run-ok
add "and when disabled" quiet_boot 'guard=on\nblacklist tcunlock'

# failed_boot KEYWORD OPTIONS DRIVER RATE OUTCOME REASON: it must not sit out the hour.
failed_boot() {
	settings "$2"
	booted $SECOND '' capped pending boot-display
	booted $CARD "${@:3}"
	expect 1 monitor boot 3600
	says "$CARD is not at full rate [$1]: "
	grep -q "^Next step for $CARD: [A-Za-z]" out
}
add "it fails with the reason and the next step" \
	failed_boot guard-tripped guard=on nvidia capped skipped guard-tripped
add "in a trial too" failed_boot booter-error guard=once nvidia capped failed booter-error
add "and for a lost unlock" failed_boot lost guard=on nvidia capped unlocked confirmed
add "and if a stale initramfs left the card out" \
	failed_boot not-targeted guard=on nvidia capped skipped not-targeted

no_module() {
	machine 2204
	: >"$ROOT/lib/modules/$RELEASE/modules.dep"
	mkdir "$ROOT/lib/modules/$RELEASE/build"
	expect 1 monitor boot 3600
	grep "$CARD.*not loaded" out
	says "[module-not-built]"
	says "dkms install"

	settings guard=once
	variable "$TICKET" '1\n'
	expect 1 monitor boot
}
add "with no module, it says why there is none" no_module

gone() {
	settings guard=on
	booted $CARD nvidia full unlocked confirmed
	booted $SECOND nvidia full unlocked confirmed
	unplug $SECOND
	expect 1 monitor boot
	grep "$SECOND.*no supported card" out
	never_says $CARD
}
add "it fails for a card that has gone" gone

waits() {
	settings guard=on
	booted $CARD '' capped pending boot-display
	expect 1 monitor boot 0
	says "[boot-display]"
	expect 2 monitor boot -- -1

	mv "$ROOT/sys/class/tcunlock" waiting
	booted $CARD '' full unlocked confirmed
	mv "$ROOT/sys/class/tcunlock" "$ROOT/unlocked"
	mv waiting "$ROOT/waiting"
	ln -s /waiting "$ROOT/sys/class/tcunlock"
	(sleep 0.5 && ln -sfT /unlocked "$ROOT/sys/class/tcunlock") &
	expect 0 monitor boot 3600
}
add "a card that waits for its driver is given the time, and no more" waits

update() {
	machine 2204
	expect 0 monitor update
	[ ! -s out ]

	kernel 6.9.0-1 nvidia
	expect 1 monitor update
	says "half rate"
	grep 'module-not-built.*6.9.0-1' out

	for options in guard=once 'guard=on dry_run=1' 'guard=on\nblacklist tcunlock'; do
		settings "$options"
		expect 0 monitor update
		[ ! -s out ]
	done
}
add "a new kernel without the module is reported, if the next boot is to unlock" update

driver_update() {
	machine 2204
	image nvidia
	expect 1 monitor update
	says "[driver-first]"
}
add "so is a driver that has entered the initramfs without us" driver_update

# The installed script, on this case's folders, with a tool that fails.
hook() {
	mkdir -p bin run boot lib/modules/1
	printf '#!/bin/sh\necho "$*" >>calls\nexit 1\n' >bin/tcunlock
	chmod +x bin/tcunlock
	sed -E 's#@BINDIR@#bin#; s#([ =])/(run|boot|lib|etc)/#\1\2/#g' \
		"$TOP/packaging/updates/after-update" >hook
	sh hook
	sh hook
	[ "$(cat calls)" = "monitor update" ]
	touch -d '1 hour ago' run/*
	touch lib/modules/1/modules.dep
	sh hook
	[ "$(wc -l <calls)" = 2 ]
}
add "the hook never fails, and checks again only after a change" hook

run_cases
