/* SPDX-License-Identifier: GPL-2.0-only */
/* What the parts of the stand-in for NVIDIA's driver, and its three other modules, share. */
#ifndef STANDIN_NVIDIA_H
#define STANDIN_NVIDIA_H

#include <linux/pci.h>

#include "../card/facts/backdoor_words.h"

#define NVIDIA_MAJOR		195
#define NVIDIA_MODESET_MINOR	254
#define NVIDIA_CONTROL_MINOR	255
#define NVIDIA_GPUS		32

struct gpu {
	struct pci_dev *pdev;
	void __iomem *bar0;
	bool persistent;	/* it stays started without users */
	bool started;
	bool suspended_by_service;

	/* These belong to nvidia_nodes.c. */
	unsigned int minor, users;
};

/* nvidia_gpu.c */
void tell_model(struct pci_dev *pdev, enum backdoor_command command, u16 argument);
u32 ask_model(struct pci_dev *pdev, enum backdoor_word word);
bool unreadable(u32 value);
int refuse(struct pci_dev *pdev, int error, const char *cause);
const char *find_objection(void __iomem *bar0);
void report_start(struct pci_dev *pdev, const char *event);
int gpu_start(struct gpu *gpu, const char *event);
void gpu_stop(struct gpu *gpu);

/* nvidia_nodes.c */
int nodes_init(void);
void nodes_exit(void);
bool nodes_have_gpu(void);
void nodes_add(struct gpu *gpu);
void nodes_remove(struct gpu *gpu);
void nodes_for_each(void (*act)(struct gpu *gpu));

/* nvidia_sleep.c */
extern const struct dev_pm_ops standin_pm;
void service_suspend(struct gpu *gpu);
void service_hibernate(struct gpu *gpu);
void service_resume(struct gpu *gpu);

/* nvidia_proc.c */
int proc_init(void);
void proc_exit(void);
void proc_add(struct gpu *gpu);
void proc_remove_gpu(struct gpu *gpu);

/* Exported by nvidia.ko: an open and a close of the card with that minor number. */
int nvidia_gpu_get(unsigned int minor);
void nvidia_gpu_put(unsigned int minor);

/* Exported by nvidia-modeset.ko, which only passes them on. */
int nvkms_gpu_get(unsigned int minor);
void nvkms_gpu_put(unsigned int minor);

#endif
