#include "clblast/files/tuner_file.h"

#include "base/file.h"
#include "base/formats/json.h"
#include "base/text.h"
#include "clblast/identity.h"
#include "database/submission.h"

#include <stdlib.h>
#include <string.h>

#define OUR_MARK "tuned_by"

/* CLBlast's files spell the scalars otherwise than its database. */
static const char *spell(const char *value) {
    return !strcmp(value, "2.000000") ? "2.00" : !strcmp(value, "2+0.5i") ? "2.00+0.50i" : value;
}

static sp_status write_member(FILE *out, const char *key, const char *value, sp_error *error) {
    fputs("  ", out);
    SP_TRY(sp_json_write_member(out, key, value, ",\n  ", error));
    fputs(",\n", out);
    return SP_OK;
}

/* A switch point names the kernels that it was measured with, and a kernel's file names us. */
static sp_status write_origin(FILE *out, const sp_section *section, sp_error *error) {
    const sp_provenance *provenance = section->extras.provenance;
    if (sp_map_find(&section->head, "arg_plan"))
        return write_member(out, OUR_MARK, "switchpoint", error);
    if (!provenance || !provenance->overrides.count)
        return SP_OK;
    char text[SP_SETTINGS_TEXT];
    sp_settings_format(&provenance->overrides, text);
    return write_member(out, SP_MEASURED_WITH, text, error);
}

sp_status sp_tuner_file_write(FILE *out, const sp_section *section, const char *family,
                              sp_error *error) {
    size_t best = sp_section_best(section);
    sp_parameters parameters = sp_section_row(section, best);
    char text[SP_PARAMETERS_TEXT];
    sp_parameters_format(&parameters, text);
    const char *precision = sp_precision_names[section->precision];
    fprintf(out, "{\n  \"kernel_family\": \"%s\",\n  \"precision\": \"%s\",\n", family, precision);
    fprintf(
        out,
        "  \"best_kernel\": \"%s\",\n  \"best_time\": \"%.2f\",\n  \"best_parameters\": \"%s\",\n",
        section->kernel, section->times[best], text);
    for (size_t i = 0; i < section->head.count; i++) {
        const struct sp_map_entry *member = &section->head.entries[i];
        if (sp_words_find(
                (const char *[]){"kernel", "kernel_family", "precision", "arg_plan", NULL},
                member->key) >= 0)
            continue;
        SP_TRY(write_member(out, member->key, spell(member->value), error));
    }
    SP_TRY(write_origin(out, section, error));
    fputs("  \"results\": [\n", out);
    for (size_t row = 0; row < section->count; row++) {
        parameters = sp_section_row(section, row);
        fprintf(out,
                "    {\n      \"kernel\": \"%s\",\n      \"time\": %.3f,\n      \"parameters\": "
                "{\"PRECISION\": %s",
                section->kernel, section->times[row], precision);
        for (uint32_t i = 0; i < parameters.count; i++)
            fprintf(out, ",\"%s\": %u", parameters.names[i], parameters.values[i]);
        fprintf(out, "}\n    }%s\n", row + 1 < section->count ? "," : "");
    }
    fputs("  ]\n}\n", out);
    return SP_OK;
}

static sp_status take_best(const cJSON *document, const sp_kernel *kernel, uint32_t precision,
                           sp_settings *settings, sp_error *error) {
    sp_parameters parameters = {0};
    sp_text_copy(parameters.kernel, SP_NAME_SIZE, kernel->name);
    const char *stated = sp_json_text(document, "precision");
    if (*stated && strcmp(stated, sp_precision_names[precision]) != 0)
        return sp_fail(error, SP_BAD_INPUT, "\"precision\" is %.20s, unlike the file's name",
                       stated);
    SP_TRY(sp_parameters_parse(&parameters, sp_json_text(document, "best_parameters"), error));
    sp_parameters_upgrade(&parameters);
    const char *missing = sp_kernel_missing(kernel, &parameters);
    if (missing)
        return sp_fail(error, SP_BAD_INPUT, "\"best_parameters\" lacks %s", missing);
    return sp_settings_put(settings, &parameters, error);
}

/* The name or the generation in the file, if it is not the device's; otherwise empty. */
static const char *other_device(const cJSON *document, const sp_identity *device) {
    const char *name = sp_json_text(document, "clblast_device_name"),
               *architecture = sp_json_text(document, "clblast_device_architecture");
    sp_identity stated = *device;
    sp_text_copy(stated.name, sizeof stated.name, name);
    sp_text_copy(stated.architecture, sizeof stated.architecture, architecture);
    sp_identity_map(&stated);
    if (!strstr(name, device->name) && sp_name_compare(stated.name, device->name) != 0)
        return name;
    return sp_is_adreno(device->vendor, device->type) && !sp_identity_overlaps(&stated, device)
               ? architecture
               : "";
}

/* CLBlast's tuners write the device's type before its name, and we sort the members after the
 * first five. */
bool sp_tuner_file_is_ours(const char *text, const sp_identity *device) {
    const char *name = strstr(text, "\n  \"clblast_device_name\""),
               *type = strstr(text, "\n  \"clblast_device_type\"");
    cJSON *document = NULL;
    bool ours = sp_starts_with(text, "{\n  \"kernel_family\"") && name && type && name < type &&
                sp_json_parse(text, NULL, NULL, NULL, &document, NULL) == SP_OK &&
                !*other_device(document, device);
    cJSON_Delete(document);
    return ours;
}

sp_status sp_tuner_files_preload(const char *folder, uint32_t precision, const sp_identity *device,
                                 sp_settings *settings, const sp_listener *listener,
                                 sp_error *error) {
    for (size_t i = 0; i < SP_GEMM_KERNELS; i++) {
        char path[PATH_MAX], *text;
        sp_text_format(path, sizeof path, "%s/clblast_%s_%s.json", folder,
                       sp_kernels[i]->files->stem, sp_precision_names[precision]);
        if (!sp_file_exists(path))
            continue;
        SP_TRY(sp_file_read(path, SP_MEGABYTES(64), &text, error));
        if (strstr(text, "\"" OUR_MARK "\": \"switchpoint\"")) {
            free(text);
            continue;
        }
        cJSON *document;
        sp_status status = sp_json_parse(text, NULL, NULL, NULL, &document, error);
        if (status == SP_OK)
            status = take_best(document, sp_kernels[i], precision, settings, error);
        const char *tuned_on = other_device(document, device);
        bool foreign = *tuned_on;
        if (status == SP_OK)
            sp_note(listener, "loaded the %s parameters from %s%s%s", sp_kernels[i]->name, path,
                    foreign ? ", which was tuned on another device: " : "",
                    foreign ? tuned_on : "");
        else
            sp_error_prefix(error, "%s (fix it, or move it out of the working folder)", path);
        cJSON_Delete(document);
        free(text);
        SP_TRY(status);
    }
    return SP_OK;
}
