/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_SHIM_TIME64_H
#define PMUBOX_SHIM_TIME64_H

#define NSEC_PER_MSEC	1000000L
#define NSEC_PER_SEC	1000000000L

#endif
