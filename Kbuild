# SPDX-License-Identifier: GPL-2.0
# PMUBOX_TESTS=1 also builds the test modules; PMUBOX_GCOV=1 instruments.

# objects DIRECTORY...: every C file in them.
objects = $(patsubst $(src)/%.c,%.o,$(filter-out %.mod.c, \
	$(sort $(wildcard $(1:%=$(src)/%/*.c)))))

ccflags-y := -I$(src)/include -I$(src)/src
ccflags-y += -include $(obj)/probed.inc
# Linux moved to C11 in 5.18.
ccflags-y += $(if $(filter -std=gnu89,$(KBUILD_CFLAGS)),-std=gnu11)

ifdef PMUBOX_GCOV
GCOV_PROFILE := y
endif

# Only the module that takes types from users needs these.
type-reader := src/lib/check.o src/lib/parse.o

obj-m += pmubox.o
pmubox-y := src/main.o
pmubox-y += $(call objects,src/access src/claim src/engine src/perf)
pmubox-y += $(call objects,src/platform src/platform/*)
pmubox-y += $(filter-out $(type-reader),$(call objects,src/compat src/lib))

pmubox_core-y := $(call objects,src/core)
obj-m += $(if $(pmubox_core-y),pmubox_core.o)

pmubox_runtime-y := $(call objects,src/runtime) $(type-reader)
obj-$(CONFIG_CONFIGFS_FS:y=m) += pmubox_runtime.o

ifdef PMUBOX_TESTS
# Each file in tests/modules is a module of its own.
obj-m += $(call objects,tests/modules)

ifdef CONFIG_KUNIT
tests/kunit/pmubox_unit-y := $(call objects,tests/kunit)
obj-m += $(if $(tests/kunit/pmubox_unit-y),tests/kunit/pmubox_unit.o)
endif
endif

# What this kernel has. The answers are kept until the kernel or the compiler changes.
probe-flags = $(NOSTDINC_FLAGS) $(LINUXINCLUDE) \
	-include $(srctree)/include/linux/compiler_types.h $(KBUILD_CPPFLAGS) \
	$(KBUILD_CFLAGS) -DMODULE -DKBUILD_MODNAME='"pmubox"' -DKBUILD_BASENAME='"probe"'

quiet_cmd_probe = PROBE   $@
      cmd_probe = : $(abspath $(objtree)); $(CONFIG_SHELL) $< $(CC) $(probe-flags) >$@

targets += probed.inc
$(obj)/probed.inc: $(src)/src/compat/probe.sh $(objtree)/include/generated/autoconf.h FORCE
	$(call if_changed,probe)

$(addprefix $(obj)/,$(foreach module,$(obj-m),$(or $($(module:.o=-y)),$(module)))): \
	$(obj)/probed.inc
