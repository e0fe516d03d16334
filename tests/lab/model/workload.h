/* SPDX-License-Identifier: GPL-2.0 */
/* A workload: steady traffic, given in a user's terms. */
#ifndef LAB_WORKLOAD_H
#define LAB_WORKLOAD_H

#include "hardware.h"

#define LINE 64.0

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

/* Where flows go, and whose sleep they follow. */
struct target {
	struct site site;
	unsigned int pace;
	double duty;
};

/* What a unit may carry. */
enum part {
	NO_PART,
	MEMORY,
	CACHE,
	LINKS,
	DEVICES,
	HBM,
	CXL,
	PARTS
};

/* The events that traffic causes on some generations. */
struct effects {
	const char *units[PARTS];
	struct {
		double per_clock; /* slots in one direction */
		unsigned int data; /* slots for a line */
		unsigned int used; /* with its header */
	} link;
	void (*start)(const struct target *target, const double *value);
	void (*start_links)(const struct target *target, double transmit,
			    double receive);
};

extern const struct effects mesh_effects, ring_effects, ultra_effects;
extern const struct effects early_zen_effects, later_zen_effects;

/* spread.c: which boxes carry a site's traffic */

const struct effects *machine_effects(void);
unsigned int cluster_count(void);
/* These take a @unit of NULL for one that the machine lacks. */
unsigned int count_carriers(struct site site, const char *unit);
/* The sum of their fastest clocks. */
uint64_t carriers_hz(struct site site, const char *unit);
uint64_t cache_hz(unsigned int die);

/* Slots a second in one direction, over the die's links; 0 if unknown. */
double link_slots(unsigned int die);
/* Those of them that carry @bytes, without and with their headers. */
double data_slots(double bytes);
double used_slots(double bytes);

/* The parts are unequal, so that one cannot stand for all. */
unsigned int weight_of(unsigned int nth);
/* Shares out @rate among the carriers, so that the parts add up to it. */
void emit(const struct target *target, const char *unit, uint64_t config,
	  uint64_t filter, double rate);
/* If the links' clocks outlast their traffic, @config counts the cycles in L1. */
void start_link_sleep(const struct target *target, uint64_t config);

#endif
