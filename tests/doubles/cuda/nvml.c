// SPDX-License-Identifier: GPL-2.0-only
/* libnvidia-ml: read-only telemetry. A device handle is the card itself. */
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/api.h"
#include "gpu/card.h"
#include "gpu/config.h"

#define MW_PER_W		1000
#define MEMORY_MHZ		9500
#define IDLE_MHZ		210
#define IDLE_W			20
#define REASON_IDLE		0x1
#define REASON_SLOWDOWN		0x8
#define REASONS_OVERHEATED	0x48	/* hardware slowdown, for heat */

static int users;

static bool runs_job(const struct card *card)
{
	return !access(card->job_file, F_OK);
}

static bool is_working(const struct card *card)
{
	return card->context.loaded || runs_job(card);
}

int nvmlInit_v2(void)
{
	int error = number_setting("FAKE_NVML_ERROR", 0);

	if (!error)
		users++;
	return error;
}

int nvmlShutdown(void)
{
	if (!users)
		return NVML_ERROR_UNINITIALIZED;
	users--;
	return 0;
}

int nvmlSystemGetDriverVersion(char *version, unsigned int size)
{
	const char *name = setting("FAKE_DRIVER_NAME", "550.00");

	if (!users)
		return NVML_ERROR_UNINITIALIZED;
	if (strlen(name) >= size)
		return NVML_ERROR_INSUFFICIENT_SIZE;
	snprintf(version, size, "%s", name);
	return 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *text, struct card **card)
{
	struct pci_address address;
	int count;
	struct card *cards = fake_cards(&count);

	if (!users)
		return NVML_ERROR_UNINITIALIZED;
	if (!fake_parse_address(text, &address))
		return NVML_ERROR_INVALID_ARGUMENT;
	for (int i = 0; i < count; i++) {
		if (!memcmp(&cards[i].address, &address, sizeof(address))) {
			*card = &cards[i];
			return 0;
		}
	}
	return NVML_ERROR_NOT_FOUND;
}

static int enter_card(const struct card *card)
{
	int count;
	const struct card *cards = fake_cards(&count);

	if (!users)
		return NVML_ERROR_UNINITIALIZED;
	for (int i = 0; i < count; i++)
		if (card == &cards[i])
			return cards[i].nvml_unsupported ? NVML_ERROR_NOT_SUPPORTED : 0;
	return NVML_ERROR_INVALID_ARGUMENT;
}

int nvmlDeviceGetUUID(struct card *card, char *uuid, unsigned int size)
{
	int error = enter_card(card);

	if (error)
		return error;
	if (snprintf(uuid, size, "GPU-00000000-0000-0000-0000-%012x", card->serial) >= (int)size)
		return NVML_ERROR_INSUFFICIENT_SIZE;
	return 0;
}

int nvmlDeviceGetUtilizationRates(struct card *card, struct utilization *utilization)
{
	int error = enter_card(card);

	if (!error && *card->job_file)
		log_line(runs_job(card) ? "job" : "no-job");
	if (!error)
		*utilization = (struct utilization) {
			.gpu = is_working(card) ? 100 : card->busy_percent,
			.memory = is_working(card) ? card->memory_busy_percent : 0,
		};
	return error;
}

int nvmlDeviceGetClockInfo(struct card *card, int type, unsigned int *mhz)
{
	int error = enter_card(card);

	if (type != NVML_CLOCK_GRAPHICS && type != NVML_CLOCK_SM && type != NVML_CLOCK_MEM)
		die("%s: clock %d is not modelled", __func__, type);
	if (!error && type == NVML_CLOCK_MEM)
		*mhz = MEMORY_MHZ;
	else if (!error)
		*mhz = is_working(card) ? card->clock_mhz : IDLE_MHZ;
	return error;
}

int nvmlDeviceGetEnforcedPowerLimit(struct card *card, unsigned int *mw)
{
	int error = enter_card(card);

	if (!error)
		*mw = card->limit_w * MW_PER_W;
	return error;
}

int nvmlDeviceGetPowerManagementDefaultLimit(struct card *card, unsigned int *mw)
{
	int error = enter_card(card);

	if (!error)
		*mw = card->default_limit_w * MW_PER_W;
	return error;
}

/* The energy counter takes each reading to have held since the one before, in real time. */
static unsigned int power_mw(struct card *card)
{
	unsigned int mw = (is_working(card) ? card->power_w : IDLE_W) * MW_PER_W;
	struct timespec time;
	double seconds;

	clock_gettime(CLOCK_MONOTONIC, &time);
	seconds = (double)time.tv_sec + (double)time.tv_nsec / 1e9;
	card->energy_mj += mw * (seconds - card->energy_counted_at);
	card->energy_counted_at = seconds;
	return mw;
}

int nvmlDeviceGetTotalEnergyConsumption(struct card *card, u64 *mj)
{
	int error = enter_card(card) ?: card->no_energy_counter ? NVML_ERROR_NOT_SUPPORTED : 0;

	if (error)
		return error;
	power_mw(card);
	*mj = card->energy_mj;
	return 0;
}

int nvmlDeviceGetPowerUsage(struct card *card, unsigned int *mw)
{
	int error = enter_card(card);

	if (!error)
		*mw = power_mw(card);
	return error;
}

int nvmlDeviceGetTemperature(struct card *card, int sensor, unsigned int *celsius)
{
	int error = sensor == NVML_TEMPERATURE_GPU ? enter_card(card) : NVML_ERROR_INVALID_ARGUMENT;

	if (!error)
		*celsius = card->temperature;
	return error;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(struct card *card, u64 *reasons)
{
	int error = enter_card(card);

	if (error)
		return error;
	*reasons = card->reasons;
	if (card->slowdown_after && card->gemm_calls >= card->slowdown_after)
		*reasons |= REASONS_OVERHEATED;
	if (card->clock_change_every && !(++card->reasons_read % card->clock_change_every))
		*reasons |= REASON_SLOWDOWN;
	if (!is_working(card))
		*reasons = REASON_IDLE;
	return 0;
}

#ifndef OLD_NVML
int nvmlDeviceGetCurrentClocksEventReasons(struct card *card, u64 *reasons)
{
	return nvmlDeviceGetCurrentClocksThrottleReasons(card, reasons);
}

int nvmlDeviceGetFieldValues(struct card *card, int count, struct field_value *fields)
{
	int error = enter_card(card);

	for (int i = 0; !error && i < count; i++) {
		if (fields[i].id != NVML_FI_DEV_POWER_INSTANT || fields[i].scope) {
			fields[i].status = NVML_ERROR_NOT_SUPPORTED;
			continue;
		}
		fields[i].status = 0;
		fields[i].type = NVML_VALUE_TYPE_UNSIGNED_INT;
		fields[i].value = power_mw(card);
		/* The value is a union, whose other half means nothing for this type. */
		fields[i].rest_of_value = UINT32_MAX;
	}
	return error;
}

static int count_processes(unsigned int running, unsigned int *count, const void *processes)
{
	if (*count && !processes)
		return NVML_ERROR_INVALID_ARGUMENT;
	if (*count)
		die("only the number of processes is modelled");
	*count = running;
	return running ? NVML_ERROR_INSUFFICIENT_SIZE : 0;
}

int nvmlDeviceGetComputeRunningProcesses_v3(struct card *card, unsigned int *count,
					    void *processes)
{
	return enter_card(card) ?:
	       count_processes(card->compute_processes + !!card->context.references +
			       runs_job(card), count, processes);
}

int nvmlDeviceGetGraphicsRunningProcesses_v3(struct card *card, unsigned int *count,
					     void *processes)
{
	return enter_card(card) ?: count_processes(card->graphics_processes, count, processes);
}
#endif
