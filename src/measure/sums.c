#include "measure/sums.h"

#include "base/text.h"
#include "blas/operands.h"

#include <math.h>

/* The error is in proportion to the length, so this passes half as many partial sums as stock has,
 * and not an eighth. */
static const double MOST_TIMES_STOCK = 3;

/* With one value, the errors of a sum can cancel by chance at one length. A reduction is the only
 * routine whose length depends on its parameters, and is cheap, so it gets the worst of several. */
static sp_status worst_of(sp_timer *timer, sp_request request, sp_sample *worst, sp_error *error) {
    bool reduces = sp_routines[request.problem.routine].form == SP_REDUCTION;
    double ratio = 0;
    for (uint32_t seed = 1; seed <= (reduces ? SP_EQUAL_SEEDS : 1); seed++) {
        request.problem.seed = seed;
        *worst = (sp_sample){0};
        SP_TRY(timer->sample(timer, &request, worst, error));
        worst->error_ratio = ratio = fmax(ratio, worst->error_ratio);
        if (worst->outcome != SP_PASSED)
            break;
    }
    return SP_OK;
}

static sp_status take_sample(sp_timer *timer, const sp_request *request, sp_sample *sample,
                             sp_error *error) {
    sp_sums *sums = (sp_sums *)timer;
    sp_timer *inner = &sums->retry.timer;
    const sp_problem *problem = &request->problem;
    if (problem->values != SP_EQUAL_VALUES)
        return inner->sample(inner, request, sample, error);
    const sp_precision *precision = &sp_precisions[problem->precision];
    SP_TRY(worst_of(inner, *request, sample, error));
    if (sample->outcome != SP_PASSED || sample->error_ratio <= precision->bound)
        return SP_OK;
    sp_request on_stock = *request;
    on_stock.path = sp_path_stock(problem, sums->info->threshold[problem->precision]);
    sp_sample stock;
    SP_TRY(worst_of(inner, on_stock, &stock, error));
    /* Where stock CLBlast has no result, there is none that could get worse. */
    if (stock.outcome != SP_PASSED || sample->error_ratio <= MOST_TIMES_STOCK * stock.error_ratio)
        return SP_OK;
    sample->outcome = SP_WRONG;
    sp_text_format(sample->cause, sizeof sample->cause,
                   "a long sum of equal terms is off by %.2g of its value, and on stock CLBlast by "
                   "%.2g",
                   sample->error_ratio * precision->epsilon,
                   stock.error_ratio * precision->epsilon);
    return SP_OK;
}

static sp_status prepare(sp_timer *timer, const sp_request *requests, size_t count,
                         sp_error *error) {
    sp_timer *inner = &((sp_sums *)timer)->retry.timer;
    return inner->prepare(inner, requests, count, error);
}

sp_sums sp_sums_over(sp_backend *backend) {
    sp_retry retry = sp_retry_over(&backend->timer);
    return (sp_sums){{take_sample, retry.timer.prepare ? prepare : NULL}, retry, backend->info};
}
