#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Everything at once, on several CPUs. The storm lasts until each operation has succeeded often
# enough, and a refusal does not count. On the debug kernel, its checkers watch.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

# That kernel is so slow that CPUs which share a core mostly wait for each other's locks.
cpus=4
[ "${TCU_KERNEL-}" != debug ] || [ "$(nproc)" -ge $cpus ] || cpus=$(nproc)
boot --cpus "$cpus" --sleep --memory 2048 \
	--card 1e04 --card 1e07,timed --card 2204,timed --card 2684

DRIVER=/sys/bus/pci/drivers/nvidia
TALLY=/tmp/tally

QUOTAS='bind=3 unbind=3 removal=3 rescan=3 read=100 sleep=1 unload=1 driver-unload=1 power-loss=2
	unlock=4 watched-bind=1'

did() {
	echo >>"$TALLY/$1"
}

# The cards themselves count the unlocks.
count() {
	local card total=0

	[ "$1" = unlock ] || { wc -l <"$TALLY/$1"; return; }
	for card in $CARDS; do
		total=$((total + $(counter "$card" booter_starts)))
	done
	echo $total
}

quotas_are_met() {
	local quota

	for quota in $QUOTAS; do
		[ "$(count "${quota%=*}")" -ge "${quota#*=}" ] || return 1
	done
}

# shellcheck disable=SC3028 # busybox has $RANDOM
pick_card() {
	# shellcheck disable=SC2086 # one word for each card
	set -- $CARDS
	shift $((RANDOM % $#))
	card=$1
}

# pause MILLISECONDS: at most.
# shellcheck disable=SC3028
pause() {
	usleep $((RANDOM % $1 * 1000))
}

# put TEXT FILE: another job may have taken the file away, or got there first.
put() {
	{ echo "$1" >"$2"; } 2>/dev/null
}

# The quick operations, which go on all the time.

rebind() {
	pick_card
	! put "$card" "$DRIVER/unbind" || did unbind
	pause 300
	! put "$card" "$DRIVER/bind" || did bind
	pause 700
}

replug() {
	pick_card
	! put 1 "$PCI/$card/remove" || did removal
	pause 300
	if [ ! -e "$PCI/$card" ] && put 1 /sys/bus/pci/rescan && [ -e "$PCI/$card" ]; then
		did rescan
	fi
	pause 4000
}

# Every card is sound, so no reader may ever see a failure.
read_attributes() {
	local file value

	pick_card
	for file in "/sys/class/tcunlock/$card"/*; do
		{ read -r value <"$file"; } 2>/dev/null || continue
		did read
		case ${file##*/}=$value in
		rate=full | rate=capped | rate=asleep | rate=unknown) ;;
		outcome=pending | outcome=skipped | outcome=unlocked | outcome=already-full) ;;
		rate=* | outcome=*) echo "$file is '$value'" >>/tmp/misread ;;
		esac
	done
	pause 1500
}

keep_doing() {
	while [ ! -e /tmp/calm ]; do
		"$1"
	done
}

# The slow operations, of which a round has a fixed number.

# wait_for_more OPERATION NUMBER
wait_for_more() {
	local goal=$(($(count "$1") + $2))

	until [ "$(count "$1")" -ge $goal ]; do
		pause 2000
	done
}

wait_for_load() {
	until grep -qsx live /sys/module/tcunlock/initstate; do
		pause 1000
	done
}

# The sleep comes after the load in one round, and into it in the next.
suspend_once() {
	[ $((rounds % 2)) = 1 ] || wait_for_load
	pause 2000
	! suspend_to_ram || did sleep
}

# mark TEXT
mark() {
	echo "<7>storm: $1" >/dev/kmsg
}

# An attempt keeps the module from being unloaded.
load_twice() {
	load
	mark loaded
	wait_for_more bind 3
	mark unloading
	until rmmod tcunlock 2>/dev/null; do
		pause 200
	done
	did unload
	pause 500
	load
	mark loaded
}

# The driver does not stay unless it gets a card.
insist_on_driver() {
	pause 3000
	until load_driver 2>/dev/null; do
		pause 200
	done
}

load_driver_twice() {
	insist_on_driver
	wait_for_more rescan 3
	rmmod nvidia
	did driver-unload
	insist_on_driver
}

is_asleep() {
	[ -e "$PCI/$1/driver" ] && grep -qsx suspended "$PCI/$1/power/runtime_status"
}

# The driver cuts an idle card's power, so that its next bind has work to do.
lose_power() {
	local lost=

	until [ -n "$lost" ]; do
		pause 4000
		pick_card
		put auto "$PCI/$card/power/control" || continue
		pause 500
		! is_asleep "$card" || lost=yes
		put on "$PCI/$card/power/control" || true
	done
	did power-loss
}

# at_once COMMAND...
at_once() {
	local command job jobs=

	for command; do
		$command &
		jobs="$jobs $!"
	done
	for job in $jobs; do
		wait "$job"
	done
}

# Tally the binds for which the module was loaded throughout, and print those that got a capped card.
# The load may have passed over a card that was in its probe all the while. And a Turing card on
# which the driver has started capped stays so until it loses power.
judge_binds() {
	awk -v turing="$card1|$card2" -v tally="$TALLY/watched-bind" '
		/storm: unloading/ { loaded = passed_over = 0 }
		/passed over/ { passed_over = 1 }
		/storm: loaded/ { loaded = !passed_over }
		!/, rate (full|capped)$/ { next }
		{ card = $(NF - 3); capped = $NF == "capped" }
		loaded && /bound,/ && !used[card] { print "" >>tally; if (capped) print }
		{ used[card] = capped && card ~ turing }'
}

unload_and_power_off() {
	local card

	unload_all
	for card in $CARDS; do
		tell "$card" power_cycle
	done
}

# Each starts from cold cards, and ends with all of them on the bus, where they can be asked.
round() {
	local quick

	unload_and_power_off
	rm -f /tmp/calm
	at_once "keep_doing rebind" "keep_doing rebind" "keep_doing replug" "keep_doing replug" \
		"keep_doing read_attributes" "keep_doing read_attributes" &
	quick=$!
	trap 'touch /tmp/calm' EXIT
	at_once suspend_once load_twice load_driver_twice lose_power lose_power
	touch /tmp/calm
	wait $quick
	echo 1 >/sys/bus/pci/rescan
	dmesg -c | tee -a /tmp/log | judge_binds >>/tmp/missed
}

storm() {
	local quota rounds=0

	mkdir "$TALLY"
	for quota in $QUOTAS; do
		touch "$TALLY/${quota%=*}"
	done
	# The freezer has to wait for the attempts that are under way.
	echo 600000 >/sys/power/pm_freeze_timeout
	until quotas_are_met; do
		round
		rounds=$((rounds + 1))
	done
	for quota in $QUOTAS; do
		printf ' %s=%s' "${quota%=*}" "$(count "${quota%=*}")"
	done >/tmp/summary
}

nothing_failed() {
	[ ! -e /tmp/misread ] || fail "$(cat /tmp/misread)"
	! grep -B20 -m1 -E 'refused: |: (failed|needs-power-off) \(' /tmp/log || fail "a card failed"
}

no_bind_is_missed() {
	[ ! -s /tmp/missed ] || fail "$(grep -E 'storm|tcunlock|nvidia' /tmp/log | cat /tmp/missed -)"
}

all_is_well_afterwards() {
	local card

	rmmod nvidia
	for card in $CARDS; do
		tell "$card" power_cycle
	done
	load_driver
	for card in $CARDS; do
		expect_bound "$card" full
		expect_unlocked "$card"
	done
	unload_all
	! grep tcunlock /proc/iomem || fail "a BAR is still claimed"
}

add_case "binds, removals, rescans, sleeps, reads and unloads, all at once" storm
add_case "no card failed, and no driver refused one" nothing_failed
add_case "while the module was loaded, no driver got a capped card" no_bind_is_missed
add_case "afterwards every card still unlocks, and the module can go" all_is_well_afterwards
trap 'echo "# the storm had:$(cat /tmp/summary)"' EXIT
run_cases
