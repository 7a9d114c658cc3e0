# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016 # for other shells
# A mock machine for try, which runs its programs in a chroot. There, each is a mock.

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "${BASH_SOURCE[0]}")/machine.sh"

export OTHER=0000:02:00.0
export INSMOD="insmod /lib/modules/$RELEASE/updates/tcunlock.ko targets=$CARD guard=on keep_console=1"
export SYSTEMD_RUN="systemd-run --scope --quiet --collect \
--description=Reload of NVIDIA's driver /bin/sh"

# mock NAME [SCRIPT]: it notes its call, and runs any hook /on/NAME first.
mock() {
	rm -f "$ROOT/bin/$1"
	put "bin/$1" "#!/bin/sh\necho \"$1 \$*\" >>/calls\n[ ! -e /on/$1 ] || . /on/$1\n${2:-}\n"
	chmod +x "$ROOT/bin/$1"
}

# Not busybox's shell, which would prefer its own insmod and rmmod to the mocks.
make_programs() {
	local file

	mkdir -p "$ROOT"/{bin,dev,run,on}
	for file in $(ldd /bin/dash | grep -o '/[^ ]*'); do
		install -D "$file" "$ROOT$file"
	done
	cp /bin/dash "$ROOT/bin/sh"
	cp "$CACHE/busybox/busybox" "$ROOT/bin/rm"
	for file in cp mkdir; do
		ln "$ROOT/bin/rm" "$ROOT/bin/$file"
	done

	for file in sync sleep udevadm systemctl; do
		mock $file
	done
	mock systemd-run 'for last; do :; done; exec "$last"'
	mock rmmod 'cp -r /sys/module/$1 /gone.$1; rm -rf /sys/module/$1 /sys/module/*/holders/$1
		[ $1 != nvidia ] || rm -f /set-*'
	mock insmod 'mkdir -p /sys/module/tcunlock /sys/class/tcunlock/'$CARD'
		cd /sys/class/tcunlock/*; echo capped >rate; echo skipped >outcome
		echo driver-bound >reason'
	mock modprobe '[ ! -d /sys/module/$1 ] || exit 0
		cp -r /gone.$1 /sys/module/$1; cp /run/modprobe.d/*try* /options
		[ $1 = nvidia ] || { : >/sys/module/nvidia/holders/$1; exit; }
		cd /sys/class/tcunlock/*
		echo full >rate; echo unlocked >outcome; echo confirmed >reason'
	mock tcunlock-verify 'echo "{\"cards\": [\"${1#*=}\"]}"
		read rate </sys/class/tcunlock/${1#*=}/rate; [ "$rate" = full ]'
}

# The driver's devices are this machine's /dev/null and its kin, whose major number is 1.
server() {
	[ -d "$WORK/programs" ] || ROOT=$WORK/programs make_programs
	machine "$@"
	cp -al "$WORK/programs/." "$ROOT"
	kernel $RELEASE nvidia-uvm
	ln -s ../../drivers/nvidia "$ROOT/sys/bus/pci/devices/$CARD/driver"
	rm "$ROOT/$SETTINGS"
	put proc/sys/kernel/osrelease "$RELEASE\n"
	put proc/devices 'Character devices:\n  1 nvidia-uvm\n'
	put sys/module/nvidia/holders/nvidia_uvm
	put sys/module/nvidia_uvm/parameters/uvm_peer_copy 'phys\n'
	put run/systemd/system/.keep
	put calls

	# Whatever goes wrong, nothing may load a module here.
	launcher=(unshare --map-root-user)
	"${launcher[@]}" true || skip "no user namespaces"
}

# process PID NAME CGROUP [LIST]: it has a device of the driver in that list, by default "fd".
process() {
	put "proc/$1/comm" "$2\n"
	put "proc/$1/cgroup" "0::$3\n"
	mkdir "$ROOT/proc/$1/${4:-fd}"
	ln -s /dev/null "$ROOT/proc/$1/${4:-fd}/3"
}

persistenced() {
	process 7 nvidia-persiste /system.slice/nvidia-persistenced.service
}

desktop() {
	process 900 Xorg /user.slice/user-1000.slice/session-2.scope
}

# tuned WATTS PERSISTENCE: as nvidia-smi has it until the driver is unloaded.
tuned() {
	put set-pl "$1\n"
	put set-pm "$2\n"
	mock nvidia-smi '[ $1 != -i ] || { echo $4 >/set$3; exit; }
		limit=350 mode=0; { read limit </set-pl; read mode </set-pm; } 2>/dev/null
		[ $mode = 1 ] && mode=Enabled || mode=Disabled
		echo "00000000:01:00.0, $limit, 350.00, $mode"
		echo "00000000:02:00.0, [N/A], [N/A], [N/A]"'
}

# state ADDRESS RATE OUTCOME REASON
state() {
	mkdir -p "$ROOT/sys/module/tcunlock"
	put "sys/class/tcunlock/$1/rate" "$2\n"
	put "sys/class/tcunlock/$1/outcome" "$3\n"
	put "sys/class/tcunlock/$1/reason" "$4\n"
}

# calls_are LINE...
calls_are() {
	diff <(printf '%s\n' "$@") <(sed 's/ *$//' "$ROOT/calls")
}

ran_nothing() {
	! grep . "$ROOT/calls" || fail "it ran those"
}

called() {
	grep -qxF -- "$1" "$ROOT/calls" || fail "no '$1' in: $(cat "$ROOT/calls")"
}

only_measured() {
	! grep -v '^tcunlock-verify ' "$ROOT/calls" || fail "it did more than measure"
}

driver_is_back() {
	[ -d "$ROOT/sys/module/nvidia" ] && [ -d "$ROOT/sys/module/nvidia_uvm" ]
}

# Its keyboard is descriptor 3, and $! is the process that plays the terminal.
start_on_terminal() {
	rm -f keys
	mkfifo keys
	: >out
	env --default-signal SHELL=/bin/sh script -qfec "exec ${launcher[*]} '$TOOL' --root root $*" \
		/dev/null <keys >out &
	exec 3>keys
}

has_asked() {
	[ "$(grep -cF '[y/N]' out)" -ge "$1" ]
}

# converse STATUS ANSWERS ARGUMENT...: on a terminal, with a letter for each question in turn.
converse() {
	local i status=0

	start_on_terminal "${@:3}"
	for ((i = 0; i < ${#2}; i++)); do
		await has_asked $((i + 1))
		echo "${2:i:1}" >&3
	done
	await has_finished_or_asked $((i + 1))
	! has_asked $((i + 1)) || fail "it asked more"
	wait $! || status=$?
	[ $status = "$1" ] || fail "exit status $status, not $1"
}

has_ended() {
	! grep -qs "^State:.[RSD]" "/proc/$1/status"
}

has_finished_or_asked() {
	has_ended $! || has_asked "$1"
}

await() {
	local i

	for ((i = 0; i < 6000; i++)); do
		! "$@" || return 0
		sleep 0.02
	done
	fail "it never came true: $*"
}
