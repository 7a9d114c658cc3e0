#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# dracut's init sources its hooks, and the script uses exit.
/usr/lib/tcunlock/hold || :
