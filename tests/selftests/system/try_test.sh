#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# `tcunlock try` under real systemd, udev and UEFI, with Debian's names for the driver's modules
# and udev rules of Ubuntu's kind. First it is a desktop with one card, and then a server with two.
# shellcheck disable=SC2016 # the scripts are for other shells

# shellcheck source=tests/selftests/system/lib.sh
. "$(dirname "$0")/lib.sh"

WHOLE_DRIVER='dkms remove standin/1 --all
for part in modeset drm uvm; do
	printf "%s\n" "BUILT_MODULE_NAME+=(nvidia-$part)" "DEST_MODULE_LOCATION+=(/updates)" \
		"DEST_MODULE_NAME[\${#BUILT_MODULE_NAME[@]} - 1]=nvidia-current-$part" \
		>>/usr/src/standin-1/dkms.conf
	echo "install nvidia-$part modprobe nvidia; modprobe -i nvidia-current-$part \$CMDLINE_OPTS" \
		>>/etc/modprobe.d/nvidia.conf
done
dkms install standin/1 -k "$(basename /lib/modules/*)"'

# The removal is late, so it would undo a reload that did not wait for it.
NEIGHBOURS='cat >/etc/udev/rules.d/71-nvidia.rules <<END
DEVPATH=="/bus/pci/drivers/nvidia", ACTION=="add", RUN+="/sbin/modprobe nvidia-drm"
DEVPATH=="/bus/pci/drivers/nvidia", ACTION=="remove", RUN+="/bin/sh -c '\''sleep 15; rmmod nvidia_uvm'\''"
END
cp /bin/sleep /usr/local/bin/Xorg
for unit in nvidia-persistenced:sleep ollama:sleep gdm:Xorg; do
	printf "%s\n" [Unit] DefaultDependencies=no [Service] Type=exec StandardInput=file:/dev/nvidia0 \
		"ExecStart=${unit#*:} infinity" >/etc/systemd/system/${unit%:*}.service
done'

# The verifier that was installed, on the fake CUDA libraries.
FAKE_CUDA='mkdir /rig
cp /mnt/top/build/fake/lib*.so.1 /mnt/top/build/fake/cublas/* /rig
mv /usr/local/bin/tcunlock-verify /rig
. /mnt/top/tests/selftests/guest/owner.sh
install_verifier'

# at_terminal COMMAND: as an owner who reads each question, and says yes.
DESKTOP='mknod -m 666 /dev/nvidia0 c 195 0
systemctl start gdm
at_terminal() {
	mkfifo /run/keys
	NO_COLOR=1 script -qfec "${1#sudo }" /dev/null >/run/screen </run/keys &
	exec 3>/run/keys
	answers=0
	while kill -0 $! 2>/dev/null; do
		if [ "$(grep -cF "[y/N]" /run/screen)" -gt $answers ]; then
			echo y >&3
			answers=$((answers + 1))
		fi
		sleep 1
	done
	tr -d "\r" </run/screen
	echo "answers: $answers"
	wait $!
}'

# The firmware draws its console in the card's memory.
SCREEN=(--qemu -device --qemu "virtio-rng-pci,addr=12,romfile=$WORK/screen.rom")

four_commands() {
	local command

	create initramfs-tools nvidia-current
	inside "$WHOLE_DRIVER
		make -s -j2 install CFLAGS=-O0 FIRMWARE=/root/payload
		$NEIGHBOURS
		$FAKE_CUDA"
	use_uefi none
	"$TOP/tests/rig/system/screen-rom" >"$WORK/screen.rom"

	boot "$DESKTOP"'
		cat /proc/fb
		at_terminal "sudo tcunlock try"
		cat /etc/modprobe.d/zz-nvidia-console.conf' "${SCREEN[@]}"
	says "EFI VGA"
	says "Verdict: capped"
	says "answers: 1"
	says "options nvidia_current_drm modeset=1 fbdev=1"
	command=$(sed -n 's/^ *\(sudo tcunlock try.*\)/\1/p' out)

	boot "$STATE
		$DESKTOP
		at_terminal '$command'"'
		cat /etc/modprobe.d/tcunlock.conf
		echo "console: $(cat /sys/module/nvidia_drm/parameters/* | xargs)"
		tcunlock doctor' "${SCREEN[@]}"
	all_unlocked
	says "Verdict: full"
	says 2.00x
	says "answers: 1"
	says "options tcunlock targets=$CARD guard=on"
	says "console: Y Y"
}
add_slow "install, try, reboot, try: a desktop's only card is unlocked and kept" four_commands

# It says who runs it.
MOCK_VERIFIER='cat >/bin/tcunlock-verify <<"END"
#!/bin/sh
rate=$(cat /sys/class/tcunlock/${1#*=}/rate 2>/dev/null)
echo "$(id -un) measures ${rate:-capped}"
[ "$rate" = full ]
END'

START='mknod -m 666 /dev/nvidia0 c 195 0
export SUDO_USER=nobody
state() {
	cat /proc/driver/nvidia/params /sys/module/nvidia_drm/parameters/* /sys/module/nvidia_uvm/initstate
	systemctl is-active nvidia-persistenced
}'

live() {
	inside "tcunlock disable --forget
		rm /etc/modprobe.d/zz-nvidia-console.conf
		$MOCK_VERIFIER"

	boot "$START"'
		rmmod nvidia_drm nvidia_modeset nvidia
		udevadm settle
		modprobe nvidia "NVreg_RegistryDwords=\"a=1;b=2\""
		udevadm settle
		rmmod nvidia_drm
		modprobe nvidia-drm modeset=1
		modprobe nvidia-uvm
		systemctl start nvidia-persistenced ollama
		tcunlock enable --once
		state | tee /run/before

		tcunlock try --yes 01:00.0 || echo "held: $?"
		systemctl stop ollama
		tcunlock try --yes 01:00.0
		state | diff /run/before -
		ls /sys/firmware/efi/efivars/TcunlockOnce-*

		echo 1 >/sys/module/nvidia/parameters/hold_remove
		systemd-run -p DefaultDependencies=no --unit=login tcunlock try --yes 02:00.0
		until dmesg | grep -q "holding the removal"; do systemctl -q is-active login; sleep 1; done
		systemctl list-units --type=scope
		systemctl kill --signal=KILL login
		while systemctl -q is-active login; do sleep 1; done
		echo 0 >/sys/module/nvidia/parameters/hold_remove
		flock /run/tcunlock-try.lock true
		state | diff /run/before -
		echo "after the kill: $(cat /sys/class/tcunlock/*/rate | xargs)"' --card 2204 --card 2204
	says 'RegistryDwords: "a=1;b=2"'
	says "in the service ollama.service is using"
	says "held: 1"
	says "stop nvidia-persistenced.service"
	says "nobody measures capped"
	says "nobody measures full"
	says "after the kill: full full"
	says "Reload of NVIDIA"
	never_says "without this option"
}
add_slow "a unit is named; the driver comes back as it was, even if our unit is killed" live

[ -n "${TCU_ALL:-}" ] || add "try under systemd" skip "only make test-all has the time"
run_cases
