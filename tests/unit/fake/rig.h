/* SPDX-License-Identifier: GPL-2.0 */
/* The engine on the fake machine, driven as perf would drive it. */
#ifndef FAKE_RIG_H
#define FAKE_RIG_H

#include <setjmp.h>

#include <cmocka.h>

#include "engine/join.h"
#include "engine/registry.h"
#include "engine/reserve.h"
#include "engine/txn.h"
#include "fake/hardware.h"

#define MAX_USERS 16
#define ALL_BOXES (-1)

/* An event, and what it should have counted. */
struct user {
	struct pmubox_event event;
	bool open;
	bool allocated; /* until the engine frees it, which may be after its close */
	bool added;
	bool pinned;
	bool rescheduled; /* the engine has asked for that */
	enum fake_kind kind;
	unsigned int package;
	u64 rate;
	u64 active_ms; /* or on standby */
	u64 standby_ms;
	atomic_long_t starvations;
};

struct claim {
	struct pmubox_reservation reservation;
	struct fake_box *fake;
};

extern struct user users[MAX_USERS];
/* How long before the engine acts perf has booked an add or a removal. */
extern unsigned int rig_lag_ms;
extern struct pmubox_type rig_types[FAKE_KINDS];
extern struct pmubox_bank *banks[FAKE_KINDS];

/* A test may set the hardware and the types up between these two. */
void rig_power_on(void);
void rig_load(void);
/* Closes what is still open. */
void rig_unload(void);

int rig_setup(void **state);
int rig_teardown(void **state);
#define rig_test(function) cmocka_unit_test_setup_teardown(function, rig_setup, rig_teardown)

struct pmubox_box *rig_box(enum fake_kind kind, unsigned int package, unsigned int id);
struct fake_box *rig_fake(const struct pmubox_box *box);
void rig_sleep_ms(unsigned int ms);
u64 rig_conflicts(void);

/* NULL if there is no room for another. */
struct user *user_open(enum fake_kind kind, unsigned int package, int id, u64 config,
		       u64 filter);
void user_close(struct user *user);

/* A transaction on one of a package's CPUs. The first is the owner. */
void rig_begin(unsigned int package, unsigned int nth_cpu);
void rig_end(unsigned int package, unsigned int nth_cpu);
/* Inside one. @leader may be NULL. */
bool user_add(struct user *user, struct user *leader);
/* The same as perf's add does it: others make way, or the group goes on standby. */
bool user_contend(struct user *user, struct user *leader, bool may_stand_by);
void user_remove(struct user *user);
/* Each in a transaction of its own. */
bool user_start(struct user *user);
void user_stop(struct user *user);

/* Reads it, and fails unless its count is its rate times the time that was not lost. */
void user_check(struct user *user);
u64 user_lost_ms(const struct user *user);

int claim_take(struct claim *claim, struct pmubox_box *box, u64 counters);
void claim_end(struct claim *claim, bool used);

/* Fails unless all of the engine's state agrees with itself. */
void rig_check_state(void);

#endif
