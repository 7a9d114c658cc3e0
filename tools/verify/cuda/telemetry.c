// SPDX-License-Identifier: GPL-2.0-only
/* Loads NVML, and samples a card's clocks, power and heat while it works. */
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "record/stats.h"
#include "telemetry.h"

#define MILLIWATTS_PER_WATT	1000.0
#define MILLIJOULES_PER_JOULE	1000.0

/* NVML's load is of the last whole period, which lasts up to a second. */
#define LOAD_TRIES		9
#define LOAD_PAUSE_US		250000

#define TAG_DIGITS		4

static struct nvml_calls nvml;

void telemetry_start(void)
{
	static const char *const symbols[] = { NVML_CALLS(LIBRARY_SYMBOL) NULL };
	void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW);

	if (library)
		library_bind(&nvml, library, symbols);
	if (!nvml.init || nvml.init())
		nvml = (struct nvml_calls){};
	nvml.throttles = nvml.throttles ?: nvml.old_throttles;
}

void telemetry_stop(void)
{
	if (nvml.shutdown)
		nvml.shutdown();
}

static double read_selected(typeof(nvml.clock) call, struct nvml_device *device, unsigned int which)
{
	u32 value;

	return call && !call(device, which, &value) ? (double)value : NAN;
}

static double read_watts(typeof(nvml.power) call, struct nvml_device *device)
{
	u32 milliwatts;

	return call && !call(device, &milliwatts) ? milliwatts / MILLIWATTS_PER_WATT : NAN;
}

/* From Ampere on the plain call averages over a second, which is longer than a figure takes. */
static double read_power(struct nvml_device *device)
{
	struct field_value field = { .id = NVML_FI_DEV_POWER_INSTANT };

	if (nvml.fields && !nvml.fields(device, 1, (struct nvml_field *)&field) && !field.status &&
	    field.type == NVML_VALUE_TYPE_UNSIGNED_INT)
		return field.value / MILLIWATTS_PER_WATT;
	return read_watts(nvml.power, device);
}

/* Only the count is asked for, since drivers disagree on the size of an entry. */
static double count_processes(typeof(nvml.compute_processes) call, struct nvml_device *device)
{
	unsigned int code;
	u32 count = 0;

	if (!call)
		return NAN;
	code = call(device, &count, NULL);
	return !code || code == NVML_ERROR_INSUFFICIENT_SIZE ? (double)count : NAN;
}

struct load telemetry_load(const struct telemetry *telemetry)
{
	struct utilization load;

	if (!telemetry->device || !nvml.utilization ||
	    nvml.utilization(telemetry->device, (struct nvml_utilization *)&load))
		return (struct load){ NAN, NAN };
	return (struct load){ load.gpu, load.memory };
}

double telemetry_watts(const struct telemetry *telemetry)
{
	return telemetry->device ? read_power(telemetry->device) : NAN;
}

double telemetry_joules(const struct telemetry *telemetry)
{
	u64 millijoules;

	if (!telemetry->device || !nvml.energy || nvml.energy(telemetry->device, &millijoules))
		return NAN;
	return (double)millijoules / MILLIJOULES_PER_JOULE;
}

double telemetry_processes(const struct telemetry *telemetry)
{
	return telemetry->device ? count_processes(nvml.compute_processes, telemetry->device) : NAN;
}

/* A program that has only just ended, such as our own last run, must not count. */
void telemetry_look_for_others(struct telemetry *telemetry)
{
	int tries;

	for (tries = 1;; tries++) {
		telemetry->load_before = telemetry_load(telemetry).card;
		if (!(telemetry->load_before >= BUSY_PERCENT) || tries == LOAD_TRIES)
			break;
		usleep(LOAD_PAUSE_US);
	}
	telemetry->processes_before = telemetry_processes(telemetry);
}

/* The end of the UUID: enough for the cards of one machine, and too little to trace one by. */
static void read_tag(struct nvml_device *device, struct card_record *card)
{
	char uuid[NVML_DEVICE_UUID_V2_BUFFER_SIZE] = "";

	if (nvml.uuid && !nvml.uuid(device, uuid, sizeof(uuid) - 1) && strlen(uuid) > TAG_DIGITS)
		snprintf(card->tag, sizeof(card->tag), "%s", uuid + strlen(uuid) - TAG_DIGITS);
}

void telemetry_attach(struct telemetry *telemetry, struct card_record *card)
{
	char address[ADDRESS_SIZE];

	*telemetry = (struct telemetry){ .processes_before = NAN, .load_before = NAN };
	if (nvml.driver_version && nvml.driver_version(card->driver, sizeof(card->driver) - 1))
		*card->driver = '\0';

	/* By address: NVML numbers the cards in another order than CUDA. */
	address_format(&card->address, address);
	if (nvml.device_at && !nvml.device_at(address, &telemetry->device)) {
		telemetry_look_for_others(telemetry);
		read_tag(telemetry->device, card);
	} else {
		telemetry->device = NULL;
		card_note(card, "NVML does not answer, so clocks, power and heat are unknown.");
	}
}

static void keep(struct sampler *sampler, enum reading reading, double value)
{
	if (!isnan(value))
		sampler->samples[reading][sampler->counts[reading]++] = value;
}

/* A soak can last for days. Every other sample goes, and they are taken half as often. */
static void thin_out(struct sampler *sampler)
{
	enum reading reading;
	size_t i;

	for (reading = 0; reading < READING_COUNT; reading++) {
		sampler->counts[reading] = (sampler->counts[reading] + 1) / 2;
		for (i = 0; i < sampler->counts[reading]; i++)
			sampler->samples[reading][i] = sampler->samples[reading][2 * i];
	}
	sampler->thinnings++;
}

static void sample_processes(const struct telemetry *telemetry, struct sampler *sampler)
{
	/* One is ours, unless a container hides it. */
	double others = count_processes(nvml.compute_processes, telemetry->device) - 1;

	keep(sampler, READING_COMPUTE_PROCESSES, others < 0 ? telemetry->processes_before : others);
	keep(sampler, READING_LOAD_BEFORE, telemetry->load_before);
	keep(sampler, READING_GRAPHICS_PROCESSES,
	     count_processes(nvml.graphics_processes, telemetry->device));
}

void telemetry_sample(const struct telemetry *telemetry, struct sampler *sampler)
{
	struct nvml_device *device = telemetry->device;
	u64 call = sampler->calls++, seen;

	if (!device)
		return;
	if (nvml.throttles && !nvml.throttles(device, &seen)) {
		sampler->knows_throttles = true;
		sampler->latest_throttles = seen & ~(u64)NVML_REASON_IDLE;
		sampler->throttles |= sampler->latest_throttles;
	}

	if (call >> sampler->thinnings == MAX_SAMPLES)
		thin_out(sampler);
	if (call % BIT_ULL(sampler->thinnings))
		return;

	keep(sampler, READING_SM_CLOCK, read_selected(nvml.clock, device, NVML_CLOCK_SM));
	keep(sampler, READING_POWER, read_power(device));
	keep(sampler, READING_MEMORY_CLOCK, read_selected(nvml.clock, device, NVML_CLOCK_MEM));
	keep(sampler, READING_TEMPERATURE,
	     read_selected(nvml.temperature, device, NVML_TEMPERATURE_GPU));
	keep(sampler, READING_POWER_LIMIT, read_watts(nvml.power_limit, device));
	keep(sampler, READING_DEFAULT_POWER_LIMIT, read_watts(nvml.default_power_limit, device));
	if (!(call % PROCESS_SAMPLE_INTERVAL))
		sample_processes(telemetry, sampler);
}

void sampler_finish(struct sampler *sampler, struct conditions *conditions)
{
	/* Medians, since a single power reading can be absurd; but the worst of these. */
	static const bool takes_highest[READING_COUNT] = {
		[READING_TEMPERATURE] = true,
		[READING_COMPUTE_PROCESSES] = true,
		[READING_GRAPHICS_PROCESSES] = true,
	};
	enum reading i;

	for (i = 0; i < READING_COUNT; i++)
		conditions->readings[i] = round(percentile(sampler->samples[i], sampler->counts[i],
							   takes_highest[i] ? 1 : 0.5));
	conditions->knows_throttles = sampler->knows_throttles;
	conditions->throttles = sampler->throttles;
}
