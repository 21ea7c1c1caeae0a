/* A call leaves the way that it has on stock CLBlast only on evidence:
 *
 *   1. A call that was measured takes its winner, if that is valid.
 *   2. Any other has an incumbent. That is stock CLBlast where its time has a model. Otherwise
 *      it is the first valid default on the path that T gives the call.
 *   3. A valid variant beats the incumbent if its predicted time, times its margin, is lower.
 *      Beyond the range on which it was timed, it must also win clearly at the nearest edge. Of
 *      those that beat it, the fastest takes the call.
 *
 * Where the incumbent is known to fail, any valid variant is better. */
#include "runtime/choose.h"

/* What a variant must gain, beyond its margin, to be trusted where it was not timed. */
#define SP_CLEAR_GAIN 1.25

SP_LINKAGE int sp_key_compare(const sp_call_key *a, const sp_call_key *b) {
    uint32_t x[sizeof *a / sizeof a->m], y[sizeof *a / sizeof a->m];
    memcpy(x, a, sizeof x);
    memcpy(y, b, sizeof y);
    for (size_t i = 0; i < sizeof x / sizeof *x; i++)
        if (x[i] != y[i])
            return x[i] < y[i] ? -1 : 1;
    return 0;
}

/* In a strided batch, padding gives the later matrices an offset too. */
SP_LINKAGE unsigned sp_traits_of(const sp_call_shape *call) {
    bool spread = call->key.routine == SP_GEMM_STRIDED && call->key.batch > 1 && call->padded;
    return (unsigned)((call->beta_zero ? SP_BETA_ZERO : 0) |
                      (call->displaced || spread ? SP_HAS_OFFSETS : 0) |
                      (call->padded ? SP_PADDED_LD : 0));
}

/* Of the measurements of that call, the one whose traits are nearest. */
static const sp_measured *sp_find_measured(const sp_dispatch_table *table,
                                           const sp_call_shape *call) {
    size_t first = 0, end = table->measured_count;
    while (first < end) {
        size_t middle = first + (end - first) / 2;
        if (sp_key_compare(&table->measured[middle].key, &call->key) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    const sp_measured *nearest = NULL;
    unsigned traits = sp_traits_of(call);
    for (size_t i = first;
         i < table->measured_count && !sp_key_compare(&table->measured[i].key, &call->key); i++)
        if (!nearest || (table->measured[i].traits ^ traits) < (nearest->traits ^ traits))
            nearest = &table->measured[i];
    return nearest;
}

SP_LINKAGE sp_obstacle sp_obstacle_of(const sp_variant *variant, const sp_call_shape *call,
                                      const sp_call_limits *limits) {
    const sp_resources *needs = &variant->needs, *offers = &limits->stock->offers;
    if (!(variant->path->routines >> call->key.routine & 1))
        return SP_UNSUITED;
    if (offers->group &&
        (needs->group > offers->group || needs->sides[0] > offers->sides[0] ||
         needs->sides[1] > offers->sides[1] || needs->local_bytes > offers->local_bytes))
        return SP_CANNOT_LAUNCH;
    return variant->path->obstacle ? variant->path->obstacle(variant, call, limits)
                                   : SP_NO_OBSTACLE;
}

/* Some GPUs lose most of their speed on calls that have more multiplications than this. */
#define SP_CLIFF_VOLUME 1.1e9

SP_LINKAGE void sp_terms_of(const sp_variant *variant, const sp_call_shape *call, uint32_t cores,
                            double *terms) {
    memset(terms, 0, SP_TERMS * sizeof *terms);
    variant->path->terms(variant, call, terms);
    if (!cores) {
        sp_wave_terms(0, 0, terms);
        return;
    }
    double waves = terms[SP_GROUPS_TERM] / cores,
           whole = waves < 1e15 ? (double)(int64_t)waves : waves, volume = sp_volume_of(&call->key);
    terms[SP_WAVES_TERM] *= whole + (whole < waves);
    terms[SP_CLIFF_TERM] = volume > SP_CLIFF_VOLUME ? volume - SP_CLIFF_VOLUME : 0;
}

SP_LINKAGE double sp_predict(const sp_variant *variant, const sp_model *model,
                             const sp_call_shape *call) {
    double terms[SP_TERMS], ms = 0;
    sp_terms_of(variant, call, model->cores, terms);
    for (int i = 0; i < SP_TERMS; i++)
        ms += (double)model->weights[i] * terms[i];
    return ms;
}

typedef struct sp_chooser {
    const sp_dispatch_table *table;
    const sp_call_shape *call;
    const sp_call_limits *limits;
    sp_decision decision;
} sp_chooser;

/* Whether the record keeps the call off one of CLBlast's paths. A shape is kept off in its mirrored
 * form too. A call that was measured is not judged by its volume. */
static bool sp_failed_on(const sp_chooser *c, int path) {
    const sp_dispatch_table *table = c->table;
    const sp_call_key *key = &c->call->key;
    if (!sp_switches(key->routine) || path == SP_GEMV || path == SP_OUR_KERNELS)
        return false;
    bool failed = c->decision.measured
                      ? c->decision.measured->failed == path
                      : key->routine != SP_TRSM &&
                            sp_path_under(path == SP_DIRECT ? table->safe_high : table->safe_low,
                                          key) != path;
    for (const sp_wrong_shape *w = table->wrong; w && w < table->wrong + table->wrong_count; w++)
        failed |= (w->path == path || path == SP_BY_THRESHOLD) && w->k == key->k &&
                  ((w->m == key->m && w->n == key->n) || (w->m == key->n && w->n == key->m));
    return failed;
}

static sp_obstacle sp_obstacle_at(const sp_chooser *c, size_t index) {
    const sp_variant *variant = &c->table->variants[index];
    if (c->limits->refused >> index & 1 || sp_failed_on(c, variant->path->uses))
        return SP_FAILED_BEFORE;
    return sp_obstacle_of(variant, c->call, c->limits);
}

/* Takes the variant if it is valid, and notes the first obstacle that it meets. */
static bool sp_take(sp_chooser *c, size_t index, sp_reason reason) {
    sp_obstacle obstacle = sp_obstacle_at(c, index);
    if (obstacle) {
        c->decision.obstacle = c->decision.obstacle ? c->decision.obstacle : obstacle;
        return false;
    }
    c->decision.variant = &c->table->variants[index];
    c->decision.reason = reason;
    return true;
}

static bool sp_take_default(sp_chooser *c, int path, sp_reason reason) {
    for (size_t i = 0; i < c->table->variant_count; i++) {
        const sp_variant *variant = &c->table->variants[i];
        if (variant->default_for >> c->call->key.routine & 1 && variant->path->uses == path &&
            sp_take(c, i, reason))
            return true;
    }
    return false;
}

/* Moves the call to the nearest one in the model's range. Returns false if it lies there. */
static bool sp_move_into(const sp_model *model, sp_call_key *key) {
    uint32_t *sizes[SP_SIZES] = {&key->m, &key->n, &key->k, &key->batch};
    bool moved = false;
    for (int i = 0; i < SP_SIZES; i++) {
        uint32_t size = *sizes[i];
        *sizes[i] = size < model->least[i]  ? model->least[i]
                    : size > model->most[i] ? model->most[i]
                                            : size;
        moved |= *sizes[i] != size;
    }
    while (sp_footprint_of(key) > (double)model->footprint ||
           sp_volume_of(key) > (double)model->volume) {
        uint32_t *largest = sizes[0];
        for (int i = 1; i < SP_SIZES; i++)
            largest = *sizes[i] > *largest ? sizes[i] : largest;
        moved = true;
        if (*largest <= 1)
            break;
        *largest -= (*largest + 3) / 4;
    }
    return moved;
}

static bool sp_wins_at_edge(const sp_chooser *c, const sp_model *model, const sp_model *yardstick) {
    const sp_variant *variants = c->table->variants;
    sp_call_shape edge = *c->call;
    bool beyond = sp_move_into(model, &edge.key);
    beyond |= sp_move_into(yardstick, &edge.key);
    return !beyond || SP_CLEAR_GAIN * (double)model->margin *
                              sp_predict(&variants[model->variant], model, &edge) <
                          sp_predict(&variants[yardstick->variant], yardstick, &edge);
}

/* Replaces the decision's variant by the fastest that beats the incumbent on `path`. It passes over
 * those in the bit set `tried`, and any whose time with its margin is not below `ms`. */
static void sp_challenge(sp_chooser *c, int path, uint64_t tried, double ms) {
    const sp_dispatch_table *table = c->table;
    const sp_model *end = table->models + table->model_count, *yardstick = table->models;
    uint32_t routine = c->call->key.routine;
    sp_decision *d = &c->decision;
    while (yardstick < end && !(yardstick->of_incumbent && yardstick->routines >> routine & 1 &&
                                table->variants[yardstick->variant].path->uses == path))
        yardstick++;
    if (yardstick == end)
        return;
    d->incumbent_ms = sp_predict(&table->variants[yardstick->variant], yardstick, c->call);
    bool any = d->reason == SP_AVOIDS_FAILURE;
    ms = any || ms < d->incumbent_ms ? ms : d->incumbent_ms;
    for (const sp_model *model = table->models; model < end; model++) {
        const sp_variant *variant = &table->variants[model->variant];
        if (!(model->routines >> routine & 1) || model->margin == 0 || model == yardstick ||
            (model->spare && !c->limits->refused) || tried >> model->variant & 1 ||
            sp_obstacle_at(c, model->variant))
            continue;
        double predicted = sp_predict(variant, model, c->call);
        if ((double)model->margin * predicted >= ms || (d->ms > 0 && predicted >= d->ms) ||
            !(any || sp_wins_at_edge(c, model, yardstick)))
            continue;
        d->variant = variant;
        d->reason = any ? SP_AVOIDS_FAILURE : SP_IS_PREDICTED;
        d->ms = predicted;
    }
}

/* T was tuned on cubes. A table that has models of other shapes keeps it for calls near a cube. */
static uint32_t sp_threshold_for(const sp_chooser *c) {
    const sp_dispatch_table *table = c->table;
    const sp_call_key *key = &c->call->key;
    uint32_t of_stock = c->limits->stock->threshold, least = key->m < key->n ? key->m : key->n,
             most = key->m + key->n - least;
    least = key->k < least ? key->k : least;
    most = key->k > most ? key->k : most;
    if (table->against_stock >> key->routine & 1 || (table->model_count && most > 2 * least))
        return of_stock;
    return of_stock < table->low ? table->low : of_stock > table->high ? table->high : of_stock;
}

SP_LINKAGE sp_decision sp_choose(const sp_dispatch_table *table, const sp_call_shape *call,
                                 const sp_call_limits *limits) {
    const double endless = 1e300;
    const sp_stock *stock = limits->stock;
    const sp_call_key *key = &call->key;
    sp_chooser c = {
        table, call, limits, {NULL, SP_IS_INCUMBENT, stock->threshold, NULL, 0, 0, SP_NO_OBSTACLE}};
    sp_decision *d = &c.decision;
    /* Stock CLBlast refuses a buffer that is too small for its own path, and so must we. */
    if (limits->has_scratch &&
        sp_stock_temporary_bytes(stock, call) > (double)limits->scratch_bytes)
        return *d;
    bool two_ways = key->routine < SP_TRSM, left = table->on_stock >> key->routine & 1;
    int stock_path = two_ways ? sp_path_under(stock->threshold, key) : (int)SP_BY_THRESHOLD,
        path = stock_path;
    const sp_measured *measured = d->measured = sp_find_measured(table, call);
    if (left) {
        d->obstacle = SP_LEFT_TO_STOCK;
    } else if (measured && measured->variant >= 0 &&
               sp_take(&c, (size_t)measured->variant, SP_WAS_MEASURED)) {
        /* A variant that is newer than the measurement may still be clearly faster. */
        sp_challenge(&c, stock_path, measured->tried, (double)measured->ms / SP_CLEAR_GAIN);
        return *d;
    } else if (!(table->against_stock >> key->routine & 1)) {
        d->threshold = sp_threshold_for(&c);
        path = two_ways ? sp_path_under(d->threshold, key) : stock_path;
        if (!sp_take_default(&c, path, SP_IS_INCUMBENT) && path != stock_path)
            sp_take_default(&c, path = stock_path, SP_IS_INCUMBENT);
    }
    sp_obstacle of_stock = !two_ways || d->variant        ? SP_NO_OBSTACLE
                           : sp_failed_on(&c, stock_path) ? SP_FAILED_BEFORE
                           : stock_path == (int)SP_INDIRECT
                               ? sp_obstacle_of_copies(&stock->tiling, call, limits)
                               : SP_NO_OBSTACLE;
    if (of_stock) {
        d->obstacle = of_stock;
        d->reason = SP_AVOIDS_FAILURE;
        if (!sp_take_default(&c, stock_path, SP_AVOIDS_FAILURE))
            sp_take_default(&c, 1 - stock_path, SP_AVOIDS_FAILURE);
    }
    if (!left && table->model_count)
        sp_challenge(&c, path, 0, endless);
    return *d;
}

SP_LINKAGE uint64_t sp_routines_taken(const sp_dispatch_table *table, size_t variant) {
    uint64_t routines = table->variants[variant].default_for & ~table->against_stock;
    for (size_t i = 0; i < table->model_count; i++) {
        const sp_model *model = &table->models[i];
        routines |=
            model->variant == variant && model->margin > 0 && !model->spare ? model->routines : 0;
    }
    for (size_t i = 0; i < table->measured_count; i++)
        if (table->measured[i].variant == (int)variant)
            routines |= SP_ROUTINE(table->measured[i].key.routine);
    return routines & ~table->on_stock;
}

SP_LINKAGE bool sp_example_of(const sp_path_kind *path, uint32_t routine, unsigned index,
                              sp_call_key *key) {
    const sp_call_key odd = {routine, 67, 67, 67, 1U + sp_is_batched_gemm(routine), 0, 0,
                             0,       0,  0,  0};
    *key = odd;
    bool exists = path->example(index, key);
    /* These sizes follow from the others. */
    if (sp_is_rank_update(routine))
        key->n = key->m;
    if (routine == SP_TRSV || routine == SP_GEMV_ROUTINE)
        key->n = 1;
    if (routine > SP_GEMM_STRIDED && routine <= SP_TRSV)
        key->k = key->side == SP_LEFT ? key->m : key->n;
    return exists;
}
