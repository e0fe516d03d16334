/* SPDX-License-Identifier: GPL-2.0 */
/* The PMUs in sysfs, and counting on them through perf_event. */
#ifndef PMUBOX_CLI_KERNEL_PMU_H
#define PMUBOX_CLI_KERNEL_PMU_H

#include "cli/util/alloc.h"

#define PMU_DIR "/sys/bus/event_source/devices"
#define MODULE_DIR "/sys/module/pmubox"
#define CONFIG_WORDS 3

enum pmu_kind { PMU_BOX, PMU_SOCKET, PMU_CORE };

/* Read at need: a large machine has hundreds of PMUs that we never open. */
struct pmu_files {
	uint64_t type;
	int *cpus;
	size_t num_cpus;
	struct pmu_format *formats;
	size_t num_formats;
};

struct pmu {
	char *name;		/* uncore_cha_5, socket_cha or pmubox_core */
	char *unit;		/* cha, cha or core */
	char *dir;		/* in sysfs */
	bool stands_in;		/* it is box_cha_5, beside an in-tree uncore_cha_5 */
	enum pmu_kind kind;
	int box;		/* the number in the name, or -1 */
	struct pmu_files *files;
};

struct pmu_list {
	struct pmu *pmus;
	size_t count;
};

#define for_each_pmu(pmu, list) \
	for_each_element(pmu, (list)->pmus, (list)->count)

struct event {
	uint64_t config[CONFIG_WORDS];
	double bytes;		/* in one count, if its unit is a size; or 0 */
	double scale;		/* the same for any other unit */
	bool pinned;
	bool disabled;		/* until pmu_enable() */
};

struct reading {
	uint64_t count;
	uint64_t enabled_ns;
	uint64_t running_ns;
};

/* What a name alone says, even of a box that has no PMU. */
struct pmu name_pmu(const char *name, enum pmu_kind kind);
void free_pmu(struct pmu *pmu);
/* The directory for such a name, which is that of our stand-in if there is one. To be freed. */
char *pmu_dir(const char *name);
/* Whether pmubox is loaded, and counts beside the in-tree driver. */
bool is_beside(void);
/* Every PMU of either driver, a unit's boxes side by side. */
struct pmu_list list_every_pmu(void);
/* The same, less the in-tree driver's units that we stand in for. */
struct pmu_list list_pmus(void);
void free_pmus(struct pmu_list *list);
/* Whether it is pmubox's, and not the in-tree driver's. */
bool is_ours(const struct pmu *pmu);
const struct pmu *find_pmu(const struct pmu_list *list, const char *name);

/* Encode a name from events/, or terms such as "event=0x05,umask=0xcf". */
bool pmu_encode(const struct pmu *pmu, const char *text, struct event *event);
/* A field of format/. Setting fails if the PMU lacks it, or @value is too wide. */
uint64_t pmu_get_field(const struct pmu *pmu, const char *field, const struct event *event);
bool pmu_set_field(const struct pmu *pmu, const char *field, uint64_t value,
		   struct event *event);

/* How many CPUs cpumask has: one for each domain. */
size_t pmu_cpus(const struct pmu *pmu, const int **cpus);
/* For perf_event_attr; one that no PMU has, if this one has gone. */
uint32_t pmu_type(const struct pmu *pmu);
/* Start counting on @cpu's die. Returns a descriptor, or -1 with errno. */
int pmu_open(const struct pmu *pmu, const struct event *event, int cpu);
int pmu_open_in_group(const struct pmu *pmu, const struct event *event, int cpu, int leader);
void pmu_enable(int fd);
void pmu_disable(int fd);
/* Whether that errno concerns only this box, so that others may open. */
bool pmu_lacks_box(int error);
/* The cause of that errno, with what to do about it. */
const char *pmu_open_error(int error);
bool pmu_read(int fd, struct reading *reading);

#endif
