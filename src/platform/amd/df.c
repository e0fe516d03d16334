// SPDX-License-Identifier: GPL-2.0
/*
 * The data fabric. The upper bits of an event code choose one of its ports: a memory
 * channel, a link or an I/O stack. So a total takes a counter for each port. The ports'
 * numbers are known only for EPYC.
 *
 * The macros stand for rows of a table, and so all take the same arguments.
 * checkpatch ignores: COMPLEX_MACRO,MACRO_ARG_REUSE,MACRO_ARG_UNUSED
 */
#include "lib/flags.h"
#include "platform/amd/df.h"
#include "platform/rows.h"
#include "platform/totals.h"

#define ZEN1_EVENT	(GENMASK_ULL(7, 0) | GENMASK_ULL(35, 32) | GENMASK_ULL(60, 59))
#define ZEN1_UMASK	GENMASK_ULL(15, 8)
#define ZEN4_EVENT	(GENMASK_ULL(7, 0) | GENMASK_ULL(37, 32))
#define ZEN4_UMASK	(GENMASK_ULL(15, 8) | GENMASK_ULL(27, 24))
#define SUM		GENMASK_ULL(51, 48)

/* Named events use the fields "_ext", since PCP takes only the first bit range of a field. */
static const struct pmubox_format zen1_formats[] = {
	{ "event", ZEN1_EVENT }, FIELD("event_ext", 32, 35), { "umask", ZEN1_UMASK },
	{ "sum", SUM },
	{}
};

static const struct pmubox_format zen4_formats[] = {
	{ "event", ZEN4_EVENT }, FIELD("event_ext", 32, 37), { "umask", ZEN4_UMASK },
	FIELD("umask_ext", 24, 27), { "sum", SUM },
	{}
};

/* Lists of ports: each one's number, and the upper and lower part of its event code. */
#define NAPLES_CHANNELS(row, how) row(0, 0x0, 0x07, how), row(1, 0x0, 0x47, how)
#define ROME_CHANNELS(row, how) \
	NAPLES_CHANNELS(row, how), row(2, 0x0, 0x87, how), row(3, 0x0, 0xc7, how), \
	row(4, 0x1, 0x07, how), row(5, 0x1, 0x47, how), row(6, 0x1, 0x87, how), \
	row(7, 0x1, 0xc7, how)
#define ROME_LINKS(row, how) \
	row(0, 0x7, 0xc7, how), row(1, 0x8, 0x07, how), row(2, 0x8, 0x47, how), \
	row(3, 0x8, 0x87, how)
#define GENOA_CHANNELS(row, how) \
	row(0, 0x0, 0x1f, how), row(1, 0x0, 0x5f, how), row(2, 0x0, 0x9f, how), \
	row(3, 0x0, 0xdf, how), row(4, 0x1, 0x1f, how), row(5, 0x1, 0x5f, how), \
	row(6, 0x1, 0x9f, how), row(7, 0x1, 0xdf, how), row(8, 0x2, 0x1f, how), \
	row(9, 0x2, 0x5f, how), row(10, 0x2, 0x9f, how), row(11, 0x2, 0xdf, how)
#define GENOA_STACKS(row, how) \
	row(0, 0x8, 0x1f, how), row(1, 0x8, 0x5f, how), row(2, 0x8, 0x9f, how), \
	row(3, 0x8, 0xdf, how)
#define GENOA_LINKS(row, how) \
	row(0, 0xb, 0x5f, how), row(1, 0xb, 0x9f, how), row(2, 0xb, 0xdf, how), \
	row(3, 0xc, 0x1f, how), row(4, 0xc, 0x5f, how), row(5, 0xc, 0x9f, how), \
	row(6, 0xc, 0xdf, how), row(7, 0xd, 0x1f, how)
#define TURIN_STACKS(row, how) \
	GENOA_STACKS(row, how), row(4, 0x9, 0x1f, how), row(5, 0x9, 0x5f, how), \
	row(6, 0x9, 0x9f, how), row(7, 0x9, 0xdf, how)
#define TURIN_LINKS(row, how) \
	row(0, 0xd, 0x5f, how), row(1, 0xd, 0x9f, how), row(2, 0xd, 0xdf, how), \
	row(3, 0xe, 0x1f, how), row(4, 0xe, 0x5f, how), row(5, 0xe, 0x9f, how)

/* The values of the field "sum". The last two add up two unit masks on the port of "event". */
#define ALL_LINKS_OUT	1
#define ALL_LINKS_IN	2
#define ALL_DMA_READS	3
#define ALL_DMA_WRITES	4
#define PORT_READS	5
#define PORT_WRITES	6

#define TEXT_OF(number)	#number
#define SUM_TERM(sum)	"sum=" TEXT_OF(sum)

/* Zen 4 counts what is for this socket and what is for the other under two unit masks. */
#define LOCAL_READ	0x7fe
#define REMOTE_READ	0xbfe
#define ANY_READ	0xffe
#define LOCAL_WRITE	0x7ff
#define REMOTE_WRITE	0xbff
#define ANY_WRITE	0xfff

#define UMASK_BITS(umask) (((umask) & 0xffULL) << 8 | ((umask) & 0xf00ULL) << 16)
#define ADDEND(sum, high, low, umask) { sum, (u64)(high) << 32 | (low) | UMASK_BITS(umask) }
#define LINKS_OUT(port, high, low, umask)	ADDEND(ALL_LINKS_OUT, high, low, umask)
#define LINKS_IN(port, high, low, umask)	ADDEND(ALL_LINKS_IN, high, low, umask)
#define DMA_READS(port, high, low, umask)	ADDEND(ALL_DMA_READS, high, low, umask)
#define DMA_WRITES(port, high, low, umask)	ADDEND(ALL_DMA_WRITES, high, low, umask)

/* Up to Zen 3, perf's files call the fabric's traffic approximate. */
#define ROUGH_BYTES(name, terms, size, text) \
	{ name, terms, size, "bytes", "Roughly " text, .flags = PMUBOX_APPROXIMATE }

/* The command finds the ports by these names. */
#define PORT_TERMS(high, low, how)	"event=" #low ",event_ext=" #high "," how
#define PORT(name, high, low, how, text) \
	BYTES_TOTAL(name "_bytes", PORT_TERMS(high, low, how), "64", text)
#define CHANNEL(port, high, low, how) \
	ROUGH_BYTES("channel" #port "_bytes", PORT_TERMS(high, low, how), "64", \
		    "the data read from and written to memory channel " #port)
#define CHANNEL_READ(port, high, low, how) \
	PORT("channel" #port "_read", high, low, how, "Data read from memory channel " #port)
#define CHANNEL_WRITE(port, high, low, how) \
	PORT("channel" #port "_write", high, low, how, "Data written to memory channel " #port)
#define NARROW_LINK_OUT(port, high, low, how) \
	ROUGH_BYTES("link" #port "_transmit_bytes", PORT_TERMS(high, low, how), "32", \
		    "the data sent over link " #port)
#define LINK_OUT(port, high, low, how) \
	PORT("link" #port "_transmit", high, low, how, "Data sent over link " #port)
#define LINK_IN(port, high, low, how) \
	PORT("link" #port "_receive", high, low, how, "Data received over link " #port)
#define STACK_READ(port, high, low, how) \
	PORT("stack" #port "_read", high, low, how, \
	     "Data that the devices of I/O stack " #port " read from memory")
#define STACK_WRITE(port, high, low, how) \
	PORT("stack" #port "_write", high, low, how, \
	     "Data that the devices of I/O stack " #port " wrote to memory")

#define FABRIC_CLOCK \
	PLAIN_EVENT("clockticks", "event=0x80,event_ext=0x7,umask=0x01", \
		    "Clock cycles of the fabric")
#define TRANSMIT_TOTAL	LINK_SENT(SUM_TERM(ALL_LINKS_OUT), "64")
#define DMA_TOTALS	PCIE_BYTES("64", SUM_TERM(ALL_DMA_READS), SUM_TERM(ALL_DMA_WRITES))

#define DF \
	.name = "df", .ops = &pmubox_msr_ops, .scope = PMUBOX_SCOPE_FABRIC, .num_boxes = 1, \
	.event_ctl = 0xc0010240, .perf_ctr = 0xc0010241, .pair_ctr_ctl = true, \
	.perf_ctr_bits = 48, .enable = PMUBOX_ENABLE, .plain_ff = true, .sum_field = SUM
#define ZEN1_DF \
	DF, .num_counters = 4, .event_mask = ZEN1_EVENT | ZEN1_UMASK, .formats = zen1_formats
#define ZEN4_DF \
	DF, .cpuid_leaf = 0x80000022, .cpuid_counters = GENMASK_ULL(15, 10), .num_counters = 32, \
	.event_mask = ZEN4_EVENT | ZEN4_UMASK, .formats = zen4_formats

const struct pmubox_type pmubox_zen1_df = { ZEN1_DF };
const struct pmubox_type pmubox_zen4_df = { ZEN4_DF };

/* Its links also join the dies of one socket, and no source tells which those are. */
static const struct pmubox_named_event naples_events[] = {
	FABRIC_CLOCK, NAPLES_CHANNELS(CHANNEL, "umask=0x38"),
	{}
};

const struct pmubox_type pmubox_naples_df = { ZEN1_DF, .events = naples_events };

static const struct pmubox_named_event rome_events[] = {
	FABRIC_CLOCK, ROME_CHANNELS(CHANNEL, "umask=0x38"),
	ROME_LINKS(NARROW_LINK_OUT, "umask=0x02"),
	{}
};

/* Eight channels do not fit on four counters, so memory has no total. */
static const struct pmubox_named_event rome_totals[] = {
	ROUGH_BYTES("upi_transmit_bytes", SUM_TERM(ALL_LINKS_OUT), "32",
		    "the data sent to other sockets"),
	{}
};

static const struct pmubox_addend rome_addends[] = { ROME_LINKS(LINKS_OUT, 0x02), {} };

const struct pmubox_type pmubox_rome_df = {
	ZEN1_DF,
	.addends = rome_addends,
	.events = rome_events,
	.socket_events = rome_totals,
};

/* The channels serve a part whose memory controllers cannot be used. */
static const struct pmubox_named_event genoa_events[] = {
	GENOA_CHANNELS(CHANNEL_READ, SUM_TERM(PORT_READS)),
	GENOA_CHANNELS(CHANNEL_WRITE, SUM_TERM(PORT_WRITES)),
	GENOA_LINKS(LINK_OUT, "umask=0x3e,umask_ext=0xf"),
	GENOA_STACKS(STACK_READ, SUM_TERM(PORT_READS)),
	GENOA_STACKS(STACK_WRITE, SUM_TERM(PORT_WRITES)),
	{}
};

static const struct pmubox_named_event genoa_totals[] = { TRANSMIT_TOTAL, DMA_TOTALS, {} };

static const struct pmubox_addend genoa_addends[] = {
	GENOA_LINKS(LINKS_OUT, 0xf3e),
	GENOA_STACKS(DMA_READS, LOCAL_READ), GENOA_STACKS(DMA_READS, REMOTE_READ),
	GENOA_STACKS(DMA_WRITES, LOCAL_WRITE), GENOA_STACKS(DMA_WRITES, REMOTE_WRITE),
	{ PORT_READS, UMASK_BITS(LOCAL_READ) }, { PORT_READS, UMASK_BITS(REMOTE_READ) },
	{ PORT_WRITES, UMASK_BITS(LOCAL_WRITE) }, { PORT_WRITES, UMASK_BITS(REMOTE_WRITE) },
	{}
};

const struct pmubox_type pmubox_genoa_df = {
	ZEN4_DF,
	.addends = genoa_addends,
	.events = genoa_events,
	.socket_events = genoa_totals,
};

static const struct pmubox_named_event turin_events[] = {
	TURIN_LINKS(LINK_OUT, "umask=0x3e,umask_ext=0xf"),
	TURIN_LINKS(LINK_IN, "umask=0x3f,umask_ext=0xf"),
	TURIN_STACKS(STACK_READ, "umask=0xfe,umask_ext=0xf"),
	TURIN_STACKS(STACK_WRITE, "umask=0xff,umask_ext=0xf"),
	{}
};

static const struct pmubox_named_event turin_totals[] = {
	TRANSMIT_TOTAL, LINK_RECEIVED(SUM_TERM(ALL_LINKS_IN), "64"), DMA_TOTALS,
	{}
};

static const struct pmubox_addend turin_addends[] = {
	TURIN_LINKS(LINKS_OUT, 0xf3e), TURIN_LINKS(LINKS_IN, 0xf3f),
	TURIN_STACKS(DMA_READS, ANY_READ), TURIN_STACKS(DMA_WRITES, ANY_WRITE),
	{}
};

const struct pmubox_type pmubox_turin_df = {
	ZEN4_DF,
	.addends = turin_addends,
	.events = turin_events,
	.socket_events = turin_totals,
};
