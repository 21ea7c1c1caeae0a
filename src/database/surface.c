#include "database/surface.h"

#include "base/array.h"
#include "runtime/choose.h"

#include <math.h>
#include <string.h>

#define MIRRORED "MIRRORED"

const struct sp_timed *sp_choice_winner(const sp_choice *choice) {
    const struct sp_timed *best = NULL;
    for (const struct sp_timed *t = choice->times; t < choice->times + choice->time_count; t++)
        best = t->ms > 0 && (!best || best->ms > (1 + SP_CLEAR_SHARE) * t->ms) ? t : best;
    return best;
}

static void set_value(sp_variant *variant, const char *name, uint32_t value) {
    const uint32_t *place = sp_variant_value(variant, name);
    if (place)
        variant->values[place - variant->values] = value;
}

static void set_tiles(sp_variant *variant, const sp_surface *s) {
    const struct {
        const char *name;
        uint32_t value;
    } tiles[] = {{"WGD", s->direct_tile},
                 {"MWG", s->m_tile},
                 {"NWG", s->n_tile},
                 {"KWG", s->k_tile},
                 {"KREG", 1},
                 {"GEMMK", s->form > 1},
                 {"WGS1", s->gemv_blocks[0]},
                 {"WPT1", 1},
                 {"WGS2", s->gemv_blocks[1]},
                 {"WPT2", 1},
                 {"WGS3", s->gemv_blocks[2]},
                 {"WPT3", 1},
                 {"CALLS", s->gemv_up_to}};
    for (size_t i = 0; i < SP_COUNT(tiles); i++)
        set_value(variant, tiles[i].name, tiles[i].value);
}

/* The variant of the parameters in force on a path, or else of an alternative on its own. */
static sp_variant variant_for(int path, const sp_alternative *other, bool mirrored,
                              const sp_setup *setup, uint32_t precision,
                              char text[SP_SETTINGS_TEXT]) {
    sp_settings settings = other && other->is_stock ? sp_no_settings : setup->overrides;
    if (other) {
        sp_settings_put(&settings, &other->parameters, NULL);
        path = strcmp(other->parameters.kernel, SP_XGEMM) == 0 ? SP_INDIRECT : SP_DIRECT;
    }
    sp_variant variant = sp_variant_of(path, &settings, &setup->stock_settings, precision, text);
    set_value(&variant, MIRRORED, mirrored);
    return variant;
}

/* Those releases timed sides up to 4096, volumes up to 3e8 and batches up to 8, or more beside a
 * large T. Their yardstick is the path with the parameters in force. */
sp_status sp_surface_convert(const sp_surface *surface, const sp_setup *setup, uint32_t precision,
                             sp_variants *set, sp_error *error) {
    const float least_margin = 1.04F;
    for (size_t i = 0; i < 2 * (SP_CLBLAST_PATHS + surface->alternative_count); i++) {
        int path = (int)(i / 2);
        const sp_alternative *other =
            path < SP_CLBLAST_PATHS ? NULL : &surface->alternatives[path - SP_CLBLAST_PATHS];
        bool mirrored = i % 2, in_force = path < SP_PATHS && !mirrored;
        char text[SP_SETTINGS_TEXT];
        sp_variant variant = variant_for(path, other, mirrored, setup, precision, text);
        if ((mirrored && !sp_variant_value(&variant, MIRRORED)) ||
            (path == SP_GEMV && !surface->gemv_up_to))
            continue;
        if (!other)
            set_tiles(&variant, surface);
        bool for_all = in_force || (other && other->is_stock);
        double margin = path == SP_GEMV ? surface->gemv_margin : surface->margin;
        sp_model model = {for_all ? SP_SWITCHING & ~SP_ROUTINE(SP_TRSM) : SP_ROUTINE(SP_GEMM),
                          .of_incumbent = in_force,
                          .margin = margin > 0 && !in_force ? fmaxf((float)margin, least_margin)
                                                            : (float)margin,
                          .least = {1, 1, 1, 1},
                          .most = {4096, 4096, 4096, 8},
                          .footprint = 2e7F,
                          .volume = 3e8F};
        for (int term = 0; term < SP_SURFACE_TERMS; term++)
            model.weights[term] = (float)(other ? other->weights : surface->weights[path])[term];
        SP_TRY(sp_variants_add_model(set, &variant, model, error));
    }
    return SP_OK;
}

/* A call that is as fast on both paths follows the T of its workload, or else the table's. */
static int preferred_path(const sp_choice *choice) {
    double ms = choice->ms[choice->faster], other = choice->ms[1 - choice->faster];
    if (other <= 0 || other - ms >= SP_CLEAR_SHARE * ms || choice->problem.routine == SP_TRSM)
        return choice->faster;
    return choice->threshold ? sp_path_taken(choice->threshold, &choice->problem) : -1;
}

sp_status sp_choice_convert(sp_choice *choice, const sp_surface *surface, const sp_setup *setup,
                            sp_variants *set, sp_error *error) {
    const sp_alternative *other = NULL;
    for (size_t i = 0; surface && i < surface->alternative_count; i++)
        if ((uint32_t)sp_parameters_hash(&surface->alternatives[i].parameters) ==
            choice->alternative.hash)
            other = &surface->alternatives[i];
    int preferred = preferred_path(choice), first = preferred < 0 ? choice->faster : preferred;
    const struct way {
        double ms;
        const sp_alternative *other;
        int path;
        bool mirrored;
    } ways[] = {
        {fmax(choice->ms[first], 1e-9), NULL, first, false},
        {choice->ms[1 - first], NULL, 1 - first, false},
        {choice->mirrored_ms, NULL, SP_INDIRECT, true},
        {other ? choice->alternative.ms : 0, other, SP_DIRECT, choice->alternative.mirrored},
        {choice->gemv_ms, NULL, SP_GEMV, false}};
    choice->time_count = 0;
    for (const struct way *w = ways; w < ways + SP_COUNT(ways); w++) {
        char text[SP_SETTINGS_TEXT];
        if (w->ms == 0 || (w >= ways + SP_PATHS && choice->problem.routine != SP_GEMM))
            continue;
        sp_variant variant =
            variant_for(w->path, w->other, w->mirrored, setup, choice->problem.precision, text);
        SP_TRY(sp_variants_add(set, &variant, NULL, error));
        choice->times[choice->time_count++] =
            (struct sp_timed){sp_variant_id(&variant), fmax(w->ms, 0)};
    }
    if (preferred < 0 && sp_choice_winner(choice) == choice->times)
        choice->time_count = 0;
    return SP_OK;
}

static uint32_t tile_of(const sp_variant *variant, const char *size, const char *factor) {
    uint32_t tile =
        *sp_variant_value(variant, size) * (factor ? *sp_variant_value(variant, factor) : 1);
    return tile ? tile : 1;
}

/* Of two models of the indirect path, the yardstick's counts its allocation, as T must. */
void sp_surface_summarize(sp_surface *s, const sp_variants *set, const sp_setup *setup,
                          uint32_t precision) {
    sp_variant v[SP_CLBLAST_PATHS];
    for (int path = 0; path < SP_CLBLAST_PATHS; path++) {
        char text[SP_SETTINGS_TEXT];
        v[path] = variant_for(path, NULL, false, setup, precision, text);
        size_t at = sp_variants_find(set, sp_variant_id(&v[path]));
        v[path].kernels = NULL;
        bool of_stock = false;
        for (const sp_model *m = set->models; m && m < set->models + set->model_count; m++) {
            if (m->variant != at || !(m->routines & SP_ROUTINE(SP_GEMM)))
                continue;
            double *margin = path == SP_GEMV ? &s->gemv_margin : &s->margin;
            *margin = fmax(*margin, (double)m->margin);
            s->gemv_up_to = path == SP_GEMV && !m->spare ? SP_GEMV_MOST_CALLS : s->gemv_up_to;
            for (int term = 0; term < SP_SURFACE_TERMS && !of_stock; term++)
                s->weights[path][term] = (double)m->weights[term];
            of_stock |= m->of_incumbent;
        }
    }
    s->direct_tile = tile_of(&v[SP_DIRECT], "WGD", NULL);
    s->m_tile = tile_of(&v[SP_INDIRECT], "MWG", NULL);
    s->n_tile = tile_of(&v[SP_INDIRECT], "NWG", NULL);
    s->k_tile = tile_of(&v[SP_INDIRECT], "KWG", "KREG");
    s->form = *sp_variant_value(&v[SP_INDIRECT], "GEMMK") + 1;
    s->gemv_blocks[0] = tile_of(&v[SP_GEMV], "WGS1", "WPT1");
    s->gemv_blocks[1] = tile_of(&v[SP_GEMV], "WGS2", "WPT2");
    s->gemv_blocks[2] = tile_of(&v[SP_GEMV], "WGS3", "WPT3");
}

void sp_choice_summarize(sp_choice *choice, const sp_variants *set) {
    for (const struct sp_timed *t = choice->times; t < choice->times + choice->time_count; t++) {
        const sp_variant *variant = &set->items[sp_variants_find(set, t->id)];
        const uint32_t *mirrored = sp_variant_value(variant, MIRRORED);
        if (variant->path->uses == SP_GEMV && t->ms > 0)
            choice->gemv_ms = t->ms;
        else if (mirrored && *mirrored && choice->mirrored_ms == 0)
            choice->mirrored_ms = t->ms;
    }
}

double sp_surface_ms(const sp_surface *surface, const sp_problem *problem, int path) {
    sp_variant variant = {.path = sp_path_kinds[path]};
    sp_model model = {0};
    sp_call_shape shape = sp_problem_shape(problem);
    set_tiles(&variant, surface);
    for (int term = 0; term < SP_SURFACE_TERMS; term++)
        model.weights[term] = (float)surface->weights[path][term];
    return sp_predict(&variant, &model, &shape);
}
