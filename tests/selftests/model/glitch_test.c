// SPDX-License-Identifier: GPL-2.0-only
/* Glitches and the faults of a reset: where they strike, when they end, and what they excuse. */
#include <linux/pci_regs.h>

#include "bench.h"
#include "kselftest_harness.h"

#define AMPERE_GATE	0x823804

static struct bench *armed(const char *id, const char *option)
{
	struct bench *bench = bench_ready(id);

	bench_option(bench, option);
	return bench;
}

static bool gate_opens(struct bench *bench)
{
	return bench_wait(bench, bench->card.family->gate, ~0U, GATE_OPEN);
}

TEST(a_fault_that_cannot_strike_is_counted)
{
	struct bench *bench = armed("1e04", "glitch=fwsec-load:drop:840184");

	bench_option(bench, "fault=no-marker");
	bench_start(bench, GSP_BASE);
	EXPECT_EQ(2U, bench_query(bench, BACKDOOR_UNSTRUCK));
	bench_command(bench, BACKDOOR_CLEAR_FAULTS, 0);
	EXPECT_EQ(0U, bench_query(bench, BACKDOOR_UNSTRUCK));
}

TEST(once_is_one_read)
{
	struct bench *bench = bench_new("2204,glitch=rom:badf:301000:once");

	EXPECT_NE(READ_TIMED_OUT, bench_read(bench, ROM_WINDOW));
	EXPECT_EQ(READ_TIMED_OUT, bench_read(bench, ROM_WINDOW + 0x1230));
	EXPECT_NE(READ_TIMED_OUT, bench_read(bench, ROM_WINDOW + 0x1230));
}

TEST(a_misread_lasts_from_its_first_read_to_the_end_of_the_stage)
{
	struct bench *bench = bench_new("2204,misread=first-reads:823804:1234:2");

	EXPECT_EQ(GATE_CLOSED, bench_read(bench, AMPERE_GATE));
	EXPECT_EQ(0x1234U, bench_read(bench, AMPERE_GATE));
	EXPECT_NE(0x1234U, bench_read(bench, PMC_BOOT_0));
	EXPECT_EQ(0x1234U, bench_read(bench, AMPERE_GATE));
	bench_read(bench, ROM_WINDOW);
	EXPECT_EQ(GATE_CLOSED, bench_read(bench, AMPERE_GATE));
}

TEST(a_card_that_was_only_read_recovers_for_its_driver)
{
	static const char *const specs[] = {
		"2204,glitch=first-reads:ones:823804", "2204,glitch=first-reads:vanish:823804",
	};

	for (size_t i = 0; i < ARRAY_SIZE(specs); i++) {
		struct bench *bench = bench_new(specs[i]);

		EXPECT_EQ(READ_DEAD, bench_read(bench, AMPERE_GATE));
		EXPECT_EQ(READ_DEAD, bench_read(bench, PMC_BOOT_0));
		EXPECT_EQ(i == 1, card_config_read(&bench->card, PCI_VENDOR_ID, 4) == READ_DEAD);
		bench_command(bench, BACKDOOR_HAND_OVER, HAND_OVER_PROBE);
		EXPECT_EQ(GATE_CLOSED, bench_read(bench, AMPERE_GATE));
	}
}

TEST(later_only_an_flr_cures_it_unless_it_has_vanished)
{
	static const char *const options[] = {
		"glitch=booter-run:ones:0", "glitch=booter-run:vanish:0",
	};

	for (size_t i = 0; i < ARRAY_SIZE(options); i++) {
		struct bench *bench = armed("1e04", options[i]);

		bench_start_sound_booter(bench);
		EXPECT_EQ(READ_DEAD, bench_read(bench, PMC_BOOT_0));
		bench_command(bench, BACKDOOR_HAND_OVER, HAND_OVER_PROBE);
		EXPECT_EQ(READ_DEAD, bench_read(bench, PMC_BOOT_0));
		bench_flr(bench);
		EXPECT_EQ(i == 1, bench_read(bench, PMC_BOOT_0) == READ_DEAD);
	}
}

TEST(stray_writes_always_count)
{
	static const char *const options[] = {
		"glitch=fwsec-load:drop:110084", "glitch=fwsec-load:vanish:110084",
	};

	for (size_t i = 0; i < ARRAY_SIZE(options); i++) {
		struct bench *bench = armed("2204", options[i]);

		bench_write(bench, GSP_BASE + FALCON_RM, 0);
		EXPECT_STREQ("", bench->violations);
		bench_write(bench, GSP_BASE + RESET_MASK, 0);
		EXPECT_STREQ("stray-write", bench->violations);
	}
}

TEST(a_glitch_excuses_its_own_consequences_only)
{
	struct bench *bench = armed("1e04", "glitch=fwsec-load:drop:110084:once");

	bench_write(bench, GSP_BASE + FALCON_RM, 0);
	bench_write(bench, GSP_BASE + DMACTL, 0);
	EXPECT_STREQ("", bench->violations);
	bench_write(bench, GSP_BASE + DMACTL, 1);
	EXPECT_STREQ("bad-value", bench->violations);

	bench = bench_new("2204,glitch=first-reads:ones:823804:once");
	bench_read(bench, AMPERE_GATE);
	bench_write(bench, bench->card.family->ss0, SS0_FULL);
	EXPECT_STREQ("", bench->violations);

	bench = bench_new("2204,glitch=first-reads:ones:823804");
	bench_read(bench, AMPERE_GATE);
	bench_write(bench, bench->card.family->ss0, SS0_FULL);
	EXPECT_STREQ("gate-closed", bench->violations);
}

TEST(a_glitched_card_is_judged_if_a_driver_takes_it)
{
	struct bench *bench = armed("2204", "glitch=booter-run:hang:823804");

	bench_start_sound_booter(bench);
	EXPECT_FALSE(gate_opens(bench));
	bench_command(bench, BACKDOOR_HAND_OVER, HAND_OVER_PROBE);
	EXPECT_STREQ("", bench->violations);
	bench_command(bench, BACKDOOR_DRIVER_STARTED, 0);
	EXPECT_STREQ("missing-flr", bench->violations);
}

TEST(booter_failures)
{
	static const struct {
		const char *id, *option;
		u32 offset, value;
	} cases[] = {
		{ "1e04", "booter=b", SEC2_BASE + MAILBOX0, 0xb },
		{ "2204", "booter=0", SEC2_BASE + CPUCTL, CPUCTL_HALTED },
		{ "2684", "fault=wrong-core", SEC2_BASE + CPUCTL, READ_WRONG_CORE },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct bench *bench = armed(cases[i].id, cases[i].option);

		bench_start_sound_booter(bench);
		EXPECT_FALSE(gate_opens(bench));
		EXPECT_EQ(cases[i].value, bench_read(bench, cases[i].offset));
		EXPECT_EQ(0U, bench_query(bench, BACKDOOR_UNSTRUCK));
	}
}

TEST(firmware_that_outlives_the_flr_and_its_own_reset)
{
	struct bench *bench = bench_ready("2204,fault=flr-spares-firmware,fault=reset-refused");

	bench_start_sound_booter(bench);
	bench_bus_master(bench, false);
	bench_flr(bench);
	ASSERT_TRUE(bench_boot(bench));
	bench_write(bench, SEC2_BASE + ENGINE, ENGINE_RESET);
	EXPECT_EQ(0U, bench_read(bench, SEC2_BASE + CPUCTL));
	EXPECT_EQ(0U, bench_query(bench, BACKDOOR_UNSTRUCK));
}

TEST(bad_options)
{
	static const char *const options[] = {
		"", "vram=1024", "booter=", "glitch=rom",
		"glitch=rom:ones", "glitch=rom:none:0", "glitch=ram:ones:0",
		"glitch=rom:ones:0:twice", "glitch=rom:hang:0:once",
		"misread=rom:0", "misread=ram:0:0", "misread=rom:0:0:once",
		"glitch=rom:ones:0000000000000000000000000000000000000000000000000000000000000",
	};

	for (size_t i = 0; i < ARRAY_SIZE(options); i++) {
		struct bench *bench = bench_new("2204");

		bench_option(bench, options[i]);
		EXPECT_STREQ("backdoor", bench->violations)
			TH_LOG("%s", options[i]);
	}
}

TEST_HARNESS_MAIN
