// SPDX-License-Identifier: GPL-2.0-only
/* The simulated card alone. Needs TCU_FIRMWARE and TCU_FIXTURES. */
#include <linux/pci_regs.h>

#include "bench.h"
#include "facts/vendor_words.h"
#include "kselftest_harness.h"

/* The harness's assertions end in an empty loop. NOLINTBEGIN(bugprone-suspicious-semicolon) */

#define EXPECT_VIOLATIONS(bench, keywords) EXPECT_STREQ(keywords, (bench)->violations)

static struct bench *with_gate_open(const char *spec)
{
	struct bench *bench = bench_ready(spec);

	bench_start_sound_booter(bench);
	bench_wait(bench, bench->card.family->gate, ~0U, GATE_OPEN);
	return bench;
}

static void write_selectors(struct bench *bench)
{
	bench_write(bench, bench->card.family->ss0, SS0_FULL);
	bench_write(bench, bench->card.family->ss1, SS1_FULL);
}

FIXTURE(family) {};

FIXTURE_VARIANT(family) {
	const char *id;
	u32 boot_0, gate, ss0, readout, stock, vram, vram_value, sec2_cpuctl;
};

FIXTURE_VARIANT_ADD(family, turing) {
	"1f07", 0x166000a1, 0x409650, 0x409664, 0x409668, 0x00400080, 0x100ce0, 0x208, 0x10,
};

FIXTURE_VARIANT_ADD(family, ampere) {
	"2204", 0xb72000a1, 0x823804, 0x82381c, 0x823818, 0x00400080, 0x1183a4, 0x2000, 0xbadf5620,
};

FIXTURE_VARIANT_ADD(family, ada) {
	"2882", 0x197000a1, 0x823804, 0x82381c, 0x823818, 0x00410080, 0x1183a4, 0x2000, 0xbadf5620,
};

FIXTURE_SETUP(family)
{
}

FIXTURE_TEARDOWN(family)
{
}

TEST_F(family, cold_values)
{
	struct bench *bench = bench_new(variant->id);

	EXPECT_EQ(variant->boot_0, bench_read(bench, 0));
	EXPECT_EQ(0U, bench_read(bench, variant->vram));
	ASSERT_TRUE(bench_boot(bench));
	EXPECT_EQ(variant->vram_value, bench_read(bench, variant->vram));
	EXPECT_EQ(0xffffff8fU, bench_read(bench, variant->gate));
	EXPECT_EQ(variant->stock, bench_read(bench, variant->readout));
	EXPECT_EQ(0x1ffffe00U, bench_read(bench, 0x1fa824));
	EXPECT_EQ(0U, bench_read(bench, 0x1fa828));
	EXPECT_EQ(variant->sec2_cpuctl, bench_read(bench, 0x840100));
	EXPECT_EQ(0xaa55U, bench_read(bench, 0x300000) & 0xffff);
	EXPECT_VIOLATIONS(bench, "");
}

TEST_F(family, closed_gate_drops_selector_writes)
{
	struct bench *bench = bench_ready(variant->id);
	u32 cold = bench_read(bench, variant->ss0);

	write_selectors(bench);
	EXPECT_EQ(cold, bench_read(bench, variant->ss0));
	EXPECT_EQ(variant->stock, bench_read(bench, variant->readout));
	EXPECT_VIOLATIONS(bench, "gate-closed");
}

TEST_F(family, bad_accesses)
{
	struct bench *bench = bench_new(variant->id);

	bench_read(bench, BOOT_PROGRESS);
	bench_write(bench, variant->gate, GATE_OPEN);
	bench_write(bench, GSP_BASE + ENGINE, ENGINE_RESET);
	card_memory_read(&bench->card, BENCH_BAR0, 2);
	EXPECT_EQ(GATE_CLOSED, bench_read(bench, variant->gate));
	card_config_write(&bench->card, PCI_COMMAND, 2, 0);
	bench_write(bench, GSP_BASE + ENGINE, 0);
	EXPECT_VIOLATIONS(bench,
			  "progress-before-mask stray-write boot-not-done access-width not-decoding");
}

TEST_F(family, wrong_writes_to_a_falcon)
{
	static const struct {
		u32 offset, value;
		const char *keywords;
	} cases[] = {
		{ ENGINE, 2, "bad-value" },
		{ DMACTL, 0, "order" },
		{ DMACTL, 1, "order bad-value" },
		{ CPUCTL, CPUCTL_START, "order sequence boot-registers" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct bench *bench = bench_ready(variant->id);

		bench_write(bench, GSP_BASE + cases[i].offset, cases[i].value);
		EXPECT_VIOLATIONS(bench, cases[i].keywords);
	}
}

TEST_F(family, refused_firmware_halts_with_an_error)
{
	struct bench *bench = bench_ready(variant->id);

	bench_start(bench, GSP_BASE);
	EXPECT_TRUE(bench_wait(bench, GSP_BASE + CPUCTL, ~0U, CPUCTL_HALTED));
	EXPECT_NE(0U, bench_read(bench, FRTS_STATUS));
	EXPECT_EQ(0U, bench_read(bench, WPR2_HIGH));

	bench_start(bench, SEC2_BASE);
	EXPECT_FALSE(bench_wait(bench, variant->gate, ~0U, GATE_OPEN));
	EXPECT_EQ(0x91U, bench_read(bench, SEC2_BASE + MAILBOX0));
}

TEST_F(family, second_booter)
{
	struct bench *bench = with_gate_open(variant->id);

	bench_write(bench, SEC2_BASE + CPUCTL, CPUCTL_START);
	EXPECT_TRUE(bench_saw(bench, "second-booter"));
}

TEST_F(family, must_start_fresh)
{
	static const struct {
		const char *state, *keywords;
	} cases[] = {
		{ "wpr2-up", "order sequence wpr2-up" },
		{ "gate-open", "order sequence not-fresh" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct bench *bench;
		char spec[32];

		snprintf(spec, sizeof(spec), "%s,state=%s", variant->id, cases[i].state);
		bench = bench_ready(spec);
		bench_write(bench, GSP_BASE + CPUCTL, CPUCTL_START);
		EXPECT_VIOLATIONS(bench, cases[i].keywords);
	}
}

TEST_F(family, next_reset_leaves_the_chosen_state_once)
{
	struct bench *bench = bench_new(variant->id);

	for (u32 kind = 0; kind < RESET_KINDS; kind++) {
		bool open = kind == RESET_UNLOCKED || kind == RESET_GATE_OPEN;

		bench_command(bench, BACKDOOR_NEXT_RESET, kind);
		bench_bus_master(bench, false);
		card_reset(&bench->card);
		bench_reboot(bench);
		EXPECT_EQ(open ? GATE_OPEN : GATE_CLOSED, bench_read(bench, variant->gate));
		EXPECT_EQ(kind == RESET_UNLOCKED, !bench_read(bench, variant->readout));
		EXPECT_EQ(kind == RESET_WPR2_UP, !!bench_read(bench, WPR2_HIGH));

		bench_reboot(bench);
		EXPECT_EQ(GATE_CLOSED, bench_read(bench, variant->gate));
		EXPECT_EQ(0U, bench_read(bench, WPR2_HIGH));
	}
	bench_command(bench, BACKDOOR_NEXT_RESET, RESET_KINDS);
	EXPECT_VIOLATIONS(bench, "backdoor");
}

TEST(dma_needs_bus_mastering_and_memory)
{
	static const u64 addresses[] = { 0, GIB };
	struct bench *bench = bench_ready("2204");
	u64 buffer = bench_address(bench, bench_alloc(bench, GPU_PAGE));

	bench_fetch_block(bench, buffer);
	EXPECT_VIOLATIONS(bench, "");
	bench_bus_master(bench, false);
	bench_fetch_block(bench, buffer);
	EXPECT_VIOLATIONS(bench, "no-bus-master");

	for (size_t i = 0; i < ARRAY_SIZE(addresses); i++) {
		bench = bench_ready("2204");
		bench_fetch_block(bench, addresses[i]);
		EXPECT_VIOLATIONS(bench, "dma-address");
	}
}

TEST(ampere_hand_over)
{
	struct bench *bench = with_gate_open("2204");

	EXPECT_EQ(0U, bench_read(bench, SEC2_BASE + CPUCTL));
	card_finish(&bench->card);
	EXPECT_VIOLATIONS(bench, "missing-flr");

	bench = with_gate_open("2204");
	bench_write(bench, SEC2_BASE + ENGINE, ENGINE_RESET);
	EXPECT_VIOLATIONS(bench, "missing-flr");

	bench = with_gate_open("2204");
	write_selectors(bench);
	bench_flr(bench);
	card_finish(&bench->card);
	EXPECT_VIOLATIONS(bench, "stock-signature flr-bus-master hand-over");
}

TEST(adas_selectors_wait_for_the_halt)
{
	struct bench *bench = with_gate_open("2684");

	write_selectors(bench);
	EXPECT_TRUE(bench_saw(bench, "sequence"));

	bench = with_gate_open("2684");
	ASSERT_TRUE(bench_wait(bench, SEC2_BASE + CPUCTL, ~0U, CPUCTL_HALTED));
	write_selectors(bench);
	EXPECT_FALSE(bench_saw(bench, "sequence"));
}

TEST(turing_flr_restores_the_cap)
{
	static const struct {
		enum backdoor_command before;
		const char *keyword;
	} cases[] = {
		{ BACKDOOR_CLEAR_COUNTERS, "extra-flr" },
		{ BACKDOOR_ANNOUNCE_FLR, "" },
		{ BACKDOOR_DRIVER_STARTED, "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct bench *bench = with_gate_open("1e04");

		write_selectors(bench);
		bench_bus_master(bench, false);
		ASSERT_EQ(0U, bench_query(bench, BACKDOOR_CAPPED));
		bench_command(bench, cases[i].before, 0);
		bench_flr(bench);
		EXPECT_EQ(1U, bench_query(bench, BACKDOOR_CAPPED));
		EXPECT_VIOLATIONS(bench, cases[i].keyword);
	}
}

static struct bench *with_driver_state(void)
{
	struct bench *bench = bench_new("2204");

	bench_command(bench, BACKDOOR_STATE_LEFT, 0);
	bench_command(bench, BACKDOOR_POWER_CYCLE, 0);
	return bench;
}

TEST(driver_state_forbids_firmware)
{
	static const u32 falcons[] = { GSP_BASE, SEC2_BASE };

	for (size_t i = 0; i < ARRAY_SIZE(falcons); i++) {
		struct bench *bench = with_driver_state();

		ASSERT_TRUE(bench_boot(bench));
		bench_write(bench, falcons[i] + CPUCTL, CPUCTL_START);
		EXPECT_TRUE(bench_saw(bench, "driver-state"));
	}
}

TEST(driver_state_forbids_an_flr_until_the_resume)
{
	struct bench *bench = with_driver_state();

	bench_flr(bench);
	EXPECT_VIOLATIONS(bench, "driver-state");

	bench = with_driver_state();
	bench_command(bench, BACKDOOR_HAND_OVER, HAND_OVER_RESUME);
	bench_flr(bench);
	EXPECT_VIOLATIONS(bench, "");
}

TEST(an_flr_that_is_not_offered)
{
	struct bench *bench = bench_new("2204,fault=no-flr");

	bench_flr(bench);
	EXPECT_VIOLATIONS(bench, "flr-unsupported");
}

TEST(states_last_for_the_first_boot)
{
	static struct card card;
	struct bench *bench = bench_new("1e04,state=used,state=bus-master");

	card_init(&card, &bench->card.spec, bench->card.all_firmware, &bench->card.host);
	card_reset(&card);
	EXPECT_EQ((u32)PCI_COMMAND_MASTER, card_config_read(&card, PCI_COMMAND, 2));
	card_config_write(&card, PCI_COMMAND, 2, PCI_COMMAND_MEMORY);
	card_reset(&card);
	EXPECT_EQ(0U, card_config_read(&card, PCI_COMMAND, 2));

	EXPECT_NE(0U, bench_read(bench, BOOT_HANDOFF) >> 20);
	bench_flr(bench);
	EXPECT_EQ(0U, bench_read(bench, BOOT_HANDOFF));
}

TEST(a_state_from_the_back_door_holds_at_once_and_once)
{
	struct bench *bench = bench_new("2204");

	bench_option(bench, "state=gate-open");
	EXPECT_EQ(GATE_OPEN, bench_read(bench, bench->card.family->gate));
	bench_command(bench, BACKDOOR_POWER_CYCLE, 0);
	bench_option(bench, "survey");
	EXPECT_EQ(GATE_CLOSED, bench_read(bench, bench->card.family->gate));
}

TEST(an_flr_loses_the_vendor_words)
{
	struct bench *bench = bench_new("2684");
	struct card *card = &bench->card;
	u32 booted = card_config_read(card, AUDIO_WORD, 4);

	EXPECT_NE(0U, booted);
	EXPECT_FALSE(booted & AUDIO_ENABLED);
	bench_flr(bench);
	EXPECT_EQ(0U, card_config_read(card, AUDIO_WORD, 4));
	EXPECT_EQ(0U, card_config_read(card, 0x50, 4));
	card_config_write(card, AUDIO_WORD, 4, 0x12345678);
	EXPECT_EQ(0x12345678U, card_config_read(card, AUDIO_WORD, 4));
	bench_command(bench, BACKDOOR_POWER_CYCLE, 0);
	EXPECT_EQ(booted | AUDIO_ENABLED, card_config_read(card, AUDIO_WORD, 4));
	EXPECT_VIOLATIONS(bench, "");
}

TEST(each_family_has_its_own_vendor_words)
{
	static const struct {
		const char *id;
		u32 offset;
		const char *keywords;
	} cases[] = {
		{ "1e04", 0x738, "" }, { "2204", 0x738, "stray-write" },
		{ "2204", 0x740, "" }, { "1e04", 0x740, "stray-write" },
		{ "2684", 0xfe0, "" }, { "2204", 0xfe0, "stray-write" },
		{ "2684", 0xbc0, "" }, { "2684", BACKDOOR_COMMAND, "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct bench *bench = bench_new(cases[i].id);

		card_config_write(&bench->card, cases[i].offset, 4, 0);
		EXPECT_VIOLATIONS(bench, cases[i].keywords);
	}
}

TEST(foreign_card)
{
	struct bench *bench = bench_new("1c82,foreign");

	EXPECT_EQ(0x1c8210deU, card_config_read(&bench->card, PCI_VENDOR_ID, 4));
	EXPECT_VIOLATIONS(bench, "");
	bench_read(bench, PMC_BOOT_0);
	bench_bus_master(bench, true);
	bench_bus_master(bench, false);
	bench_flr(bench);
	EXPECT_EQ(3U, bench_query(bench, BACKDOOR_VIOLATIONS));
	EXPECT_VIOLATIONS(bench, "foreign");
}

TEST(back_door)
{
	struct bench *bench = bench_new("2204,state=unlocked");

	EXPECT_EQ(0U, bench_query(bench, BACKDOOR_CAPPED));
	bench_command(bench, BACKDOOR_CLEAR_COUNTERS, 0);
	bench_command(bench, BACKDOOR_SET_DEVICE, 0x1e04);
	bench_command(bench, BACKDOOR_SET_VRAM, 22528);
	EXPECT_EQ(1U, bench_query(bench, BACKDOOR_CAPPED));
	EXPECT_EQ(0x162000a1U, bench_read(bench, PMC_BOOT_0));
	bench_read(bench, ROM_WINDOW);
	EXPECT_EQ(2U, bench_query(bench, BACKDOOR_BAR0_READS));
	EXPECT_EQ(1U, bench_query(bench, BACKDOOR_ROM_READS));
	EXPECT_EQ(0U, bench_query(bench, BACKDOOR_CONFIG_WRITES));
	EXPECT_TRUE(bench_wait(bench, MEMORY_RANGE, ~0U, 0x2c9));
	EXPECT_EQ(0xbadf5040U, bench_read(bench, 0x1fa7cc));

	bench_command(bench, BACKDOOR_SET_DEVICE, 0x1e02);
	EXPECT_EQ(0U, bench_query(bench, BACKDOOR_CAPPED));
	bench_command(bench, BACKDOOR_SET_DEVICE, 0x1c82);
	EXPECT_VIOLATIONS(bench, "backdoor");
}

/* Every FRTS address here was seen on a real card, as were the rest of rows one and three. */
TEST(layouts)
{
	static const struct {
		enum family_id family;
		u32 vram_mib, vga, bootloader_size, image_size;
		u64 frts, image, wpr_start;
	} cases[] = {
		{ ADA, 8188, 1, 0x9000, 84226048, 0x1ffa00000, 0x1fa9a0000, 0x1f5000000 },
		{ AMPERE, 24564, 1, 0x6000, 84226048, 0x5ff200000, 0x5fa1a0000, 0x5f4800000 },
		{ TURING, 6144, 1, 0x1000, 29339080, 0x17fe00000, 0x17e200000, 0x177800000 },
		{ TURING, 11264, 0x20e09, 0x1000, 29339080, 0x2bfee0000, 0x2be2e0000, 0x2b7700000 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct layout layout = layout_top(cases[i].vram_mib, cases[i].vga);

		layout_finish(&layout, cases[i].bootloader_size, cases[i].image_size,
			      layout_recipe_heap(&layout, &families[cases[i].family]));
		EXPECT_EQ(cases[i].frts, layout.frts);
		EXPECT_EQ(cases[i].image, layout.image);
		EXPECT_EQ(cases[i].wpr_start, layout.wpr_start);
	}
}

TEST(spec_errors)
{
	static const struct {
		const char *spec, *cause;
	} cases[] = {
		{ "", "four hex digits" },
		{ "0x22", "four hex digits" },
		{ "1c82", "foreign" },
		{ "2204,", "unknown option" },
		{ "2204,colour=red", "unknown option 'colour'" },
		{ "2204,fault=gremlins", "not a valid fault" },
		{ "2204,state=", "not a valid state" },
		{ "2204,vram=8G", "not a valid vram" },
		{ "2204,chip=200", "not a valid chip" },
		{ "1e04,vram=8188", "cannot report" },
		{ "2204,driver=/", "TREE:VERSION" },
		{ "2204,driver=/none:1", "booter_load-1.bin" },
		{ "2204,rom=/", "not a regular file" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct error error;
		struct spec spec;

		ASSERT_FALSE(spec_parse(&spec, cases[i].spec, &error));
		EXPECT_NE(NULL, strstr(error.text, cases[i].cause))
			TH_LOG("%s", error.text);
	}
}

/* NOLINTEND(bugprone-suspicious-semicolon) */

TEST_HARNESS_MAIN
