#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The card that shows the console: what the loader does with it, and that doctor foretells
# that. The loader gets the real modinfo, on modules that hold only their descriptions.
# shellcheck disable=SC2016,SC2028 # for jq, for other shells, and for the assembler

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "$0")/machine.sh"

MODULES=lib/modules/$RELEASE
RULE=usr/lib/udev/rules.d/81-tcunlock.rules
LOAD='modprobe -b tcunlock together=1 background=1'
OPTIONS='options nvidia-drm modeset=1 fbdev=1\n'

# As in nvidia-drm-linux.c of each release.
parameters_of() {
	local off='(1 = enable, 0 = disable (default))' on='(1 = enable (default), 0 = disable)'
	local modeset='parm=modeset:Enable atomic kernel modesetting'
	local fbdev='parmtype=fbdev:bool\0parm=fbdev:Create a framebuffer device'

	case $1 in
	535) echo "$modeset $off" ;;
	550) echo "$fbdev $off (EXPERIMENTAL)\\0$modeset $off" ;;
	570) echo "$fbdev $on\\0$modeset $off" ;;
	595) echo "$fbdev $on\\0$modeset $on" ;;
	esac
}

# driver RELEASE [NAME]: install that nvidia-drm, in place of any other.
driver() {
	rm -f "$ROOT/$MODULES"/updates/nvidia*drm.ko
	[ "$1" = none ] ||
		printf '.section .modinfo\n.asciz "license=MIT\\0parmtype=modeset:bool\\0%s"\n' \
			"$(parameters_of "$1")" | as -o "$ROOT/$MODULES/updates/${2:-nvidia-drm}.ko"
	(exec -a depmod kmod -b "$ROOT" $RELEASE) 2>/dev/null
}

# The firmware has no part in this, and checking it is slow.
desktop() {
	[ -d "$WORK/common" ] || ROOT=$WORK/common common_files
	cp -r "$WORK/common/." "$ROOT"
	device $CARD 2204
	put sys/bus/pci/devices/$CARD/boot_vga '1\n'
	put proc/cmdline 'ro\n'
	put proc/sys/kernel/osrelease "$RELEASE\n"
	driver "$@"

	put $RULE
	put usr/bin/udevadm
	host_program modinfo 'exec -a modinfo kmod "$1" "$2" '"$ROOT"'"$3"'
	host_program modprobe 'echo modprobe "$@"'
}

boot_keeps() {
	[ "$(loader)" = "$LOAD keep_console=1" ] || fail "it may reset"
}

boot_resets() {
	[ "$(loader)" = "$LOAD keep_console=0" ] || fail "it keeps the console"
}

# decides keeps|resets DRIVER RULES [COMMAND-LINE]
decides() {
	# shellcheck disable=SC2086 # the release, and perhaps a name
	desktop $2
	put etc/modprobe.d/nvidia.conf "$3"
	put proc/cmdline "ro ${4:-}\n"
	"boot_$1"
	if [ "$1" = keeps ]; then
		finds warning dark-console
		says "stays capped"
	else
		finds_no dark-console
	fi
}
while IFS='|' read -r answer release rules line; do
	add "the boot $answer, and doctor knows: $release, $rules $line" \
		decides "$answer" "$release" "$rules" "$line"
done <<END
keeps|none|$OPTIONS
keeps|535|$OPTIONS
keeps|550|options nvidia_drm modeset=1
resets|550|options nvidia-drm modeset=0\\noptions\\tnvidia_drm  fbdev "modeset=Y"\\r\\n
keeps|570|# $OPTIONS
resets|570|options nvidia-drm modeset=1\\nblacklist nvidiafb|module_blacklist=nvidia_uvm
resets|595|
keeps|595|options nvidia-drm fbdev=1 fbdev=0
keeps|595|blacklist nvidia-drm
keeps|595|install nvidia-modeset /bin/false
keeps|595||nomodeset
keeps|595||rd.driver.blacklist=nouveau,nvidia-drm
keeps|550 nvidia-current-drm|$OPTIONS
resets|550 nvidia-current-drm|options nvidia-current-drm modeset=1 fbdev=1
resets|550 nvidia-current-drm|${OPTIONS}install nvidia-drm modprobe -i nvidia-current-drm \$CMDLINE_OPTS
keeps|595 nvidia-current-drm|options nvidia-drm modeset=0
END

in_doubt() {
	local part

	desktop 595
	for part in usr/sbin/modinfo usr/bin/udevadm $MODULES/modules.dep $RULE; do
		boot_resets
		mv "$ROOT/$part" aside
		boot_keeps
		mv aside "$ROOT/$part"
	done
}
add "with any part of the decision missing, the boot keeps the console" in_doubt

mended() {
	desktop 550
	finds warning dark-console
	apply_fix dark-console
	finds_no dark-console
	boot_resets
}
add "doctor's command is all that it takes, with no rebuild" mended

# cause TEXT RULES COMMAND-LINE
cause() {
	decides keeps 595 "$2" "$3"
	json --arg cause "$1" 'any(.findings[]; .fix == "" and (.text | contains($cause)))'
}
add "an option that overrules the usual fix is named, with no command" cause \
	nvidia_drm.fbdev=0 "$OPTIONS" nvidia-drm.fbdev=0
add "and so is a file that bars the driver" cause /etc/modprobe.d/nvidia.conf 'blacklist nvidia' ''

owner_decides() {
	desktop 535
	echo 'options tcunlock keep_console=0' >>"$ROOT/$SETTINGS"
	boot_resets
	run_program doctor --json >out || true
	json 'any(.findings[]; .id == "dark-console" and .severity == "note")'
	echo 'options tcunlock keep_console=1' >>"$ROOT/$SETTINGS"
	boot_keeps
	driver 595
	run_program doctor >out || true
	says "you have set keep_console=1"
}
add "the owner has the last word" owner_decides

# restores yes|no OUTCOME BOOT-VGA FRAMEBUFFERS [DRIVER]
restores() {
	desktop "${5:-595}"
	put sys/class/tcunlock/$CARD/outcome "$2\n"
	put sys/bus/pci/devices/$CARD/boot_vga "$3\n"
	put proc/fb "$4"
	ln -s ../../drivers/nvidia "$ROOT/sys/bus/pci/devices/$CARD/driver"
	loader restore $CARD >out
	if [ "$1" = yes ]; then
		says "modprobe -q nvidia_drm"
	else
		[ ! -s out ]
	fi
}
add "nvidia-drm is loaded after the primary card's unlock" restores yes unlocked 1 '0 i915drmfb\n'
add "and after a failure that left no framebuffer" restores yes failed 0 ''
add "but not for a card without a screen" restores no unlocked 0 '0 EFI VGA\n'
add "nor for one that was left alone" restores no skipped 1 ''
add "nor if it gives no console" restores no unlocked 1 '' 535

# splash FRAMEBUFFER: the card is waiting for its driver, under plymouth.
splash() {
	desktop 595
	card_is capped pending boot-display
	put proc/fb "0 $1\n"
	host_program plymouth '[ "$1" != --ping ] || exit 0; echo plymouth "$@"'
}

# boot_runs KEEP-CONSOLE [LINE...]: after loading the module, the loader runs just those.
boot_runs() {
	loader | diff - <(printf '%s\n' "$LOAD keep_console=$1" "${@:2}")
}

udev_runs() {
	loader restore $CARD | diff - <([ $# = 0 ] || printf '%s\n' "$@")
}

paused() {
	splash 'EFI VGA'
	boot_runs 0 "plymouth deactivate"
	card_is full unlocked confirmed
	ln -s ../../drivers/nvidia "$ROOT/sys/bus/pci/devices/$CARD/driver"
	udev_runs "modprobe -q nvidia_drm" "plymouth reactivate"
	udev_runs "modprobe -q nvidia_drm"
}
add "plymouth is paused from before the reset until the driver has the card, and only once" paused

driver_late() {
	splash 'VESA VGA'
	boot_runs 0 "plymouth deactivate"
	host_program modprobe 'echo modprobe "$@"; exit 1'
	! loader restore $CARD >out 2>err || fail "a dark screen is no failure"
	says "modprobe -q nvidia_drm"
	says "plymouth reactivate"
	complains "did not load"
}
add "if udev has loaded no driver, we do; plymouth comes back even if that fails" driver_late

not_paused() {
	splash simpledrmdrmfb
	boot_runs 0
	udev_runs
	put proc/fb '0 EFI VGA\n'
	card_is capped skipped guard-tripped
	boot_runs 0
	card_is capped pending not-tried
	driver 535
	boot_runs 1
	driver 595
	host_program plymouth '[ "$1" != --ping ] && echo plymouth "$@"'
	boot_runs 0
}
add "it is not paused if it draws into a copy, no reset will come, or it is not running" not_paused

which_card() {
	desktop 535
	put sys/kernel/boot_params/data "$(printf '\\0%.0s' {1..15})\x70"
	finds warning dark-console
	put sys/kernel/boot_params/data "$(printf '\\0%.0s' {1..16})"
	finds_no dark-console
	put sys/class/tcunlock/$CARD/reason 'keeps-console\n'
	finds warning dark-console
	rm -r "$ROOT"/sys/{class,kernel}
	put sys/bus/pci/devices/$CARD/boot_vga '0\n'
	finds_no dark-console
}
add "only a card that shows the console counts" which_card

run_cases
