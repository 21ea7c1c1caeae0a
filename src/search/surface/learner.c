/* Each variant gets a cost model, and so does stock CLBlast. They are timed side by side on the
 * same calls, and fitted again after each:
 *
 *   1. A few calls of growing size give each model a start.
 *   2. The corners of the range follow, since a model is most wrong where one size is extreme.
 *   3. Then come the calls whose winner is least certain, and on a GPU one large GEMM.
 *   4. Calls that were drawn at random, and so far held out, show how good the choices are.
 *   5. Wherever the choice lost to stock CLBlast or a time is far from its prediction, the call is
 *      timed again. If the models fit badly throughout, all calls are. A loss that remains raises
 *      that variant's margin until it no longer takes the call.
 *
 * This fails where a time jumps for a reason that no term counts and no timed call shows, such as a
 * leading dimension that causes cache conflicts. Every decision depends on the samples alone. */
#include "search/surface/learner.h"

#include "base/array.h"
#include "runtime/choose.h"
#include "search/surface/range.h"

#include <math.h>
#include <stdlib.h>

/* GEMM gets these many calls, and another routine a third of them. */
static const struct effort {
    size_t unsure, held_out;
    double longest_ms;
} efforts[] = {
    [SP_QUICK] = {15, 9, 15}, [SP_NORMAL] = {45, 18, 40}, [SP_EXHAUSTIVE] = {150, 48, 200}};

static const double OUTLIER = 1.4, FAR_OUTLIER = 2, LOSS = 1.08, BAD_FIT = 1.5;
/* A driver that fails this often will go on failing, and each hang costs a minute. */
enum { MOST_FAILURES = 3, STARTS = 10, POOL = 280, MOST_SAMPLES = 4, PREDICTING = 6 };

/* Puts the call among those that may be timed, unless the device has no room for it. */
static sp_status add_trial(sp_lesson *l, const sp_problem *problem, sp_error *error) {
    sp_models *m = &l->models;
    if (m->count == SP_TRIALS_MAX || sp_device_check_memory(l->job->info, problem, NULL) != SP_OK)
        return SP_OK;
    sp_trial *trial = calloc(1, sizeof *trial);
    if (!trial)
        return sp_fail_memory(error);
    m->trials[m->count++] = trial;
    trial->problem = *problem;
    /* By this, the store tells a cube among them from one of the sweep. */
    trial->problem.seed = 1;
    sp_call_shape shape = sp_problem_shape(problem);
    for (size_t e = 0; e < m->entrant_count; e++) {
        const sp_variant *variant = m->entrants[e].variant;
        int uses = variant->path->uses;
        sp_terms_of(variant, &shape, m->cores, trial->terms[e]);
        trial->valid |= (uint32_t)sp_variant_takes(variant, problem, &l->stock) << e;
        if (m->entrants[e].of_stock &&
            (uses == SP_BY_THRESHOLD || uses == sp_path_under(l->stock.threshold, &shape.key)))
            trial->yardstick = e;
    }
    return SP_OK;
}

/* A variant that is only a candidate loses by a failure, and the user need not hear of it. */
static sp_status take(sp_lesson *l, sp_trial *trial, size_t entrant, sp_error *error) {
    sp_job *job = l->job;
    sp_entrant *e = &l->models.entrants[entrant];
    sp_series *series = &trial->series[entrant];
    if (series->outcome != SP_PASSED || l->failures >= MOST_FAILURES ||
        series->count >= MOST_SAMPLES)
        return SP_OK;
    sp_settings settings;
    sp_path path = sp_variant_path(e->variant, &trial->problem, l->stock.threshold, &settings);
    path = e->of_stock ? sp_path_clblast(path.threshold, &sp_no_settings) : path;
    bool candidate = e->variant->path->uses < SP_PATHS && !e->variant->default_for;
    sp_sampler quiet = {.timer = job->sampler.timer, .tolerant = true};
    SP_TRY(sp_poll(job->sampler.listener, error));
    SP_TRY(
        sp_sampler_take(candidate ? &quiet : &job->sampler, &trial->problem, &path, series, error));
    job->sampler.device_ms += quiet.device_ms;
    if (series->outcome < SP_BROKE)
        return SP_OK;
    if (e->challenges && sp_failures_rule_out(job->failures, e->variant, &job->setup, SP_BROKE))
        e->challenges = false;
    else
        l->failures++;
    return SP_OK;
}

/* GEMM's yardstick for the other path is timed on small calls, where that is cheap. The other
 * routines fall back on it. */
static bool is_due(const sp_lesson *l, const sp_trial *trial, size_t entrant) {
    const sp_models *m = &l->models;
    const sp_entrant *e = &m->entrants[entrant];
    bool of_gemm = l->routine == SP_GEMM;
    if (entrant == trial->yardstick)
        return true;
    if (!(trial->valid >> entrant & 1) ||
        (e->timed >= PREDICTING && sp_models_predict(m, trial, entrant) > 2 * l->longest_ms))
        return false;
    if (of_gemm && (trial->held_out ? e->of_stock || (e->challenges && e->variant->default_for)
                                    : e->of_stock && e->timed < SP_PATH_TERMS + STARTS / 2))
        return true;
    return e->challenges && sp_models_in_reach(m, trial, entrant);
}

/* Moves a trial among those that were timed, and returns it. */
static sp_trial *count_as_timed(sp_models *m, size_t at) {
    sp_trial *trial = m->trials[at];
    m->trials[at] = m->trials[m->timed];
    m->trials[m->timed++] = trial;
    return trial;
}

/* The order of the entrants turns from call to call, so that none always follows the same. */
static sp_status time_trial(sp_lesson *l, size_t at, sp_error *error) {
    sp_models *m = &l->models;
    sp_trial *trial = count_as_timed(m, at);
    for (size_t i = 0; i < m->entrant_count; i++) {
        size_t e = m->timed % 2 ? i : m->entrant_count - 1 - i;
        if (is_due(l, trial, e))
            SP_TRY(take(l, trial, e, error));
    }
    sp_models_fit(m);
    return SP_OK;
}

/* Stock CLBlast takes its indirect path only on large calls, so that path is often without a model.
 * The direct path's then stands in, with room for the indirect path to be much faster. */
static bool is_affordable(const sp_lesson *l, const sp_trial *trial, double share) {
    const double room = 10, most_ms = share * l->longest_ms;
    const sp_models *m = &l->models;
    if (m->entrants[trial->yardstick].timed >= PREDICTING)
        return sp_models_predict(m, trial, trial->yardstick) <= most_ms;
    for (size_t e = 0; e < m->entrant_count; e++)
        if (m->entrants[e].of_stock && m->entrants[e].timed >= PREDICTING)
            return sp_models_predict(m, trial, e) <= room * most_ms;
    return true;
}

/* The work of a kernel with tiles of 32, before anything is known. */
static double rough_work(const sp_problem *p) {
    return p->batch * sp_padded(p->m, 32) * sp_padded(p->n, 32) * sp_padded(p->k, 8);
}

static sp_status start(sp_lesson *l, sp_error *error) {
    sp_models *m = &l->models;
    for (int step = 0; step < STARTS && m->timed < m->count; step++) {
        double wanted = 1e4 * pow(2.5, step), least = HUGE_VAL;
        size_t nearest = m->timed;
        for (size_t i = m->timed; i < m->count; i++) {
            double apart = fabs(log(rough_work(&m->trials[i]->problem) / wanted));
            nearest = apart < least && !m->trials[i]->held_out ? i : nearest;
            least = m->trials[i]->held_out ? least : fmin(least, apart);
        }
        SP_TRY(time_trial(l, nearest, error));
    }
    return SP_OK;
}

/* The last corner has every size large, and may take longer than the others. */
static sp_status visit_corners(sp_lesson *l, const sp_problem *pattern, sp_error *error) {
    enum { MOST_SHRINKINGS = 60 };
    sp_models *m = &l->models;
    unsigned corners = sp_range_corners(pattern);
    for (unsigned corner = 0; corner < corners; corner++) {
        size_t at = m->count;
        for (unsigned smaller = 0; smaller < MOST_SHRINKINGS && m->count == at; smaller++) {
            sp_problem problem = sp_range_corner(pattern, l->range, corner, smaller);
            SP_TRY(add_trial(l, &problem, error));
            if (m->count > at && !is_affordable(l, m->trials[at], corner + 1 < corners ? 0.5 : 2))
                free(m->trials[--m->count]);
        }
        if (m->count > at)
            SP_TRY(time_trial(l, at, error));
    }
    return SP_OK;
}

/* A GPU may lose most of its speed on large calls, where one kernel does and another does not. The
 * call is short enough that even such a cliff leaves it within the limit. */
static sp_status visit_large(sp_lesson *l, const sp_problem *pattern, sp_error *error) {
    static const uint32_t sides[] = {4096, 3072, 2048, 1536};
    const double steepest_cliff = 8, limit_ms = l->job->search.limit_ms,
                 most_ms = fmin(limit_ms > 0 ? limit_ms : HUGE_VAL, 1500) / steepest_cliff;
    sp_models *m = &l->models;
    size_t at = m->count;
    for (size_t i = 0; i < SP_COUNT(sides) && m->count == at; i++) {
        sp_problem problem = sp_problem_square(pattern, sides[i]);
        SP_TRY(add_trial(l, &problem, error));
        if (m->count > at &&
            sp_models_predict(m, m->trials[at], m->trials[at]->yardstick) > most_ms)
            free(m->trials[--m->count]);
    }
    if (m->count == at)
        return SP_OK;
    sp_trial *trial = m->trials[at];
    trial->is_large = true;
    for (size_t e = 0; e < m->entrant_count; e++)
        if (e == trial->yardstick || (m->entrants[e].challenges && trial->valid >> e & 1 &&
                                      sp_models_predict(m, trial, e) <= 4 * most_ms))
            SP_TRY(take(l, trial, e, error));
    count_as_timed(m, at);
    sp_models_fit(m);
    return SP_OK;
}

static sp_status visit_unsure(sp_lesson *l, size_t count, sp_error *error) {
    sp_models *m = &l->models;
    for (size_t step = 0; step < count; step++) {
        size_t best = 0;
        double most = 0;
        for (size_t i = m->timed; i < m->count; i++) {
            const sp_trial *trial = m->trials[i];
            double worth =
                trial->held_out || !is_affordable(l, trial, 1) ? 0 : sp_models_worth(m, trial);
            best = worth > most ? i : best;
            most = fmax(most, worth);
        }
        if (most == 0)
            break;
        SP_TRY(time_trial(l, best, error));
    }
    return SP_OK;
}

/* Most drawn calls are short, so every third is the largest that is left. */
static sp_status visit_held_out(sp_lesson *l, size_t count, sp_error *error) {
    sp_models *m = &l->models;
    for (size_t step = 0; step < count; step++) {
        size_t next = SP_ABSENT;
        for (size_t i = m->timed; i < m->count && (next == SP_ABSENT || step % 3 == 2); i++)
            if (m->trials[i]->held_out && is_affordable(l, m->trials[i], 0.5) &&
                (next == SP_ABSENT || sp_problem_flops(&m->trials[i]->problem) >
                                          sp_problem_flops(&m->trials[next]->problem)))
                next = i;
        if (next == SP_ABSENT)
            break;
        m->trials[next]->chosen = sp_models_choose(m, m->trials[next]);
        SP_TRY(time_trial(l, next, error));
    }
    return SP_OK;
}

/* The choice has lost or was never timed, or an entrant is far slower than predicted. */
static bool is_suspect(const sp_models *m, const sp_trial *trial) {
    const sp_series *chosen = &trial->series[sp_models_choose(m, trial)];
    double least = HUGE_VAL, most = 0;
    for (size_t e = 0; e < m->entrant_count; e++) {
        if (!sp_series_usable(&trial->series[e]))
            continue;
        double excess = trial->series[e].least / sp_models_predict(m, trial, e);
        least = fmin(least, excess);
        most = fmax(most, excess);
    }
    return !chosen->count || chosen->least > LOSS * trial->series[trial->yardstick].least ||
           most > FAR_OUTLIER ||
           (most > OUTLIER * least && trial->series[trial->yardstick].count < 2);
}

static sp_status mend(sp_lesson *l, bool all, sp_error *error) {
    sp_models *m = &l->models;
    for (size_t i = 0; i < m->timed; i++) {
        sp_trial *trial = m->trials[i];
        size_t chosen = sp_models_choose(m, trial);
        bool again = all || is_suspect(m, trial);
        for (size_t e = 0; e < m->entrant_count && again; e++)
            if (e == chosen || e == trial->yardstick ||
                (trial->series[e].count &&
                 (m->entrants[e].of_stock ||
                  trial->series[e].least > FAR_OUTLIER * sp_models_predict(m, trial, e) ||
                  (m->entrants[e].challenges && sp_models_in_reach(m, trial, e)))))
                SP_TRY(take(l, trial, e, error));
    }
    sp_models_fit(m);
    return SP_OK;
}

/* Whether a quarter of the times are far from their predictions. */
static bool fits_badly(const sp_models *m) {
    size_t far = 0, all = 0;
    for (size_t i = 0; i < m->timed; i++) {
        for (size_t e = 0; e < m->entrant_count; e++) {
            const sp_series *series = &m->trials[i]->series[e];
            all += sp_series_usable(series);
            far += sp_series_usable(series) &&
                   fabs(log(series->least / sp_models_predict(m, m->trials[i], e))) > log(BAD_FIT);
        }
    }
    return 4 * far > all;
}

sp_status sp_lesson_run(sp_lesson *l, sp_error *error) {
    const sp_job *job = l->job;
    const struct effort *effort = &efforts[job->search.effort];
    const sp_problem pattern = {l->routine, .precision = job->precision};
    size_t share = l->routine == SP_GEMM ? 1 : 3;
    uint64_t random = 14 + l->routine;
    l->stock = sp_stock_of(&job->setup, job->info->threshold[job->precision], job->info);
    l->longest_ms = effort->longest_ms;
    l->models.cores = sp_device_is_host(job->info) ? 0 : job->info->compute_units;
    /* The held-out calls are set aside first. Otherwise they would be only those that the fit
     * passed over. */
    for (size_t i = 0; i < POOL; i++) {
        sp_problem problem = sp_range_draw(&pattern, l->range, &random);
        SP_TRY(add_trial(l, &problem, error));
    }
    for (size_t i = 0; i < l->models.count && i < 3 * effort->held_out / 2; i++)
        l->models.trials[i]->held_out = true;
    SP_TRY(start(l, error));
    SP_TRY(visit_corners(l, &pattern, error));
    SP_TRY(visit_unsure(l, effort->unsure / share, error));
    int repeats = 0;
    for (; repeats < MOST_SAMPLES && fits_badly(&l->models); repeats++)
        SP_TRY(mend(l, true, error));
    /* Models that were wrong have also chosen the wrong calls to time. */
    if (repeats > 0) {
        SP_TRY(visit_corners(l, &pattern, error));
        SP_TRY(visit_unsure(l, effort->unsure / share / 2, error));
    }
    if (l->models.cores && l->routine == SP_GEMM && l->may_go_large)
        SP_TRY(visit_large(l, &pattern, error));
    SP_TRY(mend(l, false, error));
    SP_TRY(visit_held_out(l, effort->held_out / share, error));
    SP_TRY(mend(l, false, error));
    sp_models_prune(&l->models);
    return mend(l, false, error);
}

void sp_lesson_free(sp_lesson *l) {
    for (size_t i = 0; i < l->models.count; i++) {
        for (size_t e = 0; e < l->models.entrant_count; e++)
            sp_series_free(&l->models.trials[i]->series[e]);
        free(l->models.trials[i]);
    }
    l->models.count = l->models.timed = 0;
}
