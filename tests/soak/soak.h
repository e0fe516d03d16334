/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The soak test's threads, or actors.  Each draws its choices from the seed;
 * how they interleave is up to the machine.
 */
#ifndef SOAK_H
#define SOAK_H

#include <pthread.h>
#include <stdatomic.h>

#include "guest.h"

#define CPUS 4
#define SOCKETS 2

struct actor {
	const char *name;
	/* One operation.  False if it was refused, for a reason that may hold. */
	bool (*act)(struct actor *actor);
	/* Undoes what is left.  May be NULL. */
	void (*finish)(struct actor *actor);
	/* It acts once in so many operations of all; 0 for as often as it can. */
	unsigned int every;
	/* The longest sleep after each operation. */
	unsigned int pause_ms;

	void *state;
	unsigned short random[3];
	atomic_ulong done;
	atomic_ulong refused;
	pthread_t thread;
};

/* actor.c */
unsigned int pick(struct actor *actor, unsigned int below);
#define pick_from(actor, array) (&(array)[pick(actor, ARRAY_SIZE(array))])
void actors_start(struct actor *actors, size_t count, uint64_t seed);
void actors_stop(struct actor *actors, size_t count);
unsigned long operations_done(void);
/* Reads a file that may vanish meanwhile.  False if it has. */
bool try_read(const char *path, char *buffer, size_t size);

/* Ends the whole program, from any thread, unless @condition holds. */
#define expect(condition, ...) ((condition) ? (void)0 : give_up(__VA_ARGS__))
__attribute__((__noreturn__)) __printf(1, 2)
void give_up(const char *format, ...);

/* events.c */
void start_flows(void);
bool use_events(struct actor *actor);
void close_own_events(struct actor *actor);
bool open_and_close(struct actor *actor);

/* crowd.c */
void open_crowd(void);
void close_crowd(void);

/* steady.c */
void open_steady_events(void);
bool check_steady_event(struct actor *actor);
void close_steady_events(struct actor *actor);

/* upheaval.c */
bool toggle_cpu(struct actor *actor);
void restore_cpus(struct actor *actor);
bool toggle_claim(struct actor *actor);
void release_claims(struct actor *actor);
bool toggle_type(struct actor *actor);
bool read_sysfs(struct actor *actor);

#endif
