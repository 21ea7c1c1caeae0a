/* The sources of the kernels that this user has tuned with a plan.
 *
 * They lie in the user's own folder, each under the hash of its text. A database holds only that
 * hash. So it can make nobody run a kernel that they have not tuned with themselves. */
#ifndef SP_CLBLAST_USER_KERNELS_H
#define SP_CLBLAST_USER_KERNELS_H

#include "clblast/parameters.h"

enum { SP_PRELUDE_SIZE = 2 * SP_PARAMETERS_TEXT };

/* What comes before the user's source: its parameters, PRECISION and REAL. */
void sp_user_kernel_prelude(const sp_parameters *defines, uint32_t precision,
                            char prelude[SP_PRELUDE_SIZE]);
/* Stores the source with those values, and gives the hash. */
sp_status sp_user_kernel_keep(const char *source, const sp_parameters *defines, uint32_t precision,
                              uint32_t *hash, sp_error *error);
/* Returns NULL if the user has no such kernel. The text lasts as long as the process. */
const char *sp_user_kernel_find(uint32_t hash);

#endif
