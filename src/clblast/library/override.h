/* Setting the parameters of the loaded CLBlast, and reading T back. */
#ifndef SP_CLBLAST_LIBRARY_OVERRIDE_H
#define SP_CLBLAST_LIBRARY_OVERRIDE_H

#include "clblast/library/loader.h"
#include "clblast/parameters.h"

#include <CL/cl.h>

sp_status sp_override_parameters(cl_device_id device, uint32_t precision,
                                 const sp_parameters *parameters, sp_error *error);
sp_status sp_override_threshold(cl_device_id device, uint32_t precision, uint32_t threshold,
                                sp_error *error);
/* Asks the library where it switches, without compiling anything. A T of 0 reads as 1. */
sp_status sp_threshold_in_force(cl_command_queue queue, uint32_t precision, uint32_t *threshold,
                                sp_error *error);

#endif
