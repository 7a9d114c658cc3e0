# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# Makes the guest more like an owner's machine, for `tcunlock try`: it gets the real kmod, a shell
# that runs it, the rest of the stand-in driver, and the verifier on the fake CUDA libraries.

# with_owners_files TOP KERNEL COMMAND...: on the host, add tests/vm's options to the command.
with_owners_files() {
	local top="$1" kernel="$2" file

	shift 2
	for file in "$(command -v kmod)" /bin/dash "$top/tests/selftests/guest/owner.sh" \
		"$top/build/tcunlock-verify" "$top"/build/fake/lib*.so.1 "$top"/build/fake/cublas/* \
		"$top/build/kernel-$kernel/nvidia-modeset.ko" "$top/build/kernel-$kernel/nvidia-drm.ko" \
		"$top/build/kernel-$kernel/nvidia-uvm.ko"; do
		set -- "$@" --file "$file"
	done
	"$@"
}

# The fake libraries know nothing of the simulated cards, so ask each card whether it is capped.
# Like CUDA, open it. Small GEMMs and a short soak spare the emulated CPU. A job keeps the
# fake card busy until the verifier has seen that.
install_verifier() {
	cp /rig/lib*.so.* /lib/x86_64-linux-gnu
	cat >/bin/on-card <<-'END'
		#!/bin/sh
		: >$FAKE_LOG >/tmp/job
		"$@"
		status=$?
		until grep -qx job $FAKE_LOG; do sleep 0.1; done
		rm /tmp/job
		exit $status
	END
	cat >/bin/tcunlock-verify <<-'END'
		#!/bin/sh
		for folder in /proc/driver/nvidia/gpus/*; do
			card=${folder##*/}
			true <"/dev/nvidia$(sed -n 's/^Device Minor:\s*//p' $folder/information)" || exit 2
			case $(cat /sys/bus/pci/devices/$card/device) in
			0x1*) cc=7.5 ;;
			0x2[2-5]*) cc=8.6 ;;
			*) cc=8.9 ;;
			esac
			is_capped=$(od -An -tu4 -j $((0xdc)) -N 4 /sys/bus/pci/devices/$card/config)
			[ $is_capped = 0 ] && capped=none || capped=all
			FAKE_CARDS="$FAKE_CARDS name=SIMULATED_$cc,address=$card,cc=$cc,sms=1"
			FAKE_CARDS="$FAKE_CARDS,capped=$capped,job=/tmp/job"
		done
		size=--size=1024
		for word; do
			shift
			case $size$word in
			--size*--soak=*) size=--size=16; set -- "$@" --soak=1 ;;
			--size*--) size=''; set -- "$@" -- on-card ;;
			*) set -- "$@" "$word" ;;
			esac
		done
		FAKE_CARDS=$FAKE_CARDS FAKE_LOG=/tmp/fake-log exec /rig/tcunlock-verify $size "$@"
	END
	chmod +x /bin/on-card /bin/tcunlock-verify
}

set_up_owner() {
	local name

	mkdir -p /run /sbin /etc/modprobe.d "/lib/modules/$(uname -r)/kernel"
	for name in modprobe insmod rmmod depmod; do
		ln -s /rig/kmod "/sbin/$name"
	done
	ln -sf /rig/dash /bin/sh
	/sbin/depmod 2>/dev/null

	for name in 0 1 2; do
		mknod -m 666 /dev/nvidia$name c 195 $name
	done
	install_verifier
}
