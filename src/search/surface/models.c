#include "search/surface/models.h"

#include "base/array.h"
#include "runtime/choose.h"
#include "search/surface/range.h"

#include <math.h>

/* The variance of a log ratio that comes from the models' misfit. More samples do not reduce it. */
static const double MISFIT = 0.03;
static const double COMMON_SHARE = 0.8, MOST_LEVERAGE = 0.7;
static const double LEAST_MARGIN = 1.04, TOLERATED_LOSS = 1.12, REACH = 2, LEAST_GAIN = 1.015,
                    MUCH_SLOWER = 1.4, HOPELESS = 100;
/* A model that has seen fewer calls predicts nothing. */
enum { LEAST_TIMED = 4 };

static double least_of(const sp_trial *trial, size_t entrant) {
    return sp_series_usable(&trial->series[entrant]) ? trial->series[entrant].least : 0;
}

double sp_models_predict(const sp_models *m, const sp_trial *trial, size_t entrant) {
    return sp_fit_predict(&m->entrants[entrant].fit, trial->terms[entrant]);
}

static bool competes(const sp_models *m, const sp_trial *trial, size_t entrant) {
    const sp_entrant *e = &m->entrants[entrant];
    return entrant == trial->yardstick ||
           (e->challenges && !e->spare && trial->valid >> entrant & 1 && e->timed >= LEAST_TIMED);
}

/* The factor by which all entrants were slower on the call than predicted. It comes mostly from the
 * machine's load, and says nothing about which is faster. So most of it is removed before the fit.
 */
static double common_factor(const sp_models *m, const sp_trial *trial) {
    double sum = 0, count = 0;
    for (size_t e = 0; e < m->entrant_count; e++) {
        if (least_of(trial, e) == 0 || m->entrants[e].timed < SP_PATH_TERMS / 2)
            continue;
        sum += log(least_of(trial, e) / sp_models_predict(m, trial, e));
        count++;
    }
    return count > 1 && !trial->is_large ? exp(COMMON_SHARE * fmax(fmin(sum / count, 0.7), -0.7))
                                         : 1;
}

/* Until it is measured, a term may take as long as all the others together, at the call where it is
 * largest. That is the prior of its weight. */
static void fit_entrant(sp_models *m, size_t entrant, const double *factors) {
    sp_entrant *e = &m->entrants[entrant];
    sp_observation seen[SP_TRIALS_MAX];
    double scales[SP_TERMS] = {0};
    e->timed = 0;
    for (size_t i = 0; i < m->timed; i++) {
        memcpy(seen[e->timed].terms, m->trials[i]->terms[entrant], sizeof seen->terms);
        seen[e->timed].ms = least_of(m->trials[i], entrant) / factors[i];
        e->timed += seen[e->timed].ms > 0;
    }
    sp_fit_weights(&e->fit, seen, e->timed);
    for (size_t i = 0; i < m->count; i++) {
        double ms = sp_models_predict(m, m->trials[i], entrant);
        for (int term = 0; term < SP_TERMS; term++)
            scales[term] = fmax(scales[term], m->trials[i]->terms[entrant][term] / ms);
    }
    sp_fit_inform(&e->fit, seen, e->timed, scales);
}

/* The error that the model would have made on a call had it not seen it. */
static double unseen_error(const sp_models *m, const sp_trial *trial, size_t entrant,
                           double factor) {
    double leverage = sp_fit_leverage(&m->entrants[entrant].fit, trial->terms[entrant]);
    return log(least_of(trial, entrant) / factor / sp_models_predict(m, trial, entrant)) /
           (1 - fmin(leverage, MOST_LEVERAGE));
}

/* The typical error of a predicted log ratio between the entrant and stock CLBlast. For normal
 * errors, the median absolute error is 0.674 standard deviations. */
static double deviation_of(const sp_models *m, size_t entrant) {
    double errors[SP_TRIALS_MAX];
    size_t count = 0;
    for (size_t i = 0; i < m->timed; i++) {
        const sp_trial *t = m->trials[i];
        double factor = common_factor(m, t);
        if (entrant != t->yardstick && least_of(t, entrant) > 0 && least_of(t, t->yardstick) > 0)
            errors[count++] = fabs(unseen_error(m, t, entrant, factor) -
                                   unseen_error(m, t, t->yardstick, factor));
    }
    return count < LEAST_TIMED ? 0.5 : sp_median(errors, count) / 0.674;
}

/* The margin covers one deviation, and then whatever it takes to keep the entrant from each call on
 * which it was seen to lose. */
static void set_margin(sp_models *m, size_t entrant) {
    sp_entrant *e = &m->entrants[entrant];
    e->margin = fmax(exp(deviation_of(m, entrant)), LEAST_MARGIN);
    for (size_t i = 0; i < m->timed; i++) {
        const sp_trial *t = m->trials[i];
        if (least_of(t, t->yardstick) > 0 && t->series[entrant].count > 1 &&
            least_of(t, entrant) > TOLERATED_LOSS * least_of(t, t->yardstick))
            e->margin = fmax(e->margin, 1.01 * sp_models_predict(m, t, t->yardstick) /
                                            sp_models_predict(m, t, entrant));
    }
}

void sp_models_fit(sp_models *m) {
    double factors[SP_TRIALS_MAX] = {0};
    for (size_t i = 0; i < m->timed; i++)
        factors[i] = common_factor(m, m->trials[i]);
    for (size_t e = 0; e < m->entrant_count; e++)
        fit_entrant(m, e, factors);
    for (size_t e = 0; e < m->entrant_count; e++)
        set_margin(m, e);
}

size_t sp_models_choose(const sp_models *m, const sp_trial *trial) {
    size_t chosen = trial->yardstick;
    double of_stock = sp_models_predict(m, trial, chosen), least = of_stock;
    for (size_t e = 0; e < m->entrant_count; e++) {
        double ms = sp_models_predict(m, trial, e);
        if (competes(m, trial, e) && ms < least && m->entrants[e].margin * ms < of_stock) {
            least = ms;
            chosen = e;
        }
    }
    return chosen;
}

static double variance_of(const sp_models *m, const sp_trial *trial, size_t entrant) {
    return fmin(sp_fit_variance(&m->entrants[entrant].fit, trial->terms[entrant]), 1);
}

bool sp_models_in_reach(const sp_models *m, const sp_trial *trial, size_t entrant) {
    double behind = sp_models_predict(m, trial, entrant) /
                    sp_models_predict(m, trial, sp_models_choose(m, trial));
    return m->entrants[entrant].timed < SP_PATH_TERMS / 2 ||
           behind < REACH * exp(sqrt(variance_of(m, trial, entrant)));
}

/* A call is worth more the larger the variance of a predicted ratio is, and the nearer that ratio
 * is to 1. A hopeless entrant adds nothing. The timer calls twice, since the first call of a new
 * shape may compile. */
double sp_models_worth(const sp_models *m, const sp_trial *trial) {
    size_t chosen = sp_models_choose(m, trial);
    double least = sp_models_predict(m, trial, chosen), own = variance_of(m, trial, chosen),
           worth = 0, cost = sp_range_host_ms(&trial->problem) + 2 * least;
    for (size_t e = 0; e < m->entrant_count; e++) {
        if (e == chosen ||
            !(e == trial->yardstick || (m->entrants[e].challenges && trial->valid >> e & 1)))
            continue;
        double ms = sp_models_predict(m, trial, e), variance = own + variance_of(m, trial, e),
               apart = m->entrants[e].timed < LEAST_TIMED ? 0 : log(ms / least);
        if (apart > log(HOPELESS))
            continue;
        worth = fmax(worth, log1p(variance / MISFIT) *
                                (0.1 + exp(-apart * apart / (2 * (variance + MISFIT)))));
        cost += e == trial->yardstick || apart < log(REACH) ? 2 * ms : 0;
    }
    return worth / sqrt(cost);
}

/* A logarithm of what the calls cost. One half counts each call alike, and the other by its time,
 * since a variant may win only on the few that are large. */
static double log_cost(const sp_models *m) {
    double logs = 0, sum = 0;
    for (size_t i = 0; i < m->count; i++) {
        double ms = sp_models_predict(m, m->trials[i], sp_models_choose(m, m->trials[i]));
        logs += log(ms);
        sum += ms;
    }
    return (logs / (double)m->count + log(sum)) / 2;
}

/* Two models of equal kernels differ by their errors, which look like a gain. So an entrant must
 * also have won on a call that was timed. */
static bool has_won(const sp_models *m, size_t entrant) {
    for (size_t i = 0; i < m->timed; i++) {
        const sp_trial *t = m->trials[i];
        if (least_of(t, entrant) > 0 &&
            LEAST_MARGIN * least_of(t, entrant) < least_of(t, t->yardstick))
            return m->entrants[entrant].timed >= LEAST_TIMED;
    }
    return false;
}

/* Whether calls were more than once measured to be much slower on the choice that they have without
 * it. */
static bool is_missed(const sp_models *m, size_t entrant) {
    size_t samples = 0;
    for (size_t i = 0; i < m->timed; i++) {
        const sp_trial *t = m->trials[i];
        size_t other = sp_models_choose(m, t);
        if (least_of(t, entrant) > 0 && least_of(t, other) > MUCH_SLOWER * least_of(t, entrant) &&
            sp_models_predict(m, t, other) >
                m->entrants[entrant].margin * sp_models_predict(m, t, entrant))
            samples += t->series[other].count;
    }
    return samples > 1;
}

void sp_models_prune(sp_models *m) {
    for (size_t e = 0; e < m->entrant_count; e++)
        m->entrants[e].spare = !has_won(m, e);
    for (;;) {
        sp_entrant *weakest = NULL;
        double least = log_cost(m) + log(LEAST_GAIN);
        for (sp_entrant *e = m->entrants; e < m->entrants + m->entrant_count; e++) {
            if (e->spare || !e->challenges)
                continue;
            e->spare = true;
            double without = is_missed(m, (size_t)(e - m->entrants)) ? HUGE_VAL : log_cost(m);
            e->spare = false;
            weakest = without < least ? e : weakest;
            least = fmin(least, without);
        }
        if (!weakest)
            return;
        weakest->spare = true;
    }
}

sp_model sp_models_export(const sp_models *m, size_t entrant) {
    const sp_entrant *e = &m->entrants[entrant];
    sp_model model = {.of_incumbent = e->of_stock,
                      .cores = m->cores,
                      .spare = e->spare && e->challenges,
                      .margin = e->challenges ? (float)e->margin : 0};
    for (size_t i = 0; i < m->timed; i++) {
        sp_call_key key = sp_problem_shape(&m->trials[i]->problem).key;
        const uint32_t sizes[SP_SIZES] = {key.m, key.n, key.k, key.batch};
        if (least_of(m->trials[i], entrant) == 0)
            continue;
        for (int j = 0; j < SP_SIZES; j++) {
            model.least[j] =
                model.least[j] && model.least[j] < sizes[j] ? model.least[j] : sizes[j];
            model.most[j] = model.most[j] > sizes[j] ? model.most[j] : sizes[j];
        }
        model.footprint = fmaxf(model.footprint, 1.001F * (float)sp_footprint_of(&key));
        model.volume = fmaxf(model.volume, 1.001F * (float)sp_volume_of(&key));
        model.routines = e->timed >= LEAST_TIMED ? SP_ROUTINE(key.routine) : 0;
    }
    for (int term = 0; term < SP_TERMS; term++)
        model.weights[term] = (float)e->fit.weights[term];
    return model;
}
