#include "search/plans/run.h"

#include "input/plan_file.h"
#include "support/fuzz.h"

void fuzz_text(const char *text) {
    /* Plans name files, and the fuzzer must not wander into the machine's. */
    if (strpbrk(text, "/\\"))
        return;
    static const sp_device_info info = {.work_group = 256,
                                        .work_items = {256, 256},
                                        .local_memory = 32768,
                                        .memory = 1U << 30,
                                        .largest_buffer = 1U << 28};
    sp_plan plan;
    sp_error error;
    size_t candidates = 1;
    sp_status status = sp_plan_parse(
        text, &(sp_plan_context){"/nonexistent", "CPU", {.precision = SP_SINGLE, .batch = 1}},
        &plan, &error);
    for (size_t i = 0; i < plan.count; i++)
        candidates += sp_step_combinations(&plan.steps[i]);
    if (status == SP_OK && candidates < 100) {
        sp_job job = {.info = &info, .precision = SP_SINGLE};
        sp_plan_preview(&plan, &job, &error);
        sp_job_free(&job);
    }
    sp_plan_free(&plan);
}
