// SPDX-License-Identifier: GPL-2.0-only
#include "boot_guard.h"
#include "lib/address.h"
#include "lib/efi.h"
#include "lib/output.h"
#include "lib/words.h"
#include "logic/marker.h"
#include "rules/boot_watch.h"

#define MARKER	TCU_EFI_MARKER "-" TCU_EFI_VENDOR
#define WAKE	TCU_EFI_WAKE_MARKER "-" TCU_EFI_VENDOR
#define TICKET	TCU_EFI_TICKET "-" TCU_EFI_VENDOR

/* The loader's file has no words of its own, so it gets these, like one of the module's markers. */
#define NEVER_UP	"never-came-up"

void guard_read(struct guard *guard)
{
	struct blob value;

	*guard = (struct guard){ .available = efi_has_variables() };
	if (!efi_read(&value, MARKER)) {
		guard->marker = must(strndup((char *)value.data, value.size));
		blob_free(&value);
	} else if (boot_never_came_up()) {
		guard->marker = xstrdup("state=" NEVER_UP);
	}
	if (!efi_read(&value, TICKET)) {
		guard->has_ticket = true;
		blob_free(&value);
	}
}

void guard_look_closer(struct guard *guard)
{
	struct blob value;

	if (guard->marker || !guard->available || efi_read_unlisted(&value, MARKER))
		return;
	guard->marker = must(strndup((char *)value.data, value.size));
	blob_free(&value);
}

bool guard_has_wake_marker(const struct guard *guard)
{
	struct blob value;

	if (!guard->available || efi_read_unlisted(&value, WAKE))
		return false;
	blob_free(&value);
	return true;
}

static const char unknown[] = "unknown";

static const char *field(const struct words *fields, const char *key)
{
	const char *word;

	for_each_word(word, fields)
		if (value_of(word, key))
			return value_of(word, key);
	return unknown;
}

char *guard_field(const struct guard *guard, const char *key)
{
	struct words fields __free(words) = {};

	words_cut(&fields, guard->marker, "\n ");
	return field(&fields, key) == unknown ? NULL : xstrdup(field(&fields, key));
}

char *guard_card(const struct guard *guard)
{
	struct words fields __free(words) = {};
	struct tcu_address location;
	char address[ADDRESS_SIZE];

	words_cut(&fields, guard->marker, "\n ");
	if (words_has(&fields, TCU_MARKER_OTHERS) ||
	    !address_parse(&location, field(&fields, "card")))
		return NULL;
	return xstrdup(address_format(&location, address));
}

char *guard_explain(const struct guard *guard)
{
	struct words fields __free(words) = {};

	words_cut(&fields, guard->marker, "\n ");
	if (!strcmp(field(&fields, "state"), NEVER_UP))
		return xstrdup("A boot that was to unlock hung or lost power before it was up.");
	if (words_has(&fields, TCU_MARKER_OTHERS))
		return xasprintf("A boot hung or lost power while tcunlock %s had %s, and others.",
				 field(&fields, "version"), field(&fields, "card"));
	if (!strcmp(field(&fields, "state"), TCU_MARKER_RUNNING))
		return xasprintf("A boot hung or lost power while tcunlock %s had %s, at step %s.",
				 field(&fields, "version"), field(&fields, "card"),
				 field(&fields, "step"));
	if (!strcmp(field(&fields, "state"), TCU_MARKER_POWER_OFF))
		return xasprintf("%s needed a power-off after tcunlock %s failed at step %s [%s].",
				 field(&fields, "card"), field(&fields, "version"),
				 field(&fields, "step"), field(&fields, "reason"));
	return xstrdup("Its marker is in a form that this tool does not know.");
}

static bool succeeded(int err, const char *name)
{
	if (err)
		complain("cannot change the EFI variable %s: %s", name, strerror(-err));
	return !err;
}

/* Even one that we have not seen, unless the variables are read-only. */
bool guard_clear_marker(const struct guard *guard)
{
	int err = boot_never_came_up() ? boot_watch_clear() : 0;

	if (err) {
		complain("cannot reset the guard's file in /etc: %s", strerror(-err));
		return false;
	}
	err = guard->available ? efi_remove(MARKER) : 0;
	if (!err && guard->available)
		return succeeded(efi_remove(WAKE), WAKE);
	return (err == -EROFS && !guard->marker) || succeeded(err, MARKER);
}

bool guard_set_ticket(const struct guard *guard, bool wanted)
{
	if (wanted)
		return succeeded(efi_write(TICKET, "1\n"), TICKET);
	return !guard->has_ticket || succeeded(efi_remove(TICKET), TICKET);
}
