// SPDX-License-Identifier: GPL-2.0-only
/* What an attempt saw and how it ended, for sysfs and for its one log line. */
#include "report.h"

const char * const tcu_step_names[TCU_STEP_COUNT] = {
	[TCU_STEP_NONE]		= "",
	[TCU_STEP_INSPECT]	= "inspect",
	[TCU_STEP_FILES]	= "files",
	[TCU_STEP_BOOT]		= "boot",
	[TCU_STEP_ROM]		= "rom",
	[TCU_STEP_FWSEC]	= "fwsec",
	[TCU_STEP_BOOTER]	= "booter",
	[TCU_STEP_SELECTORS]	= "selectors",
	[TCU_STEP_HANDOVER]	= "handover",
	[TCU_STEP_CONFIRM]	= "confirm",
};

int tcu_conclude(struct tcu_report *report, enum tcu_reason reason, const char *format, ...)
{
	va_list args;

	if (report->reason == TCU_REASON_NOT_TRIED) {
		report->reason = reason;
		va_start(args, format);
		vscnprintf(report->detail, sizeof(report->detail), format, args);
		va_end(args);
	}
	return -ECANCELED;
}

enum tcu_outcome tcu_report_outcome(const struct tcu_report *report)
{
	if (report->needs_power_off)
		return TCU_OUTCOME_NEEDS_POWER_OFF;
	return tcu_reasons[report->reason].outcome;
}

/* Not pci_info(): inside a bind it would speak in the incoming driver's name. */
void tcu_report_log(const struct tcu_report *report, const char *address)
{
	const struct tcu_snapshot *seen = &report->snapshots[TCU_FIRMWARE];
	enum tcu_outcome outcome = tcu_report_outcome(report);
	const char *keyword = tcu_reasons[report->reason].keyword;
	const char *name = tcu_outcome_names[outcome];

	switch (outcome) {
	case TCU_OUTCOME_NEEDS_POWER_OFF:
		pr_err("%s: %s (%s): %s, and %s; power the machine off to get the card back\n",
		       address, name, keyword, report->detail, report->needs_power_off);
		break;
	case TCU_OUTCOME_FAILED:
		pr_err("%s: %s (%s): %s; the card is usable\n", address, name, keyword,
		       report->detail);
		break;
	case TCU_OUTCOME_SKIPPED:
		pr_notice("%s: %s (%s): %s\n", address, name, keyword, report->detail);
		return;
	default:
		pr_info("%s: %s (%s): %s\n", address, name, keyword, report->detail);
		return;
	}

	if (seen->taken)
		pr_err("%s: before the reset: gate %#x, WPR2 %#x to %#x, GSP CPUCTL %#x, SEC2 CPUCTL %#x, mailboxes %#x %#x\n",
		       address, seen->gate, seen->wpr2_low, seen->wpr2_high, seen->gsp_cpuctl,
		       seen->sec2_cpuctl, seen->sec2_mailbox0, seen->sec2_mailbox1);
}

void tcu_snapshot_take(struct tcu_snapshot *snapshot, const struct tcu_profile *profile,
		       const struct tcu_gpu *gpu)
{
	snapshot->gate = tcu_read(gpu, profile->regs->gate);
	snapshot->ss0 = tcu_read(gpu, profile->regs->ss0);
	snapshot->ss1 = tcu_read(gpu, profile->regs->ss1);
	snapshot->readout = tcu_read(gpu, profile->regs->readout);
	snapshot->wpr2_low = tcu_read(gpu, NV_PFB_PRI_MMU_WPR2_ADDR_LO);
	snapshot->wpr2_high = tcu_read(gpu, NV_PFB_PRI_MMU_WPR2_ADDR_HI);
	snapshot->frts_status = tcu_read(gpu, NV_PBUS_VBIOS_SCRATCH_FRTS);
	snapshot->gsp_cpuctl = tcu_read(gpu, NV_PGSP + NV_PFALCON_CPUCTL);
	snapshot->sec2_cpuctl = tcu_read(gpu, NV_PSEC + NV_PFALCON_CPUCTL);
	snapshot->sec2_mailbox0 = tcu_read(gpu, NV_PSEC + NV_PFALCON_MAILBOX0);
	snapshot->sec2_mailbox1 = tcu_read(gpu, NV_PSEC + NV_PFALCON_MAILBOX1);

	/* Last, so that a good chip id vouches for an all-ones gate. */
	snapshot->chip_id = tcu_read(gpu, NV_PMC_BOOT_0);
	snapshot->taken = true;
}
