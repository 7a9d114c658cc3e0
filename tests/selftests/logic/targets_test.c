// SPDX-License-Identifier: GPL-2.0-only
#include <kselftest_harness.h>

#include "logic/targets.h"

static bool selects(const char *text, u32 domain, u8 bus, u8 slot, u8 function)
{
	const struct tcu_address address = { domain, bus, slot, function };
	struct tcu_targets targets;
	const char *bad;

	if (tcu_targets_parse(&targets, text, &bad))
		abort();
	return tcu_targets_match(&targets, &address);
}

TEST(keywords)
{
	EXPECT_TRUE(selects("all", 3, 1, 0, 0));
	EXPECT_FALSE(selects("none", 0, 1, 0, 0));
}

TEST(either_case_with_or_without_the_domain)
{
	EXPECT_TRUE(selects("0a:1f.7", 0, 0xa, 0x1f, 7));
	EXPECT_TRUE(selects("0A:1F.7", 0, 0xa, 0x1f, 7));
	EXPECT_TRUE(selects("01:00.0,0000:C1:00.0", 0, 0xc1, 0, 0));
	EXPECT_TRUE(selects("10000:01:00.0", 0x10000, 1, 0, 0));
	EXPECT_TRUE(selects("00000000:01:00.0", 0, 1, 0, 0));
}

TEST(every_part_counts)
{
	EXPECT_FALSE(selects("01:02.3", 1, 1, 2, 3));
	EXPECT_FALSE(selects("01:02.3", 0, 0, 2, 3));
	EXPECT_FALSE(selects("01:02.3", 0, 1, 0, 3));
	EXPECT_FALSE(selects("01:02.3", 0, 1, 2, 0));
}

TEST(a_bad_entry_is_pointed_at)
{
	static const char * const entries[] = {
		"", "01", "01:00", "01:00.", "01:00.8", "01:20.0", "100:00.0", "0:0:1:0.0",
		"01:00.0x", " 01:00.0", "g1:00.0", "100000000:01:00.0", "all", ",01:00.0",
	};
	struct tcu_targets targets;
	const char *bad;
	char text[64];
	size_t i;

	for (i = 0; i < ARRAY_SIZE(entries); i++) {
		snprintf(text, sizeof(text), "02:00.0,%s", entries[i]);
		ASSERT_EQ(-EINVAL, tcu_targets_parse(&targets, text, &bad))
			TH_LOG("%s", text);
		EXPECT_STREQ(entries[i], bad);
	}
	EXPECT_EQ(-EINVAL, tcu_targets_parse(&targets, "", &bad));
}

TEST(the_list_has_a_limit)
{
	char text[(TCU_MAX_TARGETS + 1) * 8 + 1];
	struct tcu_targets targets;
	const char *bad;
	int i, length = 0;

	for (i = 0; i <= TCU_MAX_TARGETS; i++)
		length += sprintf(text + length, "%02x:00.0,", i);
	text[length - 1] = '\0';
	EXPECT_EQ(-E2BIG, tcu_targets_parse(&targets, text, &bad));

	*strrchr(text, ',') = '\0';
	EXPECT_TRUE(selects(text, 0, TCU_MAX_TARGETS - 1, 0, 0));
}

TEST_HARNESS_MAIN
