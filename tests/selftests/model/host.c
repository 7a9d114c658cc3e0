// SPDX-License-Identifier: GPL-2.0-only
/*
 * A correct host, in brief. It borrows the model's parsers and layout, so it shows that the
 * model's checks pass and fail when they should, not that they describe a real card.
 */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

static bool uses_ports(const struct bench *bench)
{
	return bench->card.family->loader == LOADER_PORTS;
}

bool host_wait_for_boot(struct bench *bench)
{
	return bench_wait(bench, PMC_BOOT_0, ~0U, bench->card.boot_0) &&
	       bench_wait(bench, GSP_BASE + CPUCTL, CPUCTL_HALTED, CPUCTL_HALTED) &&
	       bench_wait(bench, BOOT_PROGRESS_MASK, MASK_HOST_READS, MASK_HOST_READS) &&
	       bench_wait(bench, BOOT_PROGRESS, ~0U, PROGRESS_DONE);
}

static u8 *copy_in(struct bench *bench, struct blob blob)
{
	return memcpy(bench_alloc(bench, blob.size), blob.data, blob.size);
}

static void prepare_fwsec(struct bench *bench, u64 frts)
{
	const u32 command[] = { 1, 24, 0, 0, 0, 2, 1, 20, frts >> 12, 0x100, 2 };
	u32 version = fuse_version(bench->card.family->fwsec_fuse);
	struct fwsec *fwsec = &bench->fwsec;

	if (!rom_find_fwsec(bench->card.rom, fwsec))
		errx(EXIT_FAILURE, "no FWSEC in the ROM");
	bench->fwsec_code = copy_in(bench, fwsec->code);
	bench->fwsec_data = copy_in(bench, fwsec->data);

	put_le(bench->fwsec_data + fwsec->mapper + MAPPER_COMMAND, 4, COMMAND_FRTS);
	put_words(bench->fwsec_data + fwsec->command_buffer, command, ARRAY_SIZE(command));
	if (fwsec->version == 3)
		memcpy(bench->fwsec_data + fwsec->signature_offset,
		       fwsec->signatures.data + version * FWSEC_SIGNATURE_SIZE,
		       FWSEC_SIGNATURE_SIZE);
}

/* Returns a table that lists the pages of a buffer, and turns @size into the table's. */
static u8 *list_pages(struct bench *bench, const u8 *buffer, size_t *size)
{
	size_t pages = align_up(*size, GPU_PAGE) / GPU_PAGE;
	u8 *table = bench_alloc(bench, 8 * pages);

	for (size_t i = 0; i < pages; i++)
		put_le(table + 8 * i, 8, bench_address(bench, buffer + i * GPU_PAGE));
	*size = 8 * pages;
	return table;
}

static u64 prepare_tree(struct bench *bench, struct blob image)
{
	size_t size = image.size;
	const u8 *middle;

	bench->image = copy_in(bench, image);
	bench->leaves = list_pages(bench, bench->image, &size);
	middle = list_pages(bench, bench->leaves, &size);
	return bench_address(bench, list_pages(bench, middle, &size));
}

static void prepare_meta(struct bench *bench, const struct layout *layout, struct blob image)
{
	const struct bootloader_file *bootloader = &bench->card.firmware->bootloader;
	const u64 fields[] = {
		META_MAGIC_VALUE, 1, prepare_tree(bench, image), image.size,
		bench_address(bench, bench->bootloader), bootloader->image.size,
		bootloader->code_offset, bootloader->data_offset, bootloader->manifest_offset,
		bench_address(bench, bench->payload), PAYLOAD_SIZE,
		layout->non_wpr, layout->non_wpr, MIB, layout->wpr_start,
		layout->heap, layout->heap_size, layout->image, layout->bootloader,
		layout->frts, MIB, layout->wpr_end,
		layout->vram, layout->vga, layout->vram - layout->vga,
	};

	bench->meta = copy_in(bench, (struct blob){ (const u8 *)fields, sizeof(fields) });
}

void host_prepare(struct bench *bench, int gsp_file)
{
	const struct card *card = &bench->card;
	const struct firmware *firmware = card->firmware;
	const struct booter_file *booter = &firmware->booter;
	const struct gsp_file *gsp = &firmware->gsp[gsp_file];
	struct layout layout = layout_top(card->spec.vram_mib, card->spec.vga);

	layout_finish(&layout, card->family, firmware->bootloader.image.size, gsp->image.size);
	prepare_fwsec(bench, layout.frts);

	bench->booter_code = copy_in(bench, booter->app_code);
	bench->booter_data = copy_in(bench, booter->data);
	memcpy(bench->booter_data + booter->signature_offset, booter->signatures.data,
	       booter->signatures.size / booter->signature_count);

	bench->payload = copy_in(bench, firmware->payload);
	bench->bootloader = copy_in(bench, firmware->bootloader.image);
	bench->stock_signature = copy_in(bench, gsp->signature);
	prepare_meta(bench, &layout, gsp->image);
}

static void pulse_reset(struct bench *bench, u32 base)
{
	for (int level = 1; level >= 0; level--) {
		bench_write(bench, base + ENGINE, level);
		for (int i = 0; i < 10; i++)
			bench_read(bench, base + ENGINE);
	}
	if (uses_ports(bench))
		bench_wait(bench, base + DMACTL, DMACTL_SCRUBBING, 0);
	else
		bench_wait(bench, base + HWCFG2, HWCFG2_SCRUBBING, 0);
}

static void reset_falcon(struct bench *bench, u32 base)
{
	pulse_reset(bench, base);
	if (!uses_ports(bench)) {
		bench_write(bench, base + BCR_CTRL, 0);
		bench_wait(bench, base + BCR_CTRL, ~0U, BCR_FALCON);
	}
	bench_write(bench, base + FALCON_RM, bench->card.boot_0);
}

static void set_up_falcon(struct bench *bench, u32 base, u32 aperture)
{
	reset_falcon(bench, base);
	bench_write(bench, base + FBIF_CTL, FBIF_COLD | FBIF_NO_CONTEXT);
	bench_write(bench, base + DMACTL, 0);
	bench_write(bench, base + TRANSCFG(aperture), FBIF_COLD | TRANSCFG_HOST_MEMORY);
}

static void write_code(struct bench *bench, u32 base, u32 control, u32 tag, const u8 *code,
		       size_t size)
{
	bench_write(bench, base + IMEMC, control | MEMC_WRITE_ADVANCES);
	for (size_t at = 0; at < size; at += 4) {
		if (at % FALCON_BLOCK == 0)
			bench_write(bench, base + IMEMT, tag++);
		bench_write(bench, base + IMEMD, get_le(code + at, 4));
	}
}

static void write_data(struct bench *bench, u32 base, const u8 *data, size_t size)
{
	bench_write(bench, base + DMEMC, MEMC_WRITE_ADVANCES);
	for (size_t at = 0; at < size; at += 4)
		bench_write(bench, base + DMEMD, get_le(data + at, 4));
}

static void transfer(struct bench *bench, u32 base, u32 command, u32 virtual_address,
		     const u8 *from, size_t size)
{
	bench_write(bench, base + DMATRFBASE, (bench_address(bench, from) - virtual_address) >> 8);
	bench_write(bench, base + DMATRFBASE1, 0);
	for (size_t at = 0; at < size; at += FALCON_BLOCK) {
		bench_wait(bench, base + DMATRFCMD, DMATRF_FULL, 0);
		bench_write(bench, base + DMATRFMOFFS, at);
		bench_write(bench, base + DMATRFFBOFFS, virtual_address + at);
		bench_write(bench, base + DMATRFCMD, command);
	}
	bench_wait(bench, base + DMATRFCMD, DMATRF_IDLE, DMATRF_IDLE);
}

static void set_boot_rom(struct bench *bench, u32 base, u32 signature, u32 engines, u32 ucode)
{
	bench_write(bench, base + BROM_PARAADDR, signature);
	bench_write(bench, base + BROM_ENGIDMASK, engines);
	bench_write(bench, base + BROM_UCODE_ID, ucode);
	bench_write(bench, base + BROM_MOD_SEL, MOD_SEL_RSA3K);
}

static void start(struct bench *bench, u32 base, u32 entry, u32 mailbox)
{
	bench_write(bench, base + BOOTVEC, entry);
	bench_write(bench, base + MAILBOX0, mailbox);
	bench_write(bench, base + MAILBOX1, 0);
	bench_write(bench, base + CPUCTL, CPUCTL_START);
}

static void start_fwsec_by_loader(struct bench *bench, const struct fwsec *fwsec)
{
	struct blob loader = bench->card.firmware->generic_loader.code;
	const u32 block[21] = {
		[8] = TRANSCFG_LOADER, bench_address(bench, bench->fwsec_code), 0,
		0, fwsec->code.size - fwsec->secure_size, fwsec->secure_base, fwsec->secure_size,
		0, bench_address(bench, bench->fwsec_data), 0, fwsec->data.size,
	};

	set_up_falcon(bench, GSP_BASE, TRANSCFG_LOADER);
	write_data(bench, GSP_BASE, (const u8 *)block, sizeof(block));
	write_code(bench, GSP_BASE, 0xfe00, 0xfd, loader.data, loader.size);
	start(bench, GSP_BASE, 0xfd00, 0);
}

void host_start_fwsec(struct bench *bench)
{
	const struct fwsec *fwsec = &bench->fwsec;

	if (uses_ports(bench)) {
		start_fwsec_by_loader(bench, fwsec);
		return;
	}
	set_up_falcon(bench, GSP_BASE, 0);
	transfer(bench, GSP_BASE, DMATRF_SECURE_CODE, 0, bench->fwsec_code, fwsec->code.size);
	transfer(bench, GSP_BASE, DMATRF_DATA, 0, bench->fwsec_data, fwsec->data.size);
	set_boot_rom(bench, GSP_BASE, fwsec->signature_offset, 0x400, 9);
	start(bench, GSP_BASE, 0, 0);
}

bool host_wait_for_fwsec(struct bench *bench)
{
	u64 frts = layout_top(bench->card.spec.vram_mib, bench->card.spec.vga).frts;

	/* The first read may still show the halt from before the start. */
	bench_read(bench, GSP_BASE + CPUCTL);
	return bench_wait(bench, GSP_BASE + CPUCTL, ~0U, CPUCTL_HALTED) &&
	       !bench_read(bench, FRTS_STATUS) && bench_read(bench, WPR2_LOW) == frts >> WPR2_SHIFT;
}

void host_start_booter(struct bench *bench)
{
	const struct booter_file *booter = &bench->card.firmware->booter;
	u32 meta = bench_address(bench, bench->meta);

	if (uses_ports(bench)) {
		reset_falcon(bench, GSP_BASE);
		set_up_falcon(bench, SEC2_BASE, 0);
		write_code(bench, SEC2_BASE, 0, 0, booter->os_code.data, booter->os_code.size);
		write_code(bench, SEC2_BASE, 0x100 | IMEMC_SECURE, 1, bench->booter_code,
			   booter->app_code.size);
		write_data(bench, SEC2_BASE, bench->booter_data, booter->data.size);
		start(bench, SEC2_BASE, 0, meta);
		return;
	}
	set_up_falcon(bench, SEC2_BASE, 0);
	transfer(bench, SEC2_BASE, DMATRF_SECURE_CODE, 0x100, bench->booter_code,
		 booter->app_code.size);
	transfer(bench, SEC2_BASE, DMATRF_DATA, 0, bench->booter_data, booter->data.size);
	set_boot_rom(bench, SEC2_BASE, 0x10, 1, 3);
	start(bench, SEC2_BASE, 0x100, meta);
}

bool host_wait_for_gate(struct bench *bench)
{
	const struct family *family = bench->card.family;

	if (!bench_wait(bench, family->gate, ~0U, GATE_OPEN) ||
	    bench_read(bench, PMC_BOOT_0) == READ_DEAD)
		return false;
	return !family->booter_halts ||
	       (bench_wait(bench, SEC2_BASE + CPUCTL, ~0U, CPUCTL_HALTED) &&
		bench_read(bench, SEC2_BASE + MAILBOX0) == family->marker);
}

void host_select(struct bench *bench)
{
	const struct family *family = bench->card.family;

	if (family->ends_with_flr) {
		put_le(bench->meta + 8 * META_SIGNATURE_ADDRESS, 8,
		       bench_address(bench, bench->stock_signature));
		put_le(bench->meta + 8 * META_SIGNATURE_SIZE, 8, GSP_SIGNATURE_SIZE);
	}
	bench_write(bench, family->ss0, SS0_FULL);
	bench_write(bench, family->ss1, SS1_FULL);
}

void host_reset_card(struct bench *bench)
{
	bench_bus_master(bench, false);
	bench_flr(bench);
	if (host_wait_for_boot(bench) && bench->card.family->ends_with_flr)
		pulse_reset(bench, SEC2_BASE);
}

static bool run_firmware(struct bench *bench)
{
	host_start_fwsec(bench);
	if (!host_wait_for_fwsec(bench))
		return false;
	host_start_booter(bench);
	return host_wait_for_gate(bench);
}

bool host_unlock(struct bench *bench)
{
	const struct family *family = bench->card.family;

	if (!host_wait_for_boot(bench))
		return false;
	bench_bus_master(bench, true);
	if (run_firmware(bench))
		host_select(bench);
	bench_bus_master(bench, false);

	if (family->ends_with_flr || bench_read(bench, family->readout))
		host_reset_card(bench);
	bench_command(bench, BACKDOOR_HAND_OVER, HAND_OVER_PROBE);
	return !bench_read(bench, family->readout);
}
