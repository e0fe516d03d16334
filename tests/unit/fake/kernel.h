/* SPDX-License-Identifier: GPL-2.0 */
/*
 * As much of a kernel as the engine needs to run in a test program. Its own
 * <linux/...> headers are empty files, and this one is included before them.
 *
 * There are four CPUs in two packages, of which one runs at a time, and a clock that
 * moves only when a test says so. What would deadlock a real kernel fails the test.
 *
 * The kernel dictates its macros and types, so
 * checkpatch ignores: COMPLEX_MACRO,MACRO_ARG_PRECEDENCE,MACRO_ARG_UNUSED
 * checkpatch ignores: MEMORY_BARRIER,NEW_TYPEDEFS
 */
#ifndef FAKE_KERNEL_H
#define FAKE_KERNEL_H

#include "fake/list.h"

#define FAKE_CPUS 4
#define FAKE_PACKAGES 2
#define fake_package(cpu) ((cpu) / (FAKE_CPUS / FAKE_PACKAGES))

/* For tests */

void fake_boot(void);
void fake_switch_cpu(unsigned int cpu);
/* Moves the clock, and fires the timers that fall due. @elapse is told of each step. */
void fake_sleep_ms(unsigned int ms, void (*elapse)(unsigned int ms));
/* Prints what irq_work has put off, and counts the log's lines that have @part. */
unsigned int fake_log_count(const char *part);
void fake_power_event(unsigned long action);
void fake_remove_pci(void *pdev);
void fake_check(bool holds, const char *what, const char *file, int line);

#define FAKE_CHECK(condition) fake_check(condition, #condition, __FILE__, __LINE__)

extern unsigned int fake_cpu, fake_locks_held;
extern bool fake_in_nmi, fake_irqs_off;
extern u64 fake_clock;

/* Language */

#define likely(condition) (condition)
#define unlikely(condition) (condition)
#define __read_mostly
#define barrier()
#define smp_mb()
#define READ_ONCE(place) (place)
#define WRITE_ONCE(place, value) ((place) = (value))
#define smp_load_acquire(pointer) (*(pointer))
#define smp_store_release(pointer, value) (*(pointer) = (value))
#define max_t(type, a, b) MAX((type)(a), (type)(b))
#define U16_MAX UINT16_MAX
#define upper_32_bits(value) ((u32)((value) >> 32))
#define lower_32_bits(value) ((u32)(value))
#define hash_64(value, bits) ((u64)(value) * 0x9e3779b97f4a7c15 >> (64 - (bits)))
#define IS_ALIGNED(value, size) ((value) % (size) == 0)
#define WARN_ON_ONCE(condition) FAKE_CHECK(!(condition))
#define ERR_PTR(error) ((void *)(long)(error))
#define IS_ERR(pointer) ((unsigned long)(pointer) > -4096UL)
#define sort(base, count, size, compare, swap) qsort(base, count, size, compare)
#define strscpy_pad(to, from, size) strscpy(memset(to, 0, size), from, size)
#define scnprintf(buffer, size, ...) \
	({ snprintf(buffer, size, __VA_ARGS__); strlen(buffer); })

typedef __s32 s32;
typedef struct { int value; } atomic_t;
typedef struct { long value; } atomic_long_t;

#define atomic_set(atomic, to) ((atomic)->value = (to))
#define atomic_long_read(atomic) ((atomic)->value)
#define atomic_long_inc(atomic) ((atomic)->value++)
#define atomic_inc_unless_negative(atomic) ((atomic)->value >= 0 && ++(atomic)->value)
#define test_and_set_bit_lock(bit, word) \
	(__atomic_fetch_or(word, BIT(bit), __ATOMIC_RELAXED) & BIT(bit))
#define clear_bit_unlock(bit, word) (*(word) &= ~BIT(bit))

/* Memory and modules */

#define might_sleep() FAKE_CHECK(!fake_irqs_off)
#define cond_resched() might_sleep()
#define kzalloc(size, flags) (might_sleep(), calloc(1, size))
#define struct_size(whole, array, count) \
	(sizeof(*(whole)) + (count) * sizeof(*(whole)->array))

struct module {
	enum { MODULE_STATE_LIVE, MODULE_STATE_COMING } state;
};

extern struct module fake_module;
#define THIS_MODULE (&fake_module)

__printf(1, 2) void fake_printk(const char *format, ...);
#define pr_warn(format, ...) fake_printk(pr_fmt(format), ##__VA_ARGS__)

/* CPUs. The per-CPU variables share a section, which a switch exchanges. */

#define DEFINE_PER_CPU(type, name) __attribute__((__section__("per_cpu"))) type name
#define DECLARE_PER_CPU(type, name) extern type name
/* Only for a variable that no test sets. */
#define per_cpu(place, cpu) (place)
#define this_cpu_ptr(pointer) (pointer)
#define __this_cpu_read(place) (place)
#define __this_cpu_write(place, value) ((place) = (value))
#define __this_cpu_xchg(place, value) __atomic_exchange_n(&(place), value, __ATOMIC_RELAXED)
#define __this_cpu_inc(place) ((place)++)
#define __this_cpu_dec_return(place) (--(place))

#define TASK_COMM_LEN 16
#define nr_cpu_ids FAKE_CPUS
#define smp_processor_id() fake_cpu
#define get_cpu() fake_cpu
#define put_cpu()
#define cpus_read_lock() might_sleep()
#define cpus_read_unlock()
#define cpu_online(cpu) true
#define for_each_present_cpu(cpu) for (cpu = 0; cpu < FAKE_CPUS; cpu++)
#define in_nmi() fake_in_nmi

void smp_call_function_single(unsigned int cpu, void (*work)(void *), void *arg, bool wait);

/* Locks */

typedef struct { bool held; } raw_spinlock_t;
struct mutex { bool held; };

bool raw_spin_trylock(raw_spinlock_t *lock);
void raw_spin_unlock(raw_spinlock_t *lock);

#define raw_spin_lock_init(lock)
#define raw_spin_lock(lock) FAKE_CHECK(raw_spin_trylock(lock))
#define DEFINE_MUTEX(name) struct mutex name
#define mutex_lock(lock) (might_sleep(), FAKE_CHECK(!(lock)->held), (lock)->held = true)
#define mutex_unlock(lock) ((lock)->held = false)
#define lockdep_assert_once FAKE_CHECK
#define lockdep_assert_held(lock) FAKE_CHECK((lock)->held)
#define lockdep_assert_irqs_disabled() FAKE_CHECK(fake_irqs_off)
#define local_irq_save(flags) ((flags) = fake_irqs_off, fake_irqs_off = true)
#define local_irq_restore(flags) (fake_irqs_off = (flags))

/* Time, and work for later */

#undef HZ
#define HZ 1000
#define jiffies ((unsigned long)(fake_clock / NSEC_PER_MSEC))
#define time_before(a, b) ((a) < (b))
#define NSEC_PER_USEC 1000L
#define local_clock() fake_clock

enum hrtimer_restart { HRTIMER_NORESTART };
enum hrtimer_mode { HRTIMER_MODE_REL_PINNED_HARD };

struct hrtimer {
	enum hrtimer_restart (*fire)(struct hrtimer *timer);
	u64 due; /* 0 unless it is armed */
	unsigned int cpu;
};

void fake_timer_setup(struct hrtimer *timer, enum hrtimer_restart (*fire)(struct hrtimer *));
void hrtimer_start(struct hrtimer *timer, s64 delay, enum hrtimer_mode mode);
void hrtimer_try_to_cancel(struct hrtimer *timer);

#define PMUBOX_HAVE_HRTIMER_SETUP
#define hrtimer_setup(timer, fire, clock, mode) fake_timer_setup(timer, fire)
#define hrtimer_cancel hrtimer_try_to_cancel

struct work_struct {
	void (*run)(struct work_struct *work);
};

void schedule_work(struct work_struct *work);

#define INIT_WORK(work, function) ((work)->run = (function))
#define cancel_work_sync(work)

struct irq_work {
	void (*run)(struct irq_work *work);
};

void irq_work_queue(struct irq_work *work);
void irq_work_sync(struct irq_work *work);

#define DEFINE_IRQ_WORK(name, function) struct irq_work name = { function }

/* Power and PCI */

struct dev_pm_qos_request {
	int device; /* the CPU's number plus one, or 0 */
};

#define get_cpu_device(cpu) ((cpu) + 1)
#define dev_pm_qos_request_active(request) ((request)->device)
#define dev_pm_qos_add_request(on, request, kind, value) ((request)->device = (on))
#define dev_pm_qos_remove_request(request) ((request)->device = 0)

struct notifier_block {
	int (*notifier_call)(struct notifier_block *block, unsigned long action, void *data);
};

enum { NOTIFY_DONE, NOTIFY_OK, BUS_NOTIFY_DEL_DEVICE };
enum { PM_SUSPEND_PREPARE, PM_HIBERNATION_PREPARE, PM_RESTORE_PREPARE, PM_POST_SUSPEND };

extern struct notifier_block *fake_power_notifier, *fake_pci_notifier;

#define register_pm_notifier(block) (fake_power_notifier = (block), 0)
#define unregister_pm_notifier(block) (fake_power_notifier = NULL)
#define bus_register_notifier(bus, block) (fake_pci_notifier = (block), 0)
#define bus_unregister_notifier(bus, block) (fake_pci_notifier = NULL)
#define to_pci_dev(device) (device)
#define pci_dev_get(pdev)
#define pci_dev_put(pdev)

#endif
