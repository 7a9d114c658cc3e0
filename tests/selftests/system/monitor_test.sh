#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# An unattended server: the real apt and dpkg, and the units under the real systemd and udev.
# shellcheck disable=SC2016 # the scripts are for other shells

# shellcheck source=tests/selftests/system/lib.sh
. "$(dirname "$0")/lib.sh"

WARNING="the next boot may leave a card at half rate"

# The rig's own boots stop at sysinit.target.
export APPEND=systemd.wants=multi-user.target

# "check STATE" waits until the unit has ended so, with the machine up and udev idle.
GUEST='check() {
	for try in $(seq 600); do
		udevadm settle
		if systemctl -q is-active multi-user.target &&
			[ "$(systemctl show -P SubState tcunlock-check)" = "$1" ]; then
			journalctl --sync
			return
		fi
		sleep 1
	done
	systemctl status tcunlock-check
	return 1
}'

# said TEXT: apt and dpkg pass on their scripts' output through either stream.
said() {
	cat err >>out
	says "$1"
}

does_not_build() {
	create initramfs-tools nvidia
	inside "$BUILD_PACKAGES"'
		cd build/deb
		dpkg-deb -R tcunlock-dkms_*.deb tree
		sed -i "1i \$(error planted)" tree/usr/src/*/Kbuild
		dpkg-deb -b tree broken.deb
		apt-get -qq install ./broken.deb ./tcunlock_*.deb
		test -z "$(dpkg --audit)"'
	said "the module did not build, so no card will be unlocked"
	inside 'dpkg -i build/deb/tcunlock-dkms_*.deb
		tcunlock firmware import /root/payload; tcunlock enable'
	said "Every boot will try"
}

# package NAME PATH: print a script that makes /tmp/NAME.deb, with that empty file.
package() {
	echo "mkdir -p /tmp/$1/DEBIAN /tmp/$1${2%/*}; touch /tmp/$1$2
		for line in 'Package: $1' 'Version: 1' 'Architecture: all' 'Description: -' \
			'Maintainer: -'; do echo \$line; done >/tmp/$1/DEBIAN/control
		dpkg-deb -b /tmp/$1"
}

updates() {
	branch_off
	inside "$(package linux-new /lib/modules/6.99.0/vmlinuz); apt-get -qq install /tmp/linux-new.deb"
	said "The module is not built for Linux 6.99.0"
	[ "$(grep -c "$WARNING" out)" = 1 ] || fail "it did not warn just once"

	inside "$(package editor /usr/share/editor/file); apt-get -qq install /tmp/editor.deb 2>&1"
	never_says tcunlock

	inside "$(package linux-newer /lib/modules/6.99.1/vmlinuz); dpkg -i /tmp/linux-newer.deb"
	said "The module is not built for Linux 6.99.1"

	inside 'apt-get -qq purge linux-new linux-newer 2>&1'
	never_says "$WARNING"

	# Removing the package leaves the hooks, which are configuration files.
	inside 'apt-get -qq remove tcunlock; dpkg -i /tmp/editor.deb; apt-get -qq purge editor
		cmp /root/payload/* /lib/firmware/tcunlock/ampere/payload.bin'
}

# The second card fails. With that one left out, only udev can tell the unit to look again.
one_card_fails() {
	branch_off
	inside 'mkdir -p /var/lib/prometheus/node-exporter; systemctl enable tcunlock-metrics.timer'
	boot "$GUEST"'
		check failed
		systemctl --failed --plain --no-legend
		journalctl -b -u tcunlock-check -p err -o cat
		dmesg | grep "bound, rate"
		echo "waiting for it: $(systemctl show -P Before tcunlock-check)."
		for try in $(seq 600); do
			cat /var/lib/prometheus/node-exporter/tcunlock.prom 2>/dev/null && break
			sleep 1
		done

		tcunlock disable 0000:02:00.0
		udevadm trigger --action=change --subsystem-match=tcunlock
		check exited

		dpkg --remove tcunlock
		find /etc/systemd /var/lib/prometheus -name "tcunlock*" | sed "s/^/left: /"' \
		--card 2204 --card 2204,fault=gate-never-opens
	grep -q '^tcunlock-check.service .* failed' out
	says "0000:02:00.0 is not at full rate ["
	says "Next step for 0000:02:00.0: "
	never_says "$CARD is not"
	says "$CARD: bound, rate full"
	says "0000:02:00.0: bound, rate capped"
	says "waiting for it: shutdown.target."
	says 'tcunlock_card_degraded{pci_bus_id="00000000:02:00.0",address="0000:02:00.0"} 1'
	says "tcunlock_next_boot_unlocks 1"
	never_says "left: "
}

no_module() {
	branch_off
	inside 'cp /lib/modules/*/updates/dkms/tcunlock.ko /root
		dkms remove -m tcunlock -v "$(tcunlock --version | cut -d " " -f 2)" --all'
	APPEND+=" modprobe.blacklist=nvidia" boot "$GUEST"'
		check failed
		journalctl -b -u tcunlock-check -p err -o cat

		modprobe bootfb card=$CARD
		insmod /root/tcunlock.ko keep_console=0
		systemctl restart tcunlock-check
		sleep 3
		check running
		cat /sys/class/tcunlock/$CARD/reason
		modprobe nvidia
		check exited
		dmesg | grep "bound, rate"'
	says "the tcunlock module is not loaded"
	says "[module-not-built]"
	says boot-display
	says "bound, rate full"
}

slowly() {
	[ -n "${TCU_ALL:-}" ] || skip "only under make test-all"
	"$@"
}

add "a package whose module does not build leaves apt in order" slowly does_not_build
add "apt and dpkg warn of a kernel without the module, and succeed" slowly updates
add "a card that fails shows in the failed units, the journal and the metrics" slowly one_card_fails
add "so does a missing module, but not a card that waits for its driver" slowly no_module

run_cases
