/* Non-negative least squares by the active-set method of Lawson and Hanson, on the normal
 * equations. Each observation is divided by its time, so that the errors are relative. Columns are
 * scaled to unit length and get a small ridge, since the terms overlap: several of them count the
 * same multiplications. The fit is then repeated with Huber's weights. */
#include "numeric/fit.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* The relative error of one observation, and that from which it counts as an outlier. */
static const double SIGMA = 0.15, HUBER = 0.15, RIDGE = 1e-4;
enum { REWEIGHTINGS = 3, MOST_STEPS = 10 * SP_TERMS };

typedef double matrix[SP_TERMS][SP_TERMS];
typedef struct equations {
    matrix gram;
    double right[SP_TERMS];
} equations;

/* Replaces the lower triangle of a positive definite matrix by its Cholesky factor. */
static void factorize(matrix a) {
    for (int i = 0; i < SP_TERMS; i++) {
        for (int j = 0; j <= i; j++) {
            double rest = a[i][j];
            for (int k = 0; k < j; k++)
                rest -= a[i][k] * a[j][k];
            a[i][j] = i == j ? sqrt(fmax(rest, 1e-12 * a[i][i] + 1e-300)) : rest / a[j][j];
        }
    }
}

/* Solves for the free weights, and leaves the others at 0. */
static void solve(const equations *e, const bool is_free[SP_TERMS], double x[SP_TERMS]) {
    matrix a;
    for (int i = 0; i < SP_TERMS; i++)
        for (int j = 0; j < SP_TERMS; j++)
            a[i][j] = is_free[i] && is_free[j] ? e->gram[i][j] : i == j;
    factorize(a);
    for (int i = 0; i < SP_TERMS; i++) {
        x[i] = is_free[i] ? e->right[i] : 0;
        for (int k = 0; k < i; k++)
            x[i] -= a[i][k] * x[k];
        x[i] /= a[i][i];
    }
    for (int i = SP_TERMS; i-- > 0;) {
        for (int k = i + 1; k < SP_TERMS; k++)
            x[i] -= a[k][i] * x[k];
        x[i] /= a[i][i];
    }
}

/* The weight at 0 whose growth would lower the error most, or -1 if none would. */
static int steepest(const equations *e, const bool is_free[SP_TERMS], const double x[SP_TERMS]) {
    int best = -1;
    double most = 1e-9;
    for (int i = 0; i < SP_TERMS; i++) {
        double slope = e->right[i];
        for (int j = 0; j < SP_TERMS; j++)
            slope -= e->gram[i][j] * x[j];
        if (!is_free[i] && slope > most) {
            most = slope;
            best = i;
        }
    }
    return best;
}

/* Moves towards the free weights' solution until one reaches 0. Returns whether it got there. */
static bool advance(const equations *e, bool is_free[SP_TERMS], double x[SP_TERMS]) {
    double planner[SP_TERMS], share = 1;
    int blocking = -1;
    solve(e, is_free, planner);
    for (int i = 0; i < SP_TERMS; i++) {
        if (is_free[i] && planner[i] < 0 && x[i] / (x[i] - planner[i]) < share) {
            share = x[i] / (x[i] - planner[i]);
            blocking = i;
        }
    }
    for (int i = 0; i < SP_TERMS; i++)
        x[i] = i == blocking ? 0 : fmax(x[i] + share * (planner[i] - x[i]), 0);
    if (blocking >= 0)
        is_free[blocking] = false;
    return blocking < 0;
}

static void solve_non_negative(const equations *e, double x[SP_TERMS]) {
    bool is_free[SP_TERMS] = {false}, arrived = true;
    memset(x, 0, SP_TERMS * sizeof *x);
    for (int step = 0; step < MOST_STEPS; step++) {
        int next = arrived ? steepest(e, is_free, x) : -1;
        if (arrived && next < 0)
            return;
        if (arrived)
            is_free[next] = true;
        arrived = advance(e, is_free, x);
    }
}

static void add_observation(equations *e, const sp_observation *o, double weight) {
    for (int i = 0; i < SP_TERMS; i++) {
        e->right[i] += weight * o->terms[i] / o->ms;
        for (int j = 0; j < SP_TERMS; j++)
            e->gram[i][j] += weight * o->terms[i] * o->terms[j] / (o->ms * o->ms);
    }
}

double sp_fit_predict(const sp_fit *fit, const double terms[SP_TERMS]) {
    double ms = 0;
    for (int i = 0; i < SP_TERMS; i++)
        ms += fit->weights[i] * terms[i];
    return fmax(ms, 1e-9);
}

void sp_fit_weights(sp_fit *fit, const sp_observation *observations, size_t count) {
    for (int round = 0; round <= REWEIGHTINGS; round++) {
        equations e = {0};
        for (const sp_observation *o = observations; o < observations + count; o++) {
            double off = round ? fabs(sp_fit_predict(fit, o->terms) / o->ms - 1) : 0;
            add_observation(&e, o, off > HUBER ? HUBER / off : 1);
        }
        double lengths[SP_TERMS];
        for (int i = 0; i < SP_TERMS; i++)
            lengths[i] = e.gram[i][i] > 0 ? sqrt(e.gram[i][i]) : 1;
        for (int i = 0; i < SP_TERMS; i++) {
            e.right[i] /= lengths[i];
            for (int j = 0; j < SP_TERMS; j++)
                e.gram[i][j] = e.gram[i][j] / (lengths[i] * lengths[j]) + (i == j ? RIDGE : 0);
        }
        solve_non_negative(&e, fit->weights);
        for (int i = 0; i < SP_TERMS; i++)
            fit->weights[i] /= lengths[i];
    }
}

void sp_fit_inform(sp_fit *fit, const sp_observation *observations, size_t count,
                   const double scales[SP_TERMS]) {
    equations e = {0};
    for (size_t i = 0; i < count; i++)
        add_observation(&e, &observations[i], 1 / (SIGMA * SIGMA));
    for (int i = 0; i < SP_TERMS; i++)
        e.gram[i][i] += scales[i] > 0 ? scales[i] * scales[i] : 1;
    memcpy(fit->factor, e.gram, sizeof e.gram);
    factorize(fit->factor);
}

double sp_fit_variance(const sp_fit *fit, const double terms[SP_TERMS]) {
    double ms = sp_fit_predict(fit, terms), solved[SP_TERMS], variance = 0;
    for (int i = 0; i < SP_TERMS; i++) {
        solved[i] = terms[i] / ms;
        for (int k = 0; k < i; k++)
            solved[i] -= fit->factor[i][k] * solved[k];
        solved[i] /= fit->factor[i][i];
        variance += solved[i] * solved[i];
    }
    return variance;
}

double sp_fit_leverage(const sp_fit *fit, const double terms[SP_TERMS]) {
    return sp_fit_variance(fit, terms) / (SIGMA * SIGMA);
}
