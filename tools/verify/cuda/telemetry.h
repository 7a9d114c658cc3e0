/* SPDX-License-Identifier: GPL-2.0-only */
/* Conditions, from NVML. All of this works without it, and then finds nothing. */
#ifndef TELEMETRY_H
#define TELEMETRY_H

#include "nvml_api.h"
#include "record/record.h"

#define MAX_SAMPLES	256

/* Listing processes is slow enough to leave the card idle, if done every time. */
#define PROCESS_SAMPLE_INTERVAL	8

struct telemetry {
	struct nvml_device *device;
	double processes_before;	/* computing, before we joined them */
	double load_before;		/* in percent */
};

/* For how much of the time the card ran a kernel, and its memory was read or written. */
struct load {
	double card, memory;		/* in percent */
};

/* What was seen while one figure was taken. Start it zeroed. */
struct sampler {
	double samples[READING_COUNT][MAX_SAMPLES];
	size_t counts[READING_COUNT];
	u64 calls;
	unsigned int thinnings;
	bool knows_throttles;
	u64 throttles;			/* in any sample */
	u64 latest_throttles;
};

/* NVIDIA's driver must be loaded already. */
void telemetry_start(void);
void telemetry_stop(void);

/* Before the card is opened. Also fills in its tag and its driver's version. */
void telemetry_attach(struct telemetry *telemetry, struct card_record *card);

/* Takes the two readings above anew, while nothing of ours is on the card. It may take 2 s. */
void telemetry_look_for_others(struct telemetry *telemetry);

/* Single readings, or NaN. The energy is counted from when the driver was loaded. */
struct load telemetry_load(const struct telemetry *telemetry);
double telemetry_watts(const struct telemetry *telemetry);
double telemetry_joules(const struct telemetry *telemetry);
double telemetry_processes(const struct telemetry *telemetry);

/* With work queued on the card. */
void telemetry_sample(const struct telemetry *telemetry, struct sampler *sampler);

void sampler_finish(struct sampler *sampler, struct conditions *conditions);

#endif
