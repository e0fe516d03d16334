// SPDX-License-Identifier: GPL-2.0
/*
 * Types of each scope, over the CHAs of a machine that has two dies in a package,
 * and the lists of domains and boxes.
 *
 * lab: --machine spr,small,dies=2
 * lab-all: --machine spr,small,dies=2 --kernel {5.10|@ends|debug}
 */
#include "engine.h"
#include "types.h"

#define MODULE_DIR "/sys/module/pmubox"
#define CPU_DIR "/sys/devices/system/cpu"

static void load_type(const char *name, const char *scope, int box, const char *more)
{
	uint64_t base = lab_address(CHA(0, box), LAB_BOX_CONTROL, 0);
	struct command_result result =
		types_try_load("{\"name\": \"%s\", \"access\": \"msr\", \"scope\": \"%s\", %s"
			       "\"num_counters\": 4, \"perf_ctr_bits\": 48,"
			       "\"event_mask\": \"0xffff\","
			       "\"event_ctl\": %" PRIu64 ", \"perf_ctr\": %" PRIu64 "}",
			       name, scope, more, base + 2, base + 8);

	if (result.status)
		fail_msg("%s", result.output);
}

/* The kernel's own lists of the CPUs that have something in common. */
static const struct {
	const char *name;
	const char *lists;
} scopes[] = {
	{ "die", CPU_DIR "/cpu*/topology/die_cpus_list" },
	{ "package", CPU_DIR "/cpu*/topology/package_cpus_list" },
	{ "node", "/sys/devices/system/node/node*/cpulist" },
	{ "l3", CPU_DIR "/cpu*/cache/index3/shared_cpu_list" },
	{ "fabric", CPU_DIR "/cpu*/topology/package_cpus_list" },
};

static void each_scope_has_the_kernels_domains(void **state)
{
	for (size_t i = 0; i < ARRAY_SIZE(scopes); i++) {
		const char *name = scopes[i].name;

		assert_string_equal(shell("sed -n 's/^scope=%s .*cpus=//p' " MODULE_DIR "/domains",
					  name),
				    shell("sort -nu %s", scopes[i].lists));
		load_type("unit", name, 0, "");
		assert_string_equal(file_read(PMU_DIR "/uncore_unit/cpumask"),
				    shell("sort -nu %s | cut -d- -f1 | paste -sd,",
					  scopes[i].lists));
		assert_string_equal(shell("pmubox dump unit | jq -r '.types[0].scope // \"die\"'"),
				    name);
		shell("pmubox unload unit");
	}
}

/* CPUs 4 and 5 are die 2, and with CPUs 6 and 7 package 1. */
static void domains_of_one_owner_move_together(void **state)
{
	struct perf_event_attr attr;
	int on_die, on_package;

	/* The lab's CHAs belong to a die, so the package's other die must not read. */
	cpu_pin(0);
	load_type("by_die", "die", 0, "");
	load_type("by_package", "package", 1, "");
	attr = event_attr("uncore_by_die/config=%#x/", PLAIN(0));
	on_die = event_open_attr(&attr, -1, 5, -1);
	attr = event_attr("uncore_by_package/config=%#x/", PLAIN(0));
	on_package = event_open_attr(&attr, -1, 7, -1);

	for (int round = 1; round <= 3; round++) {
		lab_inject(CHA(2, 0), LAB_EVENT(PLAIN(0)), 3);
		lab_inject(CHA(2, 1), LAB_EVENT(PLAIN(0)), 5);
		sleep_ms(1100);
		assert_int_equal(event_count(on_die), 3 * round);
		assert_int_equal(event_count(on_package), 5 * round);
		cpu_set_online(4 + !(round % 2), false);
		cpu_set_online(4 + !(round % 2), true);
	}
	assert_string_equal(file_read(PMU_DIR "/uncore_by_package/cpumask"), "0,5");
	assert_int_equal(log_count("pmubox: perf:"), 0);
}

static void msr_of_two_scopes_is_taken(void **state)
{
	load_type("first", "package", 0, "");
	assert_refused(types_try_load("%s", shell("pmubox dump first | jq -c '.types[0] | "
						  ".name = \"second\" | .scope = \"die\" | "
						  ".boxes = [{die: 1, id: 0, base: 0}]'")),
		       "belongs to uncore_first");
}

static void unknown_scope_is_refused(void **state)
{
	assert_refused(types_try_load("{\"name\": \"x\", \"access\": \"msr\","
				      "\"scope\": \"core\"}"),
		       "scope: \"core\" is not die, package, node, l3 or fabric");
}

static void lists_go_on_past_a_page(void **state)
{
	load_type("unit", "die", 0,
		  "\"boxes\": [{\"die\": 0, \"id\": 0, \"base\": 0}, {\"die\": 1, \"id\": 0, "
		  "\"count\": 300, \"base\": 0, \"step\": 16, \"unreachable\": true}],");
	assert_string_equal(shell("grep -c '^uncore_unit_.* die 1: .*reached$' "
				  MODULE_DIR "/dead_boxes"), "300");
	assert_string_equal(shell("grep -c 'domain=1 state=broken$' " MODULE_DIR "/boxes"), "300");
	assert_string_equal(shell("head -n 1 " MODULE_DIR "/boxes"),
			    "pmu=uncore_unit_0 scope=die domain=0 state=live");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		types_test(each_scope_has_the_kernels_domains),
		types_test(domains_of_one_owner_move_together),
		types_test(msr_of_two_scopes_is_taken),
		types_test(unknown_scope_is_refused),
		types_test(lists_go_on_past_a_page),
	};

	return cmocka_run_group_tests(tests, types_begin_without_uncore, types_end);
}
