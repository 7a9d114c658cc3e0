#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The hold script in a mock initramfs, under dash and busybox, and its rules under the real modprobe.

# shellcheck source=tests/selftests/cases.sh
. "$(dirname "$0")/../cases.sh"
# shellcheck source=tests/rig/lib.sh
. "$TOP/tests/rig/lib.sh"

MODULES=lib/modules/6.8.0
RULES=etc/modprobe.d/00-tcunlock-hold.conf
GEFORCE=pci:v000010DEd00002204sv000010DEsd00000000bc03sc00i00
RADEON=pci:v00001002d0000744Csv00001002sd00000000bc03sc00i00

# put PATH [LINE...]
put() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' "${@:2}" >"$1"
}

# module PATH [PCI-VENDOR]
module() {
	mkdir -p "$MODULES/${1%/*}"
	echo "__attribute__((section(\".modinfo\"))) char alias[] = \"alias=pci:v0000${2:-FFFF}d*\";" |
		cc -c -x c -o "$MODULES/$1.ko" -
}

set_up_case() {
	mkdir -p bin etc/modprobe.d run proc
	ln -s "$(command -v mkdir)" bin
	sed -E 's#([ >=])/(conf|etc|lib|proc|run|sys|usr)#\1./\2#g' "$TOP/packaging/hold/hold" >hold
	put proc/cmdline 'root=/dev/vda quiet'
	touch proc/fb
	put sys/bus/pci/devices/0000:01:00.0/vendor 0x10de
	module updates/dkms/nvidia 10DE
	module updates/dkms/nvidia-drm
	module kernel/amdgpu 1002
}

# With no program in reach but mkdir.
run_program() {
	case $shell in
	dash) PATH=$PWD/bin /bin/dash hold ;;
	busybox) PATH=$PWD/bin "$CACHE/busybox/busybox" ash hold ;;
	esac
}

hold() {
	expect 0
	[ ! -s err ] || fail "it complained"
	(exec -a depmod kmod -b . "${MODULES##*/}") 2>/dev/null
}

# would_load NAME-OR-ALIAS
would_load() {
	(exec -a modprobe kmod -d . -S "${MODULES##*/}" -C etc/modprobe.d --show-depends "$1") 2>&1 |
		grep '^insmod' >/dev/null
}

is_held() {
	! would_load "$1" || fail "$1 would load"
}

does_nothing() {
	hold
	[ ! -e $RULES ] || fail "it wrote its rules"
	[ ! -e run/modules-load.d ]
}

# shows_screen VENDOR FRAMEBUFFER: what /proc/fb has, if anything.
shows_screen() {
	put sys/bus/pci/devices/0000:02:00.0/vendor "$1"
	put sys/bus/pci/devices/0000:02:00.0/boot_vga 1
	printf %s "$2" >proc/fb
}

every_way_in() {
	put etc/modprobe.d/nvidia.conf 'softdep nvidia post: nvidia-drm' 'alias pci:v000010DEd* nvidia'
	hold
	is_held nvidia
	is_held nvidia_drm
	is_held $GEFORCE
	would_load $RADEON
	rm $RULES
	would_load $GEFORCE
}

renamed() {
	rm -r $MODULES/updates
	module kernel/drivers/video/nvidia/nvidia-current-open 10DE
	hold
	is_held nvidia-current-open
	is_held $GEFORCE
}

no_driver() {
	rm -r $MODULES/updates
	module kernel/nvidia-wmi-ec-backlight
	shows_screen 0x10de '0 EFI VGA'
	does_nothing
}

kernel_line() {
	put proc/cmdline 'quiet module_blacklist=pcspkr,tcunlock'
	does_nothing
	put proc/cmdline 'module_blacklist=nouveau tcunlock.dry_run=1'
	hold
	is_held nvidia
}

real_root() {
	put usr/lib/tcunlock/load
	expect 1
	[ ! -e $RULES ]
}

# handed_over FILE LINE...
handed_over() {
	put "$@"
	hold
	[ "$(tr _ - <run/modules-load.d/tcunlock-held.conf | xargs)" = "nvidia nvidia-drm" ]
	rm -r "$1" run/*
}

lists() {
	handed_over conf/modules ext4 nvidia '# nvidia-uvm' nvidia-drm
	handed_over etc/modules-load.d/MODULES.conf nvidia amdgpu nvidia_drm
	handed_over etc/cmdline.d/20-force_drivers.conf rd.driver.pre={ext4,nvidia,nvidia-drm}
	handed_over config 'MODULES="ext4 nvidia nvidia_drm"' 'HOOKS="udev"'
	handed_over proc/cmdline 'rd.driver.blacklist=nvidia-uvm rd.driver.pre="nvidia,nvidia-drm"'

	# Asking for nvidia-drm would bring in a driver that the owner has blacklisted.
	hold
	[ ! -e run/modules-load.d/tcunlock-held.conf ]
}

options() {
	put conf/modules 'loop max_part=4' 'nvidia-drm modeset=1  fbdev=1' 'nvidia A="b=1;c=*"'
	hold
	diff run/modprobe.d/* - <<-'END'
		options nvidia-drm modeset=1  fbdev=1
		options nvidia A="b=1;c=*"
	END
}

firmware_screen() {
	shows_screen 0x10de '0 EFI VGA'
	put conf/modules amdgpu
	put etc/plymouth/plymouthd.conf '# Mine' '[Daemon]' Theme=bgrt DeviceTimeout=30
	hold
	is_held amdgpu
	is_held $RADEON
	grep -qx amdgpu run/modules-load.d/tcunlock-held.conf
	printf '%s\n' '[Daemon]' DeviceTimeout=1 '# Mine' Theme=bgrt DeviceTimeout=30 |
		diff etc/plymouth/plymouthd.conf -
}

# only_nvidia VENDOR FRAMEBUFFER
only_nvidia() {
	shows_screen "$@"
	put etc/plymouth/plymouthd.conf '[Daemon]'
	hold
	is_held nvidia
	would_load amdgpu
	[ "$(cat etc/plymouth/plymouthd.conf)" = '[Daemon]' ]
}

# unused_screen FILE [LINE]
unused_screen() {
	shows_screen 0x10de ''
	put "$@"
	does_nothing
	[ -e run/tcunlock.not-held ]
}

# under SHELL CASE...
under() {
	shell=$1
	"${@:2}"
}

for shell in dash busybox; do
	add "$shell: the driver loads by no name, alias or softdep" under $shell every_way_in
	add "$shell: nor under Debian's name, in any folder" under $shell renamed
	add "$shell: an image without the driver is left alone" under $shell no_driver
	add "$shell: so is a boot that bars tcunlock, and no other" under $shell kernel_line
	add "$shell: it refuses to run in the real root" under $shell real_root
	add "$shell: what any generator's list names is left to the real root" under $shell lists
	add "$shell: with its options" under $shell options
	add "$shell: on the card's framebuffer, other GPUs wait too, and plymouth does not" \
		under $shell firmware_screen
	add "$shell: not on another GPU's" under $shell only_nvidia 0x1002 '0 EFI VGA'
	add "$shell: nor on a text screen" under $shell only_nvidia 0x10de ''
	add "$shell: if Linux does not use the firmware's framebuffer, the driver may load" \
		under $shell unused_screen sys/bus/platform/devices/efi-framebuffer.0/uevent
	add "$shell: or if it hides that" \
		under $shell unused_screen proc/cmdline initcall_blacklist=sysfb_init
done

run_cases
