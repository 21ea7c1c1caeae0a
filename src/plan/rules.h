/* Whether a candidate can work, judged without compiling it. */
#ifndef SP_PLAN_RULES_H
#define SP_PLAN_RULES_H

#include "model/result.h"

/* Returns false with the first rule that it breaks. The reason has none of the candidate's values,
 * so that candidates can be counted by it. */
bool sp_rules_allow(const sp_parameters *parameters, const sp_device_info *device,
                    uint32_t precision, char reason[SP_REASON_SIZE]);

/* The same for CLBlast's known faults. Where calls can be steered, only those of plain GEMM count.
 */
bool sp_rules_allow_faults(const sp_parameters *parameters, const char *clblast, bool steered,
                           char reason[SP_REASON_SIZE]);

#endif
