#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The boot guard, on a stand-in for the firmware's variables; and the VGA text console.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --sleep --vga --card 1e04 --card 1e04

# The other programs that sleep have no VGA, and show that the first card does not wait then.
console=$card1 plain=$card2
EFI=/sys/module/efivars/parameters

DEVICE_ERROR=$((1 << 63 | 7)) NOT_FOUND=$((1 << 63 | 14))

modprobe efivars

expect_variables() {
	expect "the EFI variables" "$(cut -d ' ' -f 1 "$EFI/variables" | xargs)" "$1"
}

# leave NAME: as an earlier boot has.
leave() {
	printf 5c0f1a7e-3b9d-4c62-a8e4-7d21f6b0c953 >"$EFI/vendor"
	echo "$1" >"$EFI/add"
}

load_guarded() {
	start_over
	load "targets=$plain"
	load_driver
}

# expect_writes COUNT COMMAND...
expect_writes() {
	local count="$1"

	shift
	echo 0 >"$EFI/writes"
	"$@"
	expect "the number of writes for '$*'" "$(cat "$EFI/writes")" "$count"
}

# repeat COUNT COMMAND...
repeat() {
	local count="$1"

	shift
	for _ in $(seq "$count"); do
		"$@"
	done
}

rebind() {
	echo "$plain" >/sys/bus/pci/drivers/nvidia/unbind
	"$@"
	echo "$plain" >/sys/bus/pci/drivers/nvidia/bind
}

skips_cost_nothing() {
	start_over
	expect_writes 0 load dry_run=1
	unload_all
	expect_writes 0 without_files load "targets=$plain"
	expect_writes 0 without_files load_driver
	expect_skipped "$plain" payload-missing
}

repeats_cost_nothing() {
	load_guarded
	expect_writes 0 rebind
	expect_writes 0 rebind tell "$plain" power_cycle
	expect_counter "$plain" booter_starts 2
}

# So a flat battery, later on, finds no marker to leave behind.
one_wake_is_marked() {
	load_guarded
	expect_writes 0 without_files suspend_to_ram
	expect_writes 0 pretend_to_sleep freeze
	expect_writes 2 suspend_to_ram
	expect_variables ""
	expect_writes 0 suspend_to_ram
	expect_unlocked "$plain"
	expect_counter "$plain" booter_starts 3
}

hibernation_is_marked_apart() {
	start_over
	load hibernate=1 "targets=$plain"
	suspend_to_ram
	expect_writes 2 hibernate
	expect_counter "$plain" booter_starts 3
}

hybrid_sleep_is_marked_once() {
	start_over
	load hibernate=1 "targets=$plain"
	expect_writes 2 hibernate suspend
	expect_unlocked "$plain"
}

another_model_starts_afresh() {
	start_over
	load "targets=$plain"
	tell "$plain" become 0x1e07
	echo 1 >"$PCI/$plain/remove"
	echo 1 >/sys/bus/pci/rescan
	expect_writes 0 pretend_to_sleep mem
	expect_counter "$plain" booter_starts 1
	expect_writes 6 load_driver
}

# efi_fails FUNCTION NTH RESULT GUARD REASON WRITES VARIABLES
efi_fails() {
	start_over
	[ "$4" != once ] || leave TcunlockOnce
	expect_writes "$6" with_failure "efivar_$1" "$2" "$3" load "guard=$4" "targets=$plain"
	expect_attribute "$plain" reason "$5"
	expect_variables "${7-}"
	[ -z "${7-}" ] || echo "$7" >"$EFI/delete"
}

already_deleted() {
	efi_fails set_variable 6 "$NOT_FOUND" on confirmed 5 TcunlockGuard
	expect_log 0 "writing an EFI variable gave"
}

needless_markers_are_few() {
	load_guarded
	expect_writes 4 repeat 4 pretend_to_sleep mem
	expect_writes 0 suspend_to_ram
	expect_state "$plain" skipped wake-guard capped
	expect_writes 2 suspend_to_ram
	expect_unlocked "$plain"
}

fill_store() {
	printf 8be4df61-93ca-11d2-aa0d-00e098032b8c >"$EFI/vendor"
	trap 'for n in $(seq 16); do echo "Other$n" >"$EFI/delete"; done' EXIT
	for n in $(seq 16); do
		echo "Other$n" >"$EFI/add"
	done
}

full_store_at_load() {
	start_over
	fill_store
	load "targets=$plain"
	expect_writes 0 load_driver
	expect_skipped "$plain" guard-unwritable
	expect_log 1 "writing an EFI variable gave"
}

full_store_at_wake() {
	load_guarded
	fill_store
	suspend_to_ram
	expect_state "$plain" skipped guard-unwritable capped
	expect_counter "$plain" fwsec_starts 1
}

hang_is_not_repeated() {
	leave TcunlockWake
	load_guarded
	expect_unlocked "$plain"
	suspend_to_ram
	expect_state "$plain" skipped wake-guard capped
	expect_counter "$plain" fwsec_starts 1
	expect_status 1 wake-guard
}

owner_allows_it() {
	echo TcunlockWake >"$EFI/delete"
	echo 1 >"$EFI/unreadable"
	suspend_to_ram
	echo 0 >"$EFI/unreadable"
	expect_attribute "$plain" detail "the boot guard's EFI variables cannot be read"
	suspend_to_ram
	expect_unlocked "$plain"
}

tripped() {
	start_over
	leave TcunlockGuard
	load "targets=$plain"
	load_driver
	expect_skipped "$plain" guard-tripped
	expect_log 1 "no card is unlocked: an earlier attempt hung"
	expect_variables TcunlockGuard

	start_over
	expect_writes 0 load guard=off "targets=$plain"
	expect_unlocked "$plain"
	echo TcunlockGuard >"$EFI/delete"
}

ticket_is_good_once() {
	start_over
	leave TcunlockOnce
	load guard=once "targets=$plain"
	expect_unlocked "$plain"
	expect_variables ""

	start_over
	load guard=once "targets=$plain"
	load_driver
	expect_skipped "$plain" trial-over
}

unreadable() {
	start_over
	echo 1 >"$EFI/unreadable"
	load "guard=$1" "targets=$plain"
	echo 0 >"$EFI/unreadable"
	load_driver
	expect_skipped "$plain" guard-unreadable
	logged "reading an EFI variable gave"
}

console_waits() {
	start_over
	load keep_console=0 dry_run=1 "targets=$console"
	expect_skipped "$console" dry-run-ok
	unload_all
	load keep_console=0
	expect_state "$console" pending boot-display capped
	expect_counter "$console" writes 0
	expect_unlocked "$plain"

	load_driver
	expect_unlocked "$console"
}

console_is_kept() {
	start_over
	load
	load_driver
	expect_skipped "$console" keeps-console
	expect_unlocked "$plain"
}

# console_at_wake KEEP_CONSOLE REASON WRITES: the card is full from before a warm reboot.
console_at_wake() {
	start_over
	give "$console" state=unlocked
	load "keep_console=$1" "targets=$console"
	expect_writes "$3" suspend_to_ram
	expect_attribute "$console" reason "$2"
}

# This one pins the module.
loss_at_wake_is_marked() {
	start_over
	load "targets=$plain"
	give "$plain" booter=91 fault=flr-ignored
	suspend_to_ram
	expect_attribute "$plain" outcome needs-power-off
	grep -q "^TcunlockGuard state=needs-power-off card=$plain" "$EFI/variables"
}

add_case "an attempt that starts no firmware writes no marker" skips_cost_nothing
add_case "nor does one that has worked in this boot" repeats_cost_nothing
add_case "only the first wake that starts firmware is marked, and only until it ends" one_wake_is_marked
add_case "a good suspend does not vouch for a hibernation" hibernation_is_marked_apart
add_case "both halves of a hybrid sleep share one marker" hybrid_sleep_is_marked_once
add_case "sleeps that turn back cost few writes, and one wake's unlock" needless_markers_are_few
add_case "with no room for the marker, no firmware starts" full_store_at_load
add_case "nor at a wake" full_store_at_wake
add_case "a marker from an earlier boot stops all but guard=off" tripped
add_case "a trial's ticket is good for one boot" ticket_is_good_once
add_case "after a hang at a wake, a boot unlocks but a wake does not" hang_is_not_repeated
add_case "until the marker is known to be gone" owner_allows_it
add_case "an EFI error is not taken for a missing marker" unreadable on
add_case "nor for a used ticket" unreadable once
add_failure "nor is a store that cannot be locked" efi_fails lock 1 -4 on guard-unreadable 0
add_failure "a ticket that cannot be read stops the trial" \
	efi_fails get_variable 1 $DEVICE_ERROR once guard-unreadable 0 TcunlockOnce
add_failure "so does one that cannot be used up" \
	efi_fails set_variable 1 $DEVICE_ERROR once trial-over 0 TcunlockOnce
add_failure "no firmware starts on a store that takes no writes" \
	efi_fails supports_writes 2 0 on guard-unwritable 0
add_failure "nor if the marker's write is 'not found'" \
	efi_fails set_variable 1 $NOT_FOUND on guard-unwritable 0
add_failure "a failed rewrite stops nothing, and the marker is still deleted" \
	efi_fails set_variable 2 $DEVICE_ERROR on confirmed 2
add_failure "a marker that is gone already is no error" already_deleted
add_case "the card with the text console waits for its driver" console_waits
add_case "a bare load leaves it alone even then" console_is_kept
add_case "and at a wake" console_at_wake 1 keeps-console 0
add_case "unless keep_console=0" console_at_wake 0 confirmed 2
add_case "another model at the same address inherits no trust" another_model_starts_afresh
add_case "a card that is lost at a wake trips the guard" loss_at_wake_is_marked
run_cases
