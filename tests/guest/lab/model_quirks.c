// SPDX-License-Identifier: GPL-2.0
/*
 * The model's quirks, seen through raw MSRs, configuration space and memory.
 * No event is open, so the driver touches nothing.
 *
 * lab: --machine spr --kernel newest --driver in-tree -- !boot*
 * lab-all: --machine {icx|spr} --kernel newest --driver in-tree -- !boot*
 * lab-all: --driver none --machine spr,frozen-sockets,frozen=imc:0:1,inert=upi:0:1 -- boot_f*
 * lab-all: --driver none --machine spr,still=all:0:1,stuck-at-1=all:0:1:control:1 -- boot_q*
 */
#include <fcntl.h>
#include <sys/mman.h>

#include "guest.h"

#define BIT(n) (1ULL << (n))
#define PAGE_BYTES 4096

#define CODE 0x70
#define RESERVED BIT(21)
#define FIXED_ENABLE BIT(22)

#define CHA LAB_BOX("cha", 0, 1)
#define IMC LAB_BOX("imc", 0, 1)

/* The bits and codes in which the two machines differ. */
struct family {
	uint64_t enable;
	uint64_t freeze;
	uint64_t resets;
	uint64_t global_freeze;
	uint64_t global_thaw;
	uint64_t cha_clock;
	uint64_t cas_writes;
};

static const struct family icx = {
	.enable = BIT(22),
	.freeze = BIT(8),
	.resets = 0x3,
	.global_freeze = BIT(63),
	.global_thaw = BIT(61),
	.cas_writes = 0x3004,
};

static const struct family spr = {
	.freeze = BIT(0),
	.resets = 0x300,
	.global_freeze = BIT(0),
	.cha_clock = 0x01,
	.cas_writes = 0xf005,
};

static const struct family *family;

/* One for each access method.  CPU 0 reaches their MSRs. */
static const struct lab_box samples[] = { { "cha", 0, 1 },
					  { "imc", 0, 1 },
					  { "m2m", 0, 1 } };

#define for_each_sample(box)                        \
	for (const struct lab_box *(box) = samples; \
	     (box) < samples + ARRAY_SIZE(samples) && start_anew(); (box)++)

static bool start_anew(void)
{
	lab_reset();
	lab_lose_registers();
	return true;
}

static bool access_file(const char *path, off_t offset, void *value,
			size_t size, bool write)
{
	int fd = open(path, O_RDWR);
	ssize_t done;

	assert_return_code(fd, errno);
	done = write ? pwrite(fd, value, size, offset) :
		       pread(fd, value, size, offset);
	close(fd);
	return done == (ssize_t)size;
}

static void access_memory(uint64_t address, uint32_t *value, bool write)
{
	int fd = open("/dev/mem", O_RDWR | O_SYNC);
	volatile uint32_t *page;

	assert_return_code(fd, errno);
	page = mmap(NULL, PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd,
		    address - address % PAGE_BYTES);
	assert_ptr_not_equal(page, MAP_FAILED);
	if (write)
		page[address % PAGE_BYTES / 4] = *value;
	else
		*value = page[address % PAGE_BYTES / 4];
	munmap((void *)page, PAGE_BYTES);
	close(fd);
}

static void access_config(uint64_t address, uint32_t *value, bool write)
{
	unsigned int function = address >> 12;
	const char *path = text("/sys/bus/pci/devices/0000:%02x:%02x.%x/config",
				function >> 8, function >> 3 & 31,
				function & 7);

	assert_true(access_file(path, address % PAGE_BYTES, value, 4, write));
}

static bool is_msr(struct lab_box box, enum lab_register kind)
{
	struct lab_box_info info;

	assert_true(lab_describe(box, 0, &info));
	return info.access == LAB_MSR || kind == LAB_GLOBAL_CONTROL;
}

/* Reaches the first register of its kind.  False if that faults. */
static bool access_register(struct lab_box box, enum lab_register kind,
			    uint64_t *value, bool write)
{
	uint64_t address = lab_address(box, kind, 0);
	bool wide = kind == LAB_COUNTER || kind == LAB_FIXED_COUNTER;
	uint32_t halves[] = { *value, *value >> 32 };

	if (is_msr(box, kind))
		return access_file("/dev/cpu/0/msr", address, value, 8, write);

	for (int i = 0; i < (wide ? 2 : 1); i++)
		if (!strcmp(box.unit, "imc"))
			access_memory(address + 4 * i, &halves[i], write);
		else
			access_config(address + 4 * i, &halves[i], write);
	*value = (uint64_t)halves[1] << 32 | halves[0];
	return true;
}

static uint64_t get(struct lab_box box, enum lab_register kind)
{
	uint64_t value = 0;

	assert_true(access_register(box, kind, &value, false));
	return value;
}

static bool try_put(struct lab_box box, enum lab_register kind, uint64_t value)
{
	return access_register(box, kind, &value, true);
}

static void put(struct lab_box box, enum lab_register kind, uint64_t value)
{
	assert_true(try_put(box, kind, value));
}

static void program(struct lab_box box, uint64_t config)
{
	put(box, LAB_CONTROL, config | family->enable);
}

static bool counts_event(struct lab_box box, struct lab_event event)
{
	uint64_t before = get(box, LAB_COUNTER);

	lab_inject(box, event, 3);
	return get(box, LAB_COUNTER) == before + 3;
}

static bool counts(struct lab_box box)
{
	return counts_event(box, LAB_EVENT(CODE));
}

static bool takes_write(struct lab_box box, enum lab_register kind)
{
	uint64_t before = get(box, kind);

	put(box, kind, before + 5);
	return get(box, kind) != before;
}

static void inert_box_reads_0_whatever_its_quirks(void **state)
{
	for_each_sample(box) {
		program(*box, CODE);
		assert_true(counts(*box));
		lab_stick(*box, LAB_CONTROL, LAB_READS_AS_1, RESERVED);
		lab_quirk(*box, LAB_FAULTING_COUNTER_WRITES, 1);
		lab_fault(*box, LAB_INERT);

		put(*box, LAB_CONTROL, UINT32_MAX);
		put(*box, LAB_COUNTER, 9);
		lab_inject(*box, LAB_EVENT(CODE), 100);
		assert_int_equal(get(*box, LAB_CONTROL), 0);
		assert_int_equal(get(*box, LAB_COUNTER), 0);

		lab_reset();
		assert_int_equal(get(*box, LAB_CONTROL), CODE | family->enable);
		assert_int_equal(get(*box, LAB_COUNTER), 3);
	}
}

static void deaf_counters_obey_only_a_reset(void **state)
{
	for_each_sample(box) {
		lab_quirk(*box, LAB_DEAF_COUNTERS, 1);
		program(*box, CODE);
		assert_true(counts(*box));
		assert_false(takes_write(*box, LAB_COUNTER));
		put(*box, LAB_BOX_CONTROL, family->resets);
		assert_int_equal(get(*box, LAB_COUNTER), 0);
		lab_quirk(*box, LAB_DEAF_COUNTERS, 0);
		assert_true(takes_write(*box, LAB_COUNTER));
	}
	lab_quirk(IMC, LAB_DEAF_COUNTERS, 1);
	assert_false(takes_write(IMC, LAB_FIXED_COUNTER));
}

static void control_bit_17_clears_its_counter(void **state)
{
	for_each_sample(box) {
		put(*box, LAB_COUNTER, 5);
		lab_stick(*box, LAB_CONTROL, LAB_STUCK_AT_0, BIT(17));
		put(*box, LAB_CONTROL, BIT(17));
		assert_int_equal(get(*box, LAB_COUNTER), 5);

		lab_reset();
		put(*box, LAB_CONTROL, BIT(17));
		assert_int_equal(get(*box, LAB_COUNTER), 0);
		assert_int_equal(get(*box, LAB_CONTROL), 0);
	}
}

static void idle_deaf_counters_need_an_enabled_control(void **state)
{
	for_each_sample(box) {
		lab_quirk(*box, LAB_IDLE_DEAF_COUNTERS, 1);
		assert_false(takes_write(*box, LAB_COUNTER));
		lab_poke(*box, LAB_CONTROL, 1, CODE | family->enable);
		assert_true(takes_write(*box, LAB_COUNTER));
	}
	lab_quirk(IMC, LAB_IDLE_DEAF_COUNTERS, 1);
	put(IMC, LAB_FIXED_CONTROL, FIXED_ENABLE);
	assert_true(takes_write(IMC, LAB_COUNTER));
}

static void counter_writes_fault_only_as_msrs(void **state)
{
	for_each_sample(box) {
		lab_quirk(*box, LAB_FAULTING_COUNTER_WRITES, 1);
		assert_int_equal(try_put(*box, LAB_COUNTER, 9),
				 !is_msr(*box, LAB_COUNTER));
		assert_int_equal(get(*box, LAB_COUNTER), 0);
		program(*box, CODE);
		assert_true(counts(*box));
	}
}

static void narrow_counters_wrap_early(void **state)
{
	for_each_sample(box) {
		lab_quirk(*box, LAB_NARROW_COUNTERS, 40);
		program(*box, CODE);
		put(*box, LAB_COUNTER, BIT(48) - 1);
		assert_int_equal(get(*box, LAB_COUNTER), BIT(40) - 1);
		lab_inject(*box, LAB_EVENT(CODE), 3);
		assert_int_equal(get(*box, LAB_COUNTER), 2);
	}
	lab_option("narrow-counters=all:all:all:24");
	put(IMC, LAB_FIXED_COUNTER, BIT(24) + 1);
	assert_int_equal(get(IMC, LAB_FIXED_COUNTER), 1);
	if (family == &spr) {
		uint64_t entry = lab_table_read(0, 0, LAB_TABLE_STRIDE);

		assert_int_equal(entry >> 16 & 0xff, 48);
	}
}

static void write_only_freeze_works_unseen(void **state)
{
	for_each_sample(box) {
		lab_quirk(*box, LAB_WRITE_ONLY_FREEZE, 1);
		program(*box, CODE);
		put(*box, LAB_BOX_CONTROL, family->freeze);
		assert_int_equal(get(*box, LAB_BOX_CONTROL), 0);
		assert_false(counts(*box));
		put(*box, LAB_BOX_CONTROL, 0);

		put(*box, LAB_GLOBAL_CONTROL, family->global_freeze);
		assert_int_equal(get(*box, LAB_GLOBAL_CONTROL), 0);
		assert_false(counts(*box));
		put(*box, LAB_GLOBAL_CONTROL, family->global_thaw);
		assert_int_equal(get(*box, LAB_GLOBAL_CONTROL), 0);
		assert_true(counts(*box));
	}
}

static void sticky_reset_holds_listed_units(void **state)
{
	for_each_sample(box) {
		put(*box, LAB_BOX_CONTROL, family->resets);
		assert_int_equal(get(*box, LAB_BOX_CONTROL), 0);

		lab_quirk(*box, LAB_STICKY_RESET, 1);
		put(*box, LAB_BOX_CONTROL, family->resets);
		assert_int_equal(get(*box, LAB_BOX_CONTROL), family->resets);
		program(*box, CODE);
		assert_int_equal(!get(*box, LAB_CONTROL), family == &spr);
		assert_int_equal(!counts(*box), family == &spr);

		put(*box, LAB_BOX_CONTROL, 0);
		program(*box, CODE);
		assert_true(counts(*box));
	}
}

static void still_box_gets_only_what_is_injected(void **state)
{
	const size_t bytes = 1 << 20;
	char *memory = malloc(bytes);
	struct lab_box busy = LAB_BOX("imc", 0, 0);

	assert_non_null(memory);
	start_anew();
	cpu_pin(0);
	explicit_bzero(memory, bytes);
	lab_option("still=imc:0:all");
	lab_option("still=imc:0:0:0");
	lab_option("inert=imc:0:3");
	lab_quirk(LAB_BOX("imc", 0, 3), LAB_STILL_CLOCKS, 0);
	put(IMC, LAB_FIXED_CONTROL, FIXED_ENABLE);
	put(busy, LAB_FIXED_CONTROL, FIXED_ENABLE);
	program(IMC, family->cas_writes);
	program(busy, family->cas_writes);

	lab_real_traffic(true);
	explicit_bzero(memory, bytes);
	lab_real_traffic(false);
	cpu_pin(-1);
	free(memory);
	assert_within(get(busy, LAB_COUNTER), bytes / 64, 10);
	assert_int_not_equal(get(busy, LAB_FIXED_COUNTER), 0);
	assert_int_equal(get(IMC, LAB_COUNTER), 0);
	assert_int_equal(get(IMC, LAB_FIXED_COUNTER), 0);
	assert_true(counts_event(IMC, LAB_EVENT(family->cas_writes)));
}

static void stuck_bits_change_the_event(void **state)
{
	for_each_sample(box) {
		lab_stick(*box, LAB_CONTROL, LAB_STUCK_AT_0, 0x10);
		lab_stick(*box, LAB_CONTROL, LAB_STUCK_AT_1, 0x100 | RESERVED);
		assert_int_equal(get(*box, LAB_CONTROL), 0x100 | RESERVED);
		program(*box, CODE | RESERVED);
		assert_int_equal(get(*box, LAB_CONTROL),
				 0x160 | RESERVED | family->enable);
		assert_false(counts(*box));
		assert_true(counts_event(*box, LAB_EVENT(0x160)));

		lab_stick(*box, LAB_CONTROL, LAB_STUCK_AT_0, 0);
		assert_true(counts_event(*box, LAB_EVENT(0x170)));
	}
}

static void lying_bits_change_only_reads(void **state)
{
	for_each_sample(box) {
		lab_stick(*box, LAB_CONTROL, LAB_READS_AS_0, 0x10);
		lab_stick(*box, LAB_CONTROL, LAB_READS_AS_1, 0x100 | RESERVED);
		lab_stick(*box, LAB_BOX_CONTROL, LAB_READS_AS_1,
			  family->freeze);
		program(*box, CODE | RESERVED);
		assert_int_equal(get(*box, LAB_CONTROL),
				 0x160 | RESERVED | family->enable);
		assert_int_equal(get(*box, LAB_BOX_CONTROL), family->freeze);
		assert_true(counts(*box));
	}
}

static void freeze_bits_stick(void **state)
{
	for_each_sample(box) {
		program(*box, CODE);
		lab_stick(*box, LAB_BOX_CONTROL, LAB_STUCK_AT_1,
			  family->freeze);
		put(*box, LAB_BOX_CONTROL, 0);
		assert_false(counts(*box));
		lab_reset();

		lab_stick(*box, LAB_GLOBAL_CONTROL, LAB_STUCK_AT_1,
			  family->global_freeze);
		put(*box, LAB_GLOBAL_CONTROL, family->global_thaw);
		assert_false(counts(*box));
		lab_reset();

		lab_stick(*box, LAB_BOX_CONTROL, LAB_STUCK_AT_0,
			  family->freeze);
		lab_stick(*box, LAB_GLOBAL_CONTROL, LAB_STUCK_AT_0,
			  family->global_freeze);
		put(*box, LAB_BOX_CONTROL, family->freeze);
		put(*box, LAB_GLOBAL_CONTROL, family->global_freeze);
		assert_true(counts(*box));
	}
}

static void filters_and_fixed_controls_stick(void **state)
{
	uint64_t config = CODE | (family == &spr ? BIT(16) : BIT(19));

	start_anew();
	lab_option("stuck-at-1=all:all:all:filter:0x4");
	program(CHA, config);
	put(CHA, LAB_FILTER, 1);
	assert_int_equal(get(CHA, LAB_FILTER), 5);
	assert_false(counts_event(CHA, LAB_FILTERED(CODE, 1)));
	assert_true(counts_event(CHA, LAB_FILTERED(CODE, 5)));

	lab_stick(LAB_EVERY_BOX, LAB_FIXED_CONTROL, LAB_STUCK_AT_0,
		  FIXED_ENABLE);
	put(IMC, LAB_FIXED_CONTROL, FIXED_ENABLE);
	lab_inject(IMC, LAB_EVENT(0xff), 1);
	assert_int_equal(get(IMC, LAB_FIXED_COUNTER), 0);
}

static void socket_freezes_apart_from_its_boxes(void **state)
{
	for_each_sample(box) {
		program(*box, CODE);
		lab_freeze_socket(1, true);
		assert_true(counts(*box));
		lab_freeze_socket(0, true);
		assert_int_equal(get(*box, LAB_GLOBAL_CONTROL),
				 family->global_freeze);
		lab_freeze(LAB_EVERY_BOX, false);
		assert_false(counts(*box));
		lab_freeze_socket(LAB_ALL, false);
		lab_freeze(LAB_BOX(machine_is("icx") ? "ubox" : "pcu", 0, 0),
			   true);
		assert_true(counts(*box));
	}
}

static void frozen_options_outlast_lost_registers(void **state)
{
	for_each_sample(box) {
		lab_option(text("frozen=%s:0:1", box->unit));
		lab_option("frozen-sockets");
		assert_int_equal(get(*box, LAB_BOX_CONTROL), family->freeze);
		lab_freeze(*box, false);
		lab_freeze_socket(0, false);
		lab_lose_registers();

		program(*box, CODE);
		assert_int_equal(get(*box, LAB_BOX_CONTROL), family->freeze);
		put(*box, LAB_BOX_CONTROL, 0);
		assert_false(counts(*box));
		put(*box, LAB_GLOBAL_CONTROL, family->global_thaw);
		assert_true(counts(*box));
	}
}

/* In MHz, over 0.2 s in which this thread spins or sleeps on @cpu. */
static double clock_rate(struct lab_box box, enum lab_register kind,
			 unsigned int index, int cpu, bool spin)
{
	uint64_t ticks, start;

	cpu_pin(cpu);
	start = now_ns();
	ticks = lab_peek(box, kind, index);
	if (!spin)
		sleep_ms(200);
	while (now_ns() - start < 200000000)
		__builtin_ia32_pause();
	ticks = lab_peek(box, kind, index) - ticks;
	start = now_ns() - start;
	cpu_pin(-1);
	return ticks * 1000.0 / start;
}

static void clocks_stop_on_an_idle_die(void **state)
{
	struct lab_box stack = LAB_BOX("iio_free_running", 0, 1);
	double crawl;

	start_anew();
	program(CHA, family->cha_clock);
	lab_option("idle-clocks=0");
	assert_within(clock_rate(CHA, LAB_COUNTER, 0, 0, false), 2000, 1);

	lab_option("idle-clocks");
	assert_within(clock_rate(CHA, LAB_COUNTER, 0, 1, true), 2000, 1);
	assert_true(clock_rate(CHA, LAB_COUNTER, 0, 1, false) < 100);
	assert_true(clock_rate(CHA, LAB_COUNTER, 0, 2, true) < 100);
	assert_within(clock_rate(stack, LAB_FREE_COUNTER, 0x10, 0, true), 1000,
		      1);
	crawl = clock_rate(stack, LAB_FREE_COUNTER, 0x10, 0, false);
	assert_in_range(crawl, 45, 90);
}

static void wrong_options_are_refused(void **state)
{
	static const char *const refusals[][2] = {
		{ "narrow-counters=cha:0:1", "need a width" },
		{ "narrow-counters=cha:0:1:65", "need a width" },
		{ "still=cha:0:1:2", "0 or 1" },
		{ "still=cha:0:1:x", "BOX:NUMBER" },
		{ "still=cha:0", "UNIT:SOCKET:BOX" },
		{ "still=all:2:0", "no such box" },
		{ "inert=cha:0:1:1", "nothing else" },
		{ "stuck-at-0=cha:0:1:control", "BOX:REGISTER:BITS" },
		{ "stuck-at-0=cha:0:1:clock:1", "no such register" },
		{ "stuck-at-0=cha:0:1:counter:1", "controls and filters" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(refusals); i++) {
		const char *command = text("labctl option %s", refusals[i][0]);

		assert_contains(shell_try("%s", command).output,
				refusals[i][1]);
	}
	assert_contains(shell_try("labctl freeze-socket 2").output,
			"no such socket");
}

static void boot_freezes_and_faults_return(void **state)
{
	struct lab_box link = LAB_BOX("upi", 0, 1);

	for (int round = 0; round < 2; round++) {
		assert_int_equal(get(CHA, LAB_GLOBAL_CONTROL), 1);
		assert_int_equal(get(CHA, LAB_BOX_CONTROL), 0);
		assert_int_equal(get(IMC, LAB_BOX_CONTROL), 1);
		assert_false(takes_write(link, LAB_COUNTER));

		lab_option("frozen-sockets=0");
		lab_option("frozen=all:all:all:0");
		lab_option("healthy=all:all:all");
		lab_lose_registers();
		program(IMC, CODE);
		assert_true(counts(IMC));
		assert_true(takes_write(link, LAB_COUNTER));
		start_anew();
	}
}

static void boot_quirks_return(void **state)
{
	for (int round = 0; round < 2; round++) {
		assert_int_equal(get(CHA, LAB_CONTROL), 1);
		assert_int_equal(get(CHA, LAB_COUNTER), 0);

		lab_quirk(CHA, LAB_STILL_CLOCKS, 0);
		assert_int_not_equal(get(CHA, LAB_COUNTER), 0);
		lab_stick(CHA, LAB_CONTROL, LAB_STUCK_AT_1, 0);
		assert_int_equal(get(CHA, LAB_CONTROL), 0);
		start_anew();
	}
}

static int set_up(void **state)
{
	family = machine_is("icx") ? &icx : &spr;
	module_load("msr");
	return 0;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(inert_box_reads_0_whatever_its_quirks),
		guest_test(deaf_counters_obey_only_a_reset),
		guest_test(control_bit_17_clears_its_counter),
		guest_test(idle_deaf_counters_need_an_enabled_control),
		guest_test(counter_writes_fault_only_as_msrs),
		guest_test(narrow_counters_wrap_early),
		guest_test(write_only_freeze_works_unseen),
		guest_test(sticky_reset_holds_listed_units),
		guest_test(still_box_gets_only_what_is_injected),
		guest_test(stuck_bits_change_the_event),
		guest_test(lying_bits_change_only_reads),
		guest_test(freeze_bits_stick),
		guest_test(filters_and_fixed_controls_stick),
		guest_test(socket_freezes_apart_from_its_boxes),
		guest_test(frozen_options_outlast_lost_registers),
		guest_test(clocks_stop_on_an_idle_die),
		guest_test(wrong_options_are_refused),
		guest_test(boot_freezes_and_faults_return),
		guest_test(boot_quirks_return),
	};

	return cmocka_run_group_tests(tests, set_up, NULL);
}
