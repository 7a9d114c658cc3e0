// SPDX-License-Identifier: GPL-2.0-only
/* From checked files to DMA buffers. */
#include <linux/slab.h>

#include "buffers.h"
#include "logic/fwsec.h"

static int out_of_memory(struct tcu_report *report)
{
	return tcu_conclude(report, TCU_REASON_NO_MEMORY, "not enough free memory below 4 GiB");
}

struct tcu_buffers *tcu_buffers_create(struct pci_dev *pdev, struct tcu_report *report)
{
	struct tcu_buffers *buffers = kzalloc(sizeof(*buffers), GFP_KERNEL);

	if (buffers) {
		/* Room for any card's, since its ROM may be read when the machine is half awake. */
		tcu_pool_init(&buffers->pool, &pdev->dev);
		buffers->programs.fwsec_copy = tcu_pool_alloc(&buffers->pool, TCU_FWSEC_COPY_MAX);
		if (buffers->programs.fwsec_copy)
			return buffers;
	}
	kfree(buffers);
	out_of_memory(report);
	return NULL;
}

static int parse(struct tcu_buffers *buffers, const struct tcu_bytes *files)
{
	int err;

	err = tcu_booter_parse(&buffers->programs.booter, files[TCU_ROLE_BOOTER]) ?:
	      tcu_bootloader_parse(&buffers->bootloader, files[TCU_ROLE_BOOTLOADER]);
	if (!err && files[TCU_ROLE_GENERIC_LOADER].size)
		err = tcu_generic_loader_parse(&buffers->programs.generic_loader,
					       files[TCU_ROLE_GENERIC_LOADER]);
	return err;
}

/* The image and the bootloader are never started, but the Booter wants both. */
static int fill(struct tcu_buffers *buffers, struct tcu_bytes payload)
{
	struct tcu_bytes signature = tcu_image_signature(buffers->image);
	struct tcu_pool *pool = &buffers->pool;
	struct tcu_buffer *bootloader, *tree;

	buffers->programs.booter_copy = tcu_pool_copy(pool, buffers->programs.booter.image);
	buffers->payload = tcu_pool_copy(pool, payload);
	buffers->meta = tcu_pool_alloc(pool, TCU_WPR_META_SIZE);
	bootloader = tcu_pool_copy(pool, buffers->bootloader.image);
	if (!buffers->programs.booter_copy || !buffers->payload || !buffers->meta || !bootloader)
		return -ENOMEM;

	if (signature.size) {
		buffers->stock_signature = tcu_pool_copy(pool, signature);
		if (!buffers->stock_signature)
			return -ENOMEM;
	}

	tree = tcu_pool_page_tree(pool, &buffers->image->table);
	if (!tree)
		return -ENOMEM;

	buffers->sources = (struct tcu_boot_sources){
		.page_tree = tree->dma,
		.image_size = buffers->image->size,
		.bootloader = bootloader->dma,
		.bootloader_desc = &buffers->bootloader,
	};
	return 0;
}

int tcu_buffers_fill(struct tcu_buffers *buffers, struct tcu_claim *claim,
		     struct tcu_report *report)
{
	const struct tcu_bytes *files = tcu_supply_take(claim, &buffers->image, report);
	int err;

	if (!files)
		return -ECANCELED;
	if (parse(buffers, files))
		return tcu_conclude(report, TCU_REASON_FIRMWARE_WRONG,
				    "a file with the right SHA-256 does not parse; please report this bug");

	err = tcu_image_map(buffers->image, buffers->pool.dev) ?:
	      fill(buffers, files[TCU_ROLE_PAYLOAD]);
	if (err == -ENOMEM)
		return out_of_memory(report);
	if (err)
		return tcu_conclude(report, TCU_REASON_NO_DMA, "cannot map the GSP image: %pe",
				    ERR_PTR(err));
	return 0;
}

void tcu_buffers_destroy(struct tcu_buffers *buffers)
{
	if (!buffers)
		return;
	tcu_pool_free(&buffers->pool);
	tcu_image_free(buffers->image);
	kfree(buffers);
}
