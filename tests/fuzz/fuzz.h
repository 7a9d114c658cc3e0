/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A target states what must be true of one parser, whatever it is given. It is
 * linked with libfuzzer.c for `make fuzz`, and with replay.c for `make test`.
 */
#ifndef FUZZ_H
#define FUZZ_H

#include <assert.h>

#include "lib/alloc.h"
#include "logic/portable.h"

#ifdef NDEBUG
#error "the targets are made of assertions"
#endif

/* Aborts if a property does not hold. Returns whether the parser accepted @input. */
bool fuzz_target(struct tcu_bytes input);

/* Of exactly that size, so that the sanitizer sees any access beyond it. */
static inline u8 *duplicate(struct tcu_bytes bytes)
{
	return memcpy(xmalloc(bytes.size), bytes.data, bytes.size);
}

#endif
