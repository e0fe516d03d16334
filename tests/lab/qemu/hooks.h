/* SPDX-License-Identifier: GPL-2.0 */
/* What QEMU calls, from the places that hooks.sh lists. */
#ifndef LAB_HOOKS_H
#define LAB_HOOKS_H

struct DisasContextBase;

/* machine.c */
void lab_create(void);
void lab_before_wakeup(void);
void lab_after_wakeup(void);

/* instructions.c.  True: the instruction is done.  @ra locates a fault. */
bool lab_rdmsr(CPUArchState *env, uintptr_t ra);
bool lab_wrmsr(CPUArchState *env, uintptr_t ra);
bool lab_rdpmc(CPUArchState *env, uintptr_t ra);
bool lab_port(CPUArchState *env, uintptr_t ra);
void lab_cpuid(CPUArchState *env, uint32_t *eax, uint32_t *ebx, uint32_t *ecx,
	       uint32_t *edx);

/* tally.c */
void lab_gen_block_start(struct DisasContextBase *block);
void lab_gen_block_end(struct DisasContextBase *block);
void lab_gen_access(unsigned int bytes, bool store);
void lab_block_abandoned(CPUState *cpu, TranslationBlock *block, int not_run);
void lab_interrupt(CPUArchState *env, int vector);
void lab_nmi(CPUArchState *env);

/* clock.c */
void lab_limit_turn(CPUState *cpu);
void lab_pause(void);
void lab_host_request_begins(void);
void lab_host_request_ends(void);
bool lab_host_is_busy(void);

/* overflow.c */
int lab_slice(CPUState *cpu, int instructions);
void lab_ring_change(CPUArchState *env);

#endif
