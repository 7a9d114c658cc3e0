// SPDX-License-Identifier: GPL-2.0-only
/* Two suspends within one announced hibernation. No PM notifier runs between them. */
#include <err.h>
#include <fcntl.h>
#include <linux/suspend_ioctls.h>
#include <sys/ioctl.h>

int main(void)
{
	int snapshot = open("/dev/snapshot", O_RDONLY);

	if (snapshot < 0 || ioctl(snapshot, SNAPSHOT_FREEZE))
		err(1, "/dev/snapshot");
	for (int i = 0; i < 2; i++)
		if (ioctl(snapshot, SNAPSHOT_S2RAM))
			err(1, "suspend");
	return 0;
}
