/* SPDX-License-Identifier: GPL-2.0-only */
/* The owner's side of the boot guard, whose marker the module keeps. */
#ifndef BOOT_GUARD_H
#define BOOT_GUARD_H

#include <stdbool.h>

struct guard {
	bool available;		/* there are EFI variables */
	bool has_ticket;	/* for a trial that is still to come */
	char *marker;		/* NULL unless the guard has tripped */
};

void guard_read(struct guard *guard);

/* As root: also find a marker that the module has left in this boot, which efivarfs hides. */
void guard_look_closer(struct guard *guard);

/* As root: whether the marker of the wakes is there, from this boot or an earlier one. */
bool guard_has_wake_marker(const struct guard *guard);

/* The value of that key in the marker, or NULL. The caller frees it. */
char *guard_field(const struct guard *guard, const char *key);

/* The address of the card that the marker blames, or NULL. The caller frees it. */
char *guard_card(const struct guard *guard);

/* What the marker says has happened, as a sentence. The caller frees it. */
char *guard_explain(const struct guard *guard);

/* Both complain and return false on failure. */
bool guard_clear_marker(const struct guard *guard);
bool guard_set_ticket(const struct guard *guard, bool wanted);

#endif
