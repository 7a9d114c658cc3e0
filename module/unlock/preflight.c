// SPDX-License-Identifier: GPL-2.0-only
/*
 * The first half of an attempt, and the whole of a dry run. Whatever can be
 * refused is refused here, while the card is still as we found it.
 */
#include "logic/fwsec.h"
#include "preflight.h"

static int open_card(struct tcu_attempt *attempt)
{
	bool resuming = attempt->occasion == TCU_AT_RESUME;
	struct tcu_report *report = &attempt->report;
	u32 chip_id;
	int err;

	err = tcu_pci_open(&attempt->pci, attempt->pdev, resuming);
	if (err == -EBUSY)
		return tcu_conclude(report, TCU_REASON_BAR0_UNAVAILABLE, "BAR0 is already claimed");
	if (err)
		return tcu_conclude(report, TCU_REASON_CARD_UNREADABLE,
				    "the card cannot be brought to D0 with memory decoding on");

	err = resuming ? 0 : tcu_gpu_map(&attempt->gpu, attempt->pdev);
	if (err || tcu_gpu_identify(&attempt->gpu))
		return tcu_conclude(report, TCU_REASON_BAR0_UNAVAILABLE, "cannot map BAR0 %pR",
				    &attempt->pdev->resource[0]);

	chip_id = attempt->gpu.chip_id;
	if (tcu_is_read_error(chip_id))
		return tcu_conclude(report, TCU_REASON_CARD_UNREADABLE, "the chip id reads %#x",
				    chip_id);

	/* Another family's files can lose a card until it is powered off. */
	if (tcu_gpu_chip(&attempt->gpu) != attempt->model->chip)
		return tcu_conclude(report, TCU_REASON_CHIP_MISMATCH,
				    "the chip id is %#x, but a %s should have chip %#x", chip_id,
				    attempt->model->name, attempt->model->chip);
	return 0;
}

static bool is_legible(const struct tcu_attempt *attempt, const struct tcu_snapshot *seen)
{
	return seen->chip_id == attempt->gpu.chip_id && !tcu_is_read_error(seen->readout) &&
	       (seen->gate == GATE_OPEN || !tcu_is_read_error(seen->gate));
}

static int check_fresh(struct tcu_attempt *attempt)
{
	const struct tcu_profile_regs *regs = attempt->profile->regs;
	u32 wpr2_high = tcu_read(&attempt->gpu, NV_PFB_PRI_MMU_WPR2_ADDR_HI);
	u32 handoff = regs->boot_handoff ? tcu_read(&attempt->gpu, regs->boot_handoff) : 0;

	if (tcu_is_read_error(wpr2_high) || tcu_is_read_error(handoff))
		return tcu_conclude(&attempt->report, TCU_REASON_CARD_UNREADABLE,
				    "WPR2 reads %#x and the boot hand-off %#x", wpr2_high, handoff);
	if (tcu_wpr2_address(wpr2_high))
		return tcu_conclude(&attempt->report, TCU_REASON_WPR2_UP,
				    "WPR2 is up, so firmware has run since the last reset");
	if (handoff & BOOT_HANDOFF_USED)
		return tcu_conclude(&attempt->report, TCU_REASON_CARD_USED,
				    "the boot hand-off is %#x, so a driver has used the card",
				    handoff);
	return 0;
}

int tcu_check_dma_is_ours(struct tcu_attempt *attempt)
{
	if (tcu_pci_dma_is_ours(attempt->pdev))
		return 0;
	return tcu_conclude(&attempt->report, TCU_REASON_VM_OWNS_GROUP,
			    "a virtual machine has the card's IOMMU group");
}

static int check_may_start_firmware(struct tcu_attempt *attempt)
{
	struct tcu_report *report = &attempt->report;

	if (tcu_selectors_set(&report->snapshots[TCU_BEFORE]))
		return tcu_conclude(report, TCU_REASON_SELECTORS_SET,
				    "the selectors are already set, to no effect");
	if (!tcu_pci_can_reset(attempt->pdev))
		return tcu_conclude(report, TCU_REASON_NO_FLR,
				    "without a function-level reset, firmware could not be stopped");

	if (attempt->memory_may_be_live)
		return tcu_conclude(report, TCU_REASON_LIGHT_SLEEP,
				    "the unlock was lost in a light sleep, through which the driver may keep its state in the card");

	/* Even Turing is reset if it fails, and only a driver brings the picture back. */
	if (attempt->shows_console && attempt->keep_console)
		return tcu_conclude(report, TCU_REASON_KEEPS_CONSOLE,
				    "the card shows the console, and keep_console is set");
	if (attempt->shows_console && attempt->occasion == TCU_AT_LOAD && !attempt->dry_run)
		return tcu_conclude(report, TCU_REASON_BOOT_DISPLAY,
				    "the card shows the boot console, so it waits for its driver");
	return tcu_check_dma_is_ours(attempt);
}

int tcu_step_inspect(struct tcu_attempt *attempt)
{
	struct tcu_snapshot *seen = &attempt->report.snapshots[TCU_BEFORE];
	const struct tcu_profile *profile = attempt->profile;
	struct tcu_report *report = &attempt->report;
	int err;

	err = open_card(attempt);
	if (err)
		return err;

	/* A card that has only just woken may still be booting. */
	tcu_snapshot_take(seen, profile, &attempt->gpu);
	if (!is_legible(attempt, seen) && !tcu_profile_wait_boot(profile, &attempt->gpu))
		tcu_snapshot_take(seen, profile, &attempt->gpu);
	if (!is_legible(attempt, seen))
		return tcu_conclude(report, TCU_REASON_CARD_UNREADABLE,
				    "the gate reads %#x and the readout %#x", seen->gate,
				    seen->readout);

	if (tcu_profile_rate(profile, seen->readout) == TCU_RATE_FULL)
		return tcu_conclude(report, TCU_REASON_FOUND_FULL, "%s is at full rate",
				    attempt->model->name);
	if (attempt->occasion == TCU_AT_VFIO_BIND && !profile->handover_by_flr)
		return tcu_conclude(report, TCU_REASON_VFIO_RESETS_CARD,
				    "vfio-pci's reset would undo the unlock; unlock in the guest");
	if (attempt->is_set_aside)
		return tcu_conclude(report, TCU_REASON_VM_SET_ASIDE,
				    "the card is for a virtual machine, and targets= does not name it");

	err = check_fresh(attempt);
	if (err || tcu_gate_was_open(attempt))
		return err;
	return check_may_start_firmware(attempt);
}

/* Unreadable on a laptop whose console is on the other GPU, which means "none". */
static u32 read_vga_workspace(const struct tcu_attempt *attempt)
{
	u32 value = tcu_read(&attempt->gpu, attempt->profile->regs->display_fuse);

	if (!tcu_is_read_error(value) && value & DISPLAY_FUSED_OFF)
		return 0;
	value = tcu_read(&attempt->gpu, NV_PDISP_VGA_WORKSPACE_BASE);
	return tcu_is_read_error(value) ? 0 : value;
}

static int compute_layout(struct tcu_attempt *attempt)
{
	const struct tcu_layout_input *input = &attempt->layout_input;

	if (tcu_is_read_error(input->vram_register) || tcu_layout_compute(&attempt->layout, input))
		return tcu_conclude(&attempt->report, TCU_REASON_VRAM_UNUSABLE,
				    "no layout suits memory size %#x and VGA workspace %#x",
				    input->vram_register, input->vga_register);
	return 0;
}

/* Even with the gate open, nothing is written while the boot firmware is at work. */
int tcu_step_boot(struct tcu_attempt *attempt)
{
	int err;

	if (tcu_profile_wait_boot(attempt->profile, &attempt->gpu))
		return tcu_conclude(&attempt->report, TCU_REASON_BOOT_TIMEOUT,
				    "the card's own boot firmware did not finish");
	err = check_fresh(attempt);
	if (err || tcu_gate_was_open(attempt))
		return err;

	/* This places FWSEC's region. The files' sizes will move only what lies below it. */
	attempt->layout_input = (struct tcu_layout_input){
		.family = tcu_model_family(attempt->model),
		.vram_register = tcu_read(&attempt->gpu, attempt->profile->regs->vram),
		.vga_register = read_vga_workspace(attempt),
	};
	return compute_layout(attempt);
}

/* A failed read has its top bit set, a version for which there is no signature. */
static u32 read_fuse(const struct tcu_gpu *gpu, u32 fuses, u32 ucode_id)
{
	return fuses ? tcu_read(gpu, fuses + (ucode_id - 1) * sizeof(u32)) : 0;
}

/* Disks are asleep, so what came of the preparations before the sleep has to stand. */
static int recall_files(struct tcu_attempt *attempt)
{
	const struct tcu_report *earlier = attempt->before_sleep;

	attempt->report.gsp_image = earlier->gsp_image;
	attempt->report.bad_file = earlier->bad_file;
	if (earlier->reason == TCU_REASON_NOT_TRIED)
		return 0;
	return tcu_conclude(&attempt->report, earlier->reason, "%s", earlier->detail);
}

static int copy_fwsec(struct tcu_attempt *attempt, const struct tcu_rom *rom)
{
	struct tcu_programs *programs = &attempt->buffers->programs;
	u32 fuses = attempt->profile->regs->fwsec_fuses, fuse;

	programs->fwsec = rom->fwsec;
	tcu_fwsec_copy(rom, programs->fwsec_copy->cpu, attempt->layout.frts);

	fuse = read_fuse(&attempt->gpu, fuses, rom->fwsec.ucode_id);
	if (fuses && tcu_fwsec_sign(rom, programs->fwsec_copy->cpu, fuse))
		return tcu_conclude(&attempt->report, TCU_REASON_NO_SIGNATURE,
				    "FWSEC has no signature for fuse %#x", fuse);
	return 0;
}

int tcu_step_rom(struct tcu_attempt *attempt)
{
	struct tcu_rom rom;

	if (attempt->occasion != TCU_AT_RESUME)
		attempt->buffers = tcu_buffers_create(attempt->pdev, &attempt->report);
	else if (!attempt->buffers)
		recall_files(attempt);
	if (!attempt->buffers)
		return -ECANCELED;

	if (tcu_rom_parse(&rom, tcu_gpu_rom(&attempt->gpu)))
		return tcu_conclude(&attempt->report, TCU_REASON_ROM_INVALID, "ROM: %s", rom.error);
	if (rom.fwsec.version != attempt->profile->falcon->fwsec_version)
		return tcu_conclude(&attempt->report, TCU_REASON_ROM_INVALID,
				    "ROM: FWSEC descriptor version %u is another generation's",
				    rom.fwsec.version);
	return copy_fwsec(attempt, &rom);
}

static int sign_booter(struct tcu_attempt *attempt)
{
	struct tcu_programs *programs = &attempt->buffers->programs;
	u32 fuse = read_fuse(&attempt->gpu, attempt->profile->regs->booter_fuses,
			     programs->booter.ucode_id);

	if (tcu_booter_sign(&programs->booter, programs->booter_copy->cpu, fuse))
		return tcu_conclude(&attempt->report, TCU_REASON_NO_SIGNATURE,
				    "the Booter has no signature for fuse %#x", fuse);
	return 0;
}

static int prepare_dma(struct tcu_attempt *attempt)
{
	int err = tcu_pci_prepare(&attempt->pci);

	if (err == -ENOLINK)
		return tcu_conclude(&attempt->report, TCU_REASON_NO_DMA,
				    "a bridge above the card has bus mastering off");
	if (err)
		return tcu_conclude(&attempt->report, TCU_REASON_NO_DMA,
				    "cannot set the card up for DMA: %pe", ERR_PTR(err));
	return 0;
}

int tcu_step_files(struct tcu_attempt *attempt)
{
	int err = attempt->occasion == TCU_AT_RESUME ? recall_files(attempt) :
		  tcu_buffers_fill(attempt->buffers, &attempt->claim, &attempt->report);

	if (err)
		return err;

	attempt->layout_input.bootloader_size = attempt->buffers->bootloader.image.size;
	attempt->layout_input.image_size = attempt->buffers->sources.image_size;
	return compute_layout(attempt) ?: sign_booter(attempt) ?: prepare_dma(attempt);
}
