/* SPDX-License-Identifier: GPL-2.0 */
/* AMD's virtualization, for tests of what counts in a host and in a guest. */
#ifndef SVM_H
#define SVM_H

#include "guest.h"

#define KVM_LOOP_LENGTH 10

/* Changes EFER.SVME without telling the kernel. */
void svm_set(int cpu, bool on);

/*
 * Loads kvm_amd and creates a virtual machine, which turns SVM on for every
 * CPU.  It needs one of Debian's kernels, and the host's files.
 */
void kvm_start(void);
/* This thread's guest runs @turns times KVM_LOOP_LENGTH instructions in ring 0. */
void kvm_run(uint32_t turns);
/* Unloads KVM, which turns SVM off. */
void kvm_stop(void);

#endif
