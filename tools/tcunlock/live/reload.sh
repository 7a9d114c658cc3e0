#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
#
# The live unlock, from loading our module to putting back all that the driver's reload undoes.
# reload.c has this file built in, and runs it apart from tcunlock. So no way of ending tcunlock
# leaves the machine without its driver or its power limits, or the module waiting for a card.
#
# The module goes in first. It finds each card taken, and unlocks it when the driver next
# binds, whoever causes that. A single card is never unbound: NVIDIA's driver would wait for
# its users without limit, whereas a busy module merely refuses to unload.
#
# The environment says what to do. Each list has an item a line.
#
#   STEP            "unlock"; or "put_back", if an earlier run was killed
#   OUR_MODULE      the file of our module
#   PARAMETERS      a list of its parameters, but for its targets
#   CARDS           a list of the cards to unlock
#   TARGETS         those and the cards that it has unlocked before, as its parameter
#   FORMER_TARGETS  the latter alone; empty if it was not loaded
#   UNITS           a list of NVIDIA's services that are running
#   TOP_DOWN        a list of the driver's modules, in the order to unload them
#   BOTTOM_UP       the same, in the order to load them
#   DRIVER_OPTIONS  a list of "MODULE NAME=VALUE"
#   NODES           a list of "DRIVER MINOR MODE UID:GID PATH"
#   TUNING          a list of nvidia-smi's arguments
#
# shellcheck disable=SC2086 # lists are split on purpose
set -f

# The bits of the exit status, as in reload.c.
NOT_LOADED=16
CALLED_OFF=32
SERVICE_FAILED=64

# The driver's options go in a file, and not on modprobe's command line, because a udev rule
# or a monitoring program may load a module before we do. Its name makes it the last one read.
OPTIONS_FILE=/run/modprobe.d/zzz-tcunlock-try.conf

# With insmod, so that nothing in modprobe.d applies: targets= there could widen the choice,
# and guard=once would use up the ticket of an armed boot.
load_module() {
	insmod "$OUR_MODULE" "targets=$1" $PARAMETERS
}

# Those cards must still be unlocked again after a suspend.
load_former_module() {
	[ -z "$FORMER_TARGETS" ] || [ -d /sys/module/tcunlock ] || load_module "$FORMER_TARGETS"
}

# shows CARD FILE WORD
shows() {
	[ -e "/sys/class/tcunlock/$1/$2" ] && read -r word <"/sys/class/tcunlock/$1/$2" &&
		[ "$word" = "$3" ]
}

# None does if the guard has said no, or the cards are full already, or no driver had them.
a_card_waits() {
	for card in $CARDS; do
		if shows "$card" reason driver-bound && ! shows "$card" rate full; then
			return 0
		fi
	done
	return 1
}

note_driver_options() {
	mkdir -p "${OPTIONS_FILE%/*}" && printf %s "$DRIVER_OPTIONS" | while read -r option; do
		printf 'options %s\n' "$option"
	done >$OPTIONS_FILE
}

# A module's last user may take a moment to let go.
unload_driver() {
	[ -z "$UNITS" ] || systemctl stop $UNITS || return
	for module in $TOP_DOWN; do
		rmmod $module 2>/dev/null || [ ! -d /sys/module/$module ] ||
			{ sleep 2; rmmod $module; } || return
	done
}

# The driver binds its cards one by one, whereas our module's load takes them side by side.
# So for several cards it is loaded again, unless something has already brought the driver back.
unlock_side_by_side() {
	[ $# = 1 ] || [ -d /sys/module/nvidia ] || { rmmod tcunlock && load_module "$TARGETS"; }
}

# Ubuntu's udev rules unload modules some time after the driver has gone, which would undo an
# early load. The second round is for a driver that refuses its old options, as a newer may.
load_driver() {
	udevadm settle 2>/dev/null
	for module in $BOTTOM_UP; do
		modprobe $module
	done
	rm -f $OPTIONS_FILE
	for module in $BOTTOM_UP; do
		[ -d /sys/module/$module ] || modprobe $module
	done
	udevadm settle 2>/dev/null
}

major_of() {
	while read -r number name; do
		[ "$name" != "$1" ] || { echo "$number"; return; }
	done </proc/devices
	return 1
}

# Some of the driver's major numbers may move. nvidia-modprobe would replace a stale node
# on first use, but Ubuntu does not have it.
remake_nodes() {
	printf %s "$NODES" | while read -r driver minor mode owner path; do
		major=$(major_of $driver) || continue
		[ "$(stat -c %t:%T "$path" 2>/dev/null)" != "$(printf %x:%x $major $minor)" ] ||
			continue
		rm -f "$path" && mknod -m $mode "$path" c $major $minor && chown $owner "$path"
	done
}

# After the services, since persistence mode is nvidia-persistenced's to keep where that runs.
restore_tuning() {
	printf %s "$TUNING" | while read -r arguments; do
		nvidia-smi $arguments >/dev/null
	done
}

# Each step is harmless where nothing was undone, so this can follow any part of an unlock.
put_back() {
	status=0
	load_driver

	# Left waiting, the module would unlock the card at some later load of the driver.
	if a_card_waits; then
		rmmod tcunlock
		status=$CALLED_OFF
	fi
	load_former_module
	remake_nodes
	[ -z "$UNITS" ] || systemctl start $UNITS || status=$((status | SERVICE_FAILED))
	restore_tuning
	return $status
}

unlock() {
	# If the machine hangs, the baseline and the owner's files are on the disk.
	sync
	if ! { [ -z "$FORMER_TARGETS" ] || rmmod tcunlock; } || ! load_module "$TARGETS"; then
		load_former_module
		return $NOT_LOADED
	fi
	a_card_waits || return 0
	note_driver_options && unload_driver && unlock_side_by_side $CARDS
	put_back
}

case $STEP in
unlock) unlock ;;
put_back) put_back ;;
esac
