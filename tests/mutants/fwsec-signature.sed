# SPDX-License-Identifier: GPL-2.0-only
# Take the signature before the right one.
s/V3_SIZE + index \* TCU_RSA3K_SIZE/V3_SIZE + (index - 1) * TCU_RSA3K_SIZE/
