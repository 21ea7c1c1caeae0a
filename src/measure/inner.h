/* Taking the models for inner calls from a set of variants, and making a table of them again. */
#ifndef SP_MEASURE_INNER_H
#define SP_MEASURE_INNER_H

#include "clblast/variants.h"
#include "measure/timer.h"

sp_inner sp_inner_of(const sp_variants *set);
/* The table borrows `inner` and `variants`. */
sp_dispatch_table sp_inner_table(const sp_inner *inner, sp_variant variants[SP_INNER_MODELS]);

#endif
