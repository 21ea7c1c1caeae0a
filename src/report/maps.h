/* The switch surface as SVG maps of m and n, each at one k. */
#ifndef SP_REPORT_MAPS_H
#define SP_REPORT_MAPS_H

#include "database/policy.h"

#include <stdio.h>

/* Draws the paths that the policy gives to row-major GEMM calls, and the line of its T. */
void sp_map_draw(FILE *out, const sp_policy *policy, uint32_t k);

#endif
