/* SPDX-License-Identifier: GPL-2.0-only */
/* Where runs are remembered, so that a user finds the same ones with and without sudo. */
#ifndef STATE_FOLDER_H
#define STATE_FOLDER_H

#include <sys/types.h>

#define LAST_RUN_FILE	"last.json"

/* The last run in which a card gave wrong results. A good run leaves it alone. */
#define WRONG_RUN_FILE	"wrong.json"

/*
 * Where the state file @name lies for the user whose home folder is @home, as a
 * new string. NULL if there is neither a @home nor an XDG_STATE_HOME.
 */
char *state_path(const char *home, const char *name);

struct state_folder {
	char *path;			/* ends with a slash */
	uid_t uid;
	gid_t gid;
};

/* Under sudo the invoking user's and then root's; otherwise one. Ends with an empty row. */
const struct state_folder *state_folders(void);

/* Between these two, files are opened and made as the folder's user. */
void state_folder_enter(const struct state_folder *folder);
void state_folder_leave(void);

#endif
