# SPDX-License-Identifier: GPL-2.0
# The 32-bit caller needs only the kernel's headers, which serve both widths.

build/tests/programs/claim32: tests/programs/claim32.c include/uapi/pmubox.h
	@mkdir -p $(@D)
	$(CC) -m32 -O2 $(WARNINGS) -ffreestanding -fno-pie -fno-stack-protector \
		-nostdlib -static -Iinclude/uapi \
		-idirafter /usr/include/$$($(CC) -print-multiarch) -o $@ $<
