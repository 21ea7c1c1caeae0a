#include "database/files/kernel_tuner.h"

#include "base/formats/json.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

/* Kernel Tuner turns every run of other characters than letters and digits into one underscore. */
static void device_name(const char *name, char out[SP_LABEL_SIZE]) {
    size_t length = 0;
    for (; *name; name++) {
        if (isalnum((unsigned char)*name))
            out[length++] = *name;
        else if (length == 0 || out[length - 1] != '_')
            out[length++] = '_';
    }
    out[length] = '\0';
}

static void problem_size(const sp_section *section, char text[SP_LABEL_SIZE]) {
    static const char *const extents[] = {"arg_m",    "arg_n",  "arg_k",
                                          "arg_from", "arg_to", "arg_step"};
    text[0] = '\0';
    for (size_t i = 0; i < SP_COUNT(extents); i++)
        if (*sp_map_text(&section->head, extents[i]))
            sp_text_append(text, SP_LABEL_SIZE, "%s%s", *text ? "x" : "",
                           sp_map_text(&section->head, extents[i]));
    if (!*text)
        sp_text_copy(text, SP_LABEL_SIZE, "any");
}

static void add_rows(cJSON *data, cJSON *names, const sp_section *section, double percent) {
    char device[SP_LABEL_SIZE], size[SP_LABEL_SIZE];
    device_name(section->device.name, device);
    problem_size(section, size);
    double limit = section->times[sp_section_best(section)] * (1 + percent / 100);
    for (size_t row = 0; row < section->count; row++) {
        if (section->times[row] > limit)
            continue;
        sp_parameters parameters = sp_section_row(section, row);
        cJSON *record = sp_json_append(data);
        cJSON_AddStringToObject(record, "device_name", device);
        cJSON_AddStringToObject(record, "problem_size", size);
        cJSON *values = cJSON_AddObjectToObject(record, "tunable_parameters");
        for (uint32_t i = 0; i < parameters.count; i++) {
            cJSON_AddNumberToObject(values, parameters.names[i], parameters.values[i]);
            if (!sp_json_get(names, parameters.names[i]))
                cJSON_AddNullToObject(names, parameters.names[i]);
        }
        cJSON_AddNumberToObject(record, "time", section->times[row]);
    }
}

sp_status sp_kernel_tuner_write(FILE *out, const sp_db *db, const sp_db_filter *filter,
                                double percent, sp_error *error) {
    cJSON *document = cJSON_CreateObject(), *names = cJSON_CreateObject(), *name;
    cJSON_AddStringToObject(document, "version_number", "1.0");
    cJSON_AddStringToObject(document, "kernel_name", filter->kernel);
    cJSON_AddStringToObject(document, "objective", "time");
    cJSON_AddFalseToObject(document, "objective_higher_is_better");
    cJSON *parameters = cJSON_AddArrayToObject(document, "tunable_parameters");
    cJSON *data = cJSON_AddArrayToObject(document, "data");
    for (size_t i = 0; i < db->count; i++)
        if (sp_db_matches(filter, &db->sections[i]))
            add_rows(data, names, &db->sections[i], percent);
    cJSON_ArrayForEach(name, names)
        cJSON_AddItemToArray(parameters, cJSON_CreateString(name->string));
    sp_status status = sp_json_print(out, document, error);
    cJSON_Delete(document);
    cJSON_Delete(names);
    return status;
}
