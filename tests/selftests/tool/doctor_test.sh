#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# tcunlock doctor: cards, files, kernels, keys and settings.
# shellcheck disable=SC2016 # for jq

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "$0")/machine.sh"

healthy() {
	machine
	cp "$(gsp_610 ampere)" "$STORE/ampere/gsp-610.43.03.bin"
	expect 0 doctor --json
	json '. == {ok: true, enabled: true, kernel: env.RELEASE, findings: [], error: null}'
	expect 0 doctor
	says "Nothing was found"
}
add "a healthy machine has no findings" healthy

no_card() {
	device $CARD 1b80
	finds blocker no-card
	expect 1 doctor
	says "blocker [no-card]"
}
add "no supported card" no_card

# known_card ID SEVERITY FINDING
known_card() {
	machine "$1"
	finds "$2" "$3"
}
add "a card that was never capped" known_card 1e02 warning card-no-gain
add "a card that loses the unlock to its driver" known_card 25a0 warning card-loses-unlock
add "a card without a published run" known_card 2207 note card-unproven

unsupported_for_a_reason() {
	device $CARD 2205
	finds blocker no-card
	json 'any(.findings[]; .id == "card-no-gain")'
}
add "an unsupported card that is known not to gain" unsupported_for_a_reason

unproven_list() {
	local id

	need_shared cards.csv
	while IFS=, read -r id _; do
		device "0000:${id:0:2}:$(printf %02x.%x $((0x${id:2} / 8)) $((0x${id:2} % 8)))" "$id"
	done < <(tail -n +2 "$TCU_SHARED/cards.csv")
	expect 1 doctor --json
	# The project may know of a report that is newer than the survey.
	grep -oP '0x\K\w+(?=, EVIDENCE_(REPORTED|NOT_TIMED))' "$TOP/tools/tcunlock/doctor/evidence.c" >reported
	[ "$(jq '[.findings[] | select(.id == "card-unproven")] | length' out)" = \
		"$(grep -E ',(none|peer-lists-it),' "$TCU_SHARED/cards.csv" | cut -d, -f 1 | grep -cvxFf reported)" ]
}
add "as many cards are unproven as the survey says, but for newer reports" unproven_list

files() {
	machine
	finds note file-unproven "firmware import"
	rm "$STORE/ampere/payload.bin"
	finds blocker file-missing "firmware import"
	says JustAResearcher/gpu-unlock-ada
	cp "$FIXTURES/payload-ada.bin" "$STORE/ampere/payload.bin"
	finds blocker file-wrong "firmware import"
	says "the ada payload"
}
add "files that are unproven, missing and wrong" files

untargeted() {
	machine 1e04
	device 0000:02:00.0 2684 0300 nouveau
	finds blocker file-missing
	put $SETTINGS 'options tcunlock guard=on targets=01:00.0'
	expect 0 doctor
	put $SETTINGS 'options tcunlock guard=on targets=01:00.0,03:00.0'
	finds warning target-absent "disable --gone"
	put $SETTINGS 'options tcunlock guard=on targets=03:00.0'
	finds blocker target-absent
	put $SETTINGS 'options tcunlock guard=on targets=gpu0'
	finds blocker settings-invalid
}
add "only the targeted cards count, and the targets must exist" untargeted

kernels() {
	machine 1e04
	kernel 5.15.0 nvidia
	mkdir "$ROOT/lib/modules/6.5.0-removed"
	expect 0 doctor
	kernel 6.10.0 nvidia
	finds warning module-not-built
	json '.kernel == "6.10.0" and any(.findings[]; .id == "module-not-built" and .fix == "")'
	put usr/bin/apt
	finds warning module-not-built \
		"apt install linux-headers-6.10.0 && sudo dkms install tcunlock/$VERSION -k 6.10.0"
	put lib/modules/6.10.0/pkgbase 'linux-zen\n'
	finds warning module-not-built "pacman -S linux-zen-headers"
	put etc/kernel/proxmox-boot-pin '5.15.0\n'
	finds blocker kernel-too-old
	rm "$ROOT/etc/kernel/proxmox-boot-pin"
	rm "$ROOT/lib/modules/$RELEASE/updates/tcunlock.ko"
	finds blocker module-not-built
}
add "a kernel without the module" kernels

unbuilt() {
	machine 1e04
	kernel 6.5.13-1-pve nvidia
	finds note module-not-built "apt install proxmox-headers-6.5.13-1-pve &&"
	kernel 6.12.0 nvidia
	mkdir "$ROOT/lib/modules/6.12.0/build"
	put "var/lib/dkms/tcunlock/$VERSION/build/make.log" \
		'DKMS make.log for tcunlock-0.1.0 for kernel 6.12.0 (x86_64)\na.c:1:2: error: no\n'
	finds warning module-not-built
	says "make.log says: a.c:1:2: error: no"
}
add "an old kernel without headers is only a note; a failed build's error is quoted" unbuilt

other_kernels() {
	machine 1e04
	kernel 6.5.0
	mkdir "$ROOT/lib/modules/6.5.0/build"
	put boot/initrd.img-6.5.0 junk
	expect 0 doctor --json
	json '[.findings[].id] | contains(["module-not-built", "image-unreadable"])'
	expect 0 monitor update
	expect 0 doctor
	says "Linux $RELEASE"
}
add "what is wrong with a kernel that will not boot is only a note" other_kernels

akmods() {
	machine 1e04
	put proc/sys/kernel/osrelease "$RELEASE\n"
	put usr/src/akmods/nvidia-kmod.latest
	kernel 6.12.0 tcunlock
	finds note no-driver
	put proc/sys/kernel/osrelease '6.12.0\n'
	finds warning no-driver
}
add "so is a driver that akmods has yet to build" akmods

no_driver() {
	machine 1e04
	kernel 6.12.0 tcunlock nouveau
	finds warning no-driver
	kernel 6.12.0 nvidia-current
	finds_no no-driver
}
add "no NVIDIA driver is installed" no_driver

secure_boot() {
	local module=$ROOT/lib/modules/$RELEASE/updates/tcunlock.ko name
	local shim=605dab50-e046-4300-abb6-3dd810dd8b23

	machine 1e04
	variable "$SECURE_BOOT" '\x01'
	finds warning module-not-signed dkms

	for name in ours other; do
		openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=DKMS -keyout $name.key \
			-outform der -out $name.der
	done
	"$(find "$CACHE/linux-6.1/root" -type f -name sign-file)" \
		sha256 ours.key ours.der "$module"
	xz <"$module" >packed && mv packed "$module"
	install -D other.der "$ROOT/var/lib/dkms/mok.pub"
	install -D ours.der "$ROOT/var/lib/shim-signed/mok/MOK.der"

	key_list $EFIVARS/MokListRT-$shim other.der
	finds warning key-not-enrolled "sudo mokutil --import /var/lib/shim-signed/mok/MOK.der"
	put sys/kernel/security/lockdown '[none] integrity confidentiality\n'
	expect 0 doctor
	put sys/kernel/security/lockdown 'none [integrity] confidentiality\n'
	key_list $EFIVARS/MokNew-$shim ours.der
	finds note key-pending
	key_list $EFIVARS/MokListRT-$shim other.der ours.der
	expect 0 doctor
	never_says "[key-"
	truncate -s -9 "$ROOT/$EFIVARS/MokListRT-$shim" "$ROOT/$EFIVARS/MokNew-$shim"
	finds warning key-not-enrolled
}
add "Secure Boot: unsigned, not enrolled, not enforced, pending and enrolled" secure_boot

# held DRIVER FINDING FIX
held() {
	machine 1e04
	ln -s "../../drivers/$1" "$ROOT/sys/bus/pci/devices/$CARD/driver"
	finds warning "$2" "$3"
}
add "a card held by vfio-pci" held vfio-pci held-by-vfio ""
add "a card held by nouveau" held nouveau held-by-nouveau "blacklist nouveau"

laptop() {
	machine 2520
	finds warning laptop-sleeps "sudo tcunlock enable --keep-awake"
	says "1.6 W"
	put proc/driver/nvidia/params 'DynamicPowerManagementVideoMemoryThreshold: 0\nDynamicPowerManagement: 3\n'
	finds warning laptop-sleeps
	expect 0 enable --keep-awake
	never_says laptop-sleeps
	expect 0 doctor
	put etc/modprobe.d/zz.conf 'options nvidia NVreg_DynamicPowerManagement=2'
	finds warning laptop-sleeps
	says /etc/modprobe.d/zz.conf
}
add "a laptop that powers its GPU down, and the fix" laptop

turing_laptop() {
	machine 1f14
	put sys/class/dmi/id/chassis_type '10\n'
	expect 0 doctor
	put etc/modprobe.d/pm.conf 'options nvidia "NVreg_DynamicPowerManagement=0x02"'
	finds warning laptop-sleeps
	put proc/cmdline 'quiet nvidia.NVreg_DynamicPowerManagement=0\n'
	expect 0 doctor
}
add "a Turing laptop sleeps only when told to; the command line has the last word" turing_laptop

# rival FIX COMMAND...
rival() {
	machine 1e04
	put usr/bin/update-initramfs
	"${@:2}"
	finds blocker other-unlock "$1"
}
add "another unlock module in DKMS" rival "dkms remove gpu-unlock/3.0.0 --all" \
	put var/lib/dkms/gpu-unlock/3.0.0/source
add "another unlock module, installed" rival "$RELEASE turing_unlock" kernel $RELEASE turing-unlock
add "another unlock module, loaded" rival "rmmod gpu_unlock" put sys/module/gpu_unlock/refcnt
add "another unlock module, in the image" rival initramfs image gpu_unlock

# tripped MARKER TEXT
tripped() {
	machine 1e04
	variable "$MARKER" "$1"
	finds warning guard-tripped "sudo tcunlock enable --reset-guard"
	says "$2"
}
add "the guard, after a hang" tripped "state=running card=$CARD version=0.1.0\n" \
	"0.1.0 had $CARD"
add "the guard, with a later release's words" tripped \
	"new=1 state=needs-power-off step=fwsec reason=x\n" "at step fwsec [x]"
add "the guard, with an unknown marker" tripped "\xff'" "does not know"

# loading SEVERITY FINDING PATH TEXT
loading() {
	machine 1e04
	put "$3" "$4"
	finds "$1" "$2"
}
add "never enabled" loading warning not-enabled $SETTINGS 'options tcunlock resume=0\n'
add "a trial that is over" loading warning trial-over $SETTINGS 'options tcunlock guard=once'
add "a guard that the module would refuse" loading blocker settings-invalid $SETTINGS \
	'options tcunlock guard=yes'
add "a guard that is off" loading note no-guard $SETTINGS 'options tcunlock guard=off'
add "module_blacklist=" loading warning blacklisted proc/cmdline 'ro module-blacklist="a,tcunlock"'
add "a blacklist elsewhere" loading warning blacklisted usr/lib/modprobe.d/x.conf 'blacklist tcunlock'
add "settings elsewhere" loading warning settings-elsewhere proc/cmdline 'tcunlock.dry-run'

unmounted() {
	machine 1e04
	rm "$ROOT/$SECURE_BOOT"
	finds warning guard-unseen mount
	rmdir "$ROOT/$EFIVARS"
	finds note no-guard
}
add "EFI variables that are hidden, and none" unmounted

no_loader() {
	machine 1e04
	mkdir -p "$ROOT/etc/systemd/system"
	ln -s /dev/null "$ROOT/etc/systemd/system/tcunlock.service"
	finds warning no-loader unmask
	rm "$ROOT/usr/lib/tcunlock/load"
	finds blocker no-loader
}
add "a loader that is masked or missing" no_loader

run_cases
