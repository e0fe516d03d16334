// SPDX-License-Identifier: GPL-2.0
/* Random use of random events.  None may go back, or count more than there was. */
#include <sys/ioctl.h>

#include "engine.h"
#include "soak.h"
#include "spare.h"

#define SLOTS 8
/* Two more than a box has counters. */
#define CODES 6
#define SAMPLE_PERIOD 100003

struct kind {
	const char *pmu;
	/* With a unit, one of CODES configs that have a flow, from this one on. */
	uint64_t config;
	const char *unit;
	int box;
	bool core;
};

static const struct kind kinds[] = {
	{ "uncore_cha_0", PLAIN(0), "cha", 0 },
	{ "uncore_cha_1", PLAIN(0), "cha", 1 },
	{ "socket_cha", PLAIN(0), "cha", LAB_ALL },
	{ "uncore_cha_0", COUNTER_0_ONLY },
	{ "socket_cha", COUNTER_0_ONLY },
	{ "uncore_imc_0", PLAIN(0), "imc", 0 },
	{ "socket_imc", PLAIN(0), "imc", LAB_ALL },
	{ "socket_imc", 0xff },
	{ "uncore_imc_free_running_0", 0x10ff },
	{ "uncore_m2m_0", PLAIN(0), "m2m", 0 },
	{ "socket_m2m", PLAIN(0), "m2m", LAB_ALL },
	{ UNNAMED_PMU, PLAIN(0), "hbm", 0 },
	{ SPARE_PMU, PLAIN(0), "hbm", 0 },
	{ "pmubox_core", 0x00c0, .core = true },
	{ "pmubox_core", 0x00c4, .core = true },
	{ "pmubox_core", 0x412e, .core = true },
};

struct slot {
	const struct kind *kind; /* NULL if it is empty */
	int fd;
	pid_t pid;
	int cpu;
	struct lab_box box; /* with no unit if the count has no known limit */
	struct lab_event event;
	uint64_t injected; /* before the open, or the last reset */
	struct event_reading last;
};

void start_flows(void)
{
	static const char *const units[] = { "cha", "imc", "m2m", "hbm" };

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		for (int n = 0; n < CODES; n++)
			lab_inject_steady(LAB_BOX(units[i], LAB_ALL, LAB_ALL),
					  LAB_EVENT(PLAIN(n)), RATE + n);
	}
}

static bool read_type(const char *pmu, uint32_t *type)
{
	char number[16];

	if (!try_read(text(PMU_DIR "/%s/type", pmu), number, sizeof(number)))
		return false;
	*type = atoi(number);
	return true;
}

static uint64_t injected(const struct slot *slot)
{
	return slot->box.unit ? lab_injected(slot->box, slot->event) : 0;
}

static const struct kind *choose_kind(struct actor *actor,
				      const struct slot *leader)
{
	const struct kind *kind;

	/* Now and then a member is of another PMU. */
	do
		kind = pick_from(actor, kinds);
	while (leader && strcmp(kind->pmu, leader->kind->pmu) && pick(actor, 64));
	return kind;
}

static bool open_slot(struct actor *actor, struct slot *slot,
		      const struct slot *leader)
{
	const struct kind *kind = choose_kind(actor, leader);
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.config = kind->config + (kind->unit ? pick(actor, CODES) : 0),
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
			       PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = !pick(actor, 4),
	};
	uint32_t type_after;

	*slot = (struct slot){ .pid = -1, .cpu = pick(actor, CPUS) };
	if (leader && (!leader->pid || pick(actor, 16))) {
		slot->pid = leader->pid;
		slot->cpu = leader->cpu;
	} else if (kind->core && !linux_up_to("6.1") && pick(actor, 2)) {
		/* On 6.1 a task's event would keep the module loaded. */
		slot->pid = 0;
		slot->cpu = -1;
	}
	if (kind->core && !pick(actor, 3))
		attr.sample_period = SAMPLE_PERIOD;
	if (kind->unit && slot->cpu >= 0)
		slot->box = LAB_BOX(kind->unit, slot->cpu * SOCKETS / CPUS,
				    kind->box);
	slot->event = LAB_EVENT(attr.config);
	slot->injected = injected(slot);

	if (!read_type(kind->pmu, &attr.type))
		return false;
	slot->fd = event_open_attr(&attr, slot->pid, slot->cpu,
				   leader ? leader->fd : -1);
	if (slot->fd < 0) {
		/* A bad group, a CPU that is offline, or a PMU that has gone. */
		expect(slot->fd == -EINVAL || slot->fd == -ENODEV ||
		       slot->fd == -ENOENT || slot->fd == -EOPNOTSUPP,
		       "opening on %s: %s", kind->pmu, strerror(-slot->fd));
		return false;
	}

	/* The number may have passed to another PMU. */
	if (!read_type(kind->pmu, &type_after) || type_after != attr.type)
		slot->box.unit = NULL;
	slot->kind = kind;
	return true;
}

static void close_slot(struct slot *slot)
{
	if (slot->kind)
		close(slot->fd);
	slot->kind = NULL;
}

static bool read_slot(struct slot *slot)
{
	const char *pmu = slot->kind->pmu;
	struct event_reading now;
	ssize_t size = read(slot->fd, &now, sizeof(now));

	expect(size == sizeof(now), "reading %s gave %zd: %m", pmu, size);
	expect(now.count >= slot->last.count,
	       "%s: the count fell from %" PRIu64 " to %" PRIu64, pmu,
	       slot->last.count, now.count);
	expect(now.running >= slot->last.running,
	       "%s: the running time fell from %" PRIu64 " to %" PRIu64, pmu,
	       slot->last.running, now.running);
	expect(!slot->box.unit || now.count <= injected(slot) - slot->injected,
	       "%s counted %" PRIu64 " of %" PRIu64, pmu, now.count,
	       injected(slot) - slot->injected);
	slot->last = now;
	return true;
}

static bool control(const struct slot *slot, unsigned long command, int flags)
{
	expect(!ioctl(slot->fd, command, flags), "ioctl %#lx on %s: %m", command,
	       slot->kind->pmu);
	return true;
}

bool use_events(struct actor *actor)
{
	struct slot *slots, *slot, *leader;

	if (!actor->state)
		actor->state = calloc(SLOTS, sizeof(*slots));
	slots = actor->state;
	slot = &slots[pick(actor, SLOTS)];
	leader = &slots[pick(actor, SLOTS)];

	if (!slot->kind)
		return open_slot(actor, slot,
				 leader->kind && pick(actor, 2) ? leader : NULL);

	switch (pick(actor, 8)) {
	case 0:
	case 1:
		close_slot(slot);
		return true;
	case 2:
		return control(slot, PERF_EVENT_IOC_ENABLE, pick(actor, 2));
	case 3:
		return control(slot, PERF_EVENT_IOC_DISABLE, pick(actor, 2));
	case 4:
		slot->injected = injected(slot);
		slot->last.count = 0;
		return control(slot, PERF_EVENT_IOC_RESET, 0);
	default:
		return read_slot(slot);
	}
}

void close_own_events(struct actor *actor)
{
	struct slot *slots = actor->state;

	for (int i = 0; slots && i < SLOTS; i++)
		close_slot(&slots[i]);
	free(slots);
}

bool open_and_close(struct actor *actor)
{
	struct slot slot;
	bool opened = open_slot(actor, &slot, NULL) && read_slot(&slot);

	close_slot(&slot);
	return opened;
}
