// SPDX-License-Identifier: GPL-2.0
/*
 * Watches a command as a perfmon2 tool would. Two sets take turns, one with
 * instructions and branches, the other with cycles. Each overflow of the leader
 * pauses the group; this program prints the samples, and then restarts it.
 *
 * Usage: notify COMMAND [ARGUMENT]...
 */
#include <err.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <pmubox_core.h>

#define PMU_DIR		"/sys/bus/event_source/devices/pmubox_core"
#define TYPE_FILE	PMU_DIR "/type"
#define RING_BYTES	65536

#define FIELD(name, value) PMUBOX_CORE_FIELD(PMUBOX_CORE_##name, value)

static const char *const names[] = { "instructions", "branches", "cycles" };

/* A sample with PERF_SAMPLE_PERIOD and PERF_SAMPLE_RAW. */
struct sample {
	struct perf_event_header header;
	__u64 period;
	__u32 raw_size;
	struct pmubox_core_sample raw;
	__u64 words[PMUBOX_CORE_MAX_MEMBERS + 2 * PMUBOX_CORE_MAX_SETS];
};

/* Intel and AMD have other codes for the same event. @name is a file of events/. */
static __u64 code_of(const char *name)
{
	unsigned int event, umask;
	char path[128];
	FILE *file;

	snprintf(path, sizeof(path), PMU_DIR "/events/%s", name);
	file = fopen(path, "re");
	if (!file || fscanf(file, "event=%x,umask=%x", &event, &umask) != 2)
		err(1, "%s", path);
	fclose(file);
	return FIELD(EVENT, event) | FIELD(UMASK, umask);
}

static int open_event(struct perf_event_attr attr, pid_t pid, int leader)
{
	FILE *file = fopen(TYPE_FILE, "re");
	int fd;

	if (!file || fscanf(file, "%u", &attr.type) != 1)
		err(1, "%s", TYPE_FILE);
	fclose(file);

	attr.size = sizeof(attr);
	attr.sample_type = PERF_SAMPLE_PERIOD | PERF_SAMPLE_RAW;
	attr.exclude_kernel = 1;
	fd = syscall(SYS_perf_event_open, &attr, pid, -1, leader, 0);
	if (fd < 0)
		err(1, "perf_event_open (see dmesg)");
	return fd;
}

static struct perf_event_mmap_page *open_group(pid_t pid, int *leader)
{
	struct perf_event_attr instructions = {
		.config = code_of("arch_instructions") | FIELD(NOTIFY, 1) |
			  FIELD(SWITCH_AFTER, 1),
		.config1 = FIELD(LONG_PERIOD, 2000000),
		.config2 = FIELD(RECORD, 0x3) | FIELD(RESET, 0x3),
		.sample_period = 1000000,
		.disabled = 1,
		.enable_on_exec = 1,
	};
	struct perf_event_attr branches = { .config = code_of("arch_branches") };
	struct perf_event_attr cycles = {
		.config = code_of("arch_cycles") | FIELD(SET, 1) |
			  FIELD(SWITCH_AFTER, 1),
		.config2 = FIELD(RECORD, 0x4) | FIELD(RESET, 0x4),
		.sample_period = 3000000,
	};
	void *ring;

	*leader = open_event(instructions, pid, -1);
	ring = mmap(NULL, getpagesize() + RING_BYTES, PROT_READ | PROT_WRITE,
		    MAP_SHARED, *leader, 0);
	if (ring == MAP_FAILED)
		err(1, "mmap");

	open_event(branches, pid, *leader);
	if (ioctl(open_event(cycles, pid, *leader), PERF_EVENT_IOC_SET_OUTPUT,
		  *leader))
		err(1, "PERF_EVENT_IOC_SET_OUTPUT");
	return ring;
}

static void print_sample(const struct sample *sample)
{
	const __u64 *value = sample->words;
	const struct pmubox_core_set *set;

	printf("period %llu:", sample->period);
	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
		if (sample->raw.members & 1 << i)
			printf(" %s=%llu", names[i], *value++);

	set = (const struct pmubox_core_set *)value;
	for (int i = 0; i < PMUBOX_CORE_MAX_SETS; i++) {
		if (!(sample->raw.sets & 1 << i))
			continue;
		printf("; set %d: turn %llu, %llu ns", i, set->runs,
		       set->active_ns);
		set++;
	}
	putchar('\n');
}

static void copy_out(void *to, const struct perf_event_mmap_page *ring,
		     size_t size)
{
	const char *data = (const char *)ring + ring->data_offset;

	for (size_t i = 0; i < size; i++)
		((char *)to)[i] = data[(ring->data_tail + i) % RING_BYTES];
}

/* Returns whether the leader has overflowed, and so is paused. */
static int drain(struct perf_event_mmap_page *ring)
{
	__u64 head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
	struct sample sample;
	int paused = 0;

	while (ring->data_tail < head) {
		copy_out(&sample, ring, sizeof(sample.header));
		if (sample.header.type == PERF_RECORD_SAMPLE) {
			copy_out(&sample, ring, sample.header.size);
			print_sample(&sample);
			paused |= sample.raw.member == 0;
		}
		__atomic_store_n(&ring->data_tail,
				 ring->data_tail + sample.header.size,
				 __ATOMIC_RELEASE);
	}
	return paused;
}

/* The command starts when a byte comes through @go. */
static pid_t prepare_command(char **command, int *go)
{
	int ends[2];
	char byte;
	pid_t pid;

	if (pipe(ends))
		err(1, "pipe");
	pid = fork();
	if (pid < 0)
		err(1, "fork");
	close(ends[pid ? 0 : 1]);
	*go = ends[1];
	if (pid)
		return pid;

	if (read(ends[0], &byte, 1) != 1)
		_exit(1);
	execvp(command[0], command);
	err(127, "%s", command[0]);
}

int main(int argc, char **argv)
{
	struct pollfd leader = { .events = POLLIN };
	struct perf_event_mmap_page *ring;
	int go, status;
	pid_t pid;

	if (argc < 2)
		errx(2, "usage: notify COMMAND [ARGUMENT]...");

	pid = prepare_command(argv + 1, &go);
	ring = open_group(pid, &leader.fd);
	if (write(go, "", 1) != 1)
		err(1, "write");

	do {
		if (poll(&leader, 1, -1) < 0)
			err(1, "poll");
		if (drain(ring) && ioctl(leader.fd, PERF_EVENT_IOC_REFRESH, 1))
			err(1, "PERF_EVENT_IOC_REFRESH");
	} while (!(leader.revents & POLLHUP));

	waitpid(pid, &status, 0);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
