# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016,SC2317 # for other shells; the stand-ins are called by name
# Doing as the tool says, on a mock machine. A program that it names must have a stand-in here.

# shellcheck source=tests/selftests/tool/live.sh
. "$(dirname "${BASH_SOURCE[0]}")/../tool/live.sh"

MODULES=lib/modules/$RELEASE
SHIM=605dab50-e046-4300-abb6-3dd810dd8b23

# An RTX 3090 with no finding at all, enabled for every boot.
healthy() {
	server 2204
	put $SETTINGS 'options tcunlock targets=all guard=on\n'
	[ -e "$WORK/gsp-610" ] || cp "$(gsp_610 ampere)" "$WORK/gsp-610"
	ln "$WORK/gsp-610" "$STORE/ampere/gsp-610.43.03.bin"
	mkdir "$ROOT/$MODULES/build"
	held_image
	cp "$ROOT/$IMAGE" "$ROOT/good"
	generator usr/bin/update-initramfs "cp /good /$IMAGE"
	put usr/lib/udev/rules.d/81-tcunlock.rules
	put proc/cmdline 'ro\n'
}

model_is() {
	put sys/bus/pci/devices/$CARD/device "0x$1\n"
}

held_by() {
	ln -sfn "../../drivers/$1" "$ROOT/sys/bus/pci/devices/$CARD/driver"
}

# drm PARAMETERS: the card shows the console, and that is nvidia-drm's account of itself.
drm() {
	put sys/bus/pci/devices/$CARD/boot_vga '1\n'
	put $MODULES/updates/nvidia-drm.ko "\0parm=modeset:(0 = disable (default))$1\0"
	host_program modinfo "tr '\\0' '\\n' <$ROOT\$3 | sed -n s/^parm=//p"
}

drm_550() {
	drm '\0parm=fbdev:(0 = disable (default))'
}

# note_card FACTS
note_card() {
	put etc/tcunlock/cards "address=$CARD $1\n"
}

remove() {
	(cd "$ROOT" && rm -rf "$@")
}

unbuild() {
	sed -i "/$1/d" "$ROOT/$MODULES/modules.dep"
}

sign() {
	[ -e "$WORK/ours.key" ] ||
		openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=DKMS -keyout "$WORK/ours.key" \
			-outform der -out "$WORK/ours.der" 2>/dev/null
	install -D "$WORK/ours.der" "$ROOT/var/lib/dkms/mok.pub"
	"$(find "$CACHE/linux-6.1/root" -type f -name sign-file)" sha256 "$WORK/ours.key" \
		"$WORK/ours.der" "$ROOT/$MODULES/updates/tcunlock.ko"
}

secure_boot() {
	variable "$SECURE_BOOT" '\x01'
}

enrol() {
	remove $EFIVARS/MokNew-$SHIM
	key_list $EFIVARS/MokListRT-$SHIM "$WORK/ours.der"
}

# Whatever the owner would type at a terminal, they agree.
as_root_tcunlock() {
	local words=("${@/#PATH/$FIXTURES}")

	[ "$1" != try ] || words+=(--yes --json)
	launcher=(unshare --map-root-user)
	run_program "${words[@]}" >said 2>complaints || true
	[ "$1" = try ] || return 0

	# To keep the unlock, or to get past a blocker.
	eval "$(jq -r 'first(.findings[]? | select(.severity == "blocker").fix) //
		(.next_command | select(. != null and startswith("sudo tcunlock enable")))' said)"
}

as_root_dkms() {
	case $1 in
	install) kernel "$4" tcunlock ;;
	remove) remove "var/lib/dkms/${2%/*}" ;;
	esac
}

as_root_mokutil() {
	key_list $EFIVARS/MokNew-$SHIM "$ROOT$2"
}

as_root_mount() {
	case $2 in
	sysfs) mv "$ROOT/unmounted" "$ROOT/sys/bus" ;;
	efivarfs) variable "$SECURE_BOOT" '\x00' ;;
	esac
}

sudo() {
	case $1 in
	tcunlock | dkms | mokutil | mount) "as_root_$1" "${@:2}" ;;
	cp | sed | tee) "${@/#\//$ROOT/}" ;;
	update-initramfs) cp "$ROOT/good" "$ROOT/$IMAGE" ;;
	/usr/lib/tcunlock/build-module) sign ;;
	"systemctl") [ "$2" = unmask ] && remove "etc/systemd/system/$3" ;;
	poweroff) reboot ;;
	*) fail "no stand-in for: $*" ;;
	esac
}

tcunlock-verify() {
	:
}

sync() {
	:
}

# Only the owner knows what they meant, so the case says what they do in the editor.
sudoedit() {
	[ -e "$ROOT$1" ] || fail "there is no $1 to edit"
	sed -i "$EDIT" "$ROOT$1"
}
