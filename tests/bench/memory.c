// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "memory.h"

#define PAGE_BYTES 4096
#define ROUNDS 3
#define RCU_SETTLE_US 500000
#define MODULE_SPACE 0xffffffffa0000000

static int open_control(const char *path)
{
	int fd = open(path, O_WRONLY);

	if (fd < 0)
		err(EXIT_FAILURE, "%s", path);
	return fd;
}

static void write_control(int fd, char digit)
{
	if (pwrite(fd, &digit, 1, 0) != 1)
		err(EXIT_FAILURE, "cannot empty the kernel's caches");
}

static void write_vm_control(const char *path, char digit)
{
	int fd = open_control(path);

	write_control(fd, digit);
	close(fd);
}

/*
 * Free objects pass as used while a CPU caches them.  The files stay open,
 * since looking them up again would itself take memory.
 */
static void flush_slabs(void)
{
	static glob_t found;
	static int *fds;
	size_t i;

	if (!fds) {
		if (glob("/sys/kernel/slab/*/shrink", 0, NULL, &found))
			errx(EXIT_FAILURE, "the kernel shows no slab caches");
		fds = calloc(found.gl_pathc, sizeof(*fds));
		if (!fds)
			err(EXIT_FAILURE, "calloc");
		for (i = 0; i < found.gl_pathc; i++)
			fds[i] = open_control(found.gl_pathv[i]);
	}
	for (i = 0; i < found.gl_pathc; i++)
		write_control(fds[i], '1');
}

static int64_t sum_lines(const char *path, int64_t (*bytes)(const char *line))
{
	FILE *file = fopen(path, "r");
	int64_t sum = 0;
	char line[512];

	if (!file)
		err(EXIT_FAILURE, "%s", path);
	while (fgets(line, sizeof(line), file))
		sum += bytes(line);
	fclose(file);
	return sum;
}

/* The kernel's total for slabs has the large blocks too, in whole pages. */
static int64_t slab_total(const char *line)
{
	long kib;

	return sscanf(line, "Slab: %ld", &kib) == 1 ? kib * 1024 : 0;
}

static int64_t slab_unused(const char *line)
{
	long objects, size, pages, slabs;

	if (sscanf(line, "%*s %ld %*d %ld %*d %ld :%*[^:]: slabdata %*d %ld",
		   &objects, &size, &pages, &slabs) != 4)
		return 0;
	return slabs * pages * PAGE_BYTES - objects * size;
}

static int64_t vmalloc_area(const char *line)
{
	const char *pages = strstr(line, " pages=");

	if (!pages || strtoull(line, NULL, 16) >= MODULE_SPACE)
		return 0;
	return atol(pages + strlen(" pages=")) * PAGE_BYTES;
}

static int64_t module_size(const char *line)
{
	return atol(line + strcspn(line, " "));
}

int64_t kernel_memory(void)
{
	unsigned int round;

	/* What one round frees lets go of more, after a grace period. */
	for (round = 0; round < ROUNDS; round++) {
		write_vm_control("/proc/sys/vm/drop_caches", '2');
		usleep(RCU_SETTLE_US);
		flush_slabs();
	}
	write_vm_control("/proc/sys/vm/stat_refresh", '1');

	return sum_lines("/proc/meminfo", slab_total) -
	       sum_lines("/proc/slabinfo", slab_unused) +
	       sum_lines("/proc/vmallocinfo", vmalloc_area) +
	       sum_lines("/proc/modules", module_size);
}
