#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# try's reload of NVIDIA's driver: what holds it, and what is put back, however try ends.
# shellcheck disable=SC2016,SC2119 # for jq, and for other shells; an optional argument

# shellcheck source=tests/selftests/tool/live.sh
. "$(dirname "$0")/live.sh"

ID=0123456789ab$(printf '%052d' 0)

options_return() {
	server
	put proc/driver/nvidia/params 'ResmanDebugLevel: 4294967295\nRmProfilingAdminOnly: 0
RegistryDwords: "a=1;b=2"\nRmMsg: ""\n'
	put sys/module/nvidia_uvm/parameters/uvm_page_table_location '(null)\n'
	put on/modprobe 'echo "RmProfilingAdminOnly: 1" >/proc/driver/nvidia/params'
	expect 0 try --yes
	diff "$ROOT/options" - <<-'END'
		options nvidia_uvm uvm_peer_copy=phys
		options nvidia NVreg_ResmanDebugLevel=-1
		options nvidia NVreg_RestrictProfilingToAdminUsers=0
		options nvidia NVreg_RegistryDwords="a=1;b=2"
	END
	says "came back without this option: nvidia NVreg_RestrictProfilingToAdminUsers=0"
}
add "the driver is given its options, and one that it does not take is named" options_return

is_tuned() {
	[ "$(cat "$ROOT/set-pl" "$ROOT/set-pm" | xargs)" = "$*" ]
}

# tuning_returns WATTS PERSISTENCE
tuning_returns() {
	server
	persistenced
	tuned "$@"
	put on/tcunlock-verify 'read watts </set-pl; echo $watts >>/loads'
	expect 1 try
	says "nvidia-smi -i $CARD -pl $1"
	expect 0 try --yes --json
	json '.lost == []'
	is_tuned "$@"
	[ "$(sort -u "$ROOT/loads")" = "$1" ]
	grep -A1 'systemctl start' "$ROOT/calls" | grep -e "-pm $2"
}
add "a power limit and persistence mode are back before any load" tuning_returns 250 1
add "so are a part of a watt, and persistence mode off" tuning_returns 212.5 0

untuned() {
	server
	tuned 350 0
	expect 0 try --yes
	! grep '^nvidia-smi -i' "$ROOT/calls" || fail "it set something"
}
add "nothing is set that the owner had not" untuned

retuned() {
	server
	tuned 250 0
	put on/tcunlock-verify 'rm /on/tcunlock-verify; echo 200 >/set-pl'
	expect 0 try --yes
	grep -x 200 "$ROOT/set-pl"
}
add "the limit is the one that the reload undid, not an earlier one" retuned

tuning_is_lost() {
	server
	tuned 250 1
	put on/nvidia-smi '[ "$3" != -pl ] || exit 0'
	expect 1 try --yes --json
	json --arg set "sudo nvidia-smi -i $CARD -pl 250" \
		'.result == "failed" and .lost == [$set] and .after == null'
	[ "$(grep -c '^tcunlock-verify' "$ROOT/calls")" = 1 ]
}
add "if a limit does not come back, nothing is measured" tuning_is_lost

tuning_is_unknown() {
	server
	mock nvidia-smi 'exit 18'
	expect 1 try --yes --json
	json '.result == "unchanged" and (.error | contains("nvidia-smi"))'
	! grep -v '^nvidia-smi' "$ROOT/calls" || fail "it went on"
}
add "nor if it cannot be read" tuning_is_unknown

majors_move() {
	server
	put etc/cdi/nvidia.yaml
	mock nvidia-ctk
	put on/modprobe 'echo "  9 nvidia-uvm" >/proc/devices'
	expect 0 try --yes
	says "sudo nvidia-ctk cdi generate --output=/etc/cdi/nvidia.yaml"
}
add "a CDI file that has gone stale is named, with the command that writes it" majors_move

# cut_short PROGRAM COMMAND: run the command while the script is in that program.
cut_short() {
	server
	persistenced
	tuned 250 1
	mkfifo "$ROOT/gate"
	put "on/$1" "rm /on/$1; echo \$PPID >/script; read _ </gate"
	start_on_terminal try --yes
	await test -s "$ROOT/script"
	script=$(cat "$ROOT/script")
	tool=$(sed -n 's/^PPid:\s*//p' "/proc/$script/status")

	eval "$2"
	await has_ended "$tool"
	echo 1<>"$ROOT/gate"
	flock "$ROOT/run/tcunlock-try.lock" true
	called "systemctl start nvidia-persistenced.service"
	driver_is_back
	is_tuned 250 1
	grep -x unlocked "$ROOT/sys/class/tcunlock/$CARD/outcome"
}
add "all comes back after Ctrl-C" cut_short udevadm 'printf "\3" >&3'
add "after the terminal has gone" cut_short udevadm 'kill -KILL $!'
add "after a kill of the whole process group" cut_short udevadm 'kill -KILL -- -$tool'
add "a hang-up as the module loads does not leave it waiting" cut_short insmod 'kill -HUP $tool'

# script_dies PROGRAM STATUS
script_dies() {
	server
	tuned 250 1
	put "on/$1" "rm /on/$1; kill -KILL \$PPID; exit"
	expect "$2" try --yes
	driver_is_back
	is_tuned 250 1
	[ "$2" = 0 ] || [ ! -d "$ROOT/sys/module/tcunlock" ]
}
add "all comes back after a kill of the script that reloads it" script_dies udevadm 0
add "and the module goes, if that was before the unload" script_dies rmmod 1

no_scope() {
	server
	put on/systemd-run 'echo Failed to connect >&2; exit 1'
	expect 1 try --yes --json
	json '.result == "unchanged" and (.error | contains("Failed to connect"))'
	! grep -E '^(insmod|rmmod)' "$ROOT/calls" || fail "it went on"
}
add "if systemd-run fails, nothing is touched" no_scope

# names CGROUP NAME FIX [LIST]: it is in that container or unit.
names() {
	rm -rf "$ROOT/proc/42"
	process 42 python3 "$1" "${4:-}"
	expect 1 try --yes --json
	json --arg name "$2" --arg fix "$3" '.result == "unchanged" and any(.findings[];
		.id == "driver-in-use" and .fix == $fix and (.text | contains("42") and contains($name)))'
}

holders() {
	local user=/user.slice/user-1000.slice/user@1000.service docker=system.slice/docker-$ID.scope

	server
	names /system.slice/ollama.service ollama.service "sudo systemctl stop ollama.service"
	names "/$docker" 0123456789ab ""
	mock docker; mock podman; mock pct
	names "/$docker/system.slice/nvidia-persistenced.service" 0123456789ab \
		"sudo docker stop 0123456789ab" map_files
	names "/lxc/105/ns/$docker" 105 "sudo pct shutdown 105"
	names "/lxc.payload.web/$docker" web ""
	names "/machine.slice/machine-a.scope/payload/$docker" python3 ""

	export SUDO_UID=1000
	names $user/app.slice/comfy.service comfy.service "systemctl --user stop comfy.service"
	names "$user/user.slice/libpod-$ID.scope/container" 0123456789ab "podman stop 0123456789ab"
	names "$user/user.slice/docker-$ID.scope" rootless ""
	names $user/app.slice/app-org.kde.konsole@1.service python3 ""
	SUDO_UID=1001 names $user/app.slice/comfy.service comfy.service ""

	rm -r "$ROOT/run/systemd"
	names /system.slice/nvidia-persistenced.service nvidia-persistenced.service \
		"sudo systemctl stop nvidia-persistenced.service"
	ran_nothing
}
add "what holds the driver is named, with a command only if that works here" holders

late_holder() {
	server
	process 42 python3 /
	mv "$ROOT/proc/42" "$ROOT/late"
	put on/tcunlock-verify 'cp -a /late /proc/42'
	expect 1 try --yes
	says "python3 (process 42) is using"
	only_measured
}
add "even one that came while it measured" late_holder

will_not_unload() {
	server
	persistenced
	put on/rmmod '[ $1 != nvidia ] || { echo "nvidia is in use" >&2; exit 1; }'
	expect 1 try --yes --json
	json '.result == "unchanged" and (.error | contains("nvidia is in use"))'
	called "systemctl start nvidia-persistenced.service"
	driver_is_back
	[ ! -d "$ROOT/sys/module/tcunlock" ]
}
add "if the driver will not unload, all is put back" will_not_unload

run_cases
