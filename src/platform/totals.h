/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Named events of the socket PMUs. A name means the same on every CPU that has it,
 * and the command computes its metrics from these names alone.
 *
 * The macros stand for rows of a table; checkpatch ignores: COMPLEX_MACRO,MACRO_ARG_REUSE
 */
#ifndef PMUBOX_TOTALS_H
#define PMUBOX_TOTALS_H

#include <pmubox/type.h>

#define COUNT_TOTAL(name, terms, text)		{ name, terms, NULL, NULL, text }
#define BYTES_TOTAL(name, terms, size, text)	{ name, terms, size, "bytes", text }

#define MEMORY_BYTES_OF(size, read, write) \
	BYTES_TOTAL("memory_read_bytes", read, size, "Data read from memory"), \
	BYTES_TOTAL("memory_write_bytes", write, size, "Data written to memory")
#define MEMORY_BYTES(read, write)	MEMORY_BYTES_OF("64", read, write)
#define MEMORY_TOTALS(read, write)	{ MEMORY_BYTES(read, write), {} }

#define LLC_REQUESTS(lookups, misses) \
	COUNT_TOTAL("llc_lookups", lookups, \
		    "Requests from the cores to the last-level cache"), \
	COUNT_TOTAL("llc_misses", misses, \
		    "Requests from the cores that missed the last-level cache")
#define LLC_TOTALS(lookups, misses)	{ LLC_REQUESTS(lookups, misses), {} }

/* The links between sockets. These keep the name of UPI where they are QPI. */
#define LINK_SENT(terms, size) \
	BYTES_TOTAL("upi_transmit_bytes", terms, size, "Data sent to other sockets")
#define LINK_RECEIVED(terms, size) \
	BYTES_TOTAL("upi_receive_bytes", terms, size, "Data received from other sockets")
#define LINK_BUSY(direction, verb, terms, size) \
	BYTES_TOTAL("upi_" direction "_busy_bytes", terms, size, \
		    "The room taken by the data, headers and credits that were " verb)
#define LINK_PEAK(terms, size) \
	BYTES_TOTAL("upi_peak_bytes", terms, size, \
		    "Data that the links could have carried in one direction")

#define PCIE_BYTES(size, read, write) \
	BYTES_TOTAL("pcie_read_bytes", read, size, "Data that devices read from memory"), \
	BYTES_TOTAL("pcie_write_bytes", write, size, "Data that devices wrote to memory")
#define PCIE_TOTALS(read, write)	{ PCIE_BYTES("4", read, write), {} }

#endif
