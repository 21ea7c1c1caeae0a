/* A switch surface as a C initializer, for the generated header. */
#ifndef SP_FORMATS_HEADER_SURFACE_H
#define SP_FORMATS_HEADER_SURFACE_H

#include "model/surface_rule.h"

#include <stdio.h>

void sp_surface_write_c(FILE *out, const switchpoint_surface *surface);

#endif
