# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Where QEMU 7.2 calls the adapter.  scripts/lib/qemu.sh sources this list and
# defines its words: `edit FILE` starts from the stock file, and the others act
# on the first line that matches PATTERN, at or below the one that matches FROM.
#
#   before [FROM] PATTERN TEXT     after [FROM] PATTERN TEXT
#   change [FROM] PATTERN TEXT     at_entry FUNCTION TEXT

# Debian's source has no firmware; the launcher names the packaged files.
edit meson.build
after "subdir('target')" "subdir('lab/qemu')"
edit pc-bios/meson.build
change '^roms = ' 'subdir_done()'

# Room for struct lab_tally.  A change to cpu.h rebuilds much of QEMU.
edit target/i386/cpu.h
after 'struct {} end_reset_fields;' '    uint64_t lab_words[16];'

edit target/i386/helper.h
change '(rdpmc,' 'DEF_HELPER_1(rdpmc, void, env)'
after '(rdpmc,' 'DEF_HELPER_FLAGS_2(lab_trace, TCG_CALL_NO_RWG, void, env, tl)'

edit softmmu/vl.c
before 'void qmp_x_exit_preconfig' 'qemu_machine_creation_done' 'lab_create();'

edit hw/i386/pc.c
at_entry pc_machine_wakeup 'lab_before_wakeup();'
after 'void pc_machine_wakeup' 'pc_machine_reset' 'lab_after_wakeup();'

# Waking is a reset, which would load the kernel's image over the running one.
edit hw/core/loader.c
at_entry rom_reset 'static int resets; if (resets++) return;'

# Uncore functions sit directly on the extra root buses.
edit hw/pci/pci.c
change 'pci_bus_is_root(bus) && bus->parent_dev && ' 'if (false) {'
# Every configuration access would search each of those buses for bridges.
before 'if (pci_root_bus_in_range(sec' 'if (QLIST_EMPTY(&sec->child)) continue;'

# Three cores or dies leave a gap in the APIC ids.  QEMU would stop there when it
# looks for the targets of an interrupt, and the CPUs above would never wake.
edit hw/intc/apic.c
change '^static int apic_find_dest' 'break;' 'continue;'
change 'apic_iter = local_apics.i.;' 'break;' 'continue;'

edit target/i386/tcg/sysemu/misc_helper.c
before 'void helper_rdmsr' 'switch (' 'if (lab_rdmsr(env, GETPC())) return;'
before 'void helper_wrmsr' 'switch (' 'if (lab_wrmsr(env, GETPC())) return;'

edit target/i386/tcg/misc_helper.c
before 'void helper_cpuid' 'cpu_x86_cpuid' 'if (lab_port(env, GETPC())) return;'
before 'void helper_cpuid' 'R_EAX] = ' 'lab_cpuid(env, &eax, &ebx, &ecx, &edx);'
change 'void helper_rdpmc' 'void helper_rdpmc(CPUX86State *env)'
before 'Just let another CPU run' 'lab_pause();'
after 'SVM_EXIT_RDPMC' 'if (lab_rdpmc(env, GETPC())) return;'

# An instruction that reaches the model ends its block, so that the clock and
# the tallies, which advance a block at a time, are exact when it gets there.
edit target/i386/tcg/translate.c
after 'gen_helper_rdmsr' 's->base.is_jmp = DISAS_TOO_MANY;'
after 'gen_helper_cpuid' 's->base.is_jmp = DISAS_TOO_MANY;'
change 'gen_helper_rdpmc' 'is_jmp' 's->base.is_jmp = DISAS_TOO_MANY;'
at_entry i386_tr_tb_start 'lab_gen_block_start(db);'
at_entry i386_tr_tb_stop 'lab_gen_block_end(dcbase);'
# QEMU 7.2 lets this instruction's helper compute the flags from a stale state.
after 'case 1: /. CMPXCHG8' 'gen_update_cc_op(s);'

edit accel/tcg/translate-all.c
before 'void cpu_restore_state_from_tb' 'CF_USE_ICOUNT' \
	'lab_block_abandoned(cpu, tb, insns_left);'

edit tcg/tcg-op.c
at_entry plugin_gen_mem_callbacks \
	'lab_gen_access(memop_size(get_memop(oi)), rw == QEMU_PLUGIN_MEM_W);'

edit target/i386/tcg/sysemu/seg_helper.c
after 'intno = cpu_get_pic_interrupt' 'lab_interrupt(env, intno);'
after 'case CPU_INTERRUPT_NMI:' 'lab_nmi(env);'
at_entry helper_syscall 'lab_ring_change(env);'

edit target/i386/tcg/seg_helper.c
at_entry do_interrupt_all 'lab_ring_change(&cpu->env);'
for entry in helper_iret_protected helper_sys{ret,enter,exit}; do
	at_entry "$entry" 'lab_ring_change(env);'
done

edit target/i386/tcg/sysemu/svm_helper.c
for entry in helper_vmrun do_vmexit; do
	at_entry "$entry" 'lab_ring_change(env);'
done

# QEMU counts instructions down in slices.  Ending one where a counter
# overflows makes the interrupt exact, and costs translated code nothing.
edit accel/tcg/tcg-accel-ops-icount.c
after 'icount_budget = icount_get_limit' 'lab_limit_turn(cpu);'
after 'insns_left = MIN' 'insns_left = lab_slice(cpu, insns_left);'
edit accel/tcg/cpu-exec.c
after 'insns_left = MIN' 'insns_left = lab_slice(cpu, insns_left);'
change 'assert(cpu->icount_extra == 0)' ''

# An idle guest skips to its next timer, but not while the host reads a file.
edit softmmu/icount.c
at_entry icount_start_warp_timer 'if (lab_host_is_busy()) return;'
edit hw/9pfs/9p.c
after 'pdu_alloc(V9fsState' 'QLIST_REMOVE' 'lab_host_request_begins();'
at_entry pdu_free 'lab_host_request_ends();'
edit hw/block/virtio-blk.c
at_entry virtio_blk_init_request 'lab_host_request_begins();'
at_entry virtio_blk_free_request 'lab_host_request_ends();'
