/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests of the engine have in common.  The codes are those of spr. */
#ifndef GUEST_ENGINE_H
#define GUEST_ENGINE_H

#include "guest.h"

/* Events that any counter of a CHA can count, and that do not tick. */
#define PLAIN(n) (0x150 + (n))
/* One that only counter 0 of a CHA can count. */
#define COUNTER_0_ONLY 0x136
#define CAS_READ 0xcf05
#define RATE 1000000

#define CHA(socket, box) LAB_BOX("cha", socket, box)
#define IMC(socket, box) LAB_BOX("imc", socket, box)

/* A box for each access method, on socket 1, and an event that it counts. */
struct sample_box {
	struct lab_box box;
	const char *pmu;
	uint64_t config;
};

extern const struct sample_box sample_boxes[3];

/* Declares "sample". */
#define for_each_sample() \
	for (const struct sample_box *sample = sample_boxes; \
	     sample < sample_boxes + ARRAY_SIZE(sample_boxes); sample++)

int open_config(int socket, const char *pmu, uint64_t config);
int open_pinned(int socket, const char *pmu, uint64_t config);
/* As open_config(), with a steady flow of the event on @box. */
int open_flow(struct lab_box box, const char *pmu, uint64_t config,
	      uint64_t rate);
/* The event has counted @count, and ran all the time. */
void assert_whole(int fd, uint64_t count);
double running_percent(int fd);
/* The scaled count for each second that the event was enabled. */
double scaled_rate(int fd);
/* Reads and writes of the guest, on all boxes. */
uint64_t register_accesses(void);

#endif
