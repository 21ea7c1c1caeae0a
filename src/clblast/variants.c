#include "clblast/variants.h"

#include "base/array.h"
#include "base/text.h"
#include "clblast/family/family.h"
#include "clblast/user_kernels.h"
#include "runtime/choose.h"

#include <stdlib.h>
#include <string.h>

static bool find_value(const sp_parameters *kernel, const char *name, uint32_t *value) {
    int at = kernel ? sp_parameters_find(kernel, name) : -1;
    if (at >= 0)
        *value = kernel->values[at];
    return at >= 0;
}

/* CLBlast compiles all kernels of a group into each of the group's programs. */
static unsigned kernels_compiled_by(const sp_path_kind *kind) {
    unsigned kernels =
        kind->uses == SP_OUR_KERNELS ? 0
        : kind->uses == SP_BY_THRESHOLD
            ? SP_EVERY_KERNEL
            : sp_kernels_of_group(kind->uses == SP_GEMV ? SP_GEMV_GROUP : SP_GEMM_GROUP);
    return kernels & ~(1U << SP_SWITCH_INDEX);
}

static void find_source(sp_variant *variant) {
    const uint32_t *hash = sp_variant_value(variant, "SOURCE");
    variant->source[0] = hash ? sp_user_kernel_find(*hash) : NULL;
}

sp_variant sp_variant_of(int path, const sp_settings *overrides, const sp_settings *stock_settings,
                         uint32_t precision, char text[SP_SETTINGS_TEXT]) {
    const sp_path_kind *kind = sp_path_kinds[path];
    sp_settings kept;
    kept.count = 0;
    for (unsigned i = 0, wanted = kernels_compiled_by(kind); i < SP_KERNELS; i++) {
        const sp_parameters *given = sp_settings_find(overrides, sp_kernels[i]->name);
        if (given && wanted >> i & 1) {
            sp_parameters whole = sp_kernel_select(sp_kernels[i], given);
            sp_settings_put(&kept, &whole, NULL);
        }
    }
    sp_settings_format(&kept, text);
    sp_variant variant = {kind,
                          .kernels = text,
                          .threshold = kind->uses < SP_PATHS ? sp_path_threshold(kind->uses)
                                                             : SP_STOCK_THRESHOLD,
                          .tiling = sp_tiling_of(sp_settings_find(&kept, SP_XGEMM), NULL),
                          .gemv_block = sp_settings_gemv_block(&kept),
                          .needs = sp_settings_needs(&kept, precision)};
    char reason[SP_REASON_SIZE];
    for (const sp_parameters *p = kept.kernels; p < kept.kernels + kept.count; p++)
        variant.breaks_rules |= !sp_family_allows(sp_kernel_find(p->kernel), p, reason);
    uint32_t *value = variant.values;
    for (const sp_path_parameter *p = kind->parameters; p->name; p++, value++) {
        *value = p->choices[0];
        bool found = find_value(sp_settings_find(overrides, kind->name), p->name, value);
        for (unsigned i = 0; i < SP_KERNELS && !found && !p->count; i++)
            found = find_value(sp_settings_overlay(&kept, stock_settings, sp_kernels[i]->name),
                               p->name, value);
    }
    find_source(&variant);
    return variant;
}

bool sp_variant_has(const sp_variant *variant, size_t parameter) {
    return variant->values[parameter] || variant->path->uses != SP_OUR_KERNELS;
}

bool sp_path_start(const sp_path_kind *path, const sp_processor *device, unsigned index,
                   uint32_t *values) {
    for (size_t i = 0; path->parameters[i].name; i++)
        values[i] = path->parameters[i].choices[0];
    if (path->start ? !path->start(device, index, values) : index > 0)
        return false;
    for (size_t i = 0; path->parameters[i].name; i++)
        values[i] = path->parameters[i].choices[sp_nearest_choice(&path->parameters[i], values[i])];
    return true;
}

unsigned sp_nearest_choice(const sp_path_parameter *p, uint32_t value) {
    unsigned nearest = value && !p->choices[0] && p->count > 1;
    for (unsigned i = nearest + 1; i < p->count; i++)
        if (llabs((long long)p->choices[i] - value) < llabs((long long)p->choices[nearest] - value))
            nearest = i;
    return nearest;
}

bool sp_variant_has_form(const sp_variant *variant) {
    const sp_path_kind *path = variant->path;
    bool fits =
        path->uses != SP_OUR_KERNELS || path->parameters->count == SP_ANY_VALUE || !path->start;
    for (int is_cpu = 0; is_cpu < 2 && !fits; is_cpu++) {
        uint32_t start[SP_VALUES];
        fits = sp_path_start(path, &(sp_processor){is_cpu, SP_SINGLE, 1, .vector_bytes = 16}, 0,
                             start);
        for (size_t i = 0; fits && path->parameters[i].name; i++)
            fits = !start[i] == !variant->values[i];
    }
    return fits;
}

bool sp_variant_is_stock(const sp_variant *variant) {
    return !variant || (variant->path->uses == SP_BY_THRESHOLD && !*variant->kernels &&
                        variant->threshold == SP_STOCK_THRESHOLD);
}

sp_path sp_variant_path(const sp_variant *variant, const sp_problem *problem,
                        uint32_t stock_threshold, sp_settings *settings) {
    sp_path path = sp_path_stock(problem, stock_threshold);
    sp_settings_parse(settings, variant ? variant->kernels : "", NULL);
    path.settings = settings;
    if (variant && variant->threshold != SP_STOCK_THRESHOLD)
        path.threshold = variant->threshold;
    if (!variant || variant->path->uses == SP_BY_THRESHOLD)
        return path;
    path.engine = SP_ON_VARIANT;
    path.kind = sp_path_number(variant->path);
    path.threshold = variant->path->uses < SP_PATHS ? path.threshold : 0;
    sp_parameters values = {0};
    sp_text_copy(values.kernel, sizeof values.kernel, variant->path->name);
    for (size_t i = 0; variant->path->parameters[i].name; i++)
        if (variant->path->parameters[i].count && sp_variant_has(variant, i))
            sp_parameters_set(&values, variant->path->parameters[i].name, variant->values[i], NULL);
    if (values.count)
        sp_settings_put(settings, &values, NULL);
    return path;
}

/* What a path only reads of CLBlast's parameters is left out, since it follows from the kernels. */
uint32_t sp_variant_id(const sp_variant *variant) {
    const sp_path_kind *kind = variant->path;
    uint64_t hash = sp_hash(SP_HASH_START, kind->name, strlen(kind->name) + 1);
    hash = sp_hash(hash, variant->kernels, strlen(variant->kernels) + 1);
    for (size_t i = 0; kind->parameters[i].name; i++)
        if (kind->parameters[i].count && sp_variant_has(variant, i))
            hash = sp_hash(hash, &variant->values[i], sizeof *variant->values);
    hash = sp_hash(hash, &variant->threshold, sizeof variant->threshold);
    return (uint32_t)(hash ^ hash >> 32);
}

const uint32_t *sp_variant_value(const sp_variant *variant, const char *name) {
    for (size_t i = 0; variant->path->parameters[i].name; i++)
        if (strcmp(variant->path->parameters[i].name, name) == 0)
            return &variant->values[i];
    return NULL;
}

sp_stock sp_stock_of(const sp_setup *setup, uint32_t threshold, const sp_device_info *info) {
    sp_stock stock = {.threshold = threshold, .tiling = sp_setup_tiling(setup, &sp_no_settings)};
    if (info) {
        stock.largest_buffer = info->largest_buffer;
        stock.offers = sp_offers_of(info->work_group, info->work_items, info->local_memory);
    }
    stock.tiling.vwm = 1;
    return stock;
}

bool sp_variant_takes(const sp_variant *variant, const sp_problem *problem, const sp_stock *stock) {
    sp_call_shape shape = sp_problem_shape(problem);
    return !sp_obstacle_of(variant, &shape, &(sp_call_limits){.stock = stock});
}

size_t sp_variants_find(const sp_variants *set, uint32_t id) {
    for (size_t i = 0; i < set->count; i++)
        if (sp_variant_id(&set->items[i]) == id)
            return i;
    return SP_ABSENT;
}

/* A running program cannot read CLBlast's own parameters. So a variant that was stored with them
 * gives them to its twin that was made without. */
static bool has_model(const sp_variants *set, size_t variant) {
    for (size_t i = 0; i < set->model_count; i++)
        if (set->models[i].variant == variant)
            return true;
    return false;
}

/* A model's weights go with the tiles for which it was fitted, so those are not replaced. */
sp_status sp_variants_add(sp_variants *set, const sp_variant *variant, size_t *index,
                          sp_error *error) {
    size_t at = sp_variants_find(set, sp_variant_id(variant));
    if (at != SP_ABSENT) {
        set->items[at].default_for |= variant->default_for;
        for (size_t i = 0; i < SP_VALUES && !has_model(set, at); i++)
            if (variant->values[i])
                set->items[at].values[i] = variant->values[i];
    } else if (set->count < SP_VARIANTS_MAX) {
        sp_variant copy = *variant;
        find_source(&copy);
        SP_GROW(set->items, set->count, error);
        if (!(copy.kernels = strdup(copy.kernels)))
            return sp_fail_memory(error);
        set->items[at = set->count++] = copy;
    }
    if (index)
        *index = at;
    return SP_OK;
}

sp_status sp_variants_add_model(sp_variants *set, const sp_variant *variant, sp_model model,
                                sp_error *error) {
    size_t at;
    SP_TRY(sp_variants_add(set, variant, &at, error));
    if (at == SP_ABSENT || !model.routines)
        return SP_OK;
    SP_GROW(set->models, set->model_count, error);
    model.variant = (uint32_t)at;
    set->models[set->model_count++] = model;
    return SP_OK;
}

sp_status sp_variants_add_all(sp_variants *set, const sp_variants *other, sp_error *error) {
    for (size_t i = 0; i < other->count; i++)
        SP_TRY(sp_variants_add(set, &other->items[i], NULL, error));
    for (size_t i = 0; i < other->model_count; i++)
        SP_TRY(sp_variants_add_model(set, &other->items[other->models[i].variant], other->models[i],
                                     error));
    return SP_OK;
}

static sp_routine_set routines_of_group(int group) {
    sp_routine_set routines = 0;
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++)
        routines |= sp_group_of(routine) == group ? SP_ROUTINE(routine) : 0;
    return routines;
}

sp_status sp_variants_add_defaults(sp_variants *set, const sp_setup *setup, uint32_t precision,
                                   uint32_t trsm_threshold, sp_error *error) {
    const sp_routine_set two_ways = SP_SWITCHING & ~SP_ROUTINE(SP_TRSM),
                         one_way = routines_of_group(SP_GEMM_GROUP) & ~SP_SWITCHING;
    sp_tiling tiling = sp_setup_tiling(setup, &setup->overrides);
    bool faulty = sp_settings_find(&setup->overrides, SP_XGEMM) && sp_tiling_any_fault(&tiling);
    /* The calls that a fault of Xgemm's parameters affects find a later variant with others. */
    const struct row {
        sp_routine_set routines;
        int path, group;
        bool is_fallback;
    } rows[] = {{two_ways, SP_DIRECT, SP_GEMM_GROUP, false},
                {two_ways, SP_INDIRECT, SP_GEMM_GROUP, false},
                {two_ways, SP_INDIRECT, SP_GEMM_GROUP, true},
                {SP_ROUTINE(SP_TRSM), SP_BY_THRESHOLD, SP_GEMM_GROUP, false},
                {one_way, SP_BY_THRESHOLD, SP_GEMM_GROUP, false},
                {one_way, SP_BY_THRESHOLD, SP_GEMM_GROUP, true}};
    for (size_t i = 0; i < SP_COUNT(rows) + SP_GROUPS - 1; i++) {
        int group = (int)i + 1 - (int)SP_COUNT(rows);
        struct row row = i < SP_COUNT(rows) ? rows[i]
                                            : (struct row){routines_of_group(group),
                                                           SP_BY_THRESHOLD, group, false};
        char text[SP_SETTINGS_TEXT];
        sp_settings settings = setup->overrides;
        sp_settings_keep(&settings, sp_kernels_of_group(row.group));
        if (row.is_fallback)
            sp_settings_remove(&settings, SP_XGEMM);
        if (row.is_fallback && setup->fallback.count)
            SP_TRY(sp_settings_put(&settings, &setup->fallback, error));
        sp_variant variant =
            sp_variant_of(row.path, &settings, &setup->stock_settings, precision, text);
        variant.default_for = row.routines;
        if (row.routines == SP_ROUTINE(SP_TRSM))
            variant.threshold = trsm_threshold;
        if ((faulty || !row.is_fallback) && !sp_variant_is_stock(&variant))
            SP_TRY(sp_variants_add(set, &variant, NULL, error));
    }
    return SP_OK;
}

void sp_variants_free(sp_variants *set) {
    for (size_t i = 0; i < set->count; i++)
        free((void *)set->items[i].kernels);
    free(set->items);
    free(set->models);
    *set = (sp_variants){0};
}
