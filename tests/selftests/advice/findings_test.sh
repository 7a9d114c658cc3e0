#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Each row of the table of findings: its fault brings it about, and its fix clears it.
# shellcheck disable=SC2016 # for jq and eval

# shellcheck source=tests/selftests/advice/follow.sh
. "$(dirname "$0")/follow.sh"

# ROW KEYWORD SEVERITY
TABLE=$(sed -nE 's/^\t\[([A-Z_]+)\]\s*= \{ "([a-z-]+)", ([A-Z]+),.*/\1 \2 \L\3/p' \
	"$TOP/tools/tcunlock/doctor/findings.c")

# The row; its fault; and what the owner does by hand, if no command is printed or it is not all.
CASES=$(cat <<'END'
NO_CARD|mv "$ROOT/sys/bus" "$ROOT/unmounted"|
NO_CARD|model_is 2b85|model_is 2204
NONE_CHOSEN|note_card out=left-out|
CARD_ABSENT|put etc/tcunlock/cards "address=$OTHER\n"|
CARD_NO_GAIN|model_is 1e02|model_is 2204
CARD_LOSES_UNLOCK|model_is 25a0|model_is 2204
CARD_UNPROVEN|model_is 2207|model_is 2204
CARD_WRONG_RESULTS|note_card out=wrong-results|
CARD_LEFT_OUT|device $OTHER 2204; note_card out=left-out|
CARD_FAILED|note_card failed=2027-01-02|card_is full unlocked confirmed; sudo tcunlock setup
HELD_BY_VFIO|held_by vfio-pci|held_by nvidia
HELD_BY_NOUVEAU|held_by nouveau|
HELD_BY_OTHER|put proc/cmdline pci-stub.ids=10de:2204|put proc/cmdline ro
DRIVER_BUILT_IN|put $MODULES/modules.builtin nouveau.ko|put proc/cmdline nouveau.modeset=0
NO_DRIVER|remove sys/bus/pci/devices/$CARD/driver; unbuild nvidia|kernel $RELEASE nvidia
DRIVER_BARRED|put lib/modprobe.d/off.conf 'alias nvidia off'|remove lib/modprobe.d/off.conf
GPU_SLEEPS|model_is 2520|
GPU_KEPT_AWAKE|echo '# keep-awake: nvidia' >>"$ROOT/$SETTINGS"|
LIGHT_SLEEP|put sys/power/mem_sleep '[s2idle] deep'|put sys/power/mem_sleep 's2idle [deep]'
GSP_IS_OFF|model_is 1e04; put proc/cmdline nvidia.NVreg_EnableGpuFirmware=0|put proc/cmdline ro
LACKS_FILE|rm "$STORE/ampere/payload.bin"|
WRONG_FILE|damage "$STORE/ampere/payload.bin" 9|
UNPROVEN_FILE|rm "$STORE/ampere/gsp-610.43.03.bin"|
KERNEL_TOO_OLD|kernel 5.15.0; put etc/kernel/proxmox-boot-pin 5.15.0|remove etc/kernel
BUILT_FOR_NONE|unbuild tcunlock|
NOT_BUILT|kernel 6.9.0 nvidia; mkdir "$ROOT/lib/modules/6.9.0/build"|
OTHER_UNLOCKER|put var/lib/dkms/gpu-unlock/3.0.0/source|
KEY_AWAITS_ENROLMENT|secure_boot; sign; sudo mokutil --import /var/lib/dkms/mok.pub|enrol
KEY_NOT_ENROLLED|secure_boot; sign|
NOT_SIGNED|secure_boot|
CONSOLE_LACKS_OPTIONS|drm_550|
CONSOLE_WOULD_END|drm ''|echo 'options tcunlock keep_console=0' >>"$ROOT/$SETTINGS"
CONSOLE_KEPT|drm '\0parm=fbdev:'; put proc/cmdline 'nvidia-drm.modeset nvidia-drm.fbdev tcunlock.keep_console=1'|sed -i 's/ tcunlock.*//' "$ROOT/proc/cmdline"
CONSOLE_GIVEN_UP|drm_550; put proc/cmdline tcunlock.keep_console=0|
NO_ROOM|image nvidia; on_small boot 1M|launcher=()
DRIVER_FIRST|image nvidia|
DRIVER_NOT_HELD|put run/tcunlock.not-held|reboot
OLD_IMAGE|old_release_image|
DAMAGED_IMAGE|install -D "$ROOT/good" "$ROOT/var/lib/tcunlock/images/$RELEASE/$IMAGE"; put $IMAGE|
OLD_BACKUP|put var/lib/tcunlock-backup/$IMAGE|remove var/lib/tcunlock-backup
UNREAD_IMAGE|put $IMAGE junk|
UNREAD_IMAGE|put etc/fstab 'UUID=1 /efi vfat noauto'|put efi/EFI/BOOT/BOOTX64.EFI MZ
PRIVATE_IMAGE|chmod 0 "$ROOT/$IMAGE"; launcher=(unshare --map-user=1000)|
NO_IMAGE|remove $IMAGE|
SPARE_IMAGES|put $IMAGE.bak|remove $IMAGE.bak
HIDDEN_COPIES|put etc/kernel/proxmox-boot-uuids 1234|remove etc/kernel
NO_LOADER|remove usr/lib/tcunlock/load|put usr/lib/tcunlock/load
LOADER_MASKED|mkdir -p "$ROOT/etc/systemd/system"; ln -s /dev/null "$_/tcunlock.service"|
NO_SYSTEMD|remove usr/lib/systemd/systemd|put usr/lib/systemd/systemd
BLACKLISTED|put etc/modprobe.d/x.conf 'blacklist tcunlock'; EDIT=d|
BLACKLISTED_AT_BOOT|put proc/cmdline module_blacklist=tcunlock|put proc/cmdline ro
SETTINGS_ELSEWHERE|put etc/modprobe.d/zz.conf 'options tcunlock dry_run'; EDIT=d|
SETTINGS_INVALID|put $SETTINGS 'options tcunlock guard=on dryrun'; EDIT=s/dryrun//|
SETTINGS_INVALID|put $SETTINGS '\xef\xbb\xbfoptions tcunlock guard=on'|
SETTINGS_INVALID|put $SETTINGS '\0\0'|
NOT_ENABLED|sudo tcunlock disable|
NOT_ENABLED|remove $SETTINGS|
TRIAL_OVER|put $SETTINGS 'options tcunlock guard=once'|
DRY_RUN|sudo tcunlock enable --once --dry-run|reboot
GUARD_TRIPPED|variable "$MARKER" state=running|
GUARD_TRIPPED|put etc/tcunlock/booting earlier|
GUARD_PRIVATE|put sys/module/tcunlock/parameters/cards_seen "$CARD needs-power-off"; launcher=(unshare --map-user=1000)|
GUARD_UNMOUNTED|remove "$SECURE_BOOT"|
NO_GUARD|put $SETTINGS 'options tcunlock guard=off'|
TRY_DRIVER_IN_USE|process 5 python /user.slice/session-1.scope|remove proc/5
TRY_NEEDS_POWER_OFF|put sys/module/tcunlock/parameters/cards_seen "$OTHER needs-power-off"|
TRY_GUARD_TRIPPED|variable "$MARKER" state=running|
TRY_NOT_TARGETED|desktop; device $OTHER 2204; sudo tcunlock disable $CARD|
TRY_NO_GUARD|desktop; remove $SETTINGS sys/firmware|
END
)

is_complete() {
	diff <(cut -d ' ' -f 1 <<<"$TABLE" | sort) <(cut -d '|' -f 1 <<<"$CASES" | sort -u)
	[ "$(wc -l <<<"$TABLE")" = "$(grep -c '= { "' "$TOP/tools/tcunlock/doctor/findings.c")" ]
}
add "each row has a case" is_complete

# look ROW: put the findings with its keyword and severity into "found". try asks before it acts.
look() {
	local id severity command=(doctor)

	read -r _ id severity < <(grep "^$1 " <<<"$TABLE")
	[[ $1 != TRY_* ]] || command=(try "$CARD")
	mkdir -p "$ROOT/run"
	run_program "${command[@]}" --json >out 2>err </dev/null || true
	jq --arg id "$id" --arg severity "$severity" \
		'[.findings[] | select(.id == $id and .severity == $severity)]' out >found
}

# clears ROW FAULT BY-HAND
clears() {
	local fix

	healthy
	look "$1"
	json '.findings == []'
	eval "$2"
	look "$1"
	fix=$(jq -er '.[0].fix' found) || fail "it is not found"

	# A case cannot hide a command that does not work behind a step by hand.
	[[ $fix && ! $3 || ! $fix && $3 ]] || fail "the fix is '$fix', and by hand '$3'"
	eval "$fix$3"
	look "$1"
	[ "$(jq length found)" = 0 ] || fail "it is still there after: $fix$3"
}
while IFS='|' read -r row fault by_hand; do
	add "$row: $fault" clears "$row" "$fault" "$by_hand"
done <<<"$CASES"

run_cases
