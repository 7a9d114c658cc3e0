/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef COMMAND_H
#define COMMAND_H

#include <stdbool.h>

/* Beside EXIT_SUCCESS, and EXIT_FAILURE for a fault in the system or in a file. */
#define EXIT_USAGE	2

struct options {
	bool json;
	const char *root;
	const char *pci_dump;
	unsigned int profiles;		/* a bit for each enum tcu_family */
	char **operands;		/* the words after the command's name */
	int operand_count;
};

/* Each returns the exit status. */
int status_command(const struct options *options);
int import_command(const struct options *options);
int list_command(const struct options *options);
int rom_command(const struct options *options);

#endif
