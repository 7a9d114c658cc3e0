// SPDX-License-Identifier: GPL-2.0-only
/* The character devices. As with the real driver, user space has to make their nodes. */
#include <linux/delay.h>
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/pm_runtime.h>

#include "nvidia.h"

static DEFINE_MUTEX(gpus_lock);
static struct gpu *gpus[NVIDIA_GPUS];

static int get_locked(struct gpu *gpu)
{
	int error;

	if (!gpu)
		return -ENODEV;
	error = pm_runtime_resume_and_get(&gpu->pdev->dev);
	if (error)
		return error;

	error = gpu->started ? 0 : gpu_start(gpu, "opened");
	if (error)
		pm_runtime_put(&gpu->pdev->dev);
	else
		gpu->users++;
	return error;
}

int nvidia_gpu_get(unsigned int minor)
{
	int error;

	mutex_lock(&gpus_lock);
	error = get_locked(minor < NVIDIA_GPUS ? gpus[minor] : NULL);
	mutex_unlock(&gpus_lock);
	return error;
}
EXPORT_SYMBOL_GPL(nvidia_gpu_get);

void nvidia_gpu_put(unsigned int minor)
{
	struct gpu *gpu;

	mutex_lock(&gpus_lock);
	gpu = gpus[minor];
	if (!--gpu->users && !gpu->persistent)
		gpu_stop(gpu);
	pm_runtime_put(&gpu->pdev->dev);
	mutex_unlock(&gpus_lock);
}
EXPORT_SYMBOL_GPL(nvidia_gpu_put);

/* The lowest free minor number. A guest has far fewer cards than there are numbers. */
void nodes_add(struct gpu *gpu)
{
	mutex_lock(&gpus_lock);
	while (gpus[gpu->minor])
		gpu->minor++;
	gpus[gpu->minor] = gpu;
	mutex_unlock(&gpus_lock);
}

/* Like the real driver's, this waits for the last user, and no signal ends that. */
void nodes_remove(struct gpu *gpu)
{
	mutex_lock(&gpus_lock);
	if (gpu->users)
		pci_info(gpu->pdev, "holding the removal\n");
	while (gpu->users) {
		mutex_unlock(&gpus_lock);
		msleep(20);
		mutex_lock(&gpus_lock);
	}
	gpus[gpu->minor] = NULL;
	mutex_unlock(&gpus_lock);
}

void nodes_for_each(void (*act)(struct gpu *gpu))
{
	int minor;

	mutex_lock(&gpus_lock);
	for (minor = 0; minor < NVIDIA_GPUS; minor++)
		if (gpus[minor])
			act(gpus[minor]);
	mutex_unlock(&gpus_lock);
}

bool nodes_have_gpu(void)
{
	return memchr_inv(gpus, 0, sizeof(gpus));
}

static int card_open(struct inode *inode, struct file *file)
{
	return nvidia_gpu_get(iminor(inode));
}

static int card_release(struct inode *inode, struct file *file)
{
	nvidia_gpu_put(iminor(inode));
	return 0;
}

/* A mapping holds its file, and so the card, after the descriptor is closed. */
static int card_mmap(struct file *file, struct vm_area_struct *vma)
{
	return 0;
}

static const struct file_operations card_fops = {
	.owner = THIS_MODULE,
	.open = card_open,
	.release = card_release,
	.mmap = card_mmap,
};

static const struct file_operations control_fops = { .owner = THIS_MODULE };

int nodes_init(void)
{
	int error = __register_chrdev(NVIDIA_MAJOR, 0, NVIDIA_GPUS, "nvidia", &card_fops);

	if (error)
		return error;
	error = __register_chrdev(NVIDIA_MAJOR, NVIDIA_CONTROL_MINOR, 1, "nvidiactl",
				  &control_fops);
	if (error)
		__unregister_chrdev(NVIDIA_MAJOR, 0, NVIDIA_GPUS, "nvidia");
	return error;
}

void nodes_exit(void)
{
	__unregister_chrdev(NVIDIA_MAJOR, NVIDIA_CONTROL_MINOR, 1, "nvidiactl");
	__unregister_chrdev(NVIDIA_MAJOR, 0, NVIDIA_GPUS, "nvidia");
}
