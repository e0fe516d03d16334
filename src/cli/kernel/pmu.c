// SPDX-License-Identifier: GPL-2.0
/* Lists PMUs, encodes events by their sysfs formats, and opens them. */
#include <errno.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cli/kernel/pmu.h"
#include "cli/kernel/sysfs.h"
#include "cli/util/split.h"

static const char *const prefixes[] = {
	[PMU_BOX] = "uncore_",
	[PMU_SOCKET] = "socket_",
	[PMU_CORE] = "pmubox_",
};

#define STAND_IN "box_"

static const char *const config_words[CONFIG_WORDS] = {
	"config", "config1", "config2"
};

static const struct {
	const char *name;
	double bytes;
} size_units[] = {
	{ "B", 1 }, { "Bytes", 1 }, { "bytes", 1 }, { "MiB", 1 << 20 },
};

/* Where a field of format/ lies: bits @mask of config word @word. */
struct pmu_format {
	char *field;
	unsigned int word;
	uint64_t mask;		/* 0 if there is no such field */
};

struct pmu name_pmu(const char *name, enum pmu_kind kind)
{
	struct pmu pmu = {
		.name = xstrdup(name),
		.unit = xstrdup(name + strnlen(name, strlen(prefixes[kind]))),
		.dir = xasprintf(PMU_DIR "/%s", name),
		.kind = kind,
		.box = -1,
		.files = xcalloc(1, sizeof(*pmu.files)),
	};
	char *suffix = strrchr(pmu.unit, '_');
	uint64_t box;

	if (kind == PMU_BOX && suffix && parse_u64(suffix + 1, &box) &&
	    box <= INT_MAX) {
		pmu.box = box;
		*suffix = '\0';
	}
	return pmu;
}

char *pmu_dir(const char *name)
{
	const char *box = prefixes[PMU_BOX];

	if (strstr(name, box) == name &&
	    sysfs_exists(PMU_DIR "/" STAND_IN "%s", name + strlen(box)))
		return xasprintf(PMU_DIR "/" STAND_IN "%s", name + strlen(box));
	return xasprintf(PMU_DIR "/%s", name);
}

bool is_beside(void)
{
	auto_char *mode = sysfs_read(MODULE_DIR "/mode");

	return mode && !strcmp(mode, "beside");
}

/* It goes by the name that it has in the driver's lists and log, and when it is alone. */
static struct pmu name_stand_in(const char *perf_name)
{
	auto_char *name = xasprintf("%s%s", prefixes[PMU_BOX], perf_name + strlen(STAND_IN));
	struct pmu pmu = name_pmu(name, PMU_BOX);

	free(pmu.dir);
	pmu.dir = xasprintf(PMU_DIR "/%s", perf_name);
	pmu.stands_in = true;
	return pmu;
}

struct pmu_list list_every_pmu(void)
{
	auto_list names = sysfs_list(PMU_DIR);
	struct pmu_list list = {};

	for (char **name = names; *name; name++) {
		if (strstr(*name, STAND_IN) == *name)
			*APPEND(list.pmus, list.count) = name_stand_in(*name);
		for (size_t kind = 0; kind < ARRAY_SIZE(prefixes); kind++)
			if (strstr(*name, prefixes[kind]) == *name)
				*APPEND(list.pmus, list.count) = name_pmu(*name, kind);
	}
	return list;
}

/* The stand-ins come first in the list. */
static bool has_stand_in(const struct pmu_list *list, const struct pmu *pmu)
{
	for (size_t i = 0; i < list->count && list->pmus[i].stands_in; i++)
		if (!strcmp(list->pmus[i].unit, pmu->unit))
			return pmu->kind == PMU_BOX && !pmu->stands_in;
	return false;
}

struct pmu_list list_pmus(void)
{
	struct pmu_list every = list_every_pmu(), list = { every.pmus };
	struct pmu *pmu;

	for_each_pmu(pmu, &every) {
		if (has_stand_in(&list, pmu))
			free_pmu(pmu);
		else
			list.pmus[list.count++] = *pmu;
	}
	return list;
}

void free_pmu(struct pmu *pmu)
{
	struct pmu_files *files = pmu->files;

	for (size_t i = 0; i < files->num_formats; i++)
		free(files->formats[i].field);
	free(files->formats);
	free(files->cpus);
	free(files);
	free(pmu->name);
	free(pmu->unit);
	free(pmu->dir);
}

void free_pmus(struct pmu_list *list)
{
	struct pmu *pmu;

	for_each_pmu(pmu, list)
		free_pmu(pmu);
	free(list->pmus);
	*list = (struct pmu_list){};
}

bool is_ours(const struct pmu *pmu)
{
	return pmu->kind != PMU_BOX || sysfs_exists("%s/stats", pmu->dir);
}

const struct pmu *find_pmu(const struct pmu_list *list, const char *name)
{
	const struct pmu *pmu;

	for_each_pmu(pmu, list)
		if (!strcmp(pmu->name, name))
			return pmu;
	return NULL;
}

static bool find_word(const char *name, unsigned int *word)
{
	for (*word = 0; *word < CONFIG_WORDS; ++*word)
		if (!strcmp(name, config_words[*word]))
			return true;
	return false;
}

static void read_format(const struct pmu *pmu, struct pmu_format *format)
{
	auto_char *text = sysfs_read("%s/format/%s", pmu->dir, format->field);
	char *ranges = text;
	size_t count = 0;
	auto_int *bits = NULL;

	if (text && find_word(strsep(&ranges, ":"), &format->word))
		parse_ranges(ranges, &bits, &count);
	for (size_t i = 0; i < count; i++)
		if (bits[i] < 64)
			format->mask |= 1ULL << bits[i];
}

static bool find_format(const struct pmu *pmu, const char *field,
			unsigned int *word, uint64_t *mask)
{
	struct pmu_files *files = pmu->files;
	size_t i = 0;

	while (i < files->num_formats && strcmp(files->formats[i].field, field))
		i++;
	if (i == files->num_formats) {
		APPEND(files->formats, files->num_formats)->field = xstrdup(field);
		read_format(pmu, &files->formats[i]);
	}
	*word = files->formats[i].word;
	*mask = files->formats[i].mask;
	return *mask;
}

uint64_t pmu_get_field(const struct pmu *pmu, const char *field, const struct event *event)
{
	uint64_t mask, value = 0;
	unsigned int word;

	find_format(pmu, field, &word, &mask);
	for (uint64_t bit = 1; mask; mask &= mask - 1, bit <<= 1)
		if (event->config[word] & mask & -mask)
			value |= bit;
	return value;
}

bool pmu_set_field(const struct pmu *pmu, const char *field, uint64_t value,
		   struct event *event)
{
	uint64_t mask = UINT64_MAX;
	unsigned int word;

	if (!find_word(field, &word) && !find_format(pmu, field, &word, &mask))
		return false;
	event->config[word] &= ~mask;
	for (; mask; mask &= mask - 1, value >>= 1)
		if (value & 1)
			event->config[word] |= mask & -mask;
	return !value;
}

static char *read_event_file(const struct pmu *pmu, const char *name, const char *suffix)
{
	return sysfs_read("%s/%s/%s%s", pmu->dir, pmu->stands_in ? "named_events" : "events", name,
			  suffix);
}

static void read_scale(const struct pmu *pmu, const char *name, struct event *event)
{
	auto_char *unit = read_event_file(pmu, name, ".unit");
	auto_char *scale = unit ? read_event_file(pmu, name, ".scale") : NULL;
	double factor = scale ? strtod(scale, NULL) : 1;

	for (size_t i = 0; unit && i < ARRAY_SIZE(size_units); i++)
		if (!strcmp(unit, size_units[i].name))
			event->bytes = size_units[i].bytes * factor;
	if (!event->bytes)
		event->scale = factor;
}

static bool set_term(const struct pmu *pmu, const char *term, bool words, struct event *event)
{
	auto_char *field = xstrdup(term);
	char *number = field;
	unsigned int word;
	uint64_t value = 1;

	if (find_word(strsep(&number, "="), &word) != words)
		return true;
	return (!number || parse_u64(number, &value)) && pmu_set_field(pmu, field, value, event);
}

bool pmu_encode(const struct pmu *pmu, const char *text, struct event *event)
{
	auto_char *named = read_event_file(pmu, text, "");
	auto_list terms = split(named ? named : text, ",");
	bool valid = *terms;

	*event = (struct event){};
	if (named)
		read_scale(pmu, text, event);
	/* As in perf, a whole word goes first, so that it does not wipe out its fields. */
	for (int words = 1; words >= 0; words--)
		for (char **term = terms; valid && *term; term++)
			valid = set_term(pmu, *term, words, event);
	return valid;
}

/* Box by box, a large machine needs more than the usual 1024 descriptors. */
static void raise_descriptor_limit(void)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit) &&
	    limit.rlim_cur < limit.rlim_max) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

size_t pmu_cpus(const struct pmu *pmu, const int **cpus)
{
	struct pmu_files *files = pmu->files;

	if (!files->num_cpus) {
		free(files->cpus);
		files->num_cpus = read_ranges(&files->cpus, "%s/cpumask", pmu->dir);
	}
	*cpus = files->cpus;
	return files->num_cpus;
}

uint32_t pmu_type(const struct pmu *pmu)
{
	uint64_t *type = &pmu->files->type;

	if (!*type && !sysfs_read_u64(type, "%s/type", pmu->dir))
		return INT_MAX;
	return *type;
}

int pmu_open_in_group(const struct pmu *pmu, const struct event *event, int cpu, int leader)
{
	struct perf_event_attr attr = {
		.type = pmu_type(pmu),
		.size = sizeof(attr),
		.config = event->config[0],
		.config1 = event->config[1],
		.config2 = event->config[2],
		.pinned = event->pinned,
		.disabled = event->disabled,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
			       PERF_FORMAT_TOTAL_TIME_RUNNING,
	};

	raise_descriptor_limit();
	return syscall(SYS_perf_event_open, &attr, -1, cpu, leader, PERF_FLAG_FD_CLOEXEC);
}

int pmu_open(const struct pmu *pmu, const struct event *event, int cpu)
{
	return pmu_open_in_group(pmu, event, cpu, -1);
}

void pmu_enable(int fd)
{
	ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
}

void pmu_disable(int fd)
{
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
}

/* The in-tree driver says EINVAL where a die lacks the box. */
bool pmu_lacks_box(int error)
{
	return error == ENOENT || error == ENODEV || error == EINVAL;
}

const char *pmu_open_error(int error)
{
	switch (error) {
	case EACCES:
	case EPERM:
		return "this needs root, or CAP_PERFMON and perf_event_paranoid <= 2";
	case EMFILE:
		return "out of file descriptors; raise 'ulimit -n'";
	case EINVAL:
	case ENOENT:
	case ENODEV:
	case EBUSY:
	case EOPNOTSUPP:
		return "the driver refused it; 'pmubox doctor' says why";
	default:
		return strerror(error);
	}
}

bool pmu_read(int fd, struct reading *reading)
{
	return read(fd, reading, sizeof(*reading)) == sizeof(*reading);
}
