// SPDX-License-Identifier: GPL-2.0
/*
 * Loading and unloading types. On "unknown" they take over from the unnamed
 * types. Elsewhere the driver is loaded with uncore=0, to leave them the boxes.
 *
 * lab: --machine unknown -- unnamed_boxes*
 * lab: --machine spr,small -- !unnamed*
 * lab-all: --kernel debug --machine spr,small -- !unnamed*
 * lab-all: --machine unknown,small --kernel {@stock|backports}
 * lab-all: --machine unknown,small --kernel debug -- !*large*
 */
#include <sys/stat.h>

#include "claims.h"
#include "types.h"

#define CAS_READ LAB_EVENT(0xcf05)
#define OCCUPANCY 0x80
#define BY_HAND TYPES_DIR "/by_hand"
#define AS_NOBODY "setpriv --reuid=65534 --regid=65534 --clear-groups "

static uint64_t channel_base(int socket, int box)
{
	return lab_address(LAB_BOX("imc", socket, box), LAB_BOX_CONTROL, 0);
}

static unsigned int channels(void)
{
	return lab_count_boxes(LAB_BOX("imc", 0, LAB_ALL));
}

/* A memory channel's registers, with @more fields. */
static const char *channel_type(const char *name, const char *more)
{
	return text("{\"name\": \"%s\", \"access\": \"mmio\", %s,"
		    "\"box_freeze\": 1, \"event_mask\": \"0xffff\","
		    "\"num_counters\": 4, \"perf_ctr_bits\": 48,"
		    "\"perf_ctr\": 8, \"event_ctl\": \"0x40\", \"formats\": ["
		    "{\"name\": \"event\", \"bits\": \"config:0-7\"},"
		    "{\"name\": \"umask\", \"bits\": \"config:8-15\"}]}",
		    name, more);
}

static const char *one_box(const char *name, uint64_t base)
{
	return channel_type(name, text("\"boxes\": [{\"die\": 0, \"id\": 0, "
				       "\"base\": %" PRIu64 "}]", base));
}

static const char *imc_type(void)
{
	static const char names[] =
		"\"alias\": \"type_6\","
		"\"constraints\": [{\"first\": \"0x80\", \"counters\": 4}],"
		"\"events\": [{\"name\": \"CAS\", \"terms\": \"event=5,umask=0xff\","
		"\"description\": \"Accesses\", \"flags\": 6, \"umasks\": ["
		"{\"name\": \"RD\", \"code\": \"0xcf\", \"description\": \"Reads\"}]},"
		"{\"name\": \"cas_count_read\", \"terms\": \"event=5,umask=0xcf\"}]";
	struct lab_box_info box;
	const char *boxes = "";

	for (unsigned int i = 0;
	     lab_describe(LAB_BOX("imc", LAB_ALL, LAB_ALL), i, &box); i++)
		boxes = text("%s%s{\"die\": %d, \"id\": %d, \"base\": %" PRIu64 "}",
			     boxes, i ? "," : "", box.socket, box.box,
			     channel_base(box.socket, box.box));
	return channel_type("imc", text("%s, \"boxes\": [%s]", names, boxes));
}

static void load_imc(void)
{
	struct command_result result = types_try_load("%s", imc_type());

	assert_contains(result.output, "2 named events");
	assert_int_equal(result.status, 0);
}

static void assert_counts(const char *event, struct lab_box box)
{
	int fd = event_open(box.socket, "%s", event);

	lab_inject(box, CAS_READ, 1234);
	assert_int_equal(event_count(fd), 1234 * lab_count_boxes(box));
	close_events();
}

static void assert_nothing_changed(void)
{
	assert_int_equal(types_loaded(), 0);
	assert_int_equal(pmu_count("*_imc*"), 0);
	if (!machine_is("unknown")) {
		assert_int_equal(pmu_count("uncore_*"), 0);
		return;
	}
	assert_int_equal(pmu_count("uncore_type_6_*"), channels());
	assert_counts("uncore_type_6_1/event=5,umask=0xcf/",
		      LAB_BOX("imc", 1, 1));
}

static void unnamed_boxes_get_names_from_a_file(void **state)
{
	int fd;

	load_imc();
	assert_int_equal(pmu_count("*_type_6*"), 0);
	assert_int_equal(pmu_count("uncore_imc_*"), channels());
	assert_string_equal(file_read(PMU_DIR "/uncore_imc_1/alias"),
			    "uncore_type_6_1");
	assert_counts("uncore_imc_1/cas_count_read/", LAB_BOX("imc", 1, 1));
	assert_counts("socket_imc/event=5,umask=0xcf/",
		      LAB_BOX("imc", 0, LAB_ALL));

	fd = event_open(0, "uncore_imc_0/event=%d/", OCCUPANCY);
	assert_int_equal(lab_find_counter(LAB_BOX("imc", 0, 0), OCCUPANCY), 2);
	assert_int_equal(event_try(0, fd, "uncore_imc_0/event=%d,umask=1/",
				   OCCUPANCY), -EINVAL);
	close_events();

	shell("pmubox unload IMC");
	assert_nothing_changed();
}

static void unnamed_boxes_wait_for_the_last_type(void **state)
{
	assert_int_equal(types_try_load("%s,%s",
					one_box("first", channel_base(0, 0)),
					one_box("second", channel_base(0, 1))).status,
			 0);
	shell("pmubox unload first");
	assert_int_equal(pmu_count("uncore_type_6_*"), 0);
	assert_counts("uncore_second/event=5,umask=0xcf/", LAB_BOX("imc", 0, 1));
	shell("pmubox unload second");
	assert_nothing_changed();
}

static void unnamed_boxes_in_use_stay(void **state)
{
	int fd = event_open(0, "uncore_type_6_1/event=5,umask=0xcf/");

	assert_refused(types_try_load("%s", imc_type()),
		       "types[0] (imc): uncore_type_6 has these registers and is in use");
	lab_inject(LAB_BOX("imc", 0, 1), CAS_READ, 7);
	assert_int_equal(event_count(fd), 7);
	close_events();
	assert_nothing_changed();
}

static void unnamed_boxes_return_after_a_refusal(void **state)
{
	assert_refused(types_try_load("%s", one_box("type_0_0",
						    channel_base(0, 0))),
		       "there is a PMU uncore_type_0_0 already");
	assert_nothing_changed();
}

static void a_type_with_events_stays(void **state)
{
	int fd;

	load_imc();
	fd = event_open(0, "socket_imc/event=5,umask=0xcf/");
	assert_refused(shell_try("pmubox unload imc"), "it has open events");
	assert_int_equal(rmdir(TYPES_DIR "/imc"), -1);
	assert_int_equal(errno, EBUSY);
	assert_int_equal(module_try_unload("pmubox_runtime"), -EAGAIN);
	assert_refused(types_try_load("%s", imc_type()), "is there already");

	lab_inject(LAB_BOX("imc", 0, 0), CAS_READ, 7);
	assert_int_equal(event_count(fd), 7);
}

static void a_type_stays_for_a_former_leader(void **state)
{
	int clock = open_clock(-1, 0);

	load_imc();
	assert_return_code(close(event_try(0, clock, "uncore_imc_0/event=5/")), errno);
	assert_refused(shell_try("pmubox unload imc"), "it has open events");
	assert_counts("uncore_imc_0/event=5,umask=0xcf/", LAB_BOX("imc", 0, 0));
	shell("pmubox unload imc");
}

static void a_partial_die_has_no_total_even_after_a_dump(void **state)
{
	const char *boxes = text("\"boxes\": [{\"die\": 0, \"id\": 0, \"base\": %" PRIu64
				 "}, {\"die\": 0, \"id\": 1, \"partial\": true, \"base\": %"
				 PRIu64 "}]", channel_base(0, 0), channel_base(0, 1));

	assert_int_equal(types_try_load("%s", channel_type("some", boxes)).status, 0);
	shell("pmubox dump some >/tmp/some.json && pmubox unload some && "
	      "pmubox load /tmp/some.json");
	assert_int_equal(event_try(0, -1, "socket_some/event=5/"), -ENODEV);
	assert_counts("uncore_some_1/event=5,umask=0xcf/", LAB_BOX("imc", 0, 1));
}

static void a_late_fault_leaves_nothing_loaded(void **state)
{
	assert_refused(types_try_load("%s,%s", imc_type(),
				      one_box("twin", channel_base(0, 1))),
		       text("/tmp/types.json: types[1] (twin): uncore_twin, die 0: "
			    "the register at %#" PRIx64 " belongs to uncore_imc_1",
			    channel_base(0, 1) + 8));
	assert_nothing_changed();
}

static void ram_is_refused(void **state)
{
	assert_refused(types_try_load("%s", one_box("ram", 64 << 20)),
		       "its address is in RAM");
	assert_nothing_changed();
}

static void what_the_machine_lacks_is_named(void **state)
{
	const char *die = "\"boxes\": [{\"die\": 9, \"id\": 0, \"base\": 0}]";
	const char *pci = "\"window\": 256, \"boxes\": [{\"die\": 0, \"id\": 0,"
			  "\"base\": 0, \"pci\": \"0000:33:00.0\", \"bar\": 0}]";

	assert_refused(types_try_load("%s", channel_type("far", die)),
		       "boxes[0].die: this machine's last die is 1");
	assert_refused(types_try_load("%s", channel_type("far", pci)),
		       "boxes[0].pci: this machine has no 0000:33:00.0");
	assert_nothing_changed();
}

/* The only BAR in the lab is the discovery table's, so this only reads. */
static struct command_result load_in_bar(unsigned int bar, unsigned int base)
{
	return types_try_load("{\"name\": \"in_bar\", \"access\": \"mmio\","
			      "\"window\": 16, \"free_running\": [{\"config\": 1,"
			      "\"count\": 1, \"bits\": 48, \"offset\": 0}],"
			      "\"boxes\": [{\"die\": 1, \"id\": 0, \"bar\": %u,"
			      "\"pci\": \"0000:fe:00.2\", \"base\": %u}]}",
			      bar, base);
}

static void a_box_is_found_in_a_bar(void **state)
{
	const char *bar = file_read("/sys/bus/pci/devices/0000:fe:00.2/resource");
	char *rest;
	uint64_t start = strtoull(bar, &rest, 16);
	uint64_t size = strtoull(rest, NULL, 16) + 1 - start;

	assert_refused(load_in_bar(4, 0), "has no memory at BAR 4");
	assert_refused(load_in_bar(0, size - 8), "but the BAR has");
	assert_int_equal(load_in_bar(0, 8).status, 0);
	assert_contains(file_read(PMU_DIR "/uncore_in_bar/descriptor"),
			text("\nbase %#" PRIx64 "\n", start + 8));
}

static void a_box_in_a_bar_stops_with_its_function(void **state)
{
	struct perf_event_attr attr;
	int fd;

	assert_int_equal(load_in_bar(0, 8).status, 0);
	attr = event_attr("uncore_in_bar/config=1/");
	fd = event_open_attr(&attr, -1, 2, -1);
	assert_return_code(fd, -fd);
	file_write("/sys/bus/pci/devices/0000:fe:00.2/remove", "1");
	sleep_ms(2000);

	assert_int_equal(log_count("PCI function was removed"), 1);
	assert_true(event_read(fd).running < event_read(fd).enabled / 2);
	assert_int_equal(event_open_attr(&attr, -1, 2, -1), -ENODEV);
	close(fd);
	file_write("/sys/bus/pci/rescan", "1");
}

/* Box 1 has nothing but its box control, and maps no more than that. */
static void a_fixed_counter_that_a_box_lacks_is_not_touched(void **state)
{
	const struct lab_box second = LAB_BOX("imc", 0, 1);
	uint64_t reads = lab_meter(second, LAB_READS);

	assert_int_equal(types_try_load("{\"name\": \"clock\", \"access\": \"mmio\","
					"\"box_freeze\": 1, \"single_fixed\": true,"
					"\"fixed_ctr_bits\": 48, \"fixed_ctr\": \"0x38\","
					"\"fixed_ctl\": \"0x54\", \"fixed_enable\": 1,"
					"\"boxes\": [{\"die\": 0, \"id\": 0, \"base\": %"
					PRIu64 "}, {\"die\": 0, \"id\": 1, \"base\": %"
					PRIu64 "}]}",
					channel_base(0, 0), channel_base(0, 1)).status, 0);
	assert_int_equal(event_try(0, -1, "uncore_clock_1/config=0xff/"), -EINVAL);
	close(claim_hold("socket_clock", EVERY_CPU, 0, NULL));
	assert_int_equal(lab_meter(second, LAB_READS), reads);
}

static void loading_needs_cap_sys_rawio(void **state)
{
	load_imc();
	shell("pmubox unload imc");
	assert_refused(shell_try("setpriv --bounding-set=-sys_rawio "
				 "pmubox load /tmp/types.json"),
		       "needs CAP_SYS_RAWIO");
	assert_refused(shell_try(AS_NOBODY "pmubox load /tmp/types.json"),
		       "run as root");
	assert_nothing_changed();
}

static void everyone_sees_the_catalogue_but_no_address(void **state)
{
	const char *address = text("%" PRIx64, channel_base(0, 0));

	load_imc();
	assert_contains(shell(AS_NOBODY "pmubox list cas.r"),
			"  cas: code 0xff05, counters 0-3, flags 0x6\n"
			"      Accesses\n"
			"      uncore_imc/cas/\n"
			"    cas.rd: umask 0xcf\n"
			"        Reads\n"
			"        uncore_imc/event=5,umask=0xcf,name=cas.rd/");
	assert_contains(file_read(PMU_DIR "/socket_imc/descriptor"), address);
	assert_null(strstr(file_read(PMU_DIR "/socket_imc/catalogue"), address));
	assert_refused(shell_try(AS_NOBODY "pmubox dump imc"), "only root");
	assert_refused(shell_try(AS_NOBODY "cat " TYPES_DIR "/imc/descriptor"),
		       "Permission denied");
}

static const char *text_by_hand(void)
{
	return text("# One channel\r\nname by_hand\naccess mmio\nnum_counters 4\n"
		    "perf_ctr_bits 48\nperf_ctr 8\nevent_ctl 0x40\n"
		    "event_mask 0xffff\n\nboxes {\n\tdie 0\n\tid 0\n"
		    "\tbase %" PRIu64 "\n}\nformats {\n\tname code\n"
		    "\tbits config:0-15\n}\n", channel_base(0, 0));
}

static void assert_not_enabled(int error, const char *cause)
{
	assert_int_equal(file_try_write(BY_HAND "/enable", "1"), error);
	assert_string_equal(file_read(BY_HAND "/error"), cause);
	assert_string_equal(file_read(BY_HAND "/enable"), "0");
}

static void configfs_works_by_hand(void **state)
{
	assert_int_equal(mkdir(BY_HAND, 0755), 0);
	assert_not_enabled(-EINVAL, "write to descriptor first");
	file_write(BY_HAND "/descriptor", "name by_hand\nformats {\nbits x\n");
	assert_not_enabled(-EINVAL,
			   "line 3: formats[0].bits: must start with config:, config1: or config2:");
	file_write(BY_HAND "/descriptor", "name other\naccess msr\n");
	assert_not_enabled(-EINVAL, "name: must be that of the directory");
	file_write(BY_HAND "/descriptor", "name by_hand\naccess msr\n");
	assert_not_enabled(-EINVAL,
			   "num_counters: a box has 1 to 64 counters of all kinds, not 0");

	file_write(BY_HAND "/descriptor", "%s", text_by_hand());
	file_write(BY_HAND "/enable", "1");
	assert_string_equal(file_read(BY_HAND "/error"), "");
	file_write(BY_HAND "/descriptor", "name changed\n");
	assert_contains(file_read(BY_HAND "/error"), "cannot change");
	assert_contains(file_read(BY_HAND "/descriptor"), "name by_hand");
	assert_counts("uncore_by_hand/code=0xcf05/", LAB_BOX("imc", 0, 0));
}

/* Its text is many pages long, both ways. */
static void unnamed_dump_takes_a_large_catalogue(void **state)
{
	shell("pmubox dump type_6 | jq '.types[0] |= (.name = \"imc\" | .events ="
	      "[range(4096) | {name: \"e\\(.)\", terms: \"event=\\(. %% 200)\","
	      "description: (\"\\(.) \" * 40 + \"end\")}])' >/tmp/large.json");
	shell("pmubox load /tmp/large.json");
	assert_string_equal(file_read(PMU_DIR "/uncore_imc_1/events/e4095"),
			    "event=95");
	shell("jq -S . /tmp/large.json >/tmp/sorted.json");
	shell("pmubox dump imc | jq -S . | cmp - /tmp/sorted.json");
}

static int begin(void **state)
{
	return machine_is("unknown") ? types_begin(state) :
				       types_begin_without_uncore(state);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		types_test(unnamed_boxes_get_names_from_a_file),
		types_test(unnamed_boxes_wait_for_the_last_type),
		types_test(unnamed_boxes_in_use_stay),
		types_test(unnamed_boxes_return_after_a_refusal),
		types_test(a_type_with_events_stays),
		types_test(a_type_stays_for_a_former_leader),
		types_test(a_partial_die_has_no_total_even_after_a_dump),
		types_test(a_late_fault_leaves_nothing_loaded),
		types_test(ram_is_refused),
		types_test(what_the_machine_lacks_is_named),
		types_test(a_box_is_found_in_a_bar),
		types_test(a_box_in_a_bar_stops_with_its_function),
		types_test(a_fixed_counter_that_a_box_lacks_is_not_touched),
		types_test(loading_needs_cap_sys_rawio),
		types_test(everyone_sees_the_catalogue_but_no_address),
		types_test(configfs_works_by_hand),
		types_test(unnamed_dump_takes_a_large_catalogue),
	};

	return cmocka_run_group_tests(tests, begin, types_end);
}
