/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of AMD's CPUs have in common.  A node is the model's die. */
#ifndef LAB_ZEN_H
#define LAB_ZEN_H

#include "hardware.h"

/* The bits of the setting "cpuid-bits", which start at bit 23 of the leaf. */
#define HAS_DF BIT(1)
#define HAS_L3 BIT(5)

/* An event of the data fabric, before Zen 4 and since. */
#define EARLY_DF(event, umask)                                       \
	(((event) & 0xffULL) | (umask) << 8 |                        \
	 ((event) & 0xf00ULL) << 24 | ((event) & 0x3000ULL) << 47)
#define LATER_DF(event, umask)                                      \
	(((event) & 0xffULL) | ((umask) & 0xff) << 8 |              \
	 ((umask) & 0xf00) << 16 | ((event) & 0x3f00ULL) << 24)
/* From the event of one channel, link or I/O complex to the next one's. */
#define DF_INSTANCE 0x40

/* From Zen 4: the first channel's event. */
#define CHANNEL_DATA 0x1f
/* Unit masks for data of this socket, of the other and of either. */
#define LOCAL_DATA 0x7fe
#define REMOTE_DATA 0xbfe
#define ANY_DATA 0xffe
#define WRITES 0x001

/* zen_cpuid.c */

/* Sets the generation, the layout of the CPUs and the defaults for CPUID. */
void zen_identify(bool epyc);
unsigned int complex_count(void);
/* Within the CPU's node. */
unsigned int complex_of(unsigned int cpu);
/* As Linux numbers it. */
unsigned int first_cpu_of(unsigned int die, unsigned int complex);

/* What leaf 0x80000022 says on a node, or implies where it is missing. */
struct claimed_counters {
	unsigned int df;
	unsigned int umc; /* of all its UMCs together */
	uint32_t umc_mask;
};

struct claimed_counters claimed_counters(unsigned int die);

/* zen.c */

/* Whether the instances of the fabric's events are known. */
bool fabric_is_known(void);
/* From Zen 4: a bit for each of the fabric's channels that has memory. */
uint32_t fabric_channels(unsigned int die);

#endif
