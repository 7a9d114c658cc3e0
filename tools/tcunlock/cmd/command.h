/* SPDX-License-Identifier: GPL-2.0-only */
/* What main.c hands to a command, and the commands. Each is a cmd_*.c file. */
#ifndef COMMAND_H
#define COMMAND_H

#include <stdbool.h>

struct options {
	unsigned int given;		/* options.c's own: which options were */
	bool help;
	bool version;
	bool json;
	bool check;			/* say what would change, and change nothing */
	bool once;
	bool dry_run;
	bool keep_awake;
	bool save_battery;
	bool reset_guard;
	bool force;
	bool add;
	bool gone;
	bool forget;
	bool prometheus;
	bool yes;
	const char *cublas;		/* from here to "job", they are for the verifier */
	const char *size;
	const char *run_label;
	const char *repeat;
	const char *figure;
	const char *match;
	char **job;			/* with --run, the words after "--", and then NULL */
	const char *root;
	const char *pci_dump;
	const char *profile;		/* the last of them */
	unsigned int profiles;		/* a bit for each enum tcu_family */
	char **operands;		/* the words after the command's name, and then NULL */
	int operand_count;
};

/* Each returns the exit status. */
int overview_command(const struct options *options);
int try_command(const struct options *options);
int metrics_command(const struct options *options);
int status_command(const struct options *options);
int import_command(const struct options *options);
int list_command(const struct options *options);
int rom_command(const struct options *options);
int doctor_command(const struct options *options);
int enable_command(const struct options *options);
int disable_command(const struct options *options);
int setup_command(const struct options *options);
int report_command(const struct options *options);
int monitor_boot_command(const struct options *options);
int monitor_update_command(const struct options *options);
int monitor_export_command(const struct options *options);

#endif
