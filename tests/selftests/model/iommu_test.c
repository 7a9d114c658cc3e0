// SPDX-License-Identifier: GPL-2.0-only
/* The card behind VT-d tables that map the bench's buffers to themselves. */
#include "bench.h"
#include "kselftest_harness.h"

#define BUS		3
#define PRESENT		0x1
#define LARGE		0x80
#define THREE_LEVELS	1
#define PASS_THROUGH	0x8
#define LEAF_SPAN	(2 * MIB)

struct domain {
	struct bench *bench;
	u8 *context, *middle, *leaves;
	u32 pages;
};

static u8 *slot_of(const struct domain *domain, const u8 *buffer)
{
	return domain->leaves + 8 * (bench_address(domain->bench, buffer) / GPU_PAGE);
}

static void link_to(const struct domain *domain, u8 *slot, const u8 *target)
{
	put_le(slot, 8, bench_address(domain->bench, target) | PRESENT);
}

static struct domain translated(const char *id)
{
	struct bench *bench = bench_new(id);
	struct domain domain = { .bench = bench };
	u8 *root, *top;
	char option[32];
	u64 leaves;

	host_prepare(bench, GSP_REAL);
	domain.pages = bench->ram_used / GPU_PAGE;
	leaves = bench_address(bench, bench->ram + bench->ram_used) / LEAF_SPAN + 1;

	root = bench_alloc(bench, GPU_PAGE);
	domain.context = bench_alloc(bench, GPU_PAGE);
	top = bench_alloc(bench, GPU_PAGE);
	domain.middle = bench_alloc(bench, GPU_PAGE);
	domain.leaves = bench_alloc(bench, leaves * GPU_PAGE);

	link_to(&domain, root + 16 * BUS, domain.context);
	link_to(&domain, domain.context, top);
	put_le(domain.context + 8, 8, THREE_LEVELS);
	link_to(&domain, top, domain.middle);
	for (u64 i = 0; i < leaves; i++)
		link_to(&domain, domain.middle + 8 * i, domain.leaves + i * GPU_PAGE);
	for (const u8 *page = bench->ram; page < root; page += GPU_PAGE)
		link_to(&domain, slot_of(&domain, page), page);

	snprintf(option, sizeof(option), "iommu=%llx:%x", bench_address(bench, root) / GPU_PAGE,
		 BUS << 8);
	bench_option(bench, option);
	return domain;
}

static void unmap(const struct domain *domain, const u8 *buffer)
{
	put_le(slot_of(domain, buffer), 8, 0);
}

static void start_fwsec(struct bench *bench)
{
	host_wait_for_boot(bench);
	bench_bus_master(bench, true);
	host_start_fwsec(bench);
}

TEST(addresses_are_translated)
{
	struct domain domain = translated("1e04");
	struct bench *bench = domain.bench;
	u8 *moved = bench_alloc(bench, GPU_PAGE);

	memcpy(moved, bench->payload, GPU_PAGE);
	memset(bench->payload, 0, GPU_PAGE);
	link_to(&domain, slot_of(&domain, bench->payload), moved);
	EXPECT_TRUE(host_unlock(bench));
	EXPECT_STREQ("", bench->violations);
}

TEST(mapped_pages_are_counted_and_may_be_large)
{
	struct domain domain = translated("1e04");
	struct bench *bench = domain.bench;
	u64 large = align_up(bench_address(bench, bench->image), LEAF_SPAN);

	put_le(domain.middle + 8 * (large / LEAF_SPAN), 8, large | LARGE | PRESENT);
	EXPECT_EQ(domain.pages, bench_query(bench, BACKDOOR_MAPPED_PAGES));
	EXPECT_TRUE(host_unlock(bench));
	unmap(&domain, bench->meta);
	EXPECT_EQ(domain.pages - 1, bench_query(bench, BACKDOOR_MAPPED_PAGES));
	EXPECT_STREQ("", bench->violations);
}

TEST(unmapped_before_it_is_read)
{
	struct domain domain = translated("1e04");

	unmap(&domain, domain.bench->image + 9 * MIB);
	EXPECT_FALSE(host_unlock(domain.bench));
	EXPECT_STREQ("dma-unmapped", domain.bench->violations);

	domain = translated("1e04");
	domain.context[0] |= PASS_THROUGH;
	EXPECT_FALSE(host_unlock(domain.bench));
	EXPECT_STREQ("dma-unmapped", domain.bench->violations);
}

TEST(fwsec_holds_its_buffers_until_it_halts)
{
	struct domain domain = translated("2204");
	struct bench *bench = domain.bench;

	start_fwsec(bench);
	ASSERT_TRUE(host_wait_for_fwsec(bench));
	unmap(&domain, bench->fwsec_code);
	host_start_booter(bench);
	EXPECT_TRUE(host_wait_for_gate(bench));
	EXPECT_STREQ("", bench->violations);

	domain = translated("2204");
	start_fwsec(bench);
	unmap(&domain, bench->fwsec_code);
	bench_read(bench, PMC_BOOT_0);
	EXPECT_STREQ("dma-freed", bench->violations);
}

TEST(amperes_booter_holds_its_buffers_until_the_flr)
{
	enum { FREE_AFTER_FLR, FREE_BEFORE_FLR, REUSE_BEFORE_FLR, WAYS };

	for (int way = 0; way < WAYS; way++) {
		struct domain domain = translated("2204");
		struct bench *bench = domain.bench;

		start_fwsec(bench);
		host_wait_for_fwsec(bench);
		host_start_booter(bench);
		ASSERT_TRUE(host_wait_for_gate(bench));
		host_select(bench);
		bench_bus_master(bench, false);

		if (way == FREE_BEFORE_FLR)
			unmap(&domain, bench->image);
		if (way == REUSE_BEFORE_FLR)
			link_to(&domain, slot_of(&domain, bench->image), bench->payload);
		host_reset_card(bench);
		unmap(&domain, bench->image);
		bench_read(bench, PMC_BOOT_0);
		EXPECT_STREQ(way == FREE_AFTER_FLR ? "" : "dma-freed", bench->violations);
	}
}

TEST_HARNESS_MAIN
