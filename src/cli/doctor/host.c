// SPDX-License-Identifier: GPL-2.0
/* The doctor's checks of the CPU, the kernel and their settings. */
#include <errno.h>
#include <fnmatch.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "cli/doctor/host.h"
#include "cli/kernel/sysfs.h"
#include "cli/measure/source.h"
#include "cli/util/split.h"
#include "cli/util/text.h"

static bool file_has(const char *path, const char *part)
{
	auto_char *text = sysfs_read("%s", path);

	return text && strstr(text, part);
}

/* One of depmod's files for the running kernel, to be freed. */
static char *read_index(const char *file)
{
	struct utsname system;

	uname(&system);
	return sysfs_read("/lib/modules/%s/%s", system.release, file) ?: xstrdup("");
}

/* A module that is not loaded names no family, but its aliases list its CPUs. */
static bool is_supported(const struct cpu_identity *cpu)
{
	auto_char *aliases = *cpu->name ? NULL : read_index("modules.alias");
	auto_char *own = cpu_alias();
	char pattern[256], module[16];

	for (char *line, *rest = aliases; own && (line = strsep(&rest, "\n"));)
		if (sscanf(line, "alias %255s %15s", pattern, module) == 2 &&
		    !strcmp(module, "pmubox") && !fnmatch(pattern, own, 0))
			return true;
	return *cpu->name;
}

static void check_cpu(struct exam *exam)
{
	const struct cpu_identity *cpu = &exam->cpu;
	size_t dies = exam->topology.count;

	if (is_supported(cpu))
		report(exam, "cpu", LEVEL_OK, NULL,
		       "%s (family %u, model %#x), %zu %s online",
		       *cpu->name ? cpu->name : "supported",
		       cpu->family, cpu->model, dies,
		       dies == 1 ? "die" : "dies");
	else if (has_boxes(exam, OURS))
		report(exam, "cpu", LEVEL_NOTE,
		       "to name its units and events: pmubox load FILE",
		       "family %u, model %#x is unknown; its units come from its discovery table or from files",
		       cpu->family, cpu->model);
	else if (cpu->intel)
		report(exam, "cpu", LEVEL_PROBLEM,
		       "keep the in-tree driver: modprobe intel_uncore",
		       "family %u, model %#x is not supported, unless it has a discovery table",
		       cpu->family, cpu->model);
	else if (cpu->amd)
		report(exam, "cpu", LEVEL_PROBLEM, NULL,
		       "family %u, model %#x is not supported, or its CPUID shows no uncore counters",
		       cpu->family, cpu->model);
	else
		report(exam, "cpu", LEVEL_PROBLEM, NULL,
		       "this CPU is not supported, since it is neither Intel's nor AMD's");
}

static void check_hypervisor(struct exam *exam)
{
	if (!exam->cpu.hypervisor)
		return;
	if (has_boxes(exam, OURS))
		report(exam, "hypervisor", LEVEL_NOTE, "pmubox doctor --test",
		       "this is a virtual machine that shows an uncore, which may not be real");
	else
		report(exam, "hypervisor", LEVEL_PROBLEM,
		       "run pmubox on the host, or on a bare-metal instance",
		       "this is a virtual machine, and guests have no uncore");
}

/* As by module_blacklist=a,pmubox. Our udev rule overrides modprobe.blacklist=. */
static bool is_barred_at_boot(void)
{
	auto_char *line = sysfs_read("/proc/cmdline");
	auto_list words = split(line, " ");

	for (char **word = words; *word; word++)
		if (!fnmatch("*module_blacklist=?(*,)pmubox?(,*)", *word, FNM_EXTMATCH))
			return true;
	return false;
}

/* Such as "12 cha, 8 imc". The list has the boxes of a unit side by side. */
static void report_units(struct exam *exam)
{
	auto_char *text = NULL;
	const struct pmu *pmu;
	size_t boxes = 0;

	for_each_pmu(pmu, &exam->pmus) {
		if (pmu->kind != PMU_BOX)
			continue;
		boxes++;
		if (pmu + 1 != exam->pmus.pmus + exam->pmus.count &&
		    !strcmp(pmu->unit, pmu[1].unit))
			continue;
		append_text(&text, "%s%zu %s", text ? ", " : "", boxes, pmu->unit);
		boxes = 0;
	}
	if (text)
		report(exam, "units", LEVEL_OK, NULL, "%s", text);
}

/* Nothing is wrong with such a machine, and its owner can mend nothing. */
static void report_doubtful_units(struct exam *exam)
{
	struct source memory;
	const json_t *unit;
	size_t i;

	json_array_foreach(exam->units, i, unit) {
		if (!is_doubtful(unit))
			continue;
		report(exam, "units", LEVEL_NOTE, NULL,
		       "%s is left out, since this CPU does not say where its registers are%s",
		       text_of(unit, "unit"),
		       counts_memory(unit) && find_source(&exam->pmus, TRAFFIC_MEMORY, &memory) ?
		       "; memory traffic is estimated from another unit" : "");
	}
}

static void check_absent_driver(struct exam *exam)
{
	bool usable = is_supported(&exam->cpu) && !exam->cpu.hypervisor;
	enum level level = usable ? LEVEL_PROBLEM : LEVEL_NOTE;
	auto_char *modules = read_index("modules.dep");

	if (sysfs_exists("/sys/module/intel_uncore/initstate"))
		report(exam, "driver", level, "pmubox switch",
		       "the in-tree driver, intel_uncore, is active");
	else if (has_boxes(exam, IN_TREE))
		report(exam, "driver", level, "to count beside it: modprobe pmubox",
		       "the in-tree driver is built into this kernel, and is active");
	else
		report(exam, "driver", LEVEL_PROBLEM, "modprobe pmubox",
		       "pmubox is not loaded");

	if (!strstr(modules, "/pmubox.ko"))
		report(exam, "driver", LEVEL_PROBLEM,
		       "install this kernel's headers, then: dkms autoinstall",
		       "pmubox.ko is not installed for the running kernel");
	if (is_barred_at_boot())
		report(exam, "driver", LEVEL_PROBLEM,
		       "take pmubox out of the blacklist there, and reboot",
		       "the kernel's command line keeps pmubox from loading");
}

static void report_beside(struct exam *exam)
{
	bool removable = sysfs_exists("/sys/module/intel_uncore/initstate");

	if (exam->cpu.amd)
		report(exam, "driver", LEVEL_OK, NULL,
		       "pmubox is loaded; it leaves the amd_* PMUs to the kernel, and gives way to them");
	else
		report(exam, "driver", LEVEL_NOTE,
		       removable ? "pmubox switch" :
				   "boot with initcall_blacklist=intel_uncore_init",
		       "pmubox is loaded beside the in-tree driver, which goes first. Alone, it would also check, share and claim the counters of the uncore_* PMUs");
}

static void check_driver(struct exam *exam)
{
	if (!exam->loaded)
		check_absent_driver(exam);
	else if (file_has(MODULE_DIR "/parameters/uncore", "N"))
		report(exam, "driver", LEVEL_NOTE,
		       "modprobe -r pmubox && pmubox switch",
		       "pmubox is loaded with uncore=0, and leaves the uncore alone");
	else if (is_beside())
		report_beside(exam);
	else
		report(exam, "driver", LEVEL_OK, NULL,
		       "pmubox is loaded, and drives the uncore alone");
	report_units(exam);
	report_doubtful_units(exam);
}

static void check_secure_boot(struct exam *exam)
{
	const char *path = "/sys/kernel/security/lockdown";
	const char *sign = "mokutil --import /var/lib/dkms/mok.pub, then reboot";
	bool locked = file_has(path, "[integrity]") ||
		      file_has(path, "[confidentiality]");

	if (locked && exam->loaded)
		report(exam, "secure-boot", LEVEL_NOTE, NULL,
		       "the kernel is locked down, as under Secure Boot: counting works, but 'pmubox load' is refused");
	else if (locked)
		report(exam, "secure-boot", LEVEL_PROBLEM, sign,
		       "the kernel is locked down, as under Secure Boot, and loads only signed modules");
	else if (!exam->loaded &&
		 file_has("/sys/module/module/parameters/sig_enforce", "Y"))
		report(exam, "secure-boot", LEVEL_PROBLEM, sign,
		       "the kernel loads only signed modules");
}

static bool has_core_pmu(const struct exam *exam)
{
	const struct pmu *pmu;

	for_each_pmu(pmu, &exam->pmus)
		if (pmu->kind == PMU_CORE)
			return true;
	return false;
}

static void check_watchdog(struct exam *exam)
{
	uint64_t on;

	if (!sysfs_read_u64(&on, "/proc/sys/kernel/nmi_watchdog") || !on)
		return;
	if (has_core_pmu(exam))
		report(exam, "nmi-watchdog", LEVEL_PROBLEM,
		       "sysctl kernel.nmi_watchdog=0",
		       "the NMI watchdog holds the core counters, so pmubox_core cannot count");
	else
		report(exam, "nmi-watchdog", LEVEL_NOTE, NULL,
		       "the NMI watchdog is on, which hinders only pmubox_core");
}

/* Asks the kernel, since distributions have levels of their own. */
static bool may_count(const struct exam *exam)
{
	const struct pmu software = { .files = &(struct pmu_files){ PERF_TYPE_SOFTWARE } };
	const struct event dummy = { .config = { PERF_COUNT_SW_DUMMY } };
	int fd = pmu_open(&software, &dummy, exam->topology.dies->cpus[0]);

	if (fd < 0)
		return errno != EACCES && errno != EPERM;
	close(fd);
	return true;
}

static void check_permission(struct exam *exam)
{
	auto_char *text = sysfs_read("/proc/sys/kernel/perf_event_paranoid");
	long level = text ? strtol(text, NULL, 10) : 0;

	if (may_count(exam))
		report(exam, "permission", LEVEL_OK, NULL,
		       "perf_event_paranoid is %ld, so %s may count", level,
		       level > 0 ? "only privileged users" : "every user");
	else if (level > 0 && geteuid())
		report(exam, "permission", LEVEL_PROBLEM,
		       "use sudo, or let every user count: sysctl kernel.perf_event_paranoid=0",
		       "perf_event_paranoid is %ld, which keeps you from counting",
		       level);
	else
		report(exam, "permission", LEVEL_PROBLEM,
		       "give this container or service CAP_PERFMON, or CAP_SYS_ADMIN above level 2",
		       "perf_event_open is denied; perf_event_paranoid is %ld",
		       level);
}

void check_host(struct exam *exam)
{
	check_cpu(exam);
	check_hypervisor(exam);
	check_driver(exam);
	check_secure_boot(exam);
	check_watchdog(exam);
	check_permission(exam);
}
