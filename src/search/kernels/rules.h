/* Whether a candidate can work, judged without compiling it. */
#ifndef SP_SEARCH_KERNELS_RULES_H
#define SP_SEARCH_KERNELS_RULES_H

#include "search/job.h"
#include "search/plan.h"

/* Returns false with the first rule that it breaks. The reason has none of the candidate's values,
 * so that candidates can be counted by it. */
bool sp_rules_allow(const sp_parameters *parameters, const sp_device_info *device,
                    uint32_t precision, char reason[SP_REASON_SIZE]);

/* The same, together with CLBlast's known faults and whether the step's calls launch the kernel. */
bool sp_rules_allow_in_step(const sp_parameters *parameters, const sp_step *step, const sp_job *job,
                            char reason[SP_REASON_SIZE]);
/* Whether a known fault would keep one of the step's calls off the indirect path with these Xgemm
 * parameters, and not with the library's. The call would never get the time that a search saw. */
bool sp_rules_lose_a_call(const sp_parameters *parameters, const sp_step *step, const sp_job *job);

#endif
