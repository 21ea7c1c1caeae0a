/* Reading the kernel parameters that CLBlast has in force. */
#ifndef SP_MEASURE_DEVICE_PARAMETERS_H
#define SP_MEASURE_DEVICE_PARAMETERS_H

#include "clblast/kernels.h"

#include <CL/cl.h>

/* Adds those of the kernels in the bit set, and of the others in their groups, at about a
 * millisecond each. It cannot read Invert's. Returns the bit set of the kernels that it tried. */
unsigned sp_clblast_parameters(cl_command_queue queue, uint32_t precision, unsigned kernels,
                               sp_settings *settings);

#endif
