/* What the CLBlast in use is, and the parameters that it has. `library` is any address inside it.
 */
#ifndef SP_DEVICE_LIBRARY_H
#define SP_DEVICE_LIBRARY_H

#include "model/device.h"
#include "model/kernels.h"
#include "os/platform.h"

#include <CL/cl.h>

/* Whether the name of the library's file tells its version. */
bool sp_clblast_has_version(const void *library);
/* That version, or else SP_UNKNOWN_VERSION. */
void sp_clblast_version(const void *library, char *version, size_t size);
/* Fills in the hash and the date of the library's file. Reading that takes a few milliseconds. */
void sp_clblast_build(const void *library, sp_device_info *info);
/* Adds the parameters in force of the kernels in the bit set, at about a millisecond each. A
 * CLBlast that was built with another C++ library than libstdc++ adds none. */
void sp_clblast_parameters(const void *library, cl_device_id device, uint32_t precision,
                           unsigned kernels, sp_settings *settings);

#endif
