// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock firmware list */
#include "profiles.h"

int list_command(const struct options *options)
{
	struct profiles profiles;
	int status;

	profiles_read(&profiles, options);
	status = profiles_report(&profiles, options->json ? json_object() : NULL);
	profiles_free(&profiles);
	return status;
}
