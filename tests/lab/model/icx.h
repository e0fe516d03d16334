/* SPDX-License-Identifier: GPL-2.0 */
/* What Snow Ridge shares with Ice Lake-SP. */
#ifndef LAB_ICX_H
#define LAB_ICX_H

#include "unlisted.h"

extern const struct unit icx_m2m, icx_imc;
extern const struct constraint icx_cha_constraints[];
extern const struct constraint icx_m2pcie_constraints[];
extern const struct constraint icx_iio_constraints[];

void add_icx_root_buses(unsigned int die, unsigned int stacks);

#endif
