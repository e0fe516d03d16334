// SPDX-License-Identifier: GPL-2.0
/* Tables that the servers with a ring share. */
#include "platform/intel/ring.h"

const struct pmubox_filter pmubox_qpi_filters[] = {
	{ 0xff, 0x38, U64_MAX },
	{}
};
