// SPDX-License-Identifier: GPL-2.0
#include <sys/stat.h>

#include "engine.h"
#include "spare.h"

#define HBM_TYPE 14
#define UNNAMED_TYPE 40

const char *spare_descriptor;

static void unname_hbm(int socket)
{
	unsigned int entries = lab_table_read(socket, 0, 0) >> 16 & 0x3ff;

	for (unsigned int i = 1; i <= entries; i++) {
		unsigned int word = i * LAB_TABLE_STRIDE + 2;
		uint64_t ids = lab_table_read(socket, 0, word);

		if ((uint16_t)ids == HBM_TYPE)
			lab_table_write(socket, 0, word,
					ids - HBM_TYPE + UNNAMED_TYPE);
	}
}

static const char *list_boxes(void)
{
	struct lab_box_info box;
	const char *boxes = "";

	for (unsigned int i = 0;
	     lab_describe(LAB_BOX("hbm", LAB_ALL, LAB_ALL), i, &box); i++)
		boxes = text("%s%s{\"die\": %d, \"id\": %d, \"base\": %" PRIu64 "}",
			     boxes, i ? "," : "", box.socket, box.box,
			     lab_address(LAB_BOX("hbm", box.socket, box.box),
					 LAB_BOX_CONTROL, 0));
	return boxes;
}

/* The command writes the text once; the tests then use configfs alone. */
static void learn_descriptor(void)
{
	static const char fields[] =
		"\"name\": \"spare\", \"access\": \"mmio\","
		"\"box_freeze\": 1, \"event_mask\": \"0xffff\", \"num_counters\": 4,"
		"\"perf_ctr_bits\": 48, \"perf_ctr\": 8, \"event_ctl\": 64,"
		"\"formats\": [{\"name\": \"event\", \"bits\": \"config:0-15\"}],"
		"\"constraints\": [{\"first\": 128, \"counters\": 4}],"
		"\"socket_events\": [{\"name\": \"spare_total\", \"terms\": \"event=1\"}],"
		"\"events\": [{\"name\": \"plain\", \"terms\": \"event=0x150\"}]";
	struct command_result result =
		types_try_load("{%s, \"boxes\": [%s]}", fields, list_boxes());

	assert_contains(result.output, "spare");
	assert_int_equal(result.status, 0);
	spare_descriptor = strdup(text("%s\n", file_read(SPARE_DIR "/descriptor")));
	assert_int_equal(spare_enable(false), 0);
	assert_return_code(rmdir(SPARE_DIR), errno);
}

int spare_begin(void **state)
{
	unname_hbm(0);
	unname_hbm(1);
	use_driver("pmubox");
	assert_true(pmu_exists(UNNAMED_PMU));
	module_load("pmubox_core");
	if (types_begin(state))
		return -1;
	learn_descriptor();
	return 0;
}

int spare_end(void **state)
{
	module_unload("pmubox_core");
	return types_teardown(state) | types_end(state);
}

void spare_create(void)
{
	assert_return_code(mkdir(SPARE_DIR, 0755), errno);
	file_write(SPARE_DIR "/descriptor", "%s", spare_descriptor);
}

int spare_enable(bool on)
{
	return file_try_write(SPARE_DIR "/enable", "%d", on);
}

void assert_pmu_counts(const char *pmu, const char *unit)
{
	int fd = open_config(1, pmu, SPARE_EVENT);

	lab_inject(LAB_BOX(unit, 1, 0), LAB_EVENT(SPARE_EVENT), 4321);
	assert_whole(fd, 4321);
	close(fd);
}

