/* The parameters that serve a group of devices, by the method of CLBlast's database.py. */
#ifndef SP_DATABASE_DEFAULTS_H
#define SP_DATABASE_DEFAULTS_H

#include "database/section.h"

/* The sections have the same parameter names. */
sp_status sp_defaults_compute(const sp_section *const *group, size_t count, uint32_t *values,
                              sp_error *error);

#endif
