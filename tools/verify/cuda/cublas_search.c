// SPDX-License-Identifier: GPL-2.0-only
/* Lists the copies of cuBLAS in Python environments, on the loader's path and in toolkits. */
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cublas_search.h"
#include "lib/output.h"
#include "logic/portable.h"
#include "trust.h"

#define NEWEST_VERSION	13
#define OLDEST_VERSION	11

/* These two are below a Python environment or prefix. */
#define PACKAGES	"/lib{,64}/python3*/{site,dist}-packages"
#define WHEELS		PACKAGES "/{nvidia/cu13,nvidia/cublas,torch}/lib"

#define TOOLKIT		"/{lib64,lib}"
#define VENV		"/{.venv,venv}"
#define COMFYUI		"/[Cc]omfy*{,/ComfyUI}" VENV
#define CONDAS		"/{{ana,mini}conda*,{mini,mamba}forge*,{,.}conda,micromamba," \
			".local/share/mamba}{,/envs/*}"

/*
 * The active environment comes first: its cuBLAS is the one that the owner's work
 * uses. The current folder is not searched, since it may be anybody's.
 */
static const struct place {
	enum { IN_VARIABLE, ON_LOADER_PATH, UNDER_ROOT } kind;
	const char *variable;
	const char *pattern;
} places[] = {
	{ IN_VARIABLE, "VIRTUAL_ENV", WHEELS },
	{ IN_VARIABLE, "CONDA_PREFIX", WHEELS },
	{ IN_VARIABLE, "CONDA_PREFIX", "/lib" },
	{ ON_LOADER_PATH, NULL, NULL },
	{ IN_VARIABLE, "CUDA_HOME", TOOLKIT },
	{ IN_VARIABLE, "CUDA_PATH", TOOLKIT },
	{ UNDER_ROOT, NULL, "/{usr/local/cuda*,opt/cuda}" TOOLKIT },
	{ IN_VARIABLE, "HOME", "/.local" WHEELS },
	{ UNDER_ROOT, NULL, "/usr{/local,}" WHEELS },
	{ IN_VARIABLE, "HOME", "{,/*}" COMFYUI WHEELS },
	{ IN_VARIABLE, "HOME", CONDAS WHEELS },
	{ IN_VARIABLE, "HOME", CONDAS "/lib" },
	{ IN_VARIABLE, "HOME", "{" VENV ",/.virtualenvs/*,/.pyenv/versions/*}" WHEELS },
	{ UNDER_ROOT, NULL, "/opt{" COMFYUI "," CONDAS "}" WHEELS },
	{ UNDER_ROOT, NULL, "/opt" CONDAS "/lib" },
};

void cublas_named(struct candidates *candidates, const char *named)
{
	char *resolved __free(text) = realpath(named, NULL);
	struct stat st;
	int version;

	if (!resolved || stat(resolved, &st))
		die("--cublas %s: %m", named);
	candidates->are_named = true;
	if (S_ISREG(st.st_mode)) {
		words_add_once(&candidates->paths, resolved);
		return;
	}

	for (version = NEWEST_VERSION; version >= OLDEST_VERSION; version--) {
		char *path __free(text) = xasprintf("%s/libcublas.so.%d", resolved, version);

		if (!access(path, F_OK))
			words_add_once(&candidates->paths, path);
	}
	if (!candidates->paths.count)
		die("--cublas %s: not a library, nor a folder with libcublas.so.%d to .%d", named,
		    OLDEST_VERSION, NEWEST_VERSION);
}

static char *quote_for_glob(const char *text)
{
	char *quoted = xmalloc(2 * strlen(text) + 1), *end = quoted;

	for (; *text; text++) {
		if (strchr("\\*?[]{},", *text))
			*end++ = '\\';
		*end++ = *text;
	}
	*end = '\0';
	return quoted;
}

static void add_matches(struct candidates *candidates, const char *base, const char *folders,
			int version)
{
	char *quoted __free(text) = quote_for_glob(base);
	char *pattern __free(text) = xasprintf("%s%s/libcublas.so.%d", quoted, folders, version);
	glob_t found = {};
	size_t i;

	glob(pattern, GLOB_BRACE, NULL, &found);
	for (i = 0; i < found.gl_pathc; i++) {
		char *path __free(text) = trusted_path(found.gl_pathv[i]);

		if (path)
			words_add_once(&candidates->paths, path);
		else if (errno == EPERM)
			caution("as root, ignoring %s without --cublas: a user can write to it",
				found.gl_pathv[i]);
	}
	globfree(&found);
}

void cublas_search(struct candidates *candidates, const char *root, int newest)
{
	const struct place *place;
	int version;

	for (place = places; place < places + ARRAY_SIZE(places); place++) {
		const char *base = place->kind == IN_VARIABLE ? getenv(place->variable) : root;

		for (version = NEWEST_VERSION; version >= OLDEST_VERSION; version--) {
			if (version > newest || !base || !*base)
				continue;
			if (place->kind == ON_LOADER_PATH)
				words_add(&candidates->paths, "libcublas.so.%d", version);
			else
				add_matches(candidates, base, place->pattern, version);
		}
	}
}
