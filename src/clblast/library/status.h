/* OpenCL's and CLBlast's status codes as messages. */
#ifndef SP_CLBLAST_LIBRARY_STATUS_H
#define SP_CLBLAST_LIBRARY_STATUS_H

#include "base/error.h"

/* SP_OK for a code of 0, else a failure that says what was being done. */
sp_status sp_device_check(int code, const char *doing, sp_error *error);

#endif
