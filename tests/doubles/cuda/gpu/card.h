/* SPDX-License-Identifier: GPL-2.0-only */
/* A fake card. Its state lives in libcuda; the other libraries use the fake_ hooks. */
#ifndef FAKE_CARD_H
#define FAKE_CARD_H

#include "common/chip.h"
#include "common/util.h"

#define MAX_FAILURES	4
#define NS_PER_US	1e3
#define NS_PER_MS	1e6

struct pci_address {
	unsigned int domain, bus, device, function;
};

struct failure {
	const char *symbol;
	int code;
	long first_use, uses;
};

/* A card's primary context, which is the only kind here. */
struct context {
	int references;
	bool loaded;		/* work has been submitted */
	bool free_refused;	/* so the program is not to blame for what is left */
	struct allocation *allocations;
	struct module *modules;
	struct event *events;
	size_t allocated;
};

struct card {
	/* From FAKE_CARDS; see ../README.md. */
	const struct chip *chip;
	char name[256];
	struct pci_address address;
	int sms, memory_mib, used_mib, serial;
	bool capped[MODE_COUNT], wrong[MODE_COUNT];
	int speed_percent[MODE_COUNT];
	int odd_sm, busy_percent, migrate_percent, compute_processes, graphics_processes;
	int clock_mhz, power_w, limit_w, default_limit_w, temperature, reasons;
	int gemm_percent, jitter_permille, memory_busy_percent;
	int slowdown_after, clock_change_every, flip_after, crash_after, capped_from;
	char job_file[256];
	bool no_tensor_cores, nvml_unsupported, no_energy_counter, gemm_wrong, gemm_unwritten;
	struct failure failures[MAX_FAILURES];

	struct context context;
	double now_ns;		/* when the work submitted so far ends */
	double awaited_ns;	/* how much of that the host has waited for */
	long gemm_calls, events_recorded, reasons_read, contexts_made;
	double energy_mj, energy_counted_at;
	u64 random;
};

/* By cuda.h, a kernel's fault fails all further work in the process, on any card. */
void raise_fault(int error);
EXPORT int fake_fault(void);

EXPORT int fake_injected_error(struct card *card, const char *symbol);
double card_peak(const struct card *card, int sm, enum mode mode);
bool card_chance(struct card *card, int percent);
double time_lost_ns(u64 *random, double working_ns);

#endif
