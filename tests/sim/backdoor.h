/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The tests' way into the model: a vendor-specific PCI capability of 32-bit words.
 * Also included by the stand-in driver.
 */
#ifndef SIM_BACKDOOR_H
#define SIM_BACKDOOR_H

enum backdoor_word {
	BACKDOOR_HEADER = 0xb4,
	BACKDOOR_COMMAND = 0xb8,
	BACKDOOR_BAR0_READS = 0xbc,
	BACKDOOR_BAR0_WRITES = 0xc0,
	BACKDOOR_ROM_READS = 0xc4,
	BACKDOOR_FWSEC_STARTS = 0xc8,
	BACKDOOR_BOOTER_STARTS = 0xcc,
	BACKDOOR_FLRS = 0xd0,
	BACKDOOR_VIOLATIONS = 0xd4,
	BACKDOOR_CONFIG_WRITES = 0xd8,
	BACKDOOR_CAPPED = 0xdc,
	BACKDOOR_IMAGE_SIZE = 0xe0,
	BACKDOOR_END = 0xe4,
};

/* Capability id 9, last in the list, 0x30 bytes; the top byte is 'S' or, if foreign, 'F'. */
#define BACKDOOR_HEADER_SIMULATED	0x53300009
#define BACKDOOR_HEADER_FOREIGN		0x46300009

#define BACKDOOR_ARGUMENT_SHIFT		16

enum backdoor_command {
	BACKDOOR_POWER_CYCLE = 1,
	BACKDOOR_CLEAR_COUNTERS = 2,
	BACKDOOR_ANNOUNCE_FLR = 3,
	BACKDOOR_SET_DEVICE = 4,
	BACKDOOR_DRIVER_STARTED = 5,
	BACKDOOR_DRIVER_STOPPED = 6,
	BACKDOOR_SET_VRAM = 7,
	BACKDOOR_CLEAR_FAULTS = 8,
	BACKDOOR_HAND_OVER = 9,
};

/* The argument of BACKDOOR_HAND_OVER. */
enum { HAND_OVER_PROBE, HAND_OVER_RESUME };

#endif
