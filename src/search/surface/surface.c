/* Learning the models of every covered routine, after the sweeps of one precision. GEMM goes first.
 * Each other routine compiles CLBlast's kernels again, so it tries only those of CLBlast's paths
 * that have gained on GEMM. */
#include "base/text.h"
#include "measure/inner.h"
#include "runtime/choose.h"
#include "search/surface/learner.h"

#include <math.h>
#include <stdlib.h>

/* A sweep that ends below this size tells too little about large shapes to learn a surface from. */
enum { LEAST_SIZE = 320, LARGE_SIZE = 1536, MOST_REQUESTS = 256, HOST_SAMPLES = 2 };

static const double HOPEFUL_SHARE = 0.5;

typedef struct course {
    sp_job *job;
    sp_surface_result *result;
    sp_variants field;
    unsigned gaining; /* the bit set of CLBlast's paths that take some calls of GEMM */
    sp_lesson lesson;
    sp_settings settings[SP_VARIANTS_MAX];
    sp_request requests[MOST_REQUESTS];
} course;

static uint32_t largest_allowed(const sp_sweep_result *r) {
    uint32_t largest = 0;
    for (size_t i = 0; i < r->sweep.count; i++)
        if (!r->sweep.ceiling || r->sweep.points[i].size < r->sweep.ceiling)
            largest = r->sweep.points[i].size;
    for (size_t i = 0; i < r->off_grid.count; i++)
        if (sp_point_timed(&r->off_grid.points[i]) && r->off_grid.points[i].size > largest)
            largest = r->off_grid.points[i].size;
    return largest;
}

/* The field begins with the variants that stand for stock CLBlast. On the indirect path, GEMM's is
 * not the variant itself, which borrows its buffer. */
static void enter(course *c, uint32_t routine, sp_models *m) {
    enum { OF_STOCK = 3 };
    m->entrant_count = 0;
    for (size_t i = 0; i < c->field.count && m->entrant_count + 2 <= SP_ENTRANTS_MAX; i++) {
        const sp_variant *v = &c->field.items[i];
        int uses = v->path->uses;
        bool of_stock = i < OF_STOCK && (uses < SP_PATHS) == (routine < SP_TRSM),
             challenges = sp_job_may_time(c->job, v, routine) &&
                          (uses >= SP_PATHS || routine == SP_GEMM || c->gaining >> uses & 1),
             twice = routine == SP_GEMM && uses == SP_INDIRECT;
        if (of_stock)
            m->entrants[m->entrant_count++] =
                (sp_entrant){v, true, .challenges = challenges && !twice};
        if (challenges && (!of_stock || twice))
            m->entrants[m->entrant_count++] = (sp_entrant){v, .challenges = true};
    }
}

/* A routine that does not switch is left to CLBlast's tuned kernels, unless one of ours can take
 * it. */
static bool is_contested(const sp_models *m, uint32_t routine) {
    bool contested = false;
    for (const sp_entrant *e = m->entrants; e < m->entrants + m->entrant_count; e++)
        contested |=
            e->challenges && (sp_switches(routine) || e->variant->path->uses == SP_OUR_KERNELS);
    return contested;
}

/* Where the driver's cache is cold, has it compile the routines' kernels side by side. */
static sp_status compile_ahead(course *c, sp_routine_set routines, sp_error *error) {
    const sp_job *job = c->job;
    sp_timer *timer = job->sampler.timer;
    sp_models *m = &c->lesson.models;
    size_t count = 0;
    for (uint32_t routine = 0; routine < SP_ROUTINES && job->sampler.compiled; routine++) {
        enter(c, routine, m);
        for (const sp_entrant *e = m->entrants;
             routines >> routine & 1 && is_contested(m, routine) &&
             e < m->entrants + m->entrant_count;
             e++) {
            sp_call_key key;
            bool unused =
                !e->challenges && routine != SP_GEMM && e->variant->path->uses == SP_INDIRECT;
            for (unsigned n = 0; count < MOST_REQUESTS && !unused &&
                                 sp_example_of(e->variant->path, routine, n, &key);
                 n++) {
                sp_problem problem = sp_problem_of_key(&key, job->precision);
                c->requests[count++] = (sp_request){
                    problem,
                    sp_variant_path(e->variant, &problem, job->info->threshold[job->precision],
                                    &c->settings[e->variant - c->field.items]),
                    .purpose = SP_CHECK};
            }
        }
    }
    return timer->prepare && count ? timer->prepare(timer, c->requests, count, error) : SP_OK;
}

/* The entrant that a T gives the call under the parameters in force. */
static const sp_series *series_under(const sp_models *m, const sp_trial *trial,
                                     uint32_t threshold) {
    for (size_t e = 0; e < m->entrant_count; e++)
        if (m->entrants[e].variant->default_for &&
            m->entrants[e].variant->path->uses == sp_path_taken(threshold, &trial->problem))
            return &trial->series[e];
    return &trial->series[trial->yardstick];
}

/* A shape keeps the series of each path's fastest variant. */
static sp_status keep_trial(course *c, sp_trial *trial, sp_error *error) {
    const sp_models *m = &c->lesson.models;
    sp_surface_result *r = c->result;
    SP_GROW(r->probes, r->count, error);
    struct sp_probe *probe = &r->probes[r->count++];
    *probe = (struct sp_probe){{.call = {trial->problem, 1, 0}}, trial->held_out};
    const sp_series *const rules[] = {series_under(m, trial, r->surface.of_stock),
                                      series_under(m, trial, c->job->threshold),
                                      &trial->series[trial->chosen]};
    double *const regrets[] = {&r->surface.regrets.of_stock, &r->surface.regrets.tuned,
                               &r->surface.regrets.surface},
                  least = HUGE_VAL;
    bool counts = trial->held_out && trial->problem.routine == SP_GEMM;
    for (size_t i = 0; i < SP_COUNT(rules); i++)
        counts &= sp_series_usable(rules[i]);
    for (size_t e = 0; e < m->entrant_count; e++)
        least =
            fmin(least, sp_series_usable(&trial->series[e]) ? trial->series[e].least : HUGE_VAL);
    r->surface.held_out += counts;
    for (size_t i = 0; counts && i < SP_COUNT(rules); i++)
        *regrets[i] += (rules[i]->least / least - 1 - *regrets[i]) / r->surface.held_out;
    for (size_t e = 0; e < m->entrant_count; e++)
        sp_shape_offer(&probe->shape, m->entrants[e].variant, &trial->series[e]);
    return SP_OK;
}

/* A routine that never met one of stock's paths has GEMM's yardstick there, which is no slower than
 * its own. Of the variants that gain too little, GEMM keeps the first of each of CLBlast's paths as
 * a spare, for a caller that takes the path by itself. */
static sp_status keep_models(course *c, sp_error *error) {
    const sp_models *m = &c->lesson.models;
    sp_variants *kept = &c->result->variants;
    uint32_t routine = c->lesson.routine;
    for (size_t e = 0; e < m->entrant_count; e++) {
        sp_variant variant = *m->entrants[e].variant;
        sp_model model = sp_models_export(m, e);
        int uses = variant.path->uses;
        if (model.spare && !(routine == SP_GEMM && (variant.default_for || uses == SP_GEMV)))
            model.margin = 0;
        variant.default_for = 0;
        c->gaining |= routine == SP_GEMM && model.margin > 0 && !model.spare ? 1U << uses : 0;
        if (model.routines && (model.margin > 0 || model.of_incumbent))
            SP_TRY(sp_variants_add_model(kept, &variant, model, error));
        for (size_t i = 0; model.of_incumbent && !model.routines && i < kept->model_count; i++) {
            if (!kept->models[i].of_incumbent || kept->models[i].routines != SP_ROUTINE(SP_GEMM) ||
                kept->items[kept->models[i].variant].path != variant.path)
                continue;
            sp_model lent = kept->models[i];
            lent.routines = SP_ROUTINE(routine);
            lent.margin = 0;
            SP_TRY(sp_variants_add_model(kept, &variant, lent, error));
        }
    }
    return SP_OK;
}

/* The calls that were held out show what the routine gains. The host's BLAS is timed on them too,
 * unless it lacks the precision. */
static sp_status add_total(course *c, sp_error *error) {
    const sp_models *m = &c->lesson.models;
    const sp_path on_host = {.engine = SP_ON_HOST, .settings = &sp_no_settings};
    sp_timer *timer = c->job->sampler.timer;
    sp_total total = {0};
    for (size_t i = 0; i < m->timed; i++) {
        const sp_trial *t = m->trials[i];
        const sp_series *stock = &t->series[t->yardstick],
                        *tuned = &t->series[sp_models_choose(m, t)];
        double host_ms = (double)NAN;
        if (!t->held_out || !sp_series_usable(stock) || !sp_series_usable(tuned))
            continue;
        for (int n = 0; n < HOST_SAMPLES && c->job->precision != SP_HALF; n++) {
            sp_sample host = {0};
            SP_TRY(timer->sample(timer, &(sp_request){t->problem, on_host, .purpose = SP_TIME},
                                 &host, error));
            host_ms = host.outcome == SP_PASSED ? fmin(host_ms, host.ms) : host_ms;
        }
        total = (sp_total){total.calls + 1, total.stock_ms + stock->least,
                           total.tuned_ms + tuned->least, total.host_ms + host_ms};
    }
    total.host_ms = isnan(total.host_ms) ? 0 : total.host_ms;
    c->result->totals[c->lesson.routine] = total;
    return SP_OK;
}

/* A kernel of CLBlast is worth a search if its path is within reach of the choice on calls that
 * take much of the time. */
static unsigned hopeful_kernels(const sp_models *m, uint32_t routine) {
    double all_ms = 0, near_ms[SP_CLBLAST_PATHS] = {0};
    for (size_t i = 0; i < m->timed; i++) {
        const sp_trial *t = m->trials[i];
        double ms = sp_models_predict(m, t, sp_models_choose(m, t));
        all_ms += ms;
        for (size_t e = 0; e < m->entrant_count; e++) {
            int path = routine == SP_GEMM ? m->entrants[e].variant->path->uses : SP_GEMV;
            if (m->entrants[e].of_stock && m->entrants[e].timed &&
                sp_models_predict(m, t, e) < sp_most_gained[path] * ms)
                near_ms[path] += ms;
        }
    }
    unsigned kernels = 0;
    for (int path = 0; path < SP_CLBLAST_PATHS; path++)
        if (near_ms[path] > HOPEFUL_SHARE * all_ms)
            kernels |=
                path == SP_INDIRECT ? 1U << SP_XGEMM_INDEX : sp_kernels_reaching(SP_GEMM, path);
    return kernels;
}

static sp_status learn_routine(course *c, uint32_t routine, sp_error *error) {
    sp_lesson *l = &c->lesson;
    l->routine = routine;
    l->failures = 0;
    enter(c, routine, &l->models);
    bool contested = is_contested(&l->models, routine);
    sp_status status = contested ? sp_lesson_run(l, error) : SP_OK;
    if (status == SP_OK && contested)
        status = add_total(c, error);
    if (status == SP_OK && contested)
        status = keep_models(c, error);
    if (status == SP_OK && (routine == SP_GEMM || routine == SP_GEMV_ROUTINE))
        c->result->hopeful |= hopeful_kernels(&l->models, routine);
    c->result->learnt |= status == SP_OK ? SP_ROUTINE(routine) : 0;
    c->result->unreached &= ~c->result->learnt;
    for (size_t i = 0; i < l->models.timed && status == SP_OK; i++)
        status = keep_trial(c, l->models.trials[i], error);
    sp_lesson_free(l);
    return status;
}

static void tell(const sp_job *job, const char *doing, double fraction) {
    char label[SP_PROBLEM_TEXT];
    sp_text_format(label, sizeof label, "%s, in precision %s", doing,
                   sp_precision_names[job->precision]);
    sp_progress(job->sampler.listener, label, fraction);
}

static sp_status learn(course *c, sp_routine_set routines, sp_error *error) {
    sp_job *job = c->job;
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++) {
        sp_problem pattern = {routine, .precision = job->precision};
        if (!sp_problem_exists(&pattern) || sp_fault_unavoidable(&pattern))
            routines &= ~SP_ROUTINE(routine);
    }
    /* In units of about a second: GEMM has its searches, and each routine a compile and a lesson.
     */
    enum { FOR_GEMM = 12 };
    double volume = job->search.effort == SP_QUICK ? 0 : c->lesson.range.volume, done = 0,
           others = __builtin_popcountll(routines) - 1, all = FOR_GEMM + 2 * others;
    c->result->unreached = routines;
    SP_TRY(sp_job_field(job, &c->field, error));
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++) {
        if (!(routines >> routine & 1))
            continue;
        /* The others are compiled together, once GEMM's models can take their inner calls. */
        sp_routine_set ahead = routine == SP_GEMM ? SP_ROUTINE(SP_GEMM)
                               : done == FOR_GEMM ? routines & ~SP_ROUTINE(SP_GEMM)
                                                  : 0;
        if (ahead)
            tell(job,
                 routine == SP_GEMM ? "the parameters of our paths"
                                    : "compiling the other routines",
                 done / all);
        SP_TRY(sp_job_widen_field(job, ahead, volume, &c->field, error));
        SP_TRY(compile_ahead(c, ahead, error));
        done += routine == SP_GEMM ? FOR_GEMM - 3 : ahead ? others : 0;
        tell(job, sp_routine_names[routine], done / all);
        SP_TRY(learn_routine(c, routine, error));
        if (routine == SP_GEMM && job->inner)
            *job->inner = sp_inner_of(&c->result->variants);
        done += routine == SP_GEMM ? 3 : 1;
    }
    return SP_OK;
}

sp_status sp_job_surface(sp_job *job, sp_result *first, size_t count, sp_routine_set routines,
                         sp_error *error) {
    sp_surface_result *result = &first->sweep.surface;
    sp_surface *surface = &result->surface;
    uint32_t largest = largest_allowed(&first->sweep);
    if (largest < LEAST_SIZE || !sp_setup_find(&job->setup, SP_XGEMM) ||
        !sp_setup_find(&job->setup, "XgemmDirect"))
        return SP_OK;
    course *c = calloc(1, sizeof *c);
    if (!c)
        return sp_fail_memory(error);
    c->job = c->lesson.job = job;
    c->result = result;
    c->lesson.range = sp_shape_range_around(job->threshold);
    c->lesson.range.volume = fmin(c->lesson.range.volume, pow(largest, 3));
    c->lesson.may_go_large = largest >= LARGE_SIZE;
    surface->of_stock = job->info->threshold[job->precision];
    for (const sp_result *part = first; count-- > 0; part = part->next)
        surface->swept_trsm |= part->pattern.routine == SP_TRSM;
    sp_sampler before = job->sampler;
    sp_status status = learn(c, (routines | SP_ROUTINE(SP_GEMM)) & SP_COVERED, error);
    sp_job_close(job, first, &before, status);
    sp_variants_free(&c->field);
    free(c);
    /* A variant may have failed on a later routine. */
    sp_variants *kept = &result->variants;
    for (sp_model *m = kept->models; m && m < kept->models + kept->model_count; m++)
        if (sp_failures_rule_out(job->failures, &kept->items[m->variant], &job->setup, SP_BROKE))
            m->margin = 0;
    sp_bounds bounds = sp_job_bounds(job);
    surface->low = bounds.low;
    surface->high = bounds.high;
    surface->shapes = (uint32_t)result->count;
    sp_surface_summarize(surface, kept, &job->setup, job->precision);
    return status;
}
