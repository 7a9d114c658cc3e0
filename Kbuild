# SPDX-License-Identifier: GPL-2.0-only

obj-m := tcunlock.o

# By layer, top down. Each knows only those below it.
tcunlock-y := $(addprefix module/, \
	main.o sweep.o sleep.o sysfs.o card.o turns.o state.o quarantine.o guard.o settings.o \
	$(addprefix unlock/, unlock.o preflight.o buffers.o supply.o files.o digest.o report.o \
		wait.o) \
	$(addprefix hw/, rate.o snapshot.o profile.o falcon_dma.o falcon_pio.o falcon.o \
		gpu.o dma.o image.o pci.o config.o) \
	$(addprefix logic/, container.o fwsec.o layout.o marker.o models.o pins.o \
		result.o rom_bit.o rom_chain.o targets.o))

ccflags-y := -I$(src)/module -D'pr_fmt(fmt)=KBUILD_MODNAME ": " fmt'
ccflags-y += -DTCU_VERSION='$(shell sed -n 's/^PACKAGE_VERSION=//p' $(src)/dkms.conf)'

# Probed, not judged by version, because distributions backport. See module/hw/compat.h.
ccflags-y += $(shell grep -qs 'pm_runtime_get_if_active.*bool' \
	$(srctree)/include/linux/pm_runtime.h && echo -DHAVE_PM_IGNORE_USAGE_ARGUMENT)
ccflags-y += $(shell grep -qs 'char.*driver_override;' \
	$(srctree)/include/linux/pci.h && echo -DHAVE_PCI_DRIVER_OVERRIDE)
