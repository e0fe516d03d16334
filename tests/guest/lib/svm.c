// SPDX-License-Identifier: GPL-2.0
/* Turns SVM on and off, and runs a loop in a virtual machine. */
#include <fcntl.h>
#include <linux/kvm.h>
#include <sys/ioctl.h>

#include "internal.h"
#include "svm.h"

#define MSR_EFER 0xc0000080
#define EFER_SVME (1ULL << 12)
#define RFLAGS_RESERVED 2
#define PAGE 4096

/* Each comes after those that it needs.  A kernel may have one built in. */
static const char *const kvm_modules[] = {
	"virt/lib/irqbypass",	  "drivers/char/hw_random/rng-core",
	"drivers/crypto/ccp/ccp", "arch/x86/kvm/kvm",
	"arch/x86/kvm/kvm-amd",
};

/* In real mode. */
static const uint8_t loop[] = {
	0x90, 0x90, 0x90, 0x90, 0x90, 0x90, 0x90, 0x90, /* nop */
	0x66, 0x49, /* dec %ecx */
	0x75, 0xf4, /* jnz to the start */
	0xf4, /* hlt */
};

static void *memory;
static int vcpu;

void svm_set(int cpu, bool on)
{
	uint64_t efer = msr_read(cpu, MSR_EFER) & ~EFER_SVME;

	msr_write(cpu, MSR_EFER, efer | (on ? EFER_SVME : 0));
}

/* They come from the lab's cache, since every boot would pay for a larger initrd. */
static void load_kvm(void)
{
	const char *tree = "\"$cache\"/kernel-*/lib/modules/$(uname -r)/kernel";

	for (size_t i = 0; i < ARRAY_SIZE(kvm_modules); i++)
		shell(". /lab/settings; set -- %s/%s.ko*; [ ! -e \"$1\" ] || insmod \"$1\"",
		      tree, kvm_modules[i]);
}

#define kvm_call(fd, request, argument) \
	checked_ioctl(fd, request, #request, argument)

static int checked_ioctl(int fd, unsigned long request, const char *name,
			 void *argument)
{
	int result = ioctl(fd, request, argument);

	require(result >= 0, "%s: %m\n%s", name, log_text());
	return result;
}

void kvm_start(void)
{
	struct kvm_userspace_memory_region region = { .memory_size = PAGE };
	struct kvm_sregs segments;
	int kvm, machine;

	if (!module_loaded("kvm_amd"))
		load_kvm();
	memory = aligned_alloc(PAGE, PAGE);
	assert_non_null(memory);
	memcpy(memory, loop, sizeof(loop));
	region.userspace_addr = (uintptr_t)memory;

	kvm = open("/dev/kvm", O_RDWR | O_CLOEXEC);
	require(kvm >= 0, "/dev/kvm: %m\n%s", log_text());
	machine = kvm_call(kvm, KVM_CREATE_VM, NULL);
	kvm_call(machine, KVM_SET_USER_MEMORY_REGION, &region);
	vcpu = kvm_call(machine, KVM_CREATE_VCPU, NULL);
	close(machine);
	close(kvm);

	kvm_call(vcpu, KVM_GET_SREGS, &segments);
	segments.cs.base = 0;
	segments.cs.selector = 0;
	kvm_call(vcpu, KVM_SET_SREGS, &segments);
}

void kvm_run(uint32_t turns)
{
	struct kvm_regs registers = { .rcx = turns, .rflags = RFLAGS_RESERVED };

	kvm_call(vcpu, KVM_SET_REGS, &registers);
	kvm_call(vcpu, KVM_RUN, NULL);
	kvm_call(vcpu, KVM_GET_REGS, &registers);
	require(registers.rip == sizeof(loop) && !registers.rcx,
		"the guest stopped at %#llx with %llu turns to go",
		registers.rip, registers.rcx);
}

void kvm_stop(void)
{
	close(vcpu);
	free(memory);
	module_unload("kvm_amd");
	module_unload("kvm");
	module_unload("ccp");
	module_unload("rng_core");
	module_unload("irqbypass");
}
