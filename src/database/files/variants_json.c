#include "database/files/variants_json.h"

#include "base/array.h"
#include "base/text.h"

#include <float.h>
#include <stdlib.h>

cJSON *sp_routines_json(sp_routine_set routines) {
    cJSON *json = cJSON_CreateArray();
    for (size_t i = 0; i < SP_ROUTINES; i++)
        if (routines & SP_ROUTINE(i))
            cJSON_AddItemToArray(json, cJSON_CreateString(sp_routine_names[i]));
    return json;
}

sp_routine_set sp_routines_read(const cJSON *json) {
    sp_routine_set routines = 0;
    const cJSON *name;
    cJSON_ArrayForEach(name, json) {
        int routine =
            cJSON_IsString(name) ? sp_words_find(sp_routine_names, name->valuestring) : -1;
        routines |= routine < 0 ? 0 : SP_ROUTINE(routine);
    }
    return routines;
}

/* The shortest text that gives a float back has at most nine digits. */
static cJSON *float_json(float value) {
    char text[32];
    int digits = FLT_DIG;
    do
        sp_text_format(text, sizeof text, "%.*g", digits++, (double)value);
    while (strtof(text, NULL) != value);
    return cJSON_CreateNumber(strtod(text, NULL));
}

static int terms_of(const sp_model *model) {
    return model->cores ? SP_TERMS : SP_PATH_TERMS;
}

static cJSON *model_json(const sp_model *model) {
    cJSON *json = cJSON_CreateObject(), *weights = cJSON_CreateArray(),
          *least = cJSON_AddArrayToObject(json, "least"),
          *most = cJSON_AddArrayToObject(json, "most");
    for (size_t i = 0; i < SP_SIZES; i++) {
        cJSON_AddItemToArray(least, cJSON_CreateNumber(model->least[i]));
        cJSON_AddItemToArray(most, cJSON_CreateNumber(model->most[i]));
    }
    for (int i = 0; i < terms_of(model); i++)
        cJSON_AddItemToArray(weights, float_json(model->weights[i]));
    if (model->cores)
        cJSON_AddNumberToObject(json, "cores", model->cores);
    sp_json_put(json, "footprint", float_json(model->footprint));
    sp_json_put(json, "margin", float_json(model->margin));
    if (model->of_incumbent)
        sp_json_put(json, "of_stock", cJSON_CreateTrue());
    sp_json_put(json, "routines", sp_routines_json(model->routines));
    if (model->spare)
        sp_json_put(json, "spare", cJSON_CreateTrue());
    sp_json_put(json, "volume", float_json(model->volume));
    sp_json_put(json, "weights", weights);
    return json;
}

cJSON *sp_variants_json(const sp_variants *set) {
    cJSON *json = cJSON_CreateArray();
    for (size_t i = 0; i < set->count; i++) {
        const sp_variant *variant = &set->items[i];
        cJSON *item = sp_json_append(json);
        cJSON_AddNumberToObject(item, "id", sp_variant_id(variant));
        cJSON_AddStringToObject(item, "kernel_parameters", variant->kernels);
        cJSON *models = cJSON_AddArrayToObject(item, "models"),
              *values = cJSON_AddObjectToObject(item, "parameters");
        for (size_t j = 0; j < set->model_count; j++)
            if (set->models[j].variant == i)
                cJSON_AddItemToArray(models, model_json(&set->models[j]));
        for (size_t j = 0; variant->path->parameters[j].name; j++)
            if (sp_variant_has(variant, j))
                sp_json_put(values, variant->path->parameters[j].name,
                            cJSON_CreateNumber(variant->values[j]));
        cJSON_AddStringToObject(item, "path", variant->path->name);
        if (variant->path->uses == SP_BY_THRESHOLD && variant->threshold != SP_STOCK_THRESHOLD)
            cJSON_AddNumberToObject(item, "threshold", variant->threshold);
    }
    return json;
}

static bool read_float(const cJSON *json, float *value) {
    double number = cJSON_GetNumberValue(json);
    *value = number >= 0 && number < 1e30 ? (float)number : -1;
    return *value >= 0;
}

static sp_status read_model(const cJSON *json, sp_model *model, sp_error *error) {
    *model = (sp_model){sp_routines_read(sp_json_get(json, "routines")) & SP_COVERED,
                        .of_incumbent = sp_json_true(json, "of_stock"),
                        .spare = sp_json_true(json, "spare")};
    bool read = read_float(sp_json_get(json, "margin"), &model->margin) &&
                read_float(sp_json_get(json, "footprint"), &model->footprint) &&
                read_float(sp_json_get(json, "volume"), &model->volume);
    sp_json_to_count(sp_json_get(json, "cores"), &model->cores);
    for (int i = 0; i < terms_of(model); i++)
        read = read &&
               read_float(cJSON_GetArrayItem(sp_json_get(json, "weights"), i), &model->weights[i]);
    for (int i = 0; i < SP_SIZES; i++)
        read =
            read &&
            sp_json_to_count(cJSON_GetArrayItem(sp_json_get(json, "least"), i), &model->least[i]) &&
            sp_json_to_count(cJSON_GetArrayItem(sp_json_get(json, "most"), i), &model->most[i]) &&
            model->least[i] > 0 && model->least[i] <= model->most[i] &&
            model->most[i] <= SP_DIMENSION_MAX;
    return read ? SP_OK
                : sp_fail(error, SP_BAD_INPUT,
                          "a variant's model needs a margin, a range and %d weights, none of them "
                          "negative",
                          terms_of(model));
}

/* A kernel of ours has been checked only with the values that tuning can give it. */
static bool read_values(const cJSON *json, sp_variant *variant) {
    bool known = true;
    uint32_t *value = variant->values;
    for (const sp_path_parameter *p = variant->path->parameters; p->name; p++, value++) {
        bool is_free = !p->count || p->count == SP_ANY_VALUE,
             listed = sp_json_to_count(sp_json_get(json, p->name), value) && is_free;
        for (unsigned i = 0; i < p->count && !is_free; i++)
            listed |= p->choices[i] == *value;
        known &= listed;
    }
    return known && sp_variant_has_form(variant);
}

sp_status sp_variants_read(const cJSON *json, uint32_t precision, sp_variants *set,
                           sp_error *error) {
    const cJSON *item, *stored;
    cJSON_ArrayForEach(item, json) {
        int path = sp_words_find(sp_path_names, sp_json_text(item, "path"));
        sp_settings settings;
        char text[SP_SETTINGS_TEXT];
        if (path < 0)
            continue;
        SP_TRY(sp_settings_parse(&settings, sp_json_text(item, "kernel_parameters"), error));
        sp_variant variant = sp_variant_of(path, &settings, NULL, precision, text);
        if (variant.path->uses == SP_BY_THRESHOLD &&
            sp_json_to_count(sp_json_get(item, "threshold"), &variant.threshold) &&
            variant.threshold > SP_THRESHOLD_MAX)
            return sp_fail(error, SP_BAD_INPUT, "a variant's \"threshold\" is above %u",
                           SP_THRESHOLD_MAX);
        if (!read_values(sp_json_get(item, "parameters"), &variant))
            continue;
        SP_TRY(sp_variants_add(set, &variant, NULL, error));
        cJSON_ArrayForEach(stored, sp_json_get(item, "models")) {
            sp_model model;
            SP_TRY(read_model(stored, &model, error));
            SP_TRY(sp_variants_add_model(set, &variant, model, error));
        }
    }
    return SP_OK;
}

void sp_times_json(const sp_choice *choice, cJSON *call) {
    cJSON *times = choice->time_count ? cJSON_CreateArray() : NULL;
    for (size_t i = 0; i < choice->time_count; i++) {
        cJSON *item = sp_json_append(times);
        cJSON_AddNumberToObject(item, "ms", choice->times[i].ms);
        cJSON_AddNumberToObject(item, "variant", choice->times[i].id);
    }
    if (times)
        sp_json_put(call, "times", times);
}

void sp_times_read(const cJSON *call, sp_choice *choice) {
    const cJSON *item;
    cJSON_ArrayForEach(item, sp_json_get(call, "times")) {
        struct sp_timed timed = {0, sp_json_number(item, "ms")};
        if (choice->time_count < SP_TIMES_MAX && timed.ms >= 0 && timed.ms < 1e30 &&
            sp_json_to_count(sp_json_get(item, "variant"), &timed.id))
            choice->times[choice->time_count++] = timed;
    }
}
