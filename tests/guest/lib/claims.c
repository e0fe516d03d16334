// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include "claims.h"
#include "internal.h"

#define MAX_DESCRIPTORS 256

int claim_device(void)
{
	int fd = open(PMUBOX_DEVICE, O_RDWR | O_CLOEXEC);

	assert_return_code(fd, errno);
	return fd;
}

void request_init(struct claim_request *request, const char *pmu, int cpu)
{
	memset(request, 0, sizeof(*request));
	request->args.size = sizeof(request->args);
	request->args.resource_size = sizeof(*request->list);
	snprintf(request->args.pmu, sizeof(request->args.pmu), "%s", pmu);
	if (cpu == EVERY_CPU)
		return;
	request->cpus = 1ULL << cpu;
	request->args.cpus = (uintptr_t)&request->cpus;
	request->args.cpus_size = sizeof(request->cpus);
}

struct pmubox_user_resource *request_add(struct claim_request *request,
					 uint32_t type, uint32_t first,
					 uint32_t last)
{
	struct pmubox_user_resource *resource =
		&request->list[request->args.num_resources++];

	request->args.resources = (uintptr_t)request->list;
	resource->type = type;
	resource->first = first;
	resource->last = last;
	return resource;
}

int request_send(int device, struct claim_request *request)
{
	return ioctl(device, PMUBOX_IOC_CLAIM, &request->args) ? -errno : 0;
}

int claim_try(const char *pmu, int cpu, uint64_t counters, const char *tag)
{
	struct claim_request request;
	int fd = claim_device(), error;

	request_init(&request, pmu, cpu);
	for (; counters; counters &= counters - 1)
		request_add(&request, PMUBOX_RESOURCE_COUNTER,
			    __builtin_ctzll(counters), 0);
	if (tag)
		snprintf(request_add(&request, PMUBOX_RESOURCE_TAG, 0, 0)->tag,
			 PMUBOX_TAG_SIZE, "%s", tag);

	error = request_send(fd, &request);
	if (error)
		close(fd);
	return error ?: fd;
}

int claim_hold(const char *pmu, int cpu, uint64_t counters, const char *tag)
{
	int fd = claim_try(pmu, cpu, counters, tag);

	require(fd >= 0, "cannot claim %s: %s\n%s", pmu, strerror(-fd),
		log_text());
	return fd;
}

unsigned int claim_count(struct pmubox_claim_info *last)
{
	struct pmubox_claim_info info = { .size = sizeof(info) };
	int fd = claim_device();
	unsigned int count = 0;

	while (!ioctl(fd, PMUBOX_IOC_NEXT_CLAIM, &info))
		count++;
	assert_int_equal(errno, ENOENT);
	close(fd);
	if (last)
		*last = info;
	return count;
}

void close_claims(void)
{
	struct stat device, file;

	assert_return_code(stat(PMUBOX_DEVICE, &device), errno);
	for (int fd = 0; fd < MAX_DESCRIPTORS; fd++) {
		if (!fstat(fd, &file) && file.st_rdev == device.st_rdev)
			close(fd);
	}
}
