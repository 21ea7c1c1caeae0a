/* The search climbs from the fastest start. It first tries each parameter at its next smaller and
 * its next larger value, and takes the best of those steps. After that it tries only the steps that
 * have gained, since each may cost a compile.
 *
 * The variants of one contest are timed side by side, and one that is clearly behind drops out. A
 * step must gain more than noise does, so that two tunings end in the same place.
 *
 * What suits a device in one precision suits it in the next. So a job that has a guide only tries
 * the steps that won there.
 *
 * On a CPU, one tile suits calls of every size. On a GPU, large tiles leave cores idle on small
 * calls. So there the starts are kept beside the winner, and the models choose among them. */
#include "search/surface/knobs.h"

#include "runtime/choose.h"

#include <math.h>
#include <stdlib.h>

static const double LEAST_GAIN = 1.025, FAR_BEHIND = 1.2;
enum { MOST_TYPICAL = 4, ROUNDS = 5, MOST_CLIMBS = 4 };

/* It is too large for the stack. The first variant is the one to beat. */
typedef struct contest {
    sp_job *job;
    const sp_path_kind *path;
    sp_problem calls[MOST_TYPICAL];
    size_t call_count;
    sp_knobs knobs;
    sp_settings settings[SP_KNOBS_MAX];
    sp_request requests[SP_KNOBS_MAX];
    sp_series series[SP_KNOBS_MAX][MOST_TYPICAL];
    double ms[SP_KNOBS_MAX]; /* the geometric mean of the calls; HUGE_VAL after a failure */
} contest;

static void find_starts(const sp_device_info *info, uint32_t precision, const sp_path_kind *path,
                        sp_knobs *starts) {
    const sp_processor device = {
        sp_device_is_host(info), precision, info->compute_units ? info->compute_units : 1,
        sp_offers_of(info->work_group, info->work_items, info->local_memory),
        info->floats_in_vector >= 16  ? 64
        : info->floats_in_vector >= 8 ? 32
                                      : 16};
    *starts = (sp_knobs){0};
    /* Mesa's llvmpipe silently ends a work-item's loops after 65,535 iterations in all. Our kernels
     * would pass their checks there, and then be wrong on a larger call. */
    if (path->uses == SP_OUR_KERNELS && strstr(info->name, "llvmpipe"))
        return;
    while (starts->count < SP_KNOBS_MAX &&
           sp_path_start(path, &device, (unsigned)starts->count, starts->values[starts->count]))
        starts->count++;
}

/* Leaves out the variants that the device cannot launch, and compiles the others side by side. */
static sp_status enter(contest *c, sp_error *error) {
    const sp_job *job = c->job;
    sp_timer *timer = job->sampler.timer;
    sp_stock stock = sp_stock_of(&job->setup, job->info->threshold[job->precision], job->info);
    sp_request valid[SP_KNOBS_MAX];
    size_t count = 0;
    for (size_t i = 0; i < c->knobs.count; i++) {
        sp_variant variant = {c->path, .kernels = "", .threshold = SP_STOCK_THRESHOLD};
        sp_call_key key;
        memcpy(variant.values, c->knobs.values[i], sizeof variant.values);
        sp_example_of(c->path, c->calls->routine, 0, &key);
        c->requests[i] =
            (sp_request){sp_problem_of_key(&key, job->precision),
                         sp_variant_path(&variant, c->calls, stock.threshold, &c->settings[i]),
                         .purpose = SP_CHECK};
        c->ms[i] = sp_variant_takes(&variant, c->calls, &stock) &&
                           !sp_failures_rule_out(job->failures, &variant, &job->setup, SP_BROKE)
                       ? 0
                       : HUGE_VAL;
        if (c->ms[i] == 0)
            valid[count++] = c->requests[i];
    }
    return timer->prepare && job->sampler.compiled ? timer->prepare(timer, valid, count, error)
                                                   : SP_OK;
}

static size_t fastest(const contest *c) {
    size_t best = 0;
    for (size_t i = 1; i < c->knobs.count; i++)
        best = c->ms[i] * (best ? 1 : LEAST_GAIN) < c->ms[best] ? i : best;
    return best;
}

/* A variant loses by a failure, and the user need not hear of it. */
static sp_status time_round(contest *c, size_t round, sp_error *error) {
    sp_sampler quiet = {.timer = c->job->sampler.timer, .tolerant = true};
    double limit = c->ms[fastest(c)] * (1 + (FAR_BEHIND - 1) / (double)(round ? round : 1));
    for (size_t call = 0; call < c->call_count; call++) {
        for (size_t n = 0; n < c->knobs.count; n++) {
            size_t i = round % 2 ? c->knobs.count - 1 - n : n;
            SP_TRY(sp_poll(c->job->sampler.listener, error));
            if (c->ms[i] < HUGE_VAL && (round == 0 || i == 0 || c->ms[i] <= limit))
                SP_TRY(sp_sampler_take(&quiet, &c->calls[call], &c->requests[i].path,
                                       &c->series[i][call], error));
        }
    }
    c->job->sampler.device_ms += quiet.device_ms;
    for (size_t i = 0; i < c->knobs.count; i++) {
        double logs = 0;
        for (const sp_series *s = c->series[i]; s < c->series[i] + c->call_count; s++)
            logs += sp_series_usable(s) ? log(s->least) : HUGE_VAL;
        c->ms[i] = exp(logs / (double)c->call_count);
    }
    return SP_OK;
}

static sp_status hold(contest *c, sp_error *error) {
    sp_status status = enter(c, error);
    for (size_t round = 0; round < ROUNDS && status == SP_OK; round++)
        status = time_round(c, round, error);
    for (size_t i = 0; i < c->knobs.count; i++) {
        for (size_t call = 0; call < c->call_count; call++) {
            sp_series_free(&c->series[i][call]);
            c->series[i][call] = (sp_series){0};
        }
    }
    return status;
}

/* Step 2p lowers parameter p, and step 2p + 1 raises it. Returns false at the end of its choices.
 */
static bool take_step(const sp_path_kind *path, unsigned step, uint32_t *values) {
    const sp_path_parameter *p = &path->parameters[step / 2];
    unsigned next = sp_nearest_choice(p, values[step / 2]) + (step % 2 ? 1 : -1U);
    bool exists = values[step / 2] && next < p->count && p->choices[next];
    if (exists)
        values[step / 2] = p->choices[next];
    return exists;
}

static sp_status climb(contest *c, uint32_t *best, sp_error *error) {
    uint32_t hopeful = UINT32_MAX;
    for (int climbs = 0; climbs < MOST_CLIMBS; climbs++) {
        unsigned steps[SP_KNOBS_MAX] = {0};
        memcpy(c->knobs.values[0], best, sizeof *c->knobs.values);
        c->knobs.count = 1;
        for (unsigned step = 0; c->path->parameters[step / 2].name; step++) {
            uint32_t *values =
                memcpy(c->knobs.values[c->knobs.count], best, sizeof *c->knobs.values);
            if (hopeful >> step & 1 && take_step(c->path, step, values))
                steps[c->knobs.count++] = step;
        }
        if (c->knobs.count == 1)
            break;
        SP_TRY(hold(c, error));
        memcpy(best, c->knobs.values[fastest(c)], sizeof *c->knobs.values);
        hopeful = 0;
        for (size_t i = 1; i < c->knobs.count; i++)
            hopeful |= (uint32_t)(c->ms[i] * LEAST_GAIN < c->ms[0]) << steps[i];
    }
    return SP_OK;
}

/* Leaves two variants: the first start, and one that lies as far from it as the guide's winner lies
 * from its own. Returns false if the guide has none of the path. */
static bool follow_guide(contest *c) {
    const sp_guide *guide = c->job->search.effort == SP_NORMAL ? c->job->guide : NULL;
    const sp_variant *winner = NULL;
    for (size_t i = 0; guide && i < guide->variants.count; i++)
        winner = !winner && guide->variants.items[i].path == c->path ? &guide->variants.items[i]
                                                                     : winner;
    if (!winner)
        return false;
    sp_knobs there;
    find_starts(c->job->info, guide->precision, c->path, &there);
    uint32_t *start = c->knobs.values[0],
             *moved = memcpy(c->knobs.values[1], start, sizeof *c->knobs.values);
    for (size_t i = 0; c->path->parameters[i].name; i++) {
        const sp_path_parameter *p = &c->path->parameters[i];
        unsigned at = sp_nearest_choice(p, start[i]) + sp_nearest_choice(p, winner->values[i]) -
                      sp_nearest_choice(p, there.values[0][i]);
        moved[i] = start[i] && at < p->count && p->choices[at] ? p->choices[at] : start[i];
    }
    c->knobs.count = memcmp(start, moved, sizeof *c->knobs.values) ? 2 : 1;
    return true;
}

static sp_status search(contest *c, double volume, sp_knobs *kept, sp_error *error) {
    for (const sp_call_key *t = c->path->typical; t->m && c->call_count < MOST_TYPICAL; t++) {
        sp_call_key key = *t;
        while (sp_volume_of(&key) > volume) {
            key.m -= key.m / 8;
            key.n -= key.n / 8;
            key.k -= key.k / 8;
        }
        c->calls[c->call_count++] = sp_problem_of_key(&key, c->job->precision);
    }
    sp_knobs starts = c->knobs;
    bool guided = follow_guide(c),
         keeps_starts = !sp_device_is_host(c->job->info) && starts.count > 1;
    SP_TRY(hold(c, error));
    size_t best = fastest(c);
    memcpy(kept->values[0], c->knobs.values[best], sizeof *kept->values);
    kept->count = c->ms[best] < HUGE_VAL;
    for (size_t i = 0; kept->count && keeps_starts && i < starts.count; i++)
        if (guided || (i != best && c->ms[i] < HUGE_VAL))
            memcpy(kept->values[kept->count++], starts.values[i], sizeof *kept->values);
    return kept->count && !guided ? climb(c, kept->values[0], error) : SP_OK;
}

sp_status sp_job_search_path(sp_job *job, const sp_path_kind *path, double volume, sp_knobs *kept,
                             sp_error *error) {
    find_starts(job->info, job->precision, path, kept);
    if (!path->typical || kept->count == 0)
        return SP_OK;
    if (volume == 0) {
        kept->count = 1;
        return SP_OK;
    }
    contest *c = calloc(1, sizeof *c);
    if (!c)
        return sp_fail_memory(error);
    c->job = job;
    c->path = path;
    c->knobs = *kept;
    sp_status status = search(c, volume, kept, error);
    free(c);
    return status;
}
