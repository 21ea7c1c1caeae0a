#include "database/files/surface_json.h"

#include <math.h>
#include <string.h>

#define AT(member) offsetof(sp_surface, member)
typedef enum form { TILE, COUNT, REAL } form;

static const struct member {
    const char *key;
    size_t offset;
    form form;
} members[] = {
    {"direct_tile", AT(direct_tile), TILE},
    {"gemv_block", AT(gemv_blocks[0]), TILE},
    {"gemv_fast_block", AT(gemv_blocks[1]), TILE},
    {"gemv_fast_rot_block", AT(gemv_blocks[2]), TILE},
    {"gemv_margin", AT(gemv_margin), REAL},
    {"gemv_up_to", AT(gemv_up_to), COUNT},
    {"held_out", AT(held_out), COUNT},
    {"high", AT(high), COUNT},
    {"k_tile", AT(k_tile), TILE},
    {"kernel_form", AT(form), TILE},
    {"low", AT(low), COUNT},
    {"m_tile", AT(m_tile), TILE},
    {"margin", AT(margin), REAL},
    {"n_tile", AT(n_tile), TILE},
    {"regret", AT(regrets.surface), REAL},
    {"regret_of_tuned", AT(regrets.tuned), REAL},
    {"regret_of_untuned", AT(regrets.of_stock), REAL},
    {"shapes", AT(shapes), COUNT},
    {"untuned", AT(of_stock), COUNT},
};

cJSON *sp_surface_json(const sp_surface *surface) {
    cJSON *json = cJSON_CreateObject();
    for (size_t i = 0; i < SP_COUNT(members); i++) {
        const void *at = (const char *)surface + members[i].offset;
        cJSON_AddNumberToObject(json, members[i].key,
                                members[i].form == REAL ? *(const double *)at
                                                        : *(const uint32_t *)at);
    }
    cJSON_AddBoolToObject(json, "swept_trsm", surface->swept_trsm);
    cJSON *weights = cJSON_AddObjectToObject(json, "weights");
    for (int path = 0; path < SP_CLBLAST_PATHS; path++)
        sp_json_put(weights, sp_path_names[path],
                    cJSON_CreateDoubleArray(surface->weights[path], SP_SURFACE_TERMS));
    cJSON *list = surface->alternative_count ? cJSON_AddArrayToObject(json, "alternatives") : NULL;
    for (size_t i = 0; i < surface->alternative_count; i++) {
        const sp_alternative *alternative = &surface->alternatives[i];
        char values[SP_PARAMETERS_TEXT];
        sp_parameters_format(&alternative->parameters, values);
        cJSON *item = sp_json_append(list);
        sp_json_put_text(item, "parameters", "%s: %s", alternative->parameters.kernel, values);
        cJSON_AddBoolToObject(item, "stock", alternative->is_stock);
        sp_json_put(item, "weights",
                    cJSON_CreateDoubleArray(alternative->weights, SP_SURFACE_TERMS));
    }
    return json;
}

static bool read_real(const cJSON *json, double *value) {
    *value = cJSON_GetNumberValue(json);
    return isfinite(*value) && *value >= 0;
}

static bool read_member(const cJSON *json, const struct member *member, sp_surface *surface) {
    void *at = (char *)surface + member->offset;
    if (member->form == REAL)
        return read_real(json, at);
    uint32_t *count = at;
    return sp_json_to_count(json, count) && *count <= SP_THRESHOLD_MAX &&
           (member->form != TILE || *count > 0);
}

static sp_status read_weights(const cJSON *json, int path, double *weights, sp_error *error) {
    bool read = cJSON_IsArray(json) && cJSON_GetArraySize(json) == SP_SURFACE_TERMS;
    for (int i = 0; read && i < SP_SURFACE_TERMS; i++)
        read = read_real(cJSON_GetArrayItem(json, i), &weights[i]);
    return read ? SP_OK
                : sp_fail(error, SP_BAD_INPUT,
                          "the surface needs %d weights for the %s path, none of them negative",
                          SP_SURFACE_TERMS, sp_path_names[path]);
}

static sp_status read_alternative(const cJSON *json, sp_surface *surface, sp_error *error) {
    sp_settings given;
    SP_TRY(sp_settings_parse(&given, sp_json_text(json, "parameters"), error));
    const sp_kernel *kernel = given.count == 1 ? sp_kernel_find(given.kernels->kernel) : NULL;
    bool is_stock = sp_json_true(json, "stock"), direct = kernel == sp_kernel_find("XgemmDirect");
    if (surface->alternative_count == SP_ALTERNATIVES_MAX ||
        !(direct || (kernel == sp_kernels[SP_XGEMM_INDEX] && !is_stock)) ||
        sp_kernel_missing(kernel, given.kernels))
        return sp_fail(error, SP_BAD_INPUT,
                       "a surface has up to %d alternatives, each with all the parameters of Xgemm "
                       "or of XgemmDirect",
                       SP_ALTERNATIVES_MAX);
    sp_parameters parameters = sp_kernel_select(kernel, given.kernels);
    sp_alternative *read = &surface->alternatives[surface->alternative_count++];
    *read = (sp_alternative){parameters, .is_stock = is_stock};
    return read_weights(sp_json_get(json, "weights"), direct ? SP_DIRECT : SP_INDIRECT,
                        read->weights, error);
}

sp_status sp_surface_read(const cJSON *json, sp_surface *surface, sp_error *error) {
    memset(surface, 0, sizeof *surface);
    for (size_t i = 0; i < SP_COUNT(members); i++)
        if (!read_member(sp_json_get(json, members[i].key), &members[i], surface))
            return sp_fail(error, SP_BAD_INPUT, "the surface's \"%s\" is missing or out of range",
                           members[i].key);
    surface->swept_trsm = sp_json_true(json, "swept_trsm");
    for (int path = 0; path < SP_CLBLAST_PATHS; path++)
        SP_TRY(read_weights(sp_json_get(sp_json_get(json, "weights"), sp_path_names[path]), path,
                            surface->weights[path], error));
    const cJSON *item;
    cJSON_ArrayForEach(item, sp_json_get(json, "alternatives"))
        SP_TRY(read_alternative(item, surface, error));
    return SP_OK;
}

void sp_on_alternative_json(const sp_on_alternative *timed, cJSON *shape) {
    if (timed->ms <= 0)
        return;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "hash", timed->hash);
    cJSON_AddBoolToObject(json, "mirrored", timed->mirrored);
    cJSON_AddNumberToObject(json, "ms", timed->ms);
    sp_json_put(shape, "alternative", json);
}

sp_on_alternative sp_on_alternative_read(const cJSON *shape) {
    const cJSON *json = sp_json_get(shape, "alternative");
    sp_on_alternative timed = {sp_json_number(json, "ms"), 0, sp_json_true(json, "mirrored")};
    sp_json_to_count(sp_json_get(json, "hash"), &timed.hash);
    return timed;
}
