/* SPDX-License-Identifier: GPL-2.0 */
/* Claims through /dev/pmubox, and through the sample module. */
#ifndef GUEST_CLAIMS_H
#define GUEST_CLAIMS_H

#include <pmubox.h>

#include "guest.h"

#define EVERY_CPU (-1)
#define SAMPLE_DIR "/sys/module/pmubox_sample/parameters"

/* The arguments of one claim, with all that they point to. */
struct claim_request {
	struct pmubox_claim_args args;
	struct pmubox_user_resource list[PMUBOX_MAX_RESOURCES + 1];
	uint64_t cpus;
};

int claim_device(void);
/* Starts a request with no list. */
void request_init(struct claim_request *request, const char *pmu, int cpu);
struct pmubox_user_resource *request_add(struct claim_request *request,
					 uint32_t type, uint32_t first,
					 uint32_t last);
/* Returns 0 or -errno. */
int request_send(int device, struct claim_request *request);

/* A descriptor that holds @counters, or -errno.  No @counters means all. */
int claim_try(const char *pmu, int cpu, uint64_t counters, const char *tag);
int claim_hold(const char *pmu, int cpu, uint64_t counters, const char *tag);
/* How many claims there are.  @last, unless NULL, receives the newest. */
unsigned int claim_count(struct pmubox_claim_info *last);
/* Closes this process's descriptors of the device. */
void close_claims(void);

#endif
