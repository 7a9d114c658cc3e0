# SPDX-License-Identifier: GPL-2.0-only
# Count the Booter's signatures the way FWSEC's are counted.
s/index = booter->signature_count - 1 - version;/index = version;/
