/* The rule is that a call which is right on stock CLBlast stays right, with the same status. So a
 * call first gets a preferred path, by its own measurement, the surface or T, and then the first
 * variant of that path which is valid for it. If none is, it gets the path that it has on stock
 * CLBlast. Only where that is known to fail too does it get the remaining one. */
#include "runtime/choose.h"

#include <string.h>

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

SP_LINKAGE bool sp_product_of(const sp_call_shape *call, switchpoint_product *product) {
    const sp_call_key *c = &call->key;
    bool is_complex = call->precision >= SP_COMPLEX_SINGLE;
    product->kind = c->routine == SP_GEMM            ? SWITCHPOINT_AS_GEMM
                    : sp_is_batched_gemm(c->routine) ? SWITCHPOINT_AS_BATCHED
                    : c->routine == SP_TRMM          ? SWITCHPOINT_AS_TRMM
                                                     : SWITCHPOINT_AS_SYMM;
    product->m = c->m;
    product->n = c->n;
    product->k = c->k;
    product->batch = c->batch;
    product->column_major = c->layout == SP_COLUMN_MAJOR;
    product->transa = is_complex ? (int)c->transa : c->transa != SP_PLAIN;
    product->transb = is_complex ? (int)c->transb : c->transb != SP_PLAIN;
    product->right = c->side == SP_RIGHT;
    product->beta_zero = call->beta_zero;
    product->offset = call->displaced != 0;
    product->padded = call->padded != 0;
    return c->routine <= SP_TRMM;
}

static unsigned sp_swap_inputs(unsigned operands) {
    return (operands & 1U << SP_C) | (operands >> SP_A & 1) << SP_B |
           (operands >> SP_B & 1) << SP_A;
}

SP_LINKAGE sp_call_shape sp_mirrored_shape(const sp_call_shape *call) {
    sp_call_shape mirrored = *call;
    mirrored.key.layout = !call->key.layout;
    mirrored.key.m = call->key.n;
    mirrored.key.n = call->key.m;
    mirrored.key.transa = call->key.transb;
    mirrored.key.transb = call->key.transa;
    mirrored.displaced = sp_swap_inputs(call->displaced);
    mirrored.padded = sp_swap_inputs(call->padded);
    return mirrored;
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

typedef struct sp_chooser {
    const sp_dispatch_table *table;
    const sp_stock *stock;
    const sp_call_shape *call;
    const sp_call_limits *limits;
    sp_decision decision;
} sp_chooser;

static bool sp_failed_on(const sp_chooser *c, int path) {
    const sp_call_key *key = &c->call->key;
    bool failed = c->decision.measured && c->decision.measured->failed == path;
    for (size_t i = 0; i < c->table->wrong_count && sp_switches(key->routine); i++) {
        const sp_wrong_shape *wrong = &c->table->wrong[i];
        failed |= (wrong->path == path || path == SP_BY_THRESHOLD) && wrong->m == key->m &&
                  wrong->n == key->n && wrong->k == key->k;
    }
    return failed;
}

static bool sp_exceeds_scratch(const sp_chooser *c, const sp_tiling *tiling) {
    return c->limits->has_scratch &&
           sp_temporary_bytes(tiling, c->call) > (double)c->limits->scratch_bytes;
}

static sp_obstacle sp_obstacle_on(const sp_chooser *c, int path, const sp_tiling *tiling,
                                  sp_fault *fault) {
    uint32_t routine = c->call->key.routine;
    if (sp_failed_on(c, path))
        return SP_FAILED_BEFORE;
    /* GEMV reads C even if beta is 0, and so do the batched GEMMs when they copy it. */
    if (c->limits->write_only &&
        (path == SP_GEMV || (path == SP_INDIRECT && sp_is_batched_gemm(routine))))
        return SP_READS_OUTPUT;
    if (path == SP_DIRECT || path == SP_GEMV ||
        !(sp_switches(routine) || sp_is_rank_update(routine)))
        return SP_NO_OBSTACLE;
    /* A running program knows the tiles. A table that is only being read may not. */
    if (!tiling->known)
        return sp_is_batched_gemm(routine) || sp_is_rank_update(routine) ? SP_UNKNOWN_TILES
                                                                         : SP_NO_OBSTACLE;
    *fault = sp_fault_of_tiles(tiling, &c->call->key);
    if (!*fault && sp_ignores_strides(tiling, c->call))
        *fault = SP_FAULT_STRIDES;
    if (*fault)
        return SP_KNOWN_FAULT;
    return sp_exceeds_device(tiling, c->call, c->stock->largest_buffer) ||
                   sp_exceeds_scratch(c, tiling)
               ? SP_NO_ROOM
               : SP_NO_OBSTACLE;
}

/* CLBlast does not tell its own vector width, so that is taken to be the widest there is. */
static sp_tiling sp_tiling_under(const sp_variant *variant, const sp_stock *stock) {
    sp_tiling tiling = variant->tiling.known ? variant->tiling : stock->tiling;
    tiling.old = stock->tiling.old;
    if (!variant->tiling.known)
        tiling.vwm = 16;
    return tiling;
}

static bool sp_can_launch(const sp_resources *needs, const sp_resources *offers) {
    return !offers->group ||
           (needs->group <= offers->group && needs->sides[0] <= offers->sides[0] &&
            needs->sides[1] <= offers->sides[1] && needs->local_bytes <= offers->local_bytes);
}

/* Takes the first valid variant of the path that has this model, if there is one. */
static bool sp_take_with(sp_chooser *c, int path, const switchpoint_model *model) {
    sp_decision *d = &c->decision;
    int group = path == SP_GEMV ? (int)SP_GEMV_GROUP : sp_group_of(c->call->key.routine);
    for (size_t i = 0; i < c->table->variant_count; i++) {
        const sp_variant *variant = &c->table->variants[i];
        if (variant->group != group || variant->path != path || variant->model != model ||
            c->limits->refused >> i & 1)
            continue;
        sp_tiling tiling = sp_tiling_under(variant, c->stock);
        sp_fault fault = SP_NO_FAULT;
        sp_obstacle obstacle = sp_obstacle_on(c, path, &tiling, &fault);
        if (sp_misfits_gemv_block(variant->gemv_block, &c->call->key)) {
            obstacle = SP_KNOWN_FAULT;
            fault = SP_FAULT_GEMV_BLOCK;
        }
        if (!sp_can_launch(&variant->needs, &c->stock->offers))
            obstacle = SP_CANNOT_LAUNCH;
        if (!obstacle) {
            d->variant = variant;
            d->path = path;
            if (path == SP_INDIRECT && tiling.known && c->call->key.routine == SP_GEMM)
                d->temporary_bytes = sp_temporary_bytes(&tiling, c->call);
            return true;
        }
        if (path == d->preferred && !d->obstacle) {
            d->obstacle = obstacle;
            d->fault = fault;
        }
    }
    if (path == d->preferred && !d->obstacle)
        d->obstacle = SP_NO_VARIANT;
    return false;
}

static bool sp_take(sp_chooser *c, int path) {
    return sp_take_with(c, path, NULL);
}

/* A way to make the call, which is tried before the preferred path. */
typedef struct sp_option {
    int path;
    const switchpoint_model *model;
    bool mirrored;
    double ms;
} sp_option;

/* A shape that was wrong on a path is kept off it in both forms. */
static bool sp_take_option(sp_chooser *c, const sp_option *option) {
    sp_call_shape shape = option->mirrored ? sp_mirrored_shape(c->call) : *c->call;
    sp_chooser trial = *c;
    trial.call = &shape;
    if (!(option->mirrored || option->model) || sp_failed_on(c, option->path) ||
        !sp_take_with(&trial, option->path, option->model))
        return false;
    c->decision = trial.decision;
    c->decision.mirrored = option->mirrored;
    return true;
}

/* How many times faster than the preferred path an option must be predicted to be, or 0 if it may
 * not take the call. The models of one path share most of their errors. In doubt, a call stays as
 * it is on stock CLBlast. */
static double sp_margin_for(const sp_chooser *c, const switchpoint_product *call, int path,
                            const switchpoint_model *model) {
    const switchpoint_surface *surface = c->table->surface;
    if (switchpoint_path_under(path == SP_DIRECT ? surface->high : surface->low, call) != path ||
        (path != c->decision.preferred && switchpoint_is_cube(call)))
        return 0;
    if (model && model->is_stock)
        return switchpoint_path_under(c->stock->threshold, call) == SP_DIRECT;
    return call->kind != SWITCHPOINT_AS_GEMM ? 0
           : path == c->decision.preferred   ? 1.04
                                             : surface->margin;
}

/* Weighs the mirrored call and the alternatives against the preferred path. */
static sp_option sp_fastest_option(const sp_chooser *c, const switchpoint_product *call) {
    const switchpoint_surface *surface = c->table->surface;
    sp_call_shape shape = sp_mirrored_shape(c->call);
    switchpoint_product forms[2] = {*call, *call};
    sp_product_of(&shape, &forms[1]);
    sp_option best = {c->decision.preferred, NULL, false,
                      switchpoint_ms(surface, call, c->decision.preferred)};
    double least = best.ms;
    /* The turn after the last variant is that of the indirect path's first. */
    for (size_t i = 0; i <= c->table->variant_count; i++) {
        const sp_variant *variant = i < c->table->variant_count ? &c->table->variants[i] : NULL;
        if (variant && (!variant->model || c->limits->refused >> i & 1))
            continue;
        sp_option o = {variant ? variant->path : (int)SP_INDIRECT, variant ? variant->model : NULL,
                       false, 0};
        double margin = sp_margin_for(c, call, o.path, o.model);
        for (int form = 0; margin > 0 && form <= (o.path == SP_INDIRECT); form++) {
            double ms =
                o.model ? switchpoint_weigh(&o.model->tiles, o.model->weights, &forms[form], o.path)
                        : switchpoint_ms(surface, &forms[form], o.path);
            o.mirrored = form && 1.04 * ms < o.ms;
            o.ms = !form || o.mirrored ? ms : o.ms;
        }
        if (margin > 0 && (o.model || o.mirrored) && margin * o.ms < least) {
            least = margin * o.ms;
            best = o;
        }
    }
    return best;
}

static sp_option sp_measured_option(const sp_dispatch_table *table, const sp_measured *measured) {
    sp_option option = {SP_INDIRECT, NULL, false, 0};
    if (measured->key.routine != SP_GEMM)
        return option;
    option.mirrored = measured->mirrored;
    for (size_t i = 0, seen = 0; i < table->variant_count && seen < measured->alternative; i++) {
        option.path = table->variants[i].path;
        option.model = table->variants[i].model;
        seen += option.model != NULL;
    }
    return option;
}

/* Sets the preferred path and the option, and returns whether GEMV is faster than both. */
static bool sp_prefer(sp_chooser *c, const switchpoint_product *product, bool covered,
                      sp_option *option) {
    sp_decision *d = &c->decision;
    const switchpoint_surface *surface = covered ? c->table->surface : NULL;
    const sp_measured *measured = d->measured = sp_find_measured(c->table, c->call);
    d->preferred = covered ? switchpoint_path_under(d->threshold, product) : (int)SP_BY_THRESHOLD;
    if (measured) {
        d->reason = measured->path >= 0 ? SP_WAS_MEASURED : d->reason;
        d->preferred = measured->path >= 0 ? measured->path : d->preferred;
        *option = sp_measured_option(c->table, measured);
        option->ms = surface ? switchpoint_ms(surface, product, d->preferred) : 0;
    } else if (surface) {
        d->reason = SP_BY_SURFACE;
        d->preferred = switchpoint_gemm_path(surface, d->threshold, product, &d->why);
        *option = sp_fastest_option(c, product);
    }
    if (measured && measured->gemv >= 0)
        return measured->gemv && c->call->key.routine == SP_GEMM;
    return surface && switchpoint_gemv_wins(surface, product, option->ms);
}

static void sp_choose_path(sp_chooser *c) {
    sp_decision *d = &c->decision;
    switchpoint_product product;
    sp_option option = {SP_INDIRECT, NULL, false, 0};
    bool covered = sp_product_of(c->call, &product),
         gemv = sp_prefer(c, &product, covered, &option);
    int own = d->path =
        covered ? switchpoint_path_under(c->stock->threshold, &product) : (int)SP_BY_THRESHOLD;
    /* Stock CLBlast refuses a buffer that is too small for its own path, and so must we. */
    if (own == SP_INDIRECT && c->stock->tiling.known && sp_exceeds_scratch(c, &c->stock->tiling))
        return;
    if (!d->obstacle && ((gemv && sp_take(c, SP_GEMV)) || sp_take_option(c, &option) ||
                         sp_take(c, d->preferred) || (own != d->preferred && sp_take(c, own))))
        return;
    sp_fault fault = SP_NO_FAULT;
    if (sp_obstacle_on(c, own, &c->stock->tiling, &fault) && !sp_take(c, SP_DIRECT))
        sp_take(c, SP_INDIRECT);
}

SP_LINKAGE sp_decision sp_choose(const sp_dispatch_table *table, const sp_stock *stock,
                                 const sp_call_shape *call, const sp_call_limits *limits) {
    uint32_t threshold = stock->threshold < table->low    ? table->low
                         : stock->threshold > table->high ? table->high
                                                          : stock->threshold;
    sp_chooser c = {table,
                    stock,
                    call,
                    limits,
                    {NULL, SP_INDIRECT, false, 0, threshold, SP_INDIRECT, SP_FOLLOWS_THRESHOLD, 0,
                     NULL, SP_NO_OBSTACLE, SP_NO_FAULT}};
    if (table->on_stock >> call->key.routine & 1)
        c.decision.obstacle = SP_LEFT_TO_STOCK;
    if (sp_switches(call->key.routine))
        sp_choose_path(&c);
    else if (!c.decision.obstacle)
        sp_take(&c, SP_INDIRECT);
    return c.decision;
}
