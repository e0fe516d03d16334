// SPDX-License-Identifier: GPL-2.0
#include "engine/global.h"
#include "engine/suspend.h"
#include "engine/timer.h"
#include "fake/neighbour.h"
#include "fake/rig.h"

struct user users[MAX_USERS];
unsigned int rig_lag_ms;
struct pmubox_type rig_types[FAKE_KINDS];
struct pmubox_bank *banks[FAKE_KINDS];

#define for_each_user(it) for (struct user *(it) = users; (it) < users + MAX_USERS; (it)++)

void rig_power_on(void)
{
	fake_boot();
	memset(fake_packages, 0, sizeof(fake_packages));
	memset(users, 0, sizeof(users));
	memcpy(rig_types, fake_types, sizeof(rig_types));
	memset(their_events, 0, sizeof(their_events));
	pmubox_beside = false;
	fake_on_access = NULL;
	fake_tool_runs = false;
}

static void register_kind(enum fake_kind kind)
{
	struct pmubox_place places[FAKE_PACKAGES * FAKE_BOXES] = {};
	struct pmubox_reason why;

	for (unsigned int i = 0; i < ARRAY_SIZE(places); i++) {
		struct pmubox_place *place = &places[i];

		place->die = i / FAKE_BOXES;
		place->id = i % FAKE_BOXES;
		place->base = fake_base(kind, place->die, place->id);
		/* Only its address matters. */
		place->pdev = (void *)&fake_packages[place->die].boxes[kind][place->id];
	}
	banks[kind] = pmubox_bank_create(&rig_types[kind], places, ARRAY_SIZE(places),
					 THIS_MODULE, &why);
	if (IS_ERR(banks[kind]))
		fail_msg("%s", why.text);
	pmubox_registry_add(banks[kind]);
}

void rig_load(void)
{
	const struct pmubox_freeze_reg freeze = { FAKE_FREEZE_MSR, .freeze = 1 };
	struct pmubox_domain *domain;

	/* A test that failed has left these behind. */
	INIT_LIST_HEAD(&pmubox_domains);
	INIT_LIST_HEAD(&pmubox_banks);
	pmubox_banks_lock.held = false;

	assert_false(pmubox_domains_init() || pmubox_timers_init() ||
		     pmubox_registry_init() || pmubox_suspend_init());
	pmubox_for_each_domain(domain) {
		for (int cpu = FAKE_CPUS; cpu--;)
			if (pmubox_cpu_domain(domain->scope, cpu) == domain)
				domain->cpu = cpu;
		if (domain->scope == PMUBOX_SCOPE_DIE)
			assert_false(pmubox_add_freeze(domain, &pmubox_msr_ops, &freeze));
	}
	for (enum fake_kind kind = 0; kind < FAKE_KINDS; kind++)
		register_kind(kind);
}

void rig_unload(void)
{
	for_each_user(user)
		if (user->open)
			user_close(user);
	for_each_user(user)
		assert_false(user->allocated);
	rig_check_state();
	for (enum fake_kind kind = 0; kind < FAKE_KINDS; kind++) {
		pmubox_registry_remove(banks[kind]);
		pmubox_bank_destroy(banks[kind]);
	}
	pmubox_suspend_exit();
	pmubox_registry_exit();
	pmubox_timers_exit();
	pmubox_domains_exit();
	pmubox_log_exit();
}

int rig_setup(void **state)
{
	rig_power_on();
	rig_load();
	return 0;
}

int rig_teardown(void **state)
{
	rig_unload();
	return 0;
}

struct pmubox_box *rig_box(enum fake_kind kind, unsigned int package, unsigned int id)
{
	return banks[kind]->boxes[package * FAKE_BOXES + id];
}

struct fake_box *rig_fake(const struct pmubox_box *box)
{
	return (void *)box->place.pdev;
}

static void elapse(unsigned int ms)
{
	fake_elapse(ms);
	their_elapse(ms);
	for_each_user(user) {
		user->active_ms += user->event.active || user->event.standby ? ms : 0;
		user->standby_ms += user->event.standby ? ms : 0;
	}
}

void rig_sleep_ms(unsigned int ms)
{
	fake_sleep_ms(ms, elapse);
}

u64 rig_conflicts(void)
{
	const struct pmubox_box *box;
	u64 conflicts = 0;

	for (enum fake_kind kind = 0; kind < FAKE_KINDS; kind++)
		pmubox_for_each_box(box, banks[kind])
			conflicts += box->conflicts;
	return conflicts;
}

static void stopped(struct pmubox_event *event)
{
	assert_true(event->domain->lock.held);
}

static bool is_here(const struct pmubox_event *event)
{
	return fake_cpu == (unsigned int)event->domain->cpu;
}

static void reschedule(struct pmubox_event *event)
{
	struct user *user = container_of(event, struct user, event);

	assert_int_equal(fake_locks_held, 0);
	assert_false(user->pinned);
	user->rescheduled = true;
}

static u64 user_clock(const struct pmubox_event *event)
{
	return local_clock() - rig_lag_ms * NSEC_PER_MSEC;
}

static void free_user(struct pmubox_event *event)
{
	struct user *user = container_of(event, struct user, event);

	assert_true(user->allocated);
	user->allocated = false;
	memset(&event->own, 0xff, sizeof(event->own));
}

static const struct pmubox_event_ops user_ops = {
	stopped, is_here, user_clock, reschedule, free_user
};

struct user *user_open(enum fake_kind kind, unsigned int package, int id, u64 config,
		       u64 filter)
{
	struct pmubox_span span = { &banks[kind]->boxes[package * FAKE_BOXES + MAX(id, 0)],
				    id == ALL_BOXES ? FAKE_BOXES : 1 };
	const u64 words[] = { config, filter, 0 };
	struct pmubox_encoding encoding;
	struct user *user = users;
	struct pmubox_reason why;

	while (user->allocated)
		if (++user == users + MAX_USERS)
			return NULL;
	*user = (struct user){ .open = true, .allocated = true, .kind = kind, .package = package };
	user->event.ops = &user_ops;
	user->event.kind = id == ALL_BOXES ? PMUBOX_BY_SOCKET : PMUBOX_BY_BOX;
	user->event.starvations = &user->starvations;
	if (pmubox_encode(&rig_types[kind], words, &encoding, &why) ||
	    pmubox_event_open(&user->event, &span, &encoding, &why))
		fail_msg("%s", why.text);

	for (unsigned int i = 0; i < span.count; i++)
		if (rig_fake(span.boxes[i])->fault != FAKE_INERT)
			user->rate += fake_rate(span.boxes[i]->place.id,
						config == PMUBOX_FIXED_CONFIG ? 0 : config, filter);
	return user;
}

void user_close(struct user *user)
{
	user_stop(user);
	pmubox_event_close(&user->event);
	user->open = false;
}

static unsigned int cpu_of(unsigned int package, unsigned int nth_cpu)
{
	return package * (FAKE_CPUS / FAKE_PACKAGES) + nth_cpu;
}

void rig_begin(unsigned int package, unsigned int nth_cpu)
{
	fake_switch_cpu(cpu_of(package, nth_cpu));
	fake_irqs_off = true;
	pmubox_txn_begin();
}

void rig_end(unsigned int package, unsigned int nth_cpu)
{
	fake_switch_cpu(cpu_of(package, nth_cpu));
	pmubox_txn_end();
	fake_irqs_off = false;
}

bool user_add(struct user *user, struct user *leader)
{
	user->added = pmubox_txn_add(&user->event, leader ? &leader->event : NULL,
				     user->pinned);
	return user->added;
}

bool user_contend(struct user *user, struct user *leader, bool may_stand_by)
{
	unsigned int verdict;

	if (user_add(user, leader))
		return true;
	user->event.next_peer = leader ? &leader->event : NULL;
	if (leader)
		leader->event.next_peer = NULL;
	verdict = pmubox_txn_contend(&user->event, &user->event, may_stand_by && !user->pinned);
	return (verdict & (PMUBOX_ROOM_MADE | PMUBOX_STANDS_BY)) && user_add(user, leader);
}

void user_remove(struct user *user)
{
	pmubox_txn_remove(&user->event);
	user->added = false;
	user->rescheduled = false;
}

bool user_start(struct user *user)
{
	rig_begin(user->package, 0);
	user_add(user, NULL);
	rig_end(user->package, 0);
	return user->added;
}

void user_stop(struct user *user)
{
	rig_begin(user->package, 0);
	user_remove(user);
	rig_end(user->package, 0);
}

/* The engine's clock may run some nanoseconds ahead of the fake one. */
u64 user_lost_ms(const struct user *user)
{
	return (user->event.lost_ns + NSEC_PER_MSEC / 2) / NSEC_PER_MSEC;
}

void user_check(struct user *user)
{
	fake_switch_cpu(cpu_of(user->package, 1));
	fake_irqs_off = true;
	assert_true(pmubox_read_begin(&user->event));
	if (user->event.active || user->event.standby)
		pmubox_read(&user->event, fake_clock);
	pmubox_read_end(&user->event);
	fake_irqs_off = false;

	assert_int_equal(user->event.count, user->rate * (user->active_ms - user_lost_ms(user)));
}

int claim_take(struct claim *claim, struct pmubox_box *box, u64 counters)
{
	struct pmubox_holder holder;
	int err;

	claim->reservation = (struct pmubox_reservation){ .box = box, .counters = counters,
							  .tag = "test" };
	err = pmubox_reserve(&claim->reservation, &holder);
	claim->fake = err ? NULL : rig_fake(box);
	if (!err)
		claim->fake->off_limits |= counters;
	return err;
}

void claim_end(struct claim *claim, bool used)
{
	claim->fake->off_limits &= ~claim->reservation.counters;
	claim->fake = NULL;
	pmubox_unreserve(&claim->reservation, used);
}

static void check_counters(const struct pmubox_box *box)
{
	u64 in_state[PMUBOX_COUNTER_STATES] = {};

	for (unsigned int i = 0; i < box->num_counters; i++)
		in_state[box->counters[i].state] |= BIT(i);
	assert_memory_equal(in_state, box->in_state, sizeof(in_state));
	assert_int_equal(in_state[PMUBOX_STOPPED], 0);
	assert_int_equal(in_state[PMUBOX_CLAIMED], rig_fake(box)->off_limits);
}

static void check_vcounter(const struct pmubox_vcounter *vcounter)
{
	unsigned int refs = 0, active = 0;

	for_each_user(user) {
		for (unsigned int i = 0; user->open && i < user->event.num_vcounters; i++) {
			refs += user->event.vcounters[i] == vcounter;
			active += user->event.vcounters[i] == vcounter && user->event.active;
		}
	}
	assert_int_equal(vcounter->refs, refs);
	assert_int_equal(vcounter->active, active);
	assert_int_equal(pmubox_num_wanting(vcounter), active);
	assert_int_equal(vcounter->state != PMUBOX_OFF, active > 0);
	assert_int_equal(vcounter->state == PMUBOX_COUNTING, !!vcounter->counter);
	assert_int_not_equal(vcounter->state, PMUBOX_BLOCKED_BY_HANDOVER);
	assert_int_equal(vcounter->evictors, 0);
}

static void check_box(const struct pmubox_box *box)
{
	const struct pmubox_vcounter *vcounter;
	unsigned int active = 0, listed = 0;
	u64 running = 0;

	check_counters(box);
	hlist_for_each_entry(vcounter, &box->vcounters, node) {
		check_vcounter(vcounter);
		active += vcounter->active > 0;
		if (!vcounter->counter)
			continue;
		assert_true(vcounter->counter->bit & vcounter->request.counters & ~running);
		running |= vcounter->counter->bit;
	}
	assert_int_equal(box->in_state[PMUBOX_RUNNING], running);
	assert_int_equal(box->num_active, active);
	pmubox_for_each_active(vcounter, box)
		listed += vcounter->active ? 1 : MAX_USERS;
	assert_int_equal(listed, active);
	assert_int_equal(box->num_wanted, active);
	assert_int_equal(box->dirty, 0);
}

void rig_check_state(void)
{
	const struct pmubox_domain *domain;
	const struct pmubox_box *box;

	for_each_user(user)
		assert_int_equal(user->event.active + user->event.standby, user->added);
	for (enum fake_kind kind = 0; kind < FAKE_KINDS; kind++)
		pmubox_for_each_box(box, banks[kind])
			check_box(box);
	pmubox_for_each_domain(domain)
		assert_int_equal(!domain->timer.due, list_empty(&domain->events));
}
