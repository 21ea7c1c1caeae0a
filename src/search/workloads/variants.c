/* Timing one call of a workload on every variant that may be its fastest. */
#include "base/text.h"
#include "search/job.h"

#include <math.h>

/* Other parameters cannot make up for one of CLBlast's paths that is further behind than this. */
static const double MOST_BEHIND = 3;

typedef struct standard {
    double ms; /* of the fastest so far */
    size_t least;
} standard;

/* One sample settles a clear loss, and the least number of them a clear win. */
static bool is_clear(const sp_rival *rival, size_t rounds, void *context) {
    const standard *against = context;
    double ratio = rival->series->least / against->ms;
    return !sp_series_usable(rival->series) || ratio > 2 ||
           (rounds >= against->least && ratio < 0.8);
}

/* The series in which the variant has been timed already, or NULL. Plain GEMM is the one routine
 * that borrows its buffer, and so is faster on the indirect path than under a T. */
static const sp_series *known_series(const sp_job *job, const sp_variant *variant,
                                     const sp_shape *s) {
    const sp_problem *problem = &s->call.problem;
    int path = variant->path->uses;
    if (sp_variant_is_stock(variant) &&
        !(sp_settings_kernels(&job->setup.overrides) & SP_GEMM_KERNEL_SET)) {
        uint32_t threshold = job->info->threshold[job->precision];
        path = sp_path_taken(threshold, problem);
        return sp_path_takes_all(threshold, problem, path) ? &s->series[path] : NULL;
    }
    bool borrows = problem->routine == SP_GEMM && path == SP_INDIRECT;
    return path < SP_PATHS && variant->default_for && !borrows ? &s->series[path] : NULL;
}

static bool may_take(const sp_job *job, const sp_variants *field, const sp_variant *variant,
                     const sp_problem *problem) {
    sp_stock stock = sp_stock_of(&job->setup, job->info->threshold[job->precision], job->info);
    if (sp_variant_is_stock(variant))
        return !sp_fault_of(&stock.tiling, problem, sp_path_taken(stock.threshold, problem));
    /* The fallback is only for the calls that the default before it cannot take. */
    if (variant > field->items && variant->default_for && variant[-1].path == variant->path &&
        variant[-1].default_for == variant->default_for &&
        sp_variant_takes(&variant[-1], problem, &stock))
        return false;
    return sp_job_may_time(job, variant, problem->routine) &&
           sp_variant_takes(variant, problem, &stock);
}

static bool is_far_behind(const sp_choice *choice, int path) {
    return path < SP_PATHS &&
           (choice->ms[path] == 0 || choice->ms[path] > MOST_BEHIND * choice->ms[choice->faster]);
}

/* Stock CLBlast comes first among the times, so that it keeps a call on which nothing clearly
 * gains. */
sp_status sp_job_time_variants(sp_job *job, const sp_variants *field, sp_shape *s, size_t least,
                               size_t most, sp_error *error) {
    sp_choice *choice = &s->choice;
    *choice = (sp_choice){s->call.problem, .faster = sp_pair_faster(s->series)};
    for (int path = 0; path < SP_PATHS; path++)
        if (sp_series_usable(&s->series[path]))
            choice->ms[path] = sp_text_round(s->series[path].least, 6);
    if (choice->faster < 0)
        return SP_OK;
    standard against = {choice->ms[choice->faster], least};
    for (size_t i = 0; i < 2 * field->count && choice->time_count < SP_TIMES_MAX; i++) {
        const sp_variant *variant = &field->items[i < field->count ? i : i - field->count];
        if (sp_variant_is_stock(variant) != (i < field->count) ||
            !may_take(job, field, variant, &choice->problem))
            continue;
        sp_settings settings;
        sp_series series = {0};
        const sp_series *known = known_series(job, variant, s), *timed = known ? known : &series;
        sp_rival rival = {choice->problem,
                          sp_variant_path(variant, &choice->problem,
                                          job->info->threshold[job->precision], &settings),
                          &series, NULL};
        sp_status status = sp_sampler_rounds(
            &job->sampler, &rival, 1,
            (sp_stopping_rule){known || is_far_behind(choice, variant->path->uses) ? 0 : most,
                               is_clear, &against},
            error);
        double ms = sp_series_usable(timed) ? fmax(sp_text_round(timed->least, 6), 1e-6) : 0;
        s->stock_ms = sp_variant_is_stock(variant) ? ms : s->stock_ms;
        against.ms = ms > 0 ? fmin(against.ms, ms) : against.ms;
        choice->times[choice->time_count++] = (struct sp_timed){sp_variant_id(variant), ms};
        if (variant->path->uses >= SP_PATHS && !known)
            sp_shape_offer(s, variant, &series);
        sp_series_free(&series);
        SP_TRY(status);
    }
    return SP_OK;
}
