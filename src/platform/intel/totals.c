// SPDX-License-Identifier: GPL-2.0
/* Socket events that several families share. */
#include "platform/intel/totals.h"

const struct pmubox_named_event pmubox_classic_memory_totals[] = { CLASSIC_DRAM, {} };

const struct pmubox_named_event pmubox_llc_totals[] = {
	CORE_REQUESTS, CORE_READS, LLC_CLOCK("event=0x01"),
	{}
};

/* Intel's UNC_IIO_DATA_REQ_OF_CPU.MEM_READ and .MEM_WRITE, on all ports. */
const struct pmubox_named_event pmubox_pcie_totals[] =
	PCIE_TOTALS("event=0x83,umask=0x04,ch_mask=0xff,fc_mask=0x07",
		    "event=0x83,umask=0x01,ch_mask=0xff,fc_mask=0x07");

/* Nine of what Intel's events call flits carry 64 bytes. A link has 2.5 in a cycle. */
#define FLIT_BYTES	"7.111111111111111"
#define CYCLE_BYTES	"17.77777777777778"

/* Intel's UNC_UPI_TxL_FLITS and RxL_FLITS: .ALL_DATA, and that with .NON_DATA. */
const struct pmubox_named_event pmubox_upi_totals[] = {
	LINK_SENT("event=0x02,umask=0x0f", FLIT_BYTES),
	LINK_RECEIVED("event=0x03,umask=0x0f", FLIT_BYTES),
	LINK_BUSY("transmit", "sent", "event=0x02,umask=0x9f", FLIT_BYTES),
	LINK_BUSY("receive", "received", "event=0x03,umask=0x9f", FLIT_BYTES),
	LINK_PEAK("event=0x01", CYCLE_BYTES),
	{}
};
