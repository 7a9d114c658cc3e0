// SPDX-License-Identifier: GPL-2.0-only
/*
 * The boot guard: an attempt that never ended, or that cost a card, is not
 * repeated at the next boot. Its marker is an EFI variable, since no disk need be
 * writable yet. Only the module knows when firmware starts, so it keeps the marker:
 * one held from the load on would blame us for any power cut in the meantime.
 */
#include <linux/efi.h>
#include <linux/module.h>
#include <linux/mutex.h>

#include "guard.h"
#include "logic/marker.h"

#define MARKER		L"" TCU_EFI_MARKER
#define TICKET		L"" TCU_EFI_TICKET
#define WAKE_MARKER	L"" TCU_EFI_WAKE_MARKER
#define ATTRIBUTES	(EFI_VARIABLE_NON_VOLATILE | EFI_VARIABLE_BOOTSERVICE_ACCESS | \
			 EFI_VARIABLE_RUNTIME_ACCESS)

/* How many sleeps of one boot get a marker, and how many if an unlock is overdue. */
#define WAKE_MARKERS		2
#define OVERDUE_WAKE_MARKERS	6

enum guard_mode { GUARD_OFF, GUARD_ON, GUARD_ONCE };

static const char * const mode_names[] = {
	[GUARD_OFF]	= "off",
	[GUARD_ON]	= "on",
	[GUARD_ONCE]	= "once",
};

/* These never change after the load. */
static efi_guid_t vendor;
static bool active, is_trial, trial_over;
static int marker_at_load, ticket_at_load;	/* as find_variable() gave them */

static DEFINE_MUTEX(marker_lock);
static char marker_text[TCU_MARKER_SIZE];	/* as we last set it */
static bool marker_is_final;	/* a card needs a power-off, whatever the others do */
static bool wake_marker_is_ours;
static unsigned int wake_markers;
static bool write_has_failed;	/* a full store is not asked again */

/* 1 if it exists, 0 if the firmware says that it does not, and otherwise -EIO. */
static int find_variable(efi_char16_t *name)
{
	unsigned long size = 0;
	efi_status_t status;

	if (!IS_ENABLED(CONFIG_EFI) || efivar_lock())
		return -EIO;
	status = efivar_get_variable(name, &vendor, NULL, &size, NULL);
	efivar_unlock();

	if (status == EFI_BUFFER_TOO_SMALL)
		return 1;
	if (status == EFI_NOT_FOUND)
		return 0;
	pr_err("reading an EFI variable gave %#lx\n", status);
	return -EIO;
}

/* An empty @text deletes it. The core refuses a write that would fill the store. */
static bool set_variable(efi_char16_t *name, char *text)
{
	efi_status_t status;

	if (!IS_ENABLED(CONFIG_EFI) || !efivar_supports_writes() || (*text && write_has_failed))
		return false;
	status = efivar_set_variable(name, &vendor, ATTRIBUTES, strlen(text), text);
	if (status == EFI_SUCCESS || (status == EFI_NOT_FOUND && !*text))
		return true;

	pr_err("writing an EFI variable gave %#lx\n", status);
	write_has_failed = true;
	return false;
}

int __init tcu_guard_init(const char *mode_name)
{
	int mode = match_string(mode_names, ARRAY_SIZE(mode_names), mode_name);

	if (mode < 0) {
		pr_err("guard: \"%s\" is not off, on or once\n", mode_name);
		return mode;
	}
	if (mode == GUARD_OFF)
		return 0;

	guid_parse(TCU_EFI_VENDOR, &vendor);
	active = IS_ENABLED(CONFIG_EFI) && (efi_enabled(EFI_BOOT) || efivar_supports_writes());
	if (!active)
		pr_info("no boot guard, since this machine was not booted by UEFI\n");

	/* The ticket goes first, so that no way of ending this boot can keep it. */
	is_trial = mode == GUARD_ONCE;
	if (is_trial) {
		ticket_at_load = active ? find_variable(TICKET) : 0;
		trial_over = ticket_at_load <= 0 || !set_variable(TICKET, "");
	}

	marker_at_load = active ? find_variable(MARKER) : 0;
	if (marker_at_load > 0)
		pr_err("no card is unlocked: an earlier attempt hung or needed a power-off; see \"tcunlock doctor\"\n");
	return 0;
}

bool tcu_guard_is_trial(void)
{
	return is_trial;
}

bool tcu_guard_forbids(struct tcu_report *report)
{
	if (marker_at_load > 0)
		tcu_conclude(report, TCU_REASON_GUARD_TRIPPED,
			     "the boot guard has tripped; see \"tcunlock doctor\"");
	else if (marker_at_load < 0 || ticket_at_load < 0)
		tcu_conclude(report, TCU_REASON_GUARD_UNREADABLE,
			     "the boot guard's EFI variables cannot be read");
	else if (trial_over)
		tcu_conclude(report, TCU_REASON_TRIAL_OVER, "guard=once has had its one boot");
	return marker_at_load || trial_over;
}

int tcu_guard_blame_store(struct tcu_report *report)
{
	return tcu_conclude(report, TCU_REASON_GUARD_UNWRITABLE,
			    "the boot guard's marker cannot be written");
}

/*
 * We do not call the machine's firmware while it is half awake, so this marker has to
 * be written before the sleep, when nobody knows yet whether the card will need it.
 * Sleeps that turn back, or that leave the card its power, must not wear the flash.
 */
void tcu_guard_mark_wake(struct tcu_report *report, bool overdue)
{
	int found;

	mutex_lock(&marker_lock);
	if (!active || wake_marker_is_ours)
		goto out;

	found = find_variable(WAKE_MARKER);
	if (found) {
		tcu_conclude(report, TCU_REASON_WAKE_GUARD, "%s", found < 0 ?
			     "the boot guard's EFI variables cannot be read" :
			     "an earlier boot ended in a sleep, perhaps in the unlock at its wake");
	} else if (wake_markers >= (overdue ? OVERDUE_WAKE_MARKERS : WAKE_MARKERS)) {
		tcu_conclude(report, TCU_REASON_WAKE_GUARD,
			     "earlier sleeps have used up the boot guard's markers");
	} else if (set_variable(WAKE_MARKER, "1\n")) {
		wake_marker_is_ours = true;
		wake_markers++;
	} else {
		tcu_guard_blame_store(report);
	}
out:
	mutex_unlock(&marker_lock);
}

void tcu_guard_clear_wake(void)
{
	mutex_lock(&marker_lock);
	if (wake_marker_is_ours)
		set_variable(WAKE_MARKER, "");
	wake_marker_is_ours = false;
	mutex_unlock(&marker_lock);
}

/* NULL clears it. If a rewrite fails, the older marker still guards. */
static bool set_marker(const struct tcu_marker *marker, bool final)
{
	char text[TCU_MARKER_SIZE] = "";
	bool stands;

	if (!active)
		return true;
	if (marker)
		tcu_marker_format(text, marker);

	mutex_lock(&marker_lock);
	if (!marker_is_final && strcmp(text, marker_text) && set_variable(MARKER, text))
		strscpy(marker_text, text, sizeof(marker_text));
	marker_is_final |= final;
	stands = *marker_text;
	mutex_unlock(&marker_lock);
	return stands;
}

bool tcu_guard_mark(const char *address, enum tcu_step step, bool others)
{
	const struct tcu_marker marker = {
		.state = TCU_MARKER_RUNNING,
		.card = address,
		.step = step == TCU_STEP_NONE ? NULL : tcu_step_names[step],
		.others = others,
	};

	return set_marker(&marker, false);
}

void tcu_guard_clear(void)
{
	set_marker(NULL, false);
}

/* The power-off takes the report with it, so the marker keeps the gist. */
void tcu_guard_mark_lost(const char *address, const struct tcu_report *report)
{
	const struct tcu_marker marker = {
		.state = TCU_MARKER_POWER_OFF,
		.card = address,
		.step = tcu_step_names[report->step],
		.reason = tcu_reasons[report->reason].keyword,
	};

	set_marker(&marker, true);
}

/* MODULE_IMPORT_NS() takes a bare word before 6.13, and a string since. */
MODULE_INFO(import_ns, "EFIVAR");
