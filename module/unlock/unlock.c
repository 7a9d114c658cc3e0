// SPDX-License-Identifier: GPL-2.0-only
/*
 * The transaction. A stock card ignores writes to its two speed selectors until
 * a gate is open, and only its own signed firmware can open that. So we run
 * FWSEC and the Booter as NVIDIA's driver would, but with the owner's payload
 * where the GSP image's signature belongs.
 *
 * The order is the one that other projects have proven on real cards. It
 * differs from NVIDIA's in places; do not tidy it.
 */
#include <linux/ktime.h>

#include "preflight.h"
#include "unlock.h"

#define FIRMWARE_TIMEOUT_MS	5000

/* A card that has gone explains any failure better than its symptom does. */
static int fail(struct tcu_attempt *attempt, enum tcu_reason reason, const char *what)
{
	if (!tcu_gpu_answers(&attempt->gpu))
		return tcu_conclude(&attempt->report, TCU_REASON_CARD_LOST,
				    "the card stopped answering");
	return tcu_conclude(&attempt->report, reason, "%s", what);
}

static const struct tcu_snapshot *look(struct tcu_attempt *attempt, enum tcu_moment moment)
{
	struct tcu_snapshot *seen = &attempt->report.snapshots[moment];

	tcu_snapshot_take(seen, attempt->profile, &attempt->gpu);
	return seen;
}

/*
 * WPR2 comes up long before FWSEC has finished, and the Booter fails if it is
 * started in between. Yet just after the start, the halt may be the old one. So
 * wait for a result, and then for the halt.
 */
static int check_fwsec_done(const struct tcu_gpu *gpu, const void *unused)
{
	bool has_result = tcu_wpr2_address(tcu_read(gpu, NV_PFB_PRI_MMU_WPR2_ADDR_HI)) ||
			  tcu_read(gpu, NV_PBUS_VBIOS_SCRATCH_FRTS) & FRTS_ERROR;
	int halted = tcu_falcon_halted(gpu, NV_PGSP);

	return halted < 0 ? halted : has_result && halted;
}

static int check_wpr2(struct tcu_attempt *attempt)
{
	const struct tcu_gpu *gpu = &attempt->gpu;
	u32 status = tcu_read(gpu, NV_PBUS_VBIOS_SCRATCH_FRTS);
	u64 low = tcu_wpr2_address(tcu_read(gpu, NV_PFB_PRI_MMU_WPR2_ADDR_LO));
	u64 high = tcu_wpr2_address(tcu_read(gpu, NV_PFB_PRI_MMU_WPR2_ADDR_HI));

	if (status & FRTS_ERROR)
		return fail(attempt, TCU_REASON_FWSEC_ERROR, "FWSEC reported an error");
	if (low != attempt->layout.frts || high < low || high >= attempt->layout.wpr_end)
		return fail(attempt, TCU_REASON_FWSEC_ERROR, "FWSEC did not put WPR2 where asked");
	return 0;
}

static int step_fwsec(struct tcu_attempt *attempt)
{
	const struct tcu_falcon_ops *falcon = attempt->profile->falcon;
	const struct tcu_gpu *gpu = &attempt->gpu;
	int err;

	/* A virtual machine may have started while the card waited for its files or its turn. */
	err = tcu_check_dma_is_ours(attempt);
	if (err)
		return err;
	if (tcu_pci_set_master(&attempt->pci, true))
		return tcu_conclude(&attempt->report, TCU_REASON_NO_DMA,
				    "bus mastering will not turn on");

	/* From here on no buffer is freed until the firmware is known to have stopped. */
	attempt->report.firmware_started = true;

	if (falcon->reset(gpu, NV_PGSP) || falcon->load_fwsec(gpu, &attempt->buffers->programs) ||
	    tcu_falcon_start(gpu, NV_PGSP, 0))
		return fail(attempt, TCU_REASON_FALCON_STUCK, "cannot load FWSEC into GSP");

	if (tcu_wait(gpu, check_fwsec_done, NULL, FIRMWARE_TIMEOUT_MS) &&
	    tcu_falcon_halted(gpu, NV_PGSP) <= 0)
		return fail(attempt, TCU_REASON_FWSEC_TIMEOUT, "FWSEC did not halt");
	err = check_wpr2(attempt);
	if (err)
		return err;

	if (attempt->profile->reset_gsp_after_fwsec && falcon->reset(gpu, NV_PGSP))
		return fail(attempt, TCU_REASON_FALCON_STUCK, "cannot reset GSP after FWSEC");
	return 0;
}

/* Some of the evidence is all ones, so the card must still answer afterwards. */
static bool booter_succeeded(const struct tcu_attempt *attempt)
{
	const struct tcu_bits *bits;

	for (bits = attempt->profile->booter_evidence; bits->reg; bits++)
		if ((tcu_read(&attempt->gpu, bits->reg) & bits->mask) != bits->value)
			return false;
	return tcu_gpu_answers(&attempt->gpu);
}

/*
 * The evidence is read last, in case it arrived together with the halt. A halt
 * with our argument still in the mailbox may be the one from before the start.
 */
static int check_booter_done(const struct tcu_gpu *gpu, const void *arg)
{
	const struct tcu_attempt *attempt = arg;
	bool has_run = tcu_read(gpu, NV_PSEC + NV_PFALCON_MAILBOX0) !=
		       lower_32_bits(attempt->buffers->meta->dma);
	int halted = tcu_falcon_halted(gpu, NV_PSEC);

	if (halted < 0 || !tcu_gpu_answers(gpu))
		return -EIO;
	if (booter_succeeded(attempt))
		return 1;
	return has_run && halted ? -EPROTO : 0;
}

static int wait_booter(struct tcu_attempt *attempt)
{
	const struct tcu_gpu *gpu = &attempt->gpu;
	int err;

	err = tcu_wait(gpu, check_booter_done, attempt, FIRMWARE_TIMEOUT_MS);
	if (!err && attempt->profile->booter_halts)
		err = tcu_falcon_wait_halt(gpu, NV_PSEC, FIRMWARE_TIMEOUT_MS);
	if (!err && booter_succeeded(attempt))
		return 0;

	if (err == -ETIMEDOUT && !tcu_falcon_halted(gpu, NV_PSEC))
		return fail(attempt, TCU_REASON_BOOTER_TIMEOUT, "the Booter did not finish");
	return fail(attempt, TCU_REASON_BOOTER_ERROR, "the Booter ended without success");
}

static void offer_signature(struct tcu_buffers *buffers, const struct tcu_buffer *signature)
{
	tcu_wpr_meta_set_signature(buffers->meta->cpu, signature->dma, signature->size);

	/* The metadata must be complete before the next register write. */
	dma_wmb();
}

static int step_booter(struct tcu_attempt *attempt)
{
	const struct tcu_falcon_ops *falcon = attempt->profile->falcon;
	const struct tcu_gpu *gpu = &attempt->gpu;
	struct tcu_buffers *buffers = attempt->buffers;
	int err;

	tcu_wpr_meta_fill(buffers->meta->cpu, &attempt->layout, &buffers->sources);
	offer_signature(buffers, buffers->payload);

	if (falcon->reset(gpu, NV_PSEC) || falcon->load_booter(gpu, &buffers->programs) ||
	    tcu_falcon_start(gpu, NV_PSEC, buffers->meta->dma))
		return fail(attempt, TCU_REASON_FALCON_STUCK, "cannot load the Booter into SEC2");

	err = wait_booter(attempt);
	if (err)
		return err;

	look(attempt, TCU_FIRMWARE);
	if (buffers->stock_signature)
		offer_signature(buffers, buffers->stock_signature);
	return 0;
}

static int step_selectors(struct tcu_attempt *attempt)
{
	const struct tcu_profile *profile = attempt->profile;
	const struct tcu_gpu *gpu = &attempt->gpu;

	tcu_write(gpu, profile->regs->ss0, SS0_FULL_RATE);
	tcu_write(gpu, profile->regs->ss1, SS1_FULL_RATE);

	if (tcu_read(gpu, profile->regs->ss0) != SS0_FULL_RATE ||
	    tcu_read(gpu, profile->regs->ss1) != SS1_FULL_RATE)
		return fail(attempt, TCU_REASON_SELECTORS_REFUSED,
			    "the selectors do not read back");
	if (profile->readout_follows_at_once &&
	    tcu_profile_rate(profile, tcu_read(gpu, profile->regs->readout)) != TCU_RATE_FULL)
		return fail(attempt, TCU_REASON_SELECTORS_REFUSED,
			    "the readout does not follow the selectors");
	return 0;
}

/*
 * Returns NULL once the card is fit for a driver and our buffers are safe to
 * free, or else what is wrong. SEC2 is not reset beforehand, since running
 * secure code may refuse; nor GSP afterwards, since NVIDIA's driver waits to
 * see it halted by the boot firmware.
 */
static const char *reset_card(struct tcu_attempt *attempt)
{
	const struct tcu_gpu *gpu = &attempt->gpu;

	/* Should this not take, the FLR clears the bit too. It is checked last. */
	tcu_pci_set_master(&attempt->pci, false);

	if (tcu_pci_reset(&attempt->pci, tcu_model_family(attempt->model)) ||
	    tcu_gpu_wait_answer(gpu))
		return "the card did not come back from its reset";
	if (tcu_profile_wait_boot(attempt->profile, gpu))
		return "the card's boot firmware did not finish after the reset";
	if (attempt->profile->falcon->settle_sec2(gpu))
		return "SEC2 did not stop";
	if (tcu_wpr2_address(tcu_read(gpu, NV_PFB_PRI_MMU_WPR2_ADDR_HI)))
		return "WPR2 is still up after the reset";
	if (tcu_falcon_halted(gpu, NV_PGSP) <= 0 || !tcu_pci_is_quiet(&attempt->pci))
		return "the card is still busy after the reset";
	return NULL;
}

static int step_reset(struct tcu_attempt *attempt)
{
	attempt->was_reset = true;
	attempt->report.needs_power_off = reset_card(attempt);
	if (attempt->report.needs_power_off)
		return fail(attempt, TCU_REASON_RESET_FAILED, "the hand-over failed");
	return 0;
}

static int step_handover(struct tcu_attempt *attempt)
{
	if (attempt->profile->handover_by_flr)
		return step_reset(attempt);

	tcu_pci_set_master(&attempt->pci, false);
	if (!tcu_pci_is_quiet(&attempt->pci))
		return fail(attempt, TCU_REASON_NOT_CONFIRMED, "the card will not stop its DMA");
	return 0;
}

static int step_confirm(struct tcu_attempt *attempt)
{
	const struct tcu_snapshot *seen = look(attempt, TCU_AFTER);

	if (seen->chip_id != attempt->gpu.chip_id || seen->gate != GATE_OPEN ||
	    !tcu_selectors_set(seen) ||
	    tcu_profile_rate(attempt->profile, seen->readout) != TCU_RATE_FULL)
		return fail(attempt, TCU_REASON_NOT_CONFIRMED,
			    "the unlock is not in force after the hand-over");
	return 0;
}

static const struct step {
	int (*run)(struct tcu_attempt *attempt);
	bool writes;		/* to BAR0, so a dry run ends before it */
	bool opens_gate;	/* so it is left out if the gate is open already */
} steps[TCU_STEP_COUNT] = {
	[TCU_STEP_INSPECT]	= { tcu_step_inspect },
	[TCU_STEP_BOOT]		= { tcu_step_boot },
	[TCU_STEP_ROM]		= { tcu_step_rom, .opens_gate = true },
	[TCU_STEP_FILES]	= { tcu_step_files, .opens_gate = true },
	[TCU_STEP_FWSEC]	= { step_fwsec, .writes = true, .opens_gate = true },
	[TCU_STEP_BOOTER]	= { step_booter, .writes = true, .opens_gate = true },
	[TCU_STEP_SELECTORS]	= { step_selectors, .writes = true },
	[TCU_STEP_HANDOVER]	= { step_handover, .writes = true, .opens_gate = true },
	[TCU_STEP_CONFIRM]	= { step_confirm },
};

static int run_timed(struct tcu_attempt *attempt, enum tcu_step step,
		     int (*run)(struct tcu_attempt *attempt))
{
	ktime_t start = ktime_get();
	int err = run(attempt);

	attempt->report.step_us[step] += ktime_us_delta(ktime_get(), start);
	return err;
}

/* The owner should know when the image in use has less hardware behind it. */
static int succeed(struct tcu_attempt *attempt, enum tcu_reason reason, const char *how)
{
	const struct tcu_pin *image = attempt->report.gsp_image;

	if (image && image != tcu_pin_next(image->family, image->role, NULL))
		tcu_conclude(&attempt->report, reason,
			     "%s %s, with %s, which has few or no published hardware runs",
			     attempt->model->name, how, image->name);
	else
		tcu_conclude(&attempt->report, reason, "%s %s", attempt->model->name, how);
	return 0;
}

/* As fail() does, for the checks: a card that has gone also has no memory size and no ROM. */
static void blame_silent_card(struct tcu_attempt *attempt)
{
	if (tcu_gpu_answers(&attempt->gpu))
		return;
	attempt->report.reason = TCU_REASON_NOT_TRIED;
	tcu_conclude(&attempt->report, TCU_REASON_CARD_UNREADABLE, "the card stopped answering");
}

static int run_steps(struct tcu_attempt *attempt)
{
	enum tcu_step step;
	int err;

	for (step = TCU_STEP_INSPECT; step < TCU_STEP_COUNT; step++) {
		if (steps[step].opens_gate && tcu_gate_was_open(attempt))
			continue;
		if (steps[step].writes && attempt->dry_run)
			return succeed(attempt, TCU_REASON_DRY_RUN_OK, "passed every check");

		err = attempt->before_step(attempt, step, steps[step].writes);
		if (err)
			return err;

		attempt->report.step = step;
		err = run_timed(attempt, step, steps[step].run);
		if (err && step > TCU_STEP_INSPECT && step <= TCU_STEP_FILES)
			blame_silent_card(attempt);
		if (err)
			return err;
	}
	if (attempt->occasion == TCU_AT_VFIO_BIND)
		return succeed(attempt, TCU_REASON_CONFIRMED,
			       "is at full rate until vfio-pci powers it off");
	return succeed(attempt, TCU_REASON_CONFIRMED, "is at full rate");
}

/* One reset, and no second try: it gives the stock driver a cold card. */
static void contain(struct tcu_attempt *attempt)
{
	if (!attempt->report.snapshots[TCU_FIRMWARE].taken)
		look(attempt, TCU_FIRMWARE);
	if (!attempt->was_reset)
		run_timed(attempt, TCU_STEP_HANDOVER, step_reset);
	look(attempt, TCU_AFTER);
}

/* Our last touch can lose a card like any other, and the boot guard must then know. */
static void hand_back(struct tcu_attempt *attempt)
{
	struct tcu_report *report = &attempt->report;
	enum tcu_outcome outcome = tcu_report_outcome(report);

	tcu_pci_hand_back(&attempt->pci);
	if ((outcome != TCU_OUTCOME_UNLOCKED && outcome != TCU_OUTCOME_FAILED) ||
	    pci_device_is_present(attempt->pdev))
		return;

	/* A failure keeps its first cause. */
	if (outcome == TCU_OUTCOME_UNLOCKED)
		report->reason = TCU_REASON_NOT_TRIED;
	tcu_conclude(report, TCU_REASON_CARD_LOST, "the card stopped answering");
	report->needs_power_off = "it has not come back";
}

void tcu_unlock(struct tcu_attempt *attempt)
{
	struct tcu_report *report = &attempt->report;

	attempt->profile = &tcu_profiles[tcu_model_family(attempt->model)];

	if (run_steps(attempt) && report->firmware_started)
		contain(attempt);

	/* Even after a reset that went well, or with no firmware to stop: no driver can use it. */
	if (tcu_report_outcome(report) == TCU_OUTCOME_FAILED && !tcu_gpu_answers(&attempt->gpu))
		report->needs_power_off = "it has not come back";

	tcu_gpu_unmap(&attempt->gpu);
	if (!report->needs_power_off)
		hand_back(attempt);
}

void tcu_unlock_release(struct tcu_attempt *attempt)
{
	tcu_buffers_destroy(attempt->buffers);
	tcu_pci_close(&attempt->pci);
}
