# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# A guest test is one script that runs twice. On the host, `boot` hands it to
# tests/vm; in the guest, `boot` returns and the rest of the script runs:
#
#	. "$(dirname "$0")/lib.sh"
#	boot --card 2204
#	some_case() { load; expect_state "$card1" unlocked confirmed full; }
#	add_case "what it shows" some_case
#	run_cases

if [ "$0" != /rig/script ]; then
	boot() {
		exec "$(dirname "$0")/../../vm" --kernel "${TCU_KERNEL:-6.1}" "$@" "$0"
	}
	return
fi

TRACING=/sys/kernel/tracing

# Without lockdep, the kernel lets a mutex that nobody holds be unlocked. A kprobe notes that.
boot() {
	local suffix

	[ ! -e /rig/checkers ] || return 0
	mount -t tracefs tracefs "$TRACING"
	echo 4 >"$TRACING/buffer_size_kb"
	for suffix in .constprop.0 .isra.0 ''; do
		! echo "p:unheld __mutex_unlock_slowpath$suffix owner=+0(%di):u64" \
			2>/dev/null >"$TRACING/kprobe_events" || break
	done
	echo 'owner == 0' >"$TRACING/events/kprobes/unheld/filter" || fail "no kprobe on mutexes"
	echo 1 >"$TRACING/events/kprobes/unheld/enable"
}

# shellcheck source=/dev/null
. /rig/ktap_helpers.sh

# shellcheck disable=SC2034 # for the tests
read -r card1 card2 card3 card4 card5 card6 card7 card8 <<END
$CARDS
END
# shellcheck disable=SC2034
FILES=/lib/firmware/tcunlock
PCI=/sys/bus/pci/devices

# The simulated card's back door; see tests/doubles/card/README.md.

# give CARD OPTION...: spell them out through the back door.
give() {
	local card="$1" words

	shift
	words=$(printf '%s\0' "$@" | hexdump -ve '1/1 "b8.l=%x000b "')
	# shellcheck disable=SC2086 # one word for each character
	setpci -s "$card" $words
}

# counter CARD NAME
counter() {
	local offset

	case $2 in
	reads) offset="bc" ;;
	writes) offset=c0 ;;
	rom_reads) offset=c4 ;;
	fwsec_starts) offset=c8 ;;
	booter_starts) offset=cc ;;
	flrs) offset=d0 ;;
	violations) offset=d4 ;;
	config_writes) offset=d8 ;;
	capped) offset=dc ;;
	image_size) offset=e0 ;;
	esac
	echo $((0x$(setpci -s "$1" "$offset.l")))
}

# tell CARD COMMAND [ARGUMENT]
tell() {
	local number

	case $2 in
	power_cycle) number=1 ;;
	clear_counters) number=2 ;;
	announce_flr) number=3 ;;
	become) number=4 ;;
	set_vram) number=7 ;;
	clear_faults) number=8 ;;
	next_reset) number=10 ;;
	esac
	setpci -s "$1" "b8.l=$(printf %x $((${3:-0} << 16 | number)))"
}

# after_reset CARD cold|unlocked|gate-open|wpr2-up: how the next wake or reboot leaves it.
after_reset() {
	case $2 in
	cold) tell "$1" next_reset 0 ;;
	unlocked) tell "$1" next_reset 1 ;;
	gate-open) tell "$1" next_reset 2 ;;
	wpr2-up) tell "$1" next_reset 3 ;;
	*) fail "no state $2" ;;
	esac
}

# Doing things.

# load [PARAMETER...]
load() {
	modprobe tcunlock "$@"
}

load_driver() {
	modprobe nvidia
}

unload_all() {
	local module

	for module in nvidia bootfb tcunlock; do
		[ ! -d "/sys/module/$module" ] || rmmod "$module"
	done
}

# Everything as after a cold boot.
start_over() {
	local card

	unload_all
	for card in $CARDS; do
		tell "$card" power_cycle
		tell "$card" clear_counters
	done
}

# load_for_bind CARD: leave the module loaded and the card capped, for a bind to unlock.
load_for_bind() {
	start_over
	without_files load "targets=$1"
}

# arm CARD OPTION...: give it faults until the end of the case.
arm() {
	give "$@"
	trap 'wait; for card in $CARDS; do tell "$card" clear_faults; done' EXIT
}

booter_has_started() {
	[ "$(counter "$1" booter_starts)" -gt 0 ]
}

# without_files COMMAND...
without_files() {
	local status=0

	mv "$FILES" /tmp/files
	"$@" || status=$?
	mv /tmp/files "$FILES"
	return $status
}

# with_failure FUNCTION[,NEWER_NAME] NTH RESULT COMMAND...: tcunlock's NTH call of it returns that.
with_failure() {
	local function

	[ ! -d /sys/module/inject ] || rmmod inject
	for function in "${1%,*}" "${1#*,}"; do
		! modprobe inject "function=$function" "countdown=$2" "result=$3" || break
	done
	shift 3
	"$@"
	expect "the number of calls still to come" "$(cat /sys/module/inject/parameters/countdown)" 0
}

suspend_to_ram() {
	echo deep >/sys/power/mem_sleep
	echo mem >/sys/power/state
}

# pretend_to_sleep freeze|mem: the kernel goes through its motions, but the cards keep their power.
pretend_to_sleep() {
	echo 0 >/sys/module/suspend/parameters/pm_test_delay
	echo deep >/sys/power/mem_sleep
	echo platform >/sys/power/pm_test
	echo "$1" >/sys/power/state
	echo none >/sys/power/pm_test
}

logged() {
	dmesg | grep -q "$1"
}

# hold_sleep COMMAND...: start a sleep as job $sleeper, and stop it once the module has prepared.
hold_sleep() {
	echo 1 >/sys/module/nvidia/parameters/hold_sleep
	"$@" &
	sleeper=$!
	await $sleeper logged "holding the sleep"
}

finish_sleep() {
	echo 0 >/sys/module/nvidia/parameters/hold_sleep
	wait "$sleeper"
}

# lose_unlock_in_d0 CARD freeze|mem: a sleep for which the driver saves the PCI state itself.
lose_unlock_in_d0() {
	echo 1 >/sys/module/nvidia/parameters/stay_in_d0
	hold_sleep pretend_to_sleep "$2"
	tell "$1" power_cycle
	finish_sleep
	echo 0 >/sys/module/nvidia/parameters/stay_in_d0
}

# hibernate [MODE]
hibernate() {
	echo deep >/sys/power/mem_sleep
	echo "${1:-reboot}" >/sys/power/disk
	echo disk >/sys/power/state
}

# await JOB COMMAND...: wait until the command succeeds, which must be before the job ends.
await() {
	local job="$1"

	shift
	until "$@"; do
		grep -qs '^State:.[RSD]' "/proc/$job/status" || fail "the job ended before: $*"
		usleep 10000
	done
}

# Sleep past the time for which the module remembers a rate.
outwait_rate_cache() {
	sleep 1.1
}

# attribute CARD NAME
attribute() {
	cat "/sys/class/tcunlock/$1/$2"
}

# Checking things. Each failure ends its case.

fail() {
	echo "$*" >&2
	exit 1
}

# expect WHAT ACTUAL EXPECTED
expect() {
	[ "$2" = "$3" ] || fail "$1 is '$2', not '$3'"
}

# expect_attribute CARD NAME EXPECTED
expect_attribute() {
	expect "$1's $2" "$(attribute "$1" "$2")" "$3"
}

# expect_counter CARD NAME EXPECTED
expect_counter() {
	expect "$1's $2" "$(counter "$1" "$2")" "$3"
}

# expect_state CARD OUTCOME REASON RATE
# A rate of full or capped is also held against what the model knows.
expect_state() {
	expect_attribute "$1" outcome "$2"
	expect_attribute "$1" reason "$3"
	expect_attribute "$1" rate "$4"
	case $4 in
	full) expect_counter "$1" capped 0 ;;
	capped) expect_counter "$1" capped 1 ;;
	esac
}

expect_unlocked() {
	expect_state "$1" unlocked confirmed full
}

# expect_skipped CARD REASON
expect_skipped() {
	expect_state "$1" skipped "$2" capped
	expect_counter "$1" writes 0
	expect_counter "$1" flrs 0
}

# expect_log COUNT PATTERN
expect_log() {
	expect "the number of log lines with '$2'" "$(dmesg | grep -c -- "$2")" "$1"
}

# From now on. Debian's 6.1 always does, and the debug kernel cannot.
log_files_read() {
	[ ! -e /proc/dynamic_debug/control ] ||
		echo 'format direct-loading +p' >/proc/dynamic_debug/control
}

# expect_read PATTERN FILES: of those that match, the sorted list that this case has read.
expect_read() {
	[ -e /proc/dynamic_debug/control ] || return 0
	expect "what was read" \
		"$(dmesg | sed -n 's|.*direct-loading .*tcunlock/||p' | grep "$1" | sort | xargs)" "$2"
}

# expect_bound CARD RATE
expect_bound() {
	[ -e "$PCI/$1/driver" ] || fail "$1 has no driver"
	expect_log 1 "$1: bound, rate $2"
}

# expect_status EXIT_STATUS PATTERN
expect_status() {
	local status=0

	tcunlock status >/tmp/status || status=$?
	expect "tcunlock's exit status" $status "$1"
	grep -q -- "$2" /tmp/status || fail "tcunlock does not say '$2': $(cat /tmp/status)"
}

# holds_bar0 CARD: true during an attempt, and for good if it needs a power-off.
holds_bar0() {
	grep -A1 ": $1\$" /proc/iomem | grep -q ': tcunlock$'
}

masters_bus() {
	[ $((0x$(setpci -s "$1" COMMAND) & 4)) -ne 0 ]
}

# NVIDIA's own words of configuration space, such as the one that enables HDMI audio.
vendor_words() {
	setpci -s "$1" 40.l 50.l 54.l 58.l 5c.l f0.l
	tail -c +257 "$PCI/$1/config" | md5sum
}

# footprint CARD: all that we might leave behind on it. Devres shows as a failed bind.
footprint() {
	setpci -s "$1" COMMAND BASE_ADDRESS_0 BASE_ADDRESS_1
	(cd "$PCI/$1" && cat enable dma_mask_bits consistent_dma_mask_bits power/runtime_usage)
	grep -c tcunlock /proc/iomem || true
}

# MemFree leaves out the pages on the CPU's own free lists, which can be many.
# Slab counts as free, since KASAN holds on to what is freed there; no image is in it.
free_kib() {
	awk '$1 == "count:" { pages += $2 } $1 $2 == "pagesfree" { pages += $3 }
	     $1 ~ /^nr_slab_/ { pages += $2 } END { print pages * 4 }' /proc/zoneinfo
}

# For tests that fill memory with files in /tmp/ballast.
steady_memory() {
	# Fragmentation would raise the kernel's reserve, and the ballast itself would not fit.
	echo 0 >/proc/sys/vm/watermark_boost_factor
	# MemFree leaves out the CPU's own free lists, where the last ballast could leave 70 MiB.
	echo 1000000 >/proc/sys/vm/percpu_pagelist_high_fraction
	# The large reserve that huge pages bring would blur every figure.
	echo 4096 >/proc/sys/vm/min_free_kbytes
	mkdir /tmp/ballast
	mount -t tmpfs -o size=100% ballast /tmp/ballast
}

# expect_freed KIB_FREE_BEFORE
expect_freed() {
	local slack=8192

	# The debug kernel keeps more, probably KASAN's shadow of our mappings. An image has 27 MiB.
	[ ! -e /rig/checkers ] || slack=20480
	[ $(($1 - $(free_kib))) -lt $slack ] || fail "the image buffers were not freed"
}

# contained CARD REASON STEP [RATE]
# A failure costs one reset and nothing else, and is not tried again.
contained() {
	local rate="${4:-capped}" before free

	start_over
	before=$(footprint "$1" && vendor_words "$1")
	free=$(free_kib)
	load "targets=$1"
	expect_state "$1" failed "$2" "$rate"
	expect_attribute "$1" step "$3"
	expect_counter "$1" flrs 1
	[ -n "$(attribute "$1" registers_after/gate)" ] || fail "nothing was read after the reset"
	expect "what is left on the card" "$(footprint "$1" && vendor_words "$1")" "$before"
	expect_freed "$free"
	expect_log 1 "tcunlock: $1: failed ($2)"
	expect_log 1 "tcunlock: $1: before the reset: gate"
	expect_status 1 "$2"

	load_driver
	expect_bound "$1" "$rate"
	expect_state "$1" failed "$2" "$rate"
	expect_counter "$1" fwsec_starts 1
}

# Running the cases.

case_count=0

# add_case DESCRIPTION COMMAND...
add_case() {
	case_count=$((case_count + 1))
	echo "$1" >"/tmp/case.$case_count.name"
	shift
	echo "$*" >"/tmp/case.$case_count"
}

# skip_case DESCRIPTION WHY
skip_case() {
	add_case "$1 ($2)"
}

# add_failure DESCRIPTION COMMAND...: a case that uses with_failure.
add_failure() {
	if [ -e /rig/checkers ]; then
		skip_case "$1" "the debug kernel has no kprobes"
	else
		add_case "$@"
	fi
}

run_cases() {
	local number name command card status

	ktap_print_header
	ktap_set_plan "$case_count"
	for number in $(seq "$case_count"); do
		name=$(cat "/tmp/case.$number.name")
		command=$(cat "/tmp/case.$number")
		if [ -z "$command" ]; then
			ktap_test_skip "$name"
			continue
		fi

		dmesg -c >/dev/null
		# Not part of a condition, which would turn -e off.
		(
			set -e
			$command
			for card in $CARDS; do
				expect_counter "$card" violations 0
			done
			! grep -s ' unheld: ' "$TRACING/trace" || fail "a mutex was unlocked, but not held"
		) >/tmp/output 2>&1
		status=$?

		if [ $status -eq 0 ]; then
			ktap_test_pass "$name"
		else
			dmesg | grep -v 'firmware: ' | tail -n 20 | cat /tmp/output - | sed 's/^/# /'
			ktap_test_fail "$name"
		fi
	done
	ktap_finished
}
