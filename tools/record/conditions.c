// SPDX-License-Identifier: GPL-2.0-only
/* The names of the readings and throttle reasons, for records and for people. */
#include <math.h>

#include "conditions.h"

/* For a name that a later release has saved. */
#define THROTTLE_UNKNOWN	BIT_ULL(63)

const char *const reading_names[READING_COUNT] = {
	[READING_SM_CLOCK] = "sm_clock_mhz",
	[READING_MEMORY_CLOCK] = "memory_clock_mhz",
	[READING_POWER] = "power_w",
	[READING_POWER_LIMIT] = "power_limit_w",
	[READING_DEFAULT_POWER_LIMIT] = "default_power_limit_w",
	[READING_TEMPERATURE] = "temperature_c",
	[READING_COMPUTE_PROCESSES] = "other_compute_processes",
	[READING_GRAPHICS_PROCESSES] = "other_graphics_processes",
	[READING_LOAD_BEFORE] = "load_before_percent",
};

static const struct throttle {
	u64 bit;
	const char *name;
} named_throttles[] = {
	{ THROTTLE_APPLICATION_CLOCKS, "clock-setting" },
	{ THROTTLE_POWER_CAP, "power-cap" },
	{ THROTTLE_HARDWARE_SLOWDOWN, "hardware-slowdown" },
	{ THROTTLE_SYNC_BOOST, "sync-boost" },
	{ THROTTLE_SOFTWARE_THERMAL, "software-thermal" },
	{ THROTTLE_HARDWARE_THERMAL, "hardware-thermal" },
	{ THROTTLE_POWER_BRAKE, "power-brake" },
	{ THROTTLE_DISPLAY_CLOCKS, "display-clock" },
	{ THROTTLE_UNKNOWN, "unknown" },
	{}
};

void throttles_name(struct words *names, u64 throttles)
{
	const struct throttle *throttle;

	for (throttle = named_throttles; throttle->name; throttle++) {
		if (throttles & throttle->bit)
			words_add(names, "%s", throttle->name);
		throttles &= ~throttle->bit;
	}
	for (; throttles; throttles &= throttles - 1)
		words_add(names, "%#llx", (unsigned long long)(throttles & -throttles));
}

u64 throttle_named(const char *name)
{
	const struct throttle *throttle;

	for (throttle = named_throttles; throttle->name; throttle++)
		if (!strcmp(name, throttle->name))
			return throttle->bit;
	return (matches(name, "0x*") ? strtoull(name, NULL, 16) : 0) ?: THROTTLE_UNKNOWN;
}

char *throttles_describe(const struct conditions *conditions)
{
	struct words names __free(words) = {};

	throttles_name(&names, conditions->throttles);
	return words_join(&names, ", ");
}

char *conditions_describe(const struct conditions *conditions)
{
	char *causes __free(text) = throttles_describe(conditions);
	struct words parts __free(words) = {};
	const double *readings = conditions->readings;

	if (!isnan(readings[READING_SM_CLOCK]))
		words_add(&parts, "%.0f MHz", readings[READING_SM_CLOCK]);
	if (!isnan(readings[READING_POWER]))
		words_add(&parts, "%.0f W", readings[READING_POWER]);
	if (!isnan(readings[READING_POWER_LIMIT]))
		words_add(&parts, "limit %.0f W", readings[READING_POWER_LIMIT]);
	if (!isnan(readings[READING_TEMPERATURE]))
		words_add(&parts, "%.0f C", readings[READING_TEMPERATURE]);
	if (*causes)
		words_add(&parts, "throttled by %s", causes);
	else if (conditions->knows_throttles)
		words_add(&parts, "not throttled");
	return words_join(&parts, ", ");
}
