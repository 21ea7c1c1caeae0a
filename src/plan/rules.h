/* Whether a candidate can work, judged without compiling it. */
#ifndef SP_PLAN_RULES_H
#define SP_PLAN_RULES_H

#include "model/device.h"
#include "model/parameters.h"

enum { SP_REASON_SIZE = 128 };

/* Returns false with the first rule that it breaks. The reason has none of the candidate's values,
 * so that candidates can be counted by it. */
bool sp_rules_allow(const sp_parameters *parameters, const sp_device_info *device,
                    uint32_t precision, char reason[SP_REASON_SIZE]);

#endif
