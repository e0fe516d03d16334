// SPDX-License-Identifier: GPL-2.0
/* What changes under the events: CPUs, claims and types. */
#include <glob.h>

#include "claims.h"
#include "soak.h"
#include "spare.h"

static bool offline[CPUS];
/* A descriptor each, or 0. */
static int claims[3];

/* CPU 0 cannot leave, and socket 1 keeps one of its two. */
bool toggle_cpu(struct actor *actor)
{
	int cpu = 1 + pick(actor, CPUS - 1);

	if (!offline[cpu] && offline[cpu ^ 1])
		cpu ^= 1;
	cpu_set_online(cpu, offline[cpu]);
	offline[cpu] = !offline[cpu];
	return true;
}

void restore_cpus(struct actor *actor)
{
	for (int cpu = 1; cpu < CPUS; cpu++)
		cpu_set_online(cpu, true);
}

static bool toggle_sample_module(void)
{
	bool active = atoi(file_read(SAMPLE_DIR "/active"));
	int error = file_try_write(SAMPLE_DIR "/active", "%d", !active);

	expect(!error || (error == -EBUSY && !active), "the sample module: %s",
	       strerror(-error));
	assert_contains(file_read(SAMPLE_DIR "/report"), " wrong=0 ");
	return !error;
}

bool toggle_claim(struct actor *actor)
{
	static const char *const pmus[] = {
		"uncore_cha_0", "socket_cha", "uncore_imc_0", "socket_m2m",
		SPARE_PMU, UNNAMED_PMU, "pmubox_core", "pmubox_core"
	};
	int *claim = pick_from(actor, claims), cpu, fd;
	const char *pmu = *pick_from(actor, pmus);
	uint64_t counters;

	if (!pick(actor, 4))
		return toggle_sample_module();
	if (*claim) {
		close(*claim);
		*claim = 0;
		return true;
	}

	/* Seldom the whole PMU, which seldom is free. */
	counters = pick(actor, 8) ? 1 << pick(actor, 4) : 0;
	cpu = (int)pick(actor, CPUS + 1) - 1;
	fd = claim_try(pmu, cpu, counters, "soak");
	expect(fd > 0 || fd == -EBUSY || fd == -ENODEV || fd == -ENOENT,
	       "claiming %s: %s", pmu, strerror(-fd));
	*claim = fd > 0 ? fd : 0;
	return fd > 0;
}

void release_claims(struct actor *actor)
{
	close_claims();
	module_unload("pmubox_sample");
}

bool toggle_type(struct actor *actor)
{
	bool enabled = atoi(file_read(SPARE_DIR "/enable"));
	int error = spare_enable(!enabled);

	expect(!error || error == -EBUSY, "the run-time type: %s",
	       file_read(SPARE_DIR "/error"));
	if (!error)
		expect(pmu_exists(SPARE_PMU) != enabled &&
		       pmu_exists(UNNAMED_PMU) == enabled,
		       "the boxes have two PMUs, or none");
	return !error;
}

bool read_sysfs(struct actor *actor)
{
	static const char *const dirs[] = {
		PMU_DIR "/uncore_cha_0", PMU_DIR "/socket_imc",
		PMU_DIR "/uncore_iio_0", PMU_DIR "/pmubox_core",
		PMU_DIR "/" SPARE_PMU, PMU_DIR "/" UNNAMED_PMU,
		"/sys/module/pmubox",
	};
	static const char *const patterns[] = {
		"[acdnr]*", "type", "stats/*", "format/*", "events/*"
	};
	const char *dir = *pick_from(actor, dirs);
	char content[4096];
	bool found = false;
	glob_t files;

	if (glob(text("%s/%s", dir, *pick_from(actor, patterns)), GLOB_MARK, NULL,
		 &files))
		return false;
	for (char **path = files.gl_pathv; *path; path++) {
		if (strchr(*path, '\0')[-1] != '/')
			found |= try_read(*path, content, sizeof(content));
	}
	globfree(&files);
	return found;
}
