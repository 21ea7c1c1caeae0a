#include "database/files/extras_json.h"

#include "base/text.h"
#include "database/files/surface_json.h"
#include "database/files/variants_json.h"

#include <stdlib.h>
#include <string.h>

/* In the place of a plan's kernel parameters, which differ from sample to sample. */
#define BY_PLAN "set by the plan"

static const char *const host_keys[2] = {"device_from", "device_from_with_transfers"};
static const char *const time_keys[SP_PATHS] = {"direct_ms", "indirect_ms"};

static void put_settings(cJSON *object, const char *key, const sp_settings *settings) {
    char text[SP_SETTINGS_TEXT];
    sp_settings_format(settings, text);
    sp_json_put_text(object, key, "%s", text);
}

static void put_problem(cJSON *object, const sp_problem *problem) {
    char text[SP_PROBLEM_TEXT];
    sp_problem_format(problem, text);
    sp_json_put_text(object, "problem", "%s", text);
}

static cJSON *provenance_json(const sp_provenance *provenance) {
    cJSON *json = cJSON_CreateObject();
    for (sp_fact fact = 0; fact < SP_FACTS; fact++)
        if (sp_provenance_has(provenance, fact))
            sp_json_put_text(json, sp_fact_names[fact], "%s", provenance->facts[fact]);
    if (provenance->dependence == SP_ON_PLAN)
        sp_json_put_text(json, "kernel_parameters", BY_PLAN);
    else if (provenance->dependence == SP_ON_OVERRIDES)
        put_settings(json, "kernel_parameters", &provenance->overrides);
    if (provenance->stock_settings.count)
        put_settings(json, "library_parameters", &provenance->stock_settings);
    return json;
}

static sp_status read_provenance(const cJSON *json, sp_provenance *provenance, sp_error *error) {
    memset(provenance, 0, sizeof *provenance);
    for (sp_fact fact = 0; fact < SP_FACTS; fact++)
        if (sp_json_get(json, sp_fact_names[fact]))
            sp_provenance_set(provenance, fact, sp_json_text(json, sp_fact_names[fact]));
    const char *overrides = cJSON_GetStringValue(sp_json_get(json, "kernel_parameters"));
    if (overrides)
        provenance->dependence = strcmp(overrides, BY_PLAN) == 0 ? SP_ON_PLAN : SP_ON_OVERRIDES;
    if (overrides && provenance->dependence == SP_ON_OVERRIDES)
        SP_TRY(sp_settings_parse(&provenance->overrides, overrides, error));
    return sp_settings_parse(&provenance->stock_settings, sp_json_text(json, "library_parameters"),
                             error);
}

char *sp_provenance_print(const sp_provenance *provenance) {
    cJSON *json = provenance_json(provenance);
    char *text = cJSON_PrintUnformatted(json);
    cJSON_Delete(json);
    return text;
}

bool sp_provenance_parse(const char *text, sp_provenance *provenance) {
    cJSON *json = cJSON_Parse(text);
    bool read = json && read_provenance(json, provenance, NULL) == SP_OK;
    cJSON_Delete(json);
    return read;
}

static cJSON *shapes_json(const sp_section *section) {
    cJSON *shapes = cJSON_CreateArray();
    uint32_t threshold = sp_section_threshold(section);
    for (size_t i = 0; i < section->extras.shape_count; i++) {
        const sp_choice *shape = &section->extras.shapes[i];
        cJSON *item = sp_json_append(shapes);
        put_problem(item, &shape->problem);
        sp_json_put_text(item, "faster", "%s", sp_path_names[shape->faster]);
        for (int path = 0; path < SP_PATHS; path++)
            if (shape->ms[path] > 0)
                sp_json_put(item, time_keys[path], cJSON_CreateNumber(shape->ms[path]));
        if (shape->gemv_ms != 0)
            sp_json_put(item, "gemv_ms", cJSON_CreateNumber(shape->gemv_ms));
        if (shape->mirrored_ms > 0)
            sp_json_put(item, "mirrored_ms", cJSON_CreateNumber(shape->mirrored_ms));
        sp_on_alternative_json(&shape->alternative, item);
        sp_times_json(shape, item);
        if (shape->threshold != threshold)
            sp_json_put(item, "threshold", cJSON_CreateNumber(shape->threshold));
    }
    return shapes;
}

cJSON *sp_extras_json(const sp_section *section) {
    const sp_extras *extras = &section->extras;
    cJSON *json = cJSON_CreateObject(),
          *hosts = extras->host_count ? cJSON_AddArrayToObject(json, "host") : NULL;
    for (size_t i = 0; i < extras->host_count; i++) {
        cJSON *item = sp_json_append(hosts);
        for (size_t j = 0; j < SP_COUNT(host_keys); j++)
            sp_json_add_count(item, host_keys[j], extras->hosts[i].device_from[j]);
        put_problem(item, &extras->hosts[i].problem);
    }
    if (extras->for_own_calls)
        cJSON_AddTrueToObject(json, "for_own_calls");
    if (extras->incomplete)
        cJSON_AddTrueToObject(json, "incomplete");
    if (*extras->measured)
        cJSON_AddStringToObject(json, "measured", extras->measured);
    if (extras->only_for)
        sp_json_put(json, "only_for", sp_routines_json(extras->only_for));
    if (extras->provenance)
        sp_json_put(json, "provenance", provenance_json(extras->provenance));
    if (*extras->saved)
        cJSON_AddStringToObject(json, "saved", extras->saved);
    if (extras->shape_count)
        sp_json_put(json, "shapes", shapes_json(section));
    cJSON *speedups = NULL;
    for (size_t i = 0; i < SP_ROUTINES; i++) {
        if (extras->speedups[i] > 0 && !speedups)
            speedups = cJSON_AddObjectToObject(json, "speedups");
        if (extras->speedups[i] > 0)
            cJSON_AddNumberToObject(speedups, sp_routine_names[i], extras->speedups[i]);
    }
    if (extras->surface)
        sp_json_put(json, "surface", sp_surface_json(extras->surface));
    if (extras->threshold)
        sp_json_put(json, "threshold", cJSON_CreateNumber(extras->threshold));
    if (extras->variants.count)
        sp_json_put(json, "variants", sp_variants_json(&extras->variants));
    if (json && json->child)
        return json;
    cJSON_Delete(json);
    return NULL;
}

static sp_status read_path(const cJSON *item, const char *key, int *path, sp_error *error) {
    uint32_t index = 0;
    SP_TRY(sp_words_parse(sp_path_names, key, sp_json_text(item, key), &index, error));
    *path = (int)index;
    return SP_OK;
}

static sp_status read_shapes(const cJSON *shapes, sp_section *section, sp_error *error) {
    uint32_t threshold = sp_section_threshold(section);
    for (const cJSON *item = shapes ? shapes->child : NULL; item; item = item->next) {
        sp_choice shape = {0};
        SP_TRY(sp_problem_parse(sp_json_text(item, "problem"), &shape.problem, error));
        SP_TRY(read_path(item, "faster", &shape.faster, error));
        for (int path = 0; path < SP_PATHS; path++)
            shape.ms[path] = sp_json_number(item, time_keys[path]);
        shape.gemv_ms = sp_json_number(item, "gemv_ms");
        shape.mirrored_ms = sp_json_number(item, "mirrored_ms");
        shape.alternative = sp_on_alternative_read(item);
        sp_times_read(item, &shape);
        if (shape.faster >= SP_PATHS)
            return sp_fail(error, SP_BAD_INPUT, "a shape's \"faster\" must be direct or indirect");
        if (!sp_json_to_count(sp_json_get(item, "threshold"), &shape.threshold))
            shape.threshold = threshold;
        SP_TRY(sp_section_add_shape(section, &shape, error));
    }
    return SP_OK;
}

sp_status sp_extras_read(const cJSON *json, sp_section *section, sp_error *error) {
    sp_extras *extras = &section->extras;
    const cJSON *hosts = sp_json_get(json, "host"), *provenance = sp_json_get(json, "provenance");
    sp_text_copy(extras->measured, sizeof extras->measured, sp_json_text(json, "measured"));
    sp_text_copy(extras->saved, sizeof extras->saved, sp_json_text(json, "saved"));
    extras->for_own_calls = sp_json_true(json, "for_own_calls");
    extras->incomplete = sp_json_true(json, "incomplete");
    const cJSON *speedups = sp_json_get(json, "speedups");
    for (size_t i = 0; speedups && i < SP_ROUTINES; i++)
        extras->speedups[i] = sp_json_number(speedups, sp_routine_names[i]);
    extras->only_for = sp_routines_read(sp_json_get(json, "only_for"));
    uint32_t precision = SP_SINGLE;
    sp_words_parse(sp_precision_names, "", sp_map_text(&section->head, "precision"), &precision,
                   NULL);
    SP_TRY(sp_variants_read(sp_json_get(json, "variants"), precision, &extras->variants, error));
    const cJSON *threshold = sp_json_get(json, "threshold");
    if (threshold &&
        (!sp_json_to_count(threshold, &extras->threshold) || extras->threshold > SP_THRESHOLD_MAX))
        return sp_fail(error, SP_BAD_INPUT, "\"threshold\" must be a whole number up to %u",
                       SP_THRESHOLD_MAX);
    const cJSON *surface = sp_json_get(json, "surface");
    if (surface && !(extras->surface = malloc(sizeof *extras->surface)))
        return sp_fail_memory(error);
    if (surface)
        SP_TRY(sp_surface_read(surface, extras->surface, error));
    if (provenance && !(extras->provenance = malloc(sizeof *extras->provenance)))
        return sp_fail_memory(error);
    if (provenance)
        SP_TRY(read_provenance(provenance, extras->provenance, error));
    for (const cJSON *item = hosts ? hosts->child : NULL; item; item = item->next) {
        sp_host_limit host = {0};
        SP_TRY(sp_problem_parse(sp_json_text(item, "problem"), &host.problem, error));
        for (size_t i = 0; i < SP_COUNT(host_keys); i++)
            sp_json_to_count(sp_json_get(item, host_keys[i]), &host.device_from[i]);
        SP_TRY(sp_section_add_host(section, &host, error));
    }
    return read_shapes(sp_json_get(json, "shapes"), section, error);
}

#define TEXT(key, member)                                                                          \
    { key, offsetof(sp_failure, member), sizeof(((sp_failure *)0)->member) }
static const struct {
    const char *key;
    size_t offset, size;
} failure_texts[] = {
    TEXT("cause", cause),
    TEXT("clblast_device_architecture", device.architecture),
    TEXT("clblast_device_name", device.name),
    TEXT("clblast_device_type", device.type),
    TEXT("clblast_device_vendor", device.vendor),
    TEXT("driver", driver),
    TEXT("kernel_parameters", overrides_text),
    TEXT("library_parameters", stock_text),
    TEXT("seen", seen),
};

cJSON *sp_failures_json(const sp_failures *failures) {
    cJSON *json = cJSON_CreateArray();
    for (size_t i = 0; i < failures->count; i++) {
        const sp_failure *failure = &failures->items[i];
        cJSON *item = sp_json_append(json);
        for (size_t j = 0; j < SP_COUNT(failure_texts); j++)
            cJSON_AddStringToObject(item, failure_texts[j].key,
                                    (const char *)failure + failure_texts[j].offset);
        sp_json_put_text(item, "path", "%s", sp_path_names[failure->path]);
        put_problem(item, &failure->problem);
        if (*failure->right_on)
            cJSON_AddStringToObject(item, "right_on", failure->right_on);
    }
    return json;
}

sp_status sp_failures_read(const cJSON *json, sp_failures *failures, sp_error *error) {
    for (const cJSON *item = json ? json->child : NULL; item; item = item->next) {
        sp_failure failure = {.outcome = SP_WRONG};
        sp_settings overrides, stock_settings;
        for (size_t i = 0; i < SP_COUNT(failure_texts); i++)
            sp_text_copy((char *)&failure + failure_texts[i].offset, failure_texts[i].size,
                         sp_json_text(item, failure_texts[i].key));
        SP_TRY(sp_problem_parse(sp_json_text(item, "problem"), &failure.problem, error));
        sp_text_copy(failure.right_on, sizeof failure.right_on, sp_json_text(item, "right_on"));
        /* No call can take a path that this release does not know. */
        if ((failure.path = sp_words_find(sp_path_names, sp_json_text(item, "path"))) < 0)
            continue;
        SP_TRY(sp_settings_parse(&overrides, failure.overrides_text, error));
        SP_TRY(sp_settings_parse(&stock_settings, failure.stock_text, error));
        sp_failure_set_kernels(&failure, &overrides, &stock_settings);
        SP_TRY(sp_failures_add(failures, &failure, error));
    }
    return SP_OK;
}
