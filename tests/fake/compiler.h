/* SPDX-License-Identifier: GPL-2.0-only */
/* Attributes, under the kernel's names where it has one. */
#ifndef FAKE_COMPILER_H
#define FAKE_COMPILER_H

#define __noreturn		__attribute__((noreturn))
#define __printf(text, first)	__attribute__((format(printf, text, first)))
#define __constructor		__attribute__((constructor))

/* Everything else in a library is hidden. */
#define EXPORT			__attribute__((visibility("default")))

#endif
