// SPDX-License-Identifier: GPL-2.0-only
/*
 * The display driver that a real card has in its ROM, for the guest's UEFI firmware. It
 * announces a framebuffer at the start of the first card's BAR1, so that Linux's own efifb
 * puts the console there. The layouts are those of the UEFI specification.
 */
#include <linux/pci_regs.h>
#include <sys/io.h>

#define CONFIG_ADDRESS		0xcf8
#define CONFIG_DATA		0xcfc
#define CONFIG_ENABLE		0x80000000U
#define DEVICE(bus, slot)	((bus) << 16 | (slot) << 11)
#define CARD			DEVICE(1, 0)
#define CARDS_PORT		DEVICE(0, 2)

/* Just enough for plymouth's prompt, since every pixel is a message to the simulated card. */
#define WIDTH			384
#define HEIGHT			200
#define BYTES_PER_PIXEL		4
#define BLUE_GREEN_RED		1

#define EFI_UNSUPPORTED		0x8000000000000003
#define EFI_NATIVE_INTERFACE	0
#define EFI_BY_PROTOCOL		2
#define MAX_SCREENS		4

struct guid {
	unsigned int time_low;
	unsigned short time_middle, time_high;
	unsigned char rest[8];
};

struct boot_services {
	char before[128];
	unsigned long (*install_protocol)(void **handle, struct guid *protocol, int kind,
					  void *interface);
	void *reinstall_protocol;
	unsigned long (*uninstall_protocol)(void *handle, struct guid *protocol, void *interface);
	unsigned long (*handle_protocol)(void *handle, struct guid *protocol, void **interface);
	void *reserved, *register_notify;
	unsigned long (*locate_handle)(int how, struct guid *protocol, void *key,
				       unsigned long *size, void **handles);
};

struct system_table {
	char before[96];
	struct boot_services *boot_services;
};

struct mode_information {
	unsigned int version, width, height, pixel_format, masks[4], pixels_per_line;
};

struct mode {
	unsigned int count, current;
	struct mode_information *information;
	unsigned long information_size, base, size;
};

struct graphics_output {
	unsigned long (*query_mode)(void);
	unsigned long (*set_mode)(void);
	unsigned long (*copy_block)(void);
	struct mode *mode;
};

static struct guid graphics_output_guid = {
	0x9042a9de, 0x23dc, 0x4a38, { 0x96, 0xfb, 0x7a, 0xde, 0xd0, 0x80, 0x51, 0x6a },
};

static struct mode_information information = {
	.width = WIDTH, .height = HEIGHT, .pixel_format = BLUE_GREEN_RED, .pixels_per_line = WIDTH,
};

static struct mode mode = {
	.count = 1,
	.information_size = sizeof(information),
	.size = WIDTH * HEIGHT * BYTES_PER_PIXEL,
};

static struct graphics_output output = {};

/* Nothing here needs relocating, but firmware moves only a program that has such a table. */
__asm__(".pushsection .reloc, \"a\"; .balign 4096; .long 0x1000, 12, 0; .popsection");

static unsigned int read_config(unsigned int device, unsigned int offset)
{
	outl(CONFIG_ENABLE | device | offset, CONFIG_ADDRESS);
	return inl(CONFIG_DATA);
}

static void decode_memory(unsigned int device)
{
	outw(read_config(device, PCI_COMMAND) | PCI_COMMAND_MEMORY, CONFIG_DATA);
}

static unsigned long unsupported(void)
{
	return EFI_UNSUPPORTED;
}

/* OVMF has already lit any display that it knows, and Linux would put its console there. */
static void hide_other_screens(struct boot_services *services)
{
	void *handles[MAX_SCREENS], *screen;
	unsigned long size = sizeof(handles);

	if (services->locate_handle(EFI_BY_PROTOCOL, &graphics_output_guid, 0, &size, handles))
		return;
	for (unsigned long i = 0; i < size / sizeof(*handles); i++)
		if (!services->handle_protocol(handles[i], &graphics_output_guid, &screen))
			services->uninstall_protocol(handles[i], &graphics_output_guid, screen);
}

unsigned long efi_main(void *image, struct system_table *system)
{
	unsigned long bar = read_config(CARD, PCI_BASE_ADDRESS_1);

	if (bar & PCI_BASE_ADDRESS_MEM_TYPE_64)
		bar |= (unsigned long)read_config(CARD, PCI_BASE_ADDRESS_2) << 32;
	decode_memory(CARDS_PORT);
	decode_memory(CARD);

	hide_other_screens(system->boot_services);
	mode.base = bar & PCI_BASE_ADDRESS_MEM_MASK;
	mode.information = &information;
	output.query_mode = unsupported;
	output.set_mode = unsupported;
	output.copy_block = unsupported;
	output.mode = &mode;
	return system->boot_services->install_protocol(&image, &graphics_output_guid,
						       EFI_NATIVE_INTERFACE, &output);
}
