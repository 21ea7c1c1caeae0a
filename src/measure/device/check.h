/* Judging a path's output against CBLAS. */
#ifndef SP_MEASURE_DEVICE_CHECK_H
#define SP_MEASURE_DEVICE_CHECK_H

#include "measure/device/reference.h"
#include "measure/timer.h"

/* Judges what a call left in one operand's buffer: the elements of C that the routine writes must
 * be near the reference, and every other byte as it was. Raises the sample's error ratio, or marks
 * it wrong with the cause. */
void sp_check_operand(const sp_operands *operands, const sp_reference *reference, int operand,
                      const void *found, sp_sample *sample);

#endif
