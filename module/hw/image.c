// SPDX-License-Identifier: GPL-2.0-only
/*
 * The GSP image is up to 80 MiB, and all else that an unlock needs is under one.
 * So its file is read straight into pages that a card can be given, with no
 * copy in between.
 */
#include <linux/dma-mapping.h>
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "image.h"

/* In NVIDIA's files the image follows the ELF header, which we put just before its first page. */
#define ELF_HEADER_SIZE		0x40

/* For the rest of the system, and for our own small buffers. */
#define SPARE_MEMORY		SZ_8M

/*
 * Big pieces are quick, and count as available again as soon as they are freed.
 * Single pages and huge pages do not, since each CPU hoards some of those.
 */
#define PIECE_ORDER		get_order(SZ_1M)

/* Some machines fail above 4 GiB. And an unlock is never worth waking the OOM killer. */
static struct page *alloc_piece(unsigned int order)
{
	gfp_t effort = order ? __GFP_NORETRY : __GFP_RETRY_MAYFAIL;

	return alloc_pages(GFP_KERNEL | GFP_DMA32 | __GFP_NOWARN | effort, order);
}

static int allocate_pages(struct tcu_image *image, unsigned int wanted)
{
	unsigned int order = PIECE_ORDER, i;
	struct page *piece;

	while (image->page_count < wanted) {
		order = min_t(unsigned int, order, ilog2(wanted - image->page_count));
		piece = alloc_piece(order);
		if (!piece) {
			if (!order--)
				return -ENOMEM;
			continue;
		}

		set_page_private(piece, order);
		for (i = 0; i < 1U << order; i++)
			image->pages[image->page_count++] = piece + i;
		cond_resched();
	}
	return 0;
}

/* As si_mem_available(), but only in the zones below 4 GiB. */
static long low_pages_available(void)
{
	enum zone_type top = gfp_zone(GFP_DMA32), type;
	long available = 0, pages;
	struct zone *zone;
	int node;

	for_each_online_node(node) {
		for (type = 0; type <= top; type++) {
			zone = &NODE_DATA(node)->node_zones[type];
			pages = zone_page_state(zone, NR_FREE_PAGES) +
				zone_page_state(zone, NR_ZONE_INACTIVE_FILE) +
				zone_page_state(zone, NR_ZONE_ACTIVE_FILE) -
				high_wmark_pages(zone) - zone->lowmem_reserve[top];
			available += max(pages, 0L);
		}
	}
	return available;
}

bool tcu_image_fits(size_t size)
{
	return min(si_mem_available(), low_pages_available()) > (long)PFN_UP(size + SPARE_MEMORY);
}

struct tcu_image *tcu_image_alloc(size_t size)
{
	unsigned int wanted = 1 + PFN_UP(size);
	struct tcu_image *image;

	/* Or we would succeed, and the next program to ask would wake the OOM killer. */
	if (si_mem_available() < wanted + PFN_UP(SPARE_MEMORY))
		return NULL;

	image = kzalloc(sizeof(*image), GFP_KERNEL);
	if (!image)
		return NULL;
	image->pages = kvmalloc_array(wanted, sizeof(*image->pages), GFP_KERNEL);
	if (!image->pages || allocate_pages(image, wanted)) {
		tcu_image_free(image);
		return NULL;
	}
	return image;
}

void tcu_image_free(struct tcu_image *image)
{
	unsigned int i, order;

	if (!image)
		return;

	if (image->dev)
		dma_unmap_sgtable(image->dev, &image->table, DMA_BIDIRECTIONAL, 0);
	sg_free_table(&image->table);

	for (i = 0; i < image->page_count; i += 1U << order) {
		order = page_private(image->pages[i]);
		set_page_private(image->pages[i], 0);
		__free_pages(image->pages[i], order);
	}
	kvfree(image->pages);
	kfree(image);
}

u8 *tcu_image_open(struct tcu_image *image)
{
	u8 *start = vmap(image->pages, image->page_count, VM_MAP, PAGE_KERNEL);

	return start ? start + PAGE_SIZE - ELF_HEADER_SIZE : NULL;
}

int tcu_image_keep(struct tcu_image *image, u8 *file, struct tcu_bytes contents,
		   struct tcu_bytes signature)
{
	u8 *start = file + ELF_HEADER_SIZE;

	if (signature.size > PAGE_SIZE)
		return -EINVAL;
	if (signature.size)
		memmove(start - PAGE_SIZE, signature.data, signature.size);
	image->signature_size = signature.size;

	if (contents.data != start)
		memmove(start, contents.data, contents.size);
	memset(start + contents.size, 0, PAGE_ALIGN(contents.size) - contents.size);
	image->size = contents.size;
	return 0;
}

void tcu_image_close(u8 *file)
{
	vunmap(file + ELF_HEADER_SIZE - PAGE_SIZE);
}

void tcu_image_copy(struct tcu_image *to, const struct tcu_image *from)
{
	unsigned int i;

	to->size = from->size;
	to->signature_size = from->signature_size;
	for (i = 0; i < 1 + PFN_UP(from->size); i++) {
		copy_page(page_address(to->pages[i]), page_address(from->pages[i]));
		cond_resched();
	}
}

struct tcu_bytes tcu_image_signature(const struct tcu_image *image)
{
	return (struct tcu_bytes){ page_address(image->pages[0]), image->signature_size };
}

static int map_below_4g(struct sg_table *table, struct device *dev)
{
	struct scatterlist *segment;
	int i, err;

	err = dma_map_sgtable(dev, table, DMA_BIDIRECTIONAL, DMA_ATTR_NO_WARN);
	if (err)
		return err;

	for_each_sgtable_dma_sg(table, segment, i) {
		if (sg_dma_address(segment) + sg_dma_len(segment) > SZ_4G) {
			dma_unmap_sgtable(dev, table, DMA_BIDIRECTIONAL, 0);
			return -ERANGE;
		}
	}
	return 0;
}

int tcu_image_map(struct tcu_image *image, struct device *dev)
{
	u64 mask = dma_get_mask(dev);
	int err;

	err = sg_alloc_table_from_pages_segment(&image->table, image->pages + 1,
						PFN_UP(image->size), 0, PAGE_ALIGN(image->size),
						dma_get_max_seg_size(dev), GFP_KERNEL);
	if (err)
		return err;

	/*
	 * Only an IOMMU can give these pages high addresses, and only with one
	 * is it safe to narrow the mask under a running driver. Without, the
	 * kernel would bounce whatever that driver mapped in the meantime.
	 */
	err = map_below_4g(&image->table, dev);
	if (err == -ERANGE && !dma_set_mask(dev, DMA_BIT_MASK(32))) {
		err = map_below_4g(&image->table, dev);
		dma_set_mask(dev, mask);
	}
	if (!err)
		image->dev = dev;
	return err;
}
