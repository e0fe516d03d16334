/* SPDX-License-Identifier: GPL-2.0 */
/* A claim, from the checking of its list to its release. */
#ifndef PMUBOX_CLAIM_CLAIM_H
#define PMUBOX_CLAIM_CLAIM_H

#include <linux/percpu.h>

#include "claim/provider.h"

struct file;
struct pid;
struct pmubox_pmu;
struct pmubox_reservation;

/* A list of resources that has been checked. What it lacks is zero. */
struct pmubox_needs {
	u64 counters;
	pmubox_overflow_fn overflow;
	pmubox_buffer_fn drain;
	u32 entry_size;
	u32 threshold;
	char tag[PMUBOX_TAG_SIZE];
};

struct pmubox_buffer {
	void *entries;
	unsigned int count;
};

struct pmubox_claim {
	struct list_head node;
	u64 id;
	struct pmubox_grant grant;
	struct pmubox_needs needs;
	bool all_cpus;
	char pmu_name[PMUBOX_NAME_SIZE];
	char owner[PMUBOX_NAME_SIZE];

	/* Both are NULL for a module's claim. */
	const struct file *file;
	struct pid *pid;

	/* Either the core PMU, */
	const struct pmubox_provider *provider;
	struct pmubox_buffer __percpu *buffers;

	/* or an uncore one. */
	struct pmubox_pmu *pmu;
	struct pmubox_reservation *reservations;
	unsigned int num_reservations;
};

/* The arguments of pmubox_claim_counters(), and the file that will hold it. */
struct pmubox_application {
	const char *pmu;
	const struct cpumask *cpus;
	const struct pmubox_resource *resources;
	unsigned int count;
	const char *owner;
	const struct file *file;
};

/* resources.c: pure functions. */
int pmubox_check_count(bool has_list, unsigned int count,
		       struct pmubox_reason *why);
int pmubox_check_resources(const struct pmubox_resource *list,
			   unsigned int count, struct pmubox_needs *needs,
			   struct pmubox_reason *why);
/* Picks from the PMU's counters, @existing. */
int pmubox_choose_counters(const struct pmubox_needs *needs, u64 existing,
			   u64 *counters, struct pmubox_reason *why);
/* Copies what fits of a name, with '?' for what must not reach the log. */
void pmubox_copy_name(char *to, const char *name, size_t size);

/* claim.c */
#define PMUBOX_CLAIMED_BY	"is claimed by \"%s\"; see 'pmubox claims'"

struct pmubox_claim *pmubox_grant(const struct pmubox_application *application,
				  struct pmubox_reason *why);
void pmubox_release_file(const struct file *file);
/* Describes the claim after @info->id. False if there is none. */
bool pmubox_next_claim(struct pmubox_claim_info *info, struct cpumask *cpus);

/* boxes.c */
int pmubox_take_boxes(struct pmubox_claim *claim, struct pmubox_reason *why);
void pmubox_return_boxes(struct pmubox_claim *claim);

/* overflow.c. Destroying the buffers gives what is left to their handler. */
int pmubox_buffers_create(struct pmubox_claim *claim);
void pmubox_buffers_destroy(struct pmubox_claim *claim);

/* device.c */
int pmubox_device_init(void);
void pmubox_device_exit(void);

#endif
