// SPDX-License-Identifier: GPL-2.0
/*
 * Measures both drivers, in a guest that has loaded neither.  For each figure it
 * prints "figure CHAS PMUS WORK METRIC VALUE", with tabs between them.
 * Documentation/reference/comparison.rst has the method.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/random.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <termios.h>
#include <unistd.h>

#include "choice.h"
#include "copies.h"
#include "cost.h"
#include "counting.h"
#include "cpu.h"
#include "lab.h"
#include "memory.h"
#include "multiplex.h"
#include "profile.h"
#include "watch.h"

/* Between two works, printing and ending the trace disturb no figure. */
static bool starts(const char *work)
{
	if (!work_chosen(work))
		return false;
	lab_trace(false);
	fflush(stdout);
	tcdrain(STDOUT_FILENO);
	return true;
}

static void measure(struct subject *subject)
{
	/* The first use fills caches and switches perf's static keys. */
	lab_trace(false);
	open_events(subject, COUNTERS);
	close_events(subject);

	measure_calls(subject);
	if (starts("every-1s"))
		measure_minute(subject, "every-1s", 1);
	if (starts("unverified"))
		measure_unverified(subject);
	if (starts("every-10s"))
		measure_minute(subject, "every-10s", 10);
	if (starts("poll"))
		measure_minute(subject, "poll", NEVER);
	if (starts("multiplex"))
		measure_first_second(subject);
	if (starts("steady"))
		measure_steady_second(subject);
	if (starts("error"))
		measure_steady_error(subject);
	if (starts("short-error"))
		measure_short_error(subject);
}

/* Only pmubox lets equal events share a counter. */
static void measure_growth(struct subject *subject)
{
	if (starts("group-100"))
		measure_copies(subject, "group-100", 100, true);
	if (starts("group-1600"))
		measure_copies(subject, "group-1600", 1600, true);
	if (starts("single-100"))
		measure_copies(subject, "single-100", 100, false);
	if (starts("single-1600"))
		measure_copies(subject, "single-1600", 1600, false);
}

static void add_boxes(struct subject *subject)
{
	unsigned int cha;
	char pmu[32];

	for (cha = 0; cha < chas; cha++) {
		snprintf(pmu, sizeof(pmu), "uncore_cha_%u", cha);
		add_pmu(subject, pmu);
	}
}

static void load_driver(const char *name, const char *path)
{
	bool measured = work_chosen("load");
	int fd = open(path, O_RDONLY);
	struct cost cost;
	int64_t memory;

	if (fd < 0)
		err(EXIT_FAILURE, "%s", path);
	memory = measured ? kernel_memory() : 0;
	settle();
	if (measured)
		begin();
	if (syscall(SYS_finit_module, fd, "", 0))
		err(EXIT_FAILURE, "cannot load %s", path);
	cost = spent();
	lab_trace(false);
	close(fd);
	if (measured)
		print(name, "load", "memory", kernel_memory() - memory);
	profile_read_symbols();
	if (measured)
		report(name, "load", cost);
}

static void measure_in_tree(const char *path)
{
	struct subject boxes = { .name = "in-tree" };

	load_driver(boxes.name, path);
	add_boxes(&boxes);
	measure(&boxes);
	lab_trace(false);
	if (syscall(SYS_delete_module, "intel_uncore", 0))
		err(EXIT_FAILURE, "cannot unload intel_uncore");
}

static void measure_pmubox(const char *path)
{
	struct subject boxes = { .name = "box" }, socket = { .name = "socket" };

	load_driver(boxes.name, path);
	add_boxes(&boxes);
	add_pmu(&socket, "socket_cha");
	if (pmus_chosen(boxes.name))
		measure(&boxes);
	if (pmus_chosen(socket.name))
		measure(&socket);
	if (pmus_chosen(boxes.name))
		measure_growth(&boxes);
}

/*
 * A real machine seeds the generator early in its boot. Until then, the random number
 * that each new slab takes costs thousands of instructions.
 */
static void seed_kernel(void)
{
	int fd = open("/dev/random", O_WRONLY), bits = 256;

	if (fd < 0 || ioctl(fd, RNDADDTOENTCNT, &bits))
		err(EXIT_FAILURE, "cannot seed the kernel's random numbers");
	close(fd);
}

int main(int argc, char **argv)
{
	const struct rlimit files = { 4096, 4096 };
	static char output[1 << 22];

	if (argc != 3)
		errx(EXIT_FAILURE, "usage: measure intel_uncore.ko pmubox.ko");
	chas = lab_count_boxes(LAB_BOX("cha", 0, LAB_ALL));
	if (chas > CHAS_MAX)
		errx(EXIT_FAILURE, "more than %d CHAs", CHAS_MAX);
	/* A page fault or a write to the terminal would be measured too. */
	if (setvbuf(stdout, output, _IOFBF, sizeof(output)) ||
	    mlockall(MCL_CURRENT | MCL_FUTURE) ||
	    setrlimit(RLIMIT_NOFILE, &files))
		err(EXIT_FAILURE, "cannot set up");
	seed_kernel();
	run_on(OWNER_CPU);

	if (pmus_chosen("in-tree"))
		measure_in_tree(argv[1]);
	if (pmus_chosen("box") || pmus_chosen("socket"))
		measure_pmubox(argv[2]);
	lab_trace(false);
	return 0;
}
