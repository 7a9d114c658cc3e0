// SPDX-License-Identifier: GPL-2.0-only
/* Reads the few files outside NVIDIA's libraries that the verifier needs. */
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/root.h"
#include "machine.h"
#include "rules/choice.h"
#include "rules/settings_fault.h"

#define SPACES	" \t\r\n"

/* The numbers on the first line of /proc/stat. */
enum cpu_time { CPU_USER = 1, CPU_NICE, CPU_SYSTEM };

static bool exists(const char *root, const char *name)
{
	char *path __free(text) = xasprintf("%s/%s", root, name);

	return !access(path, F_OK);
}

/* A container may show only the second. */
bool has_nvidia_driver(const char *root)
{
	return exists(root, "sys/bus/pci/drivers/nvidia") || exists(root, "proc/driver/nvidia");
}

bool is_wsl(const char *root)
{
	return exists(root, "dev/dxg");
}

/* Not blob_load(), since a file in /proc says that it is empty. */
static char *read_until(const char *root, const char *name, char end)
{
	char *path __free(text) = xasprintf("%s/%s", root, name);
	char *text __free(text) = NULL;
	FILE *stream = fopen(path, "re");
	ssize_t length = 0;
	size_t size = 0;

	if (stream) {
		length = getdelim(&text, &size, end, stream);
		fclose(stream);
	}
	return xstrdup(length > 0 ? text : "");
}

static void read_word(char text[WORD_SIZE], const char *root, const char *name)
{
	char *line __free(text) = read_until(root, name, '\n');

	snprintf(text, WORD_SIZE, "%.*s", (int)strcspn(line, "\n"), line);
}

void read_module_file(char text[WORD_SIZE], const char *root, const struct card_record *card,
		      const char *name)
{
	char *path __free(text) = NULL;
	char address[ADDRESS_SIZE];

	path = xasprintf("sys/class/tcunlock/%s/%s", address_format(&card->address, address), name);
	read_word(text, root, path);
}

void read_cpu_governor(char text[WORD_SIZE], const char *root)
{
	read_word(text, root, "sys/devices/system/cpu/cpu0/cpufreq/scaling_governor");
}

double read_cpu_seconds(const char *root)
{
	char *line __free(text) = read_until(root, "proc/stat", '\n');
	struct words times __free(words) = {};
	enum cpu_time which;
	double ticks = 0;

	words_cut(&times, line, SPACES);
	if (times.count <= CPU_SYSTEM)
		return NAN;
	for (which = CPU_USER; which <= CPU_SYSTEM; which++)
		ticks += strtod(times.word[which], NULL);
	return ticks / (double)sysconf(_SC_CLK_TCK);
}

bool is_enabled_for_good(const char *root, const struct card_record *card)
{
	struct settings_fault fault __free(settings_fault) = {};
	char address[ADDRESS_SIZE];
	struct settings settings;
	struct modprobe config;
	bool is_enabled;

	if (!exists(root, SETTINGS_PATH))
		return false;

	address_format(&card->address, address);
	root_init(root);
	settings_try_read(&settings);
	modprobe_read(&config);
	fault = settings_fault_find(&settings, &config);
	is_enabled = !fault.text && settings_enabled(&settings) && !settings.dry_run &&
		     !is_word(settings.guard, "once") &&
		     choice_of(&settings, &config, address) == CHOICE_WANTED;
	modprobe_free(&config);
	settings_free(&settings);
	return is_enabled;
}
