# SPDX-License-Identifier: GPL-2.0
# The soak test runs until it has both its seconds and its operations. For the
# seconds to be real ones, the guest needs the host's clock. With SECONDS=0 it
# keeps the lab's, on which waiting costs nothing.

SECONDS = 1200
OPERATIONS = 100000
CYCLES = 200
SEED = 1
KERNEL = debug

.PHONY: soak
soak: ## 20 minutes of random use; set SECONDS, OPERATIONS, CYCLES, SEED, KERNEL
	@scripts/lab --kernel '$(KERNEL)' --machine spr,small,chas=18 \
		--icount $(if $(filter 0,$(SECONDS)),1,off) \
		--timeout $$(($(SECONDS) + $(OPERATIONS) / 20 + $(CYCLES) * 30 + 600)) \
		$(foreach name,SECONDS OPERATIONS CYCLES SEED,--env 'SOAK_$(name)=$($(name))') \
		-- build/tests/guest/stress/soak

build/obj/tests/guest/stress/soak.o: BASE_FLAGS += -Itests/soak
build/tests/guest/stress/soak: $(call objects,tests/soak/*.c)
