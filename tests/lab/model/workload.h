/* SPDX-License-Identifier: GPL-2.0 */
/* A workload: steady traffic, given in a user's terms. */
#ifndef LAB_WORKLOAD_H
#define LAB_WORKLOAD_H

#include "hardware.h"

enum key {
	READ,
	WRITE,
	HBM_READ,
	HBM_WRITE,
	CXL_READ,
	CXL_WRITE,
	PMEM_READ,
	PMEM_WRITE,
	LOOKUPS,
	MISS_RATIO,
	REMOTE,
	LOCAL_NS,
	REMOTE_NS,
	UPI_TRANSMIT,
	UPI_RECEIVE,
	PCIE_READ,
	PCIE_WRITE,
	PORT,
	DUTY,
	KEYS
};

/* A die, or one of its clusters. */
struct site {
	unsigned int die;
	int node; /* or LAB_ALL */
};

struct workload {
	struct site site;
	bool runs;
	double value[KEYS];
};

/* spread.c: which boxes carry a site's traffic */

unsigned int cluster_count(void);
unsigned int count_carriers(struct site site, const char *unit);
/* The sum of their fastest clocks. */
uint64_t carriers_hz(struct site site, const char *unit);
uint64_t cha_hz(unsigned int die);
/* Shares out @flow's two rates, so that the parts add up to them. */
void spread(struct site site, const char *unit, const struct flow *flow);

/* effects.c: the events that traffic causes */

/* Slots a second in one direction, over the die's links. */
double link_slots(unsigned int die);
/* Those of them that carry @bytes, without and with their headers. */
double data_slots(double bytes);
double used_slots(double bytes);
void start_effects(const struct workload *workload, double duty);
void start_link_effects(unsigned int die, double transmit, double receive,
			double duty);

#endif
