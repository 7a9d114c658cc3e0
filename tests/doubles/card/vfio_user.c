// SPDX-License-Identifier: GPL-2.0-only
/* The protocol is in QEMU's docs/interop/vfio-user.rst, and borrows the kernel's structures. */
#include <linux/vfio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "bus/card.h"
#include "vfio_user.h"

#define FLAG_REPLY	BIT(0)
#define FLAG_NO_REPLY	BIT(4)

enum command {
	CMD_VERSION = 1,
	CMD_DMA_MAP = 2,
	CMD_DMA_UNMAP = 3,
	CMD_DEVICE_INFO = 4,
	CMD_REGION_INFO = 5,
	CMD_IRQ_INFO = 7,
	CMD_SET_IRQS = 8,
	CMD_READ = 9,
	CMD_WRITE = 10,
	CMD_RESET = 13,
};

struct header {
	u16 id, command;
	u32 size, flags, error;
};

struct dma_map {
	u32 argsz, flags;
	u64 file_offset, address, size;
};

struct dma_unmap {
	u32 argsz, flags;
	u64 address, size;
};

struct access {
	u64 offset;
	u32 region, size;
};

/* A request is turned into its reply where it lies. */
struct message {
	struct header header;
	union {
		struct {
			u16 major, minor;
		} version;
		struct dma_map map;
		struct dma_unmap unmap;
		struct vfio_device_info device;
		struct vfio_region_info region;
		struct vfio_irq_info irq;
		struct {
			struct access access;
			u8 data[CONFIG_SIZE];
		};
		u8 body[sizeof(struct access) + CONFIG_SIZE];
	};
};

/* No request that is served here has more than one descriptor; the kernel closes any others. */
static bool receive_header(int socket, struct header *header, int *fd)
{
	union {
		struct cmsghdr rights;
		char room[CMSG_LEN(sizeof(*fd))];
	} control;
	struct iovec vector = { header, sizeof(*header) };
	struct msghdr received = {
		.msg_iov = &vector,
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = sizeof(control.room),
	};

	if (recvmsg(socket, &received, MSG_WAITALL) != sizeof(*header))
		return false;
	if (received.msg_controllen)
		memcpy(fd, CMSG_DATA(&control.rights), sizeof(*fd));
	return true;
}

/*
 * Only the guest's RAM comes with a file. That has no gap where the machine's memory has one, just
 * below 4 GiB. The first maps show where, since no IOMMU is on yet.
 */
static void map(struct vfio_user *server, const struct dma_map *map, int fd)
{
	u64 physical = map->file_offset;

	if (fd < 0)
		return;
	if (server->ram < 0)
		server->ram = dup(fd);
	if (map->address == DMA_LIMIT && !server->high_ram_offset)
		server->high_ram_offset = map->file_offset;

	if (server->high_ram_offset && physical >= server->high_ram_offset)
		physical += DMA_LIMIT - server->high_ram_offset;
	iommu_map(&server->iommu, map->address, map->size, physical);
}

bool vfio_user_read_ram(const struct vfio_user *server, u64 physical, void *to, size_t size)
{
	if (physical >= DMA_LIMIT)
		physical -= DMA_LIMIT - server->high_ram_offset;
	return pread(server->ram, to, size, (off_t)physical) == (ssize_t)size;
}

static void unmap(struct vfio_user *server, const struct dma_unmap *unmap)
{
	if (unmap->flags & VFIO_DMA_UNMAP_FLAG_ALL)
		iommu_unmap(&server->iommu, 0, ~0ULL);
	else
		iommu_unmap(&server->iommu, unmap->address, unmap->size);
}

/* Returns the size of the reply's body, or -1 for a request that makes no sense. */
static ssize_t answer(struct vfio_user *server, struct message *message, int fd)
{
	const struct access *access = &message->access;
	struct regions *regions = &server->regions;

	switch (message->header.command) {
	case CMD_VERSION:
		return sizeof(message->version);
	case CMD_DMA_MAP:
		map(server, &message->map, fd);
		return 0;
	case CMD_DMA_UNMAP:
		unmap(server, &message->unmap);
		return sizeof(message->unmap);
	case CMD_DEVICE_INFO:
		message->device.flags = VFIO_DEVICE_FLAGS_PCI | VFIO_DEVICE_FLAGS_RESET;
		message->device.num_regions = VFIO_PCI_NUM_REGIONS;
		message->device.num_irqs = VFIO_PCI_NUM_IRQS;
		return offsetof(struct vfio_device_info, cap_offset);
	case CMD_REGION_INFO:
		message->region.flags = VFIO_REGION_INFO_FLAG_READ | VFIO_REGION_INFO_FLAG_WRITE;
		message->region.size = region_size(regions, message->region.index);
		return sizeof(message->region);
	case CMD_IRQ_INFO:
		/* QEMU may set up any kind of interrupt. The card never raises one. */
		message->irq.flags = VFIO_IRQ_INFO_EVENTFD;
		message->irq.count = 1;
		return sizeof(message->irq);
	case CMD_SET_IRQS:
		return 0;
	case CMD_READ:
		if (!region_read(regions, access->region, access->offset, message->data,
				 access->size))
			return -1;
		return (ssize_t)sizeof(*access) + access->size;
	case CMD_WRITE:
		if (!region_write(regions, access->region, access->offset, message->data,
				  access->size))
			return -1;
		return sizeof(*access);
	case CMD_RESET:
		card_reset(regions->card);
		return 0;
	default:
		return -1;
	}
}

static enum served serve_body(struct vfio_user *server, int socket, struct message *message, int fd)
{
	struct header *header = &message->header;
	ssize_t size = (ssize_t)header->size - (ssize_t)sizeof(*header);

	if (size < 0 || header->size > sizeof(*message))
		return BAD_MESSAGE;
	if (size && recv(socket, message->body, size, MSG_WAITALL) != size)
		return SOCKET_CLOSED;

	size = answer(server, message, fd);
	if (size < 0)
		return BAD_MESSAGE;
	if (header->flags & FLAG_NO_REPLY)
		return SERVED;

	header->size = sizeof(*header) + size;
	header->flags = FLAG_REPLY;
	return send(socket, message, header->size, MSG_NOSIGNAL) < 0 ? SOCKET_CLOSED : SERVED;
}

enum served vfio_user_serve(struct vfio_user *server, int socket)
{
	struct message message = {};
	enum served result;
	int fd = -1;

	if (!receive_header(socket, &message.header, &fd))
		return SOCKET_CLOSED;
	result = serve_body(server, socket, &message, fd);
	if (fd >= 0)
		close(fd);
	return result;
}

void vfio_user_init(struct vfio_user *server, struct card *card)
{
	*server = (struct vfio_user){ .regions.card = card, .ram = -1 };
}
