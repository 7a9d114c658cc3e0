/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the settings are read and the boot guard keeps its file. Only a bundle changes these. */
#ifndef OWN_FILES_H
#define OWN_FILES_H

#define SETTINGS_FOLDER	"/etc/modprobe.d"
#define SETTINGS_NAME	"tcunlock.conf"
#define SETTINGS_PATH	SETTINGS_FOLDER "/" SETTINGS_NAME
#define LEDGER_FOLDER	"/etc/tcunlock"

extern const char *settings_path;
extern const char *watch_folder;

#endif
