#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# From each state, the one next step leads to full rate, or to a plain statement of why not.
# shellcheck disable=SC2016 # for jq and eval

# shellcheck source=tests/selftests/advice/follow.sh
. "$(dirname "$0")/follow.sh"

# The real loader, and a module that does as its options say.
boot() {
	local has_ticket=yes

	[ -e "$ROOT/$TICKET" ] || has_ticket=
	sudo tcunlock monitor boot
	mv "$ROOT/sys/module" modules
	reboot
	mkdir -p "$ROOT/run/systemd/system" "$ROOT/sys/module"
	mv modules/nvidia* "$ROOT/sys/module"
	rm -r modules
	[ ! -e "$ROOT/$EFIVARS/MokNew-$SHIM" ] || enrol

	loader_loads || return 0
	rm "$ROOT/usr/sbin/modprobe"
	if [ -e "$ROOT/$MARKER" ]; then
		card_is capped skipped guard-tripped
	elif grep -q targets=none loaded; then
		card_is capped skipped not-targeted
	elif [ ! $has_ticket ] && grep -q guard=once loaded; then
		card_is capped skipped trial-over
	elif grep -q dry_run=1 loaded; then
		card_is capped skipped dry-run-ok
	elif grep -q keep_console=1 loaded && [ -e "$ROOT/sys/bus/pci/devices/$CARD/boot_vga" ]; then
		card_is capped skipped keeps-console
	else
		card_is full unlocked confirmed
	fi
}

# Returns 1 at a step that leaves nothing to do.
take_step() {
	local text command

	expect 0 --json
	text=$(jq -r .next_step out)
	command=$(jq -r '.command // ""' out)
	echo "step: $text $command"
	[[ $text != None[.,:]* ]] || return 1
	[[ $command ]] || command=$(grep -oP "(?<=[Rr]un ')sudo tcunlock [^']+|Run: \K.*" <<<"$text" |
		head -n 1)
	[[ $command ]] || command=$(grep -oP "name it to '\K[^']+" <<<"$text" | sed "s/\$/ $CARD/")

	case $text in
	*"Shut the machine down"* | Reboot*) boot ;;
	*)
		[[ $command ]] || return 1
		rm -f said
		eval "$command"
		rm -f "$ROOT/usr/sbin/modprobe"
		! grep -qs '"result": "reboot"' said || boot
		;;
	esac
}

# ends ENDING STATE: "full", or a word of the last statement.
ends() {
	local steps=0

	healthy
	eval "$2"
	while take_step; do
		((++steps < 8)) || fail "it goes round in a circle"
	done

	if [ "$1" = full ]; then
		expect 0 status
		expect 0 doctor
		boot
		expect 0 status
	else
		json --arg word "$1" '.next_step | contains($word)'
	fi
}
while IFS='|' read -r ending state; do
	add "$ending: $state" ends "$ending" "$state"
done <<'END'
full|remove $SETTINGS
full|remove $SETTINGS; desktop
full|remove $SETTINGS; rm "$STORE/ampere/payload.bin"
full|remove $SETTINGS; desktop; image nvidia
full|remove $SETTINGS; desktop; drm_550
full|remove $SETTINGS; desktop; secure_boot; sign
full|remove $SETTINGS; model_is 2520
full|remove $SETTINGS; desktop; remove sys/firmware
full|sudo tcunlock enable --once; boot; boot
full|sudo tcunlock enable --once --dry-run
full|put $SETTINGS 'options tcunlock guard=once'; card_is capped failed booter-error
full|card_is unknown needs-power-off card-lost; variable "$MARKER" "state=needs-power-off card=$CARD"
full|card_is capped unlocked confirmed
full|card_is capped skipped driver-bound; image nvidia
full|card_is capped skipped keeps-console; drm_550; desktop
full|old_release_image
full|unbuild tcunlock
full|put etc/tcunlock/booting earlier
full|put etc/tcunlock/cards "address=$OTHER\n"
full|note_card out=wrong-results
full|note_card out=left-out
full|put $SETTINGS '\xef\xbb\xbfoptions tcunlock guard=on'
545|remove $SETTINGS; drm ''
545|drm ''; boot
fbdev=0|remove $SETTINGS; drm_550; put proc/cmdline nvidia-drm.fbdev=0
keep_console=1|drm_550; put proc/cmdline tcunlock.keep_console=1; boot
off.conf|remove $SETTINGS; put lib/modprobe.d/off.conf 'alias nvidia off'
guest|remove $SETTINGS; held_by vfio-pci
turned|sudo tcunlock disable
supported|model_is 2b85
END

run_cases
