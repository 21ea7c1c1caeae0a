#include "clblast/parameters.h"

#include "base/array.h"
#include "base/text.h"

#include <string.h>

int sp_parameters_find(const sp_parameters *parameters, const char *name) {
    for (uint32_t i = 0; i < parameters->count; i++)
        if (strcmp(parameters->names[i], name) == 0)
            return (int)i;
    return -1;
}

uint32_t sp_parameters_get(const sp_parameters *parameters, const char *name) {
    int at = sp_parameters_find(parameters, name);
    return at < 0 ? 0 : parameters->values[at];
}

sp_status sp_parameters_set(sp_parameters *parameters, const char *name, uint32_t value,
                            sp_error *error) {
    int at = sp_parameters_find(parameters, name);
    if (at < 0) {
        if (!sp_text_is_identifier(name) || strlen(name) >= SP_NAME_SIZE)
            return sp_fail(
                error, SP_BAD_INPUT,
                "'%.60s' cannot name a parameter: use up to %d letters, digits and underscores",
                name, SP_NAME_SIZE - 1);
        if (parameters->count == SP_PARAMETERS_MAX)
            return sp_fail(error, SP_BAD_INPUT, "more than the limit of %d parameters",
                           SP_PARAMETERS_MAX);
        for (at = (int)parameters->count++; at > 0 && strcmp(parameters->names[at - 1], name) > 0;
             at--) {
            memcpy(parameters->names[at], parameters->names[at - 1], SP_NAME_SIZE);
            parameters->values[at] = parameters->values[at - 1];
        }
        memset(parameters->names[at], 0, SP_NAME_SIZE);
        memcpy(parameters->names[at], name, strlen(name));
    }
    parameters->values[at] = value;
    return SP_OK;
}

void sp_parameters_format(const sp_parameters *parameters, char text[SP_PARAMETERS_TEXT]) {
    text[0] = '\0';
    for (uint32_t i = 0; i < parameters->count; i++)
        sp_text_append(text, SP_PARAMETERS_TEXT, "%s%s=%u", i ? " " : "", parameters->names[i],
                       parameters->values[i]);
}

sp_status sp_parameters_parse(sp_parameters *parameters, const char *text, sp_error *error) {
    char copy[SP_PARAMETERS_TEXT], *rest;
    if (!sp_text_copy(copy, sizeof copy, text))
        return sp_fail(error, SP_BAD_INPUT, "the parameter list is too long");
    for (char *item = strtok_r(copy, " ", &rest); item; item = strtok_r(NULL, " ", &rest)) {
        const char *name = strsep(&item, "=");
        uint32_t value;
        if (!item || !sp_text_to_count(item, &value))
            return sp_fail(error, SP_BAD_INPUT,
                           "parameter '%.60s' needs a whole number, as in NAME=8", name);
        if (strcmp(name, "PRECISION") != 0)
            SP_TRY(sp_parameters_set(parameters, name, value, error));
    }
    return SP_OK;
}

void sp_parameters_upgrade(sp_parameters *parameters) {
    if (strcmp(parameters->kernel, "Xgemm") != 0)
        return;
    if (sp_parameters_find(parameters, "GEMMK") < 0)
        sp_parameters_set(parameters, "GEMMK", 0, NULL);
    if (sp_parameters_find(parameters, "KREG") < 0)
        sp_parameters_set(parameters, "KREG", 1, NULL);
}

bool sp_parameters_equal(const sp_parameters *a, const sp_parameters *b) {
    if (a->count != b->count)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (a->values[i] != b->values[i] || strcmp(a->names[i], b->names[i]) != 0)
            return false;
    return true;
}

uint64_t sp_parameters_hash(const sp_parameters *parameters) {
    uint64_t hash = sp_hash(SP_HASH_START, parameters->kernel, strlen(parameters->kernel));
    return sp_hash(hash, parameters->values, parameters->count * sizeof(uint32_t)) | 1;
}

sp_parameters sp_parameters_threshold(uint32_t threshold) {
    return (sp_parameters){SP_SWITCH_KERNEL, 1, {SP_SWITCH_PARAMETER}, {threshold}};
}

const sp_settings sp_no_settings = {0};

const sp_parameters *sp_settings_find(const sp_settings *settings, const char *kernel) {
    for (uint32_t i = 0; i < settings->count; i++)
        if (strcmp(settings->kernels[i].kernel, kernel) == 0)
            return &settings->kernels[i];
    return NULL;
}

sp_status sp_settings_put(sp_settings *settings, const sp_parameters *parameters, sp_error *error) {
    uint32_t at = 0;
    while (at < settings->count && strcmp(settings->kernels[at].kernel, parameters->kernel) < 0)
        at++;
    if (!sp_settings_find(settings, parameters->kernel)) {
        if (settings->count == SP_SETTINGS_MAX)
            return sp_fail(error, SP_BAD_INPUT, "more than the limit of %d kernels",
                           SP_SETTINGS_MAX);
        memmove(&settings->kernels[at + 1], &settings->kernels[at],
                (settings->count++ - at) * sizeof *parameters);
    }
    settings->kernels[at] = *parameters;
    return SP_OK;
}

void sp_settings_remove(sp_settings *settings, const char *kernel) {
    const sp_parameters *found = sp_settings_find(settings, kernel);
    if (!found)
        return;
    size_t at = (size_t)(found - settings->kernels);
    memmove(&settings->kernels[at], found + 1, (--settings->count - at) * sizeof *found);
}

const sp_parameters *sp_settings_overlay(const sp_settings *top, const sp_settings *base,
                                         const char *kernel) {
    const sp_parameters *found = sp_settings_find(top, kernel);
    return found || !base ? found : sp_settings_find(base, kernel);
}

uint64_t sp_settings_hash(const sp_settings *settings) {
    uint64_t hash = SP_HASH_START;
    for (uint32_t i = 0; i < settings->count; i++)
        hash = sp_hash(hash, &(uint64_t){sp_parameters_hash(&settings->kernels[i])}, sizeof hash);
    return hash;
}

void sp_settings_format(const sp_settings *settings, char text[SP_SETTINGS_TEXT]) {
    text[0] = '\0';
    for (uint32_t i = 0; i < settings->count; i++) {
        char values[SP_PARAMETERS_TEXT];
        sp_parameters_format(&settings->kernels[i], values);
        sp_text_append(text, SP_SETTINGS_TEXT, "%s%s: %s", i ? "; " : "",
                       settings->kernels[i].kernel, values);
    }
}

sp_status sp_settings_parse(sp_settings *settings, const char *text, sp_error *error) {
    char copy[SP_SETTINGS_TEXT], *rest;
    settings->count = 0;
    sp_text_copy(copy, sizeof copy, text);
    for (char *item = strtok_r(copy, ";", &rest); item; item = strtok_r(NULL, ";", &rest)) {
        sp_parameters parameters = {0};
        sp_text_copy(parameters.kernel, SP_NAME_SIZE, sp_text_trim(strsep(&item, ":")));
        SP_TRY(sp_parameters_parse(&parameters, item ? item : "", error));
        SP_TRY(sp_settings_put(settings, &parameters, error));
    }
    return SP_OK;
}
