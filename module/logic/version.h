/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_VERSION_H
#define TCU_VERSION_H

#define TCU_VERSION	"0.1.0"

#endif
