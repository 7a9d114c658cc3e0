// SPDX-License-Identifier: GPL-2.0-only
/* /proc/driver/nvidia, and some of the real driver's options, which only show there. */
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>
#include <linux/uaccess.h>

#include "nvidia.h"

/* As in the real driver, an option has no file in sysfs, and a number is read signed. */
#define OPTION(name, type, variable)	module_param_named(NVreg_##name, variable, type, 0)

static int debug_level = -1, msi = 1, admin_only = 1, preserve, s0ix, dynamic_power = 3;
static int gpu_firmware = 18;
static char *dwords = "", *temporary_path = "";

OPTION(ResmanDebugLevel, int, debug_level);
OPTION(EnableMSI, int, msi);
OPTION(RestrictProfilingToAdminUsers, int, admin_only);
OPTION(PreserveVideoMemoryAllocations, int, preserve);
OPTION(EnableS0ixPowerManagement, int, s0ix);
OPTION(DynamicPowerManagement, int, dynamic_power);
OPTION(EnableGpuFirmware, int, gpu_firmware);
OPTION(RegistryDwords, charp, dwords);
OPTION(TemporaryFilePath, charp, temporary_path);

static struct proc_dir_entry *folder, *gpus_folder;

static int show_params(struct seq_file *file, void *unused)
{
	seq_printf(file, "ResmanDebugLevel: %u\n", debug_level);
	seq_printf(file, "EnableMSI: %u\n", msi);
	/* The one that the real driver shows under another name. */
	seq_printf(file, "RmProfilingAdminOnly: %u\n", admin_only);
	seq_printf(file, "PreserveVideoMemoryAllocations: %u\n", preserve);
	seq_printf(file, "EnableS0ixPowerManagement: %u\n", s0ix);
	seq_printf(file, "DynamicPowerManagement: %u\n", dynamic_power);
	seq_printf(file, "EnableGpuFirmware: %u\n", gpu_firmware);
	seq_printf(file, "RegistryDwords: \"%s\"\n", dwords);
	seq_printf(file, "TemporaryFilePath: \"%s\"\n", temporary_path);
	return 0;
}

static int show_information(struct seq_file *file, void *unused)
{
	const struct gpu *gpu = file->private;

	seq_printf(file, "Bus Location: \t %s\n", pci_name(gpu->pdev));
	seq_printf(file, "Device Minor: \t %u\n", gpu->minor);
	return 0;
}

static const struct {
	const char *word;
	void (*act)(struct gpu *gpu);
} sleep_requests[] = {
	{ "suspend", service_suspend },
	{ "hibernate", service_hibernate },
	{ "resume", service_resume },
};

static ssize_t write_suspend(struct file *file, const char __user *from, size_t size, loff_t *at)
{
	char word[sizeof("hibernate\n")] = {};
	int i;

	if (size >= sizeof(word))
		return -EINVAL;
	if (copy_from_user(word, from, size))
		return -EFAULT;

	for (i = 0; i < ARRAY_SIZE(sleep_requests); i++) {
		if (sysfs_streq(word, sleep_requests[i].word)) {
			nodes_for_each(sleep_requests[i].act);
			return size;
		}
	}
	return -EINVAL;
}

static const struct proc_ops suspend_ops = { .proc_write = write_suspend };

void proc_add(struct gpu *gpu)
{
	struct proc_dir_entry *own = proc_mkdir(pci_name(gpu->pdev), gpus_folder);

	if (own)
		proc_create_single_data("information", 0444, own, show_information, gpu);
}

void proc_remove_gpu(struct gpu *gpu)
{
	remove_proc_subtree(pci_name(gpu->pdev), gpus_folder);
}

int proc_init(void)
{
	folder = proc_mkdir("driver/nvidia", NULL);
	if (!folder)
		return -ENOMEM;
	gpus_folder = proc_mkdir("gpus", folder);
	if (gpus_folder && proc_create_single("params", 0444, folder, show_params) &&
	    proc_create("suspend", 0200, folder, &suspend_ops))
		return 0;
	proc_remove(folder);
	return -ENOMEM;
}

void proc_exit(void)
{
	proc_remove(folder);
}
