#include "database/section.h"

#include "base/array.h"
#include "base/text.h"
#include "clblast/identity.h"

#include <stdlib.h>
#include <string.h>

sp_section sp_section_start(const sp_device_info *info, uint32_t precision, const char *family,
                            const char *kernel) {
    const sp_identity *identity = &info->identity;
    const char *const members[][2] = {
        {"clblast_device_architecture", identity->architecture},
        {"clblast_device_name", identity->name},
        {"clblast_device_type", identity->type},
        {"clblast_device_vendor", identity->vendor},
        {"device", info->name},
        {"device_extra_info", info->extra},
        {"device_type", identity->type},
        {"device_vendor", info->vendor},
        {"kernel", kernel},
        {"kernel_family", family},
        {"platform_vendor", info->platform_vendor},
        {"platform_version", info->platform_version},
        {"precision", sp_precision_names[precision]},
    };
    sp_section section = {0};
    for (size_t i = 0; i < SP_COUNT(members); i++)
        sp_map_put(&section.head, members[i][0], "%s", members[i][1]);
    sp_map_put(&section.head, "device_core_clock", "%u", info->clock_mhz);
    sp_map_put(&section.head, "device_compute_units", "%u", info->compute_units);
    return section;
}

static sp_status need(const sp_map *head, const char *key, const char **text, sp_error *error) {
    char *value = sp_map_find(head, key);
    if (!value)
        return sp_fail(error, SP_BAD_INPUT, "the field \"%s\" is missing or is not text", key);
    if (strlen(value) >= SP_LABEL_SIZE)
        return sp_fail(error, SP_BAD_INPUT, "the field \"%s\" is longer than the limit of %d bytes",
                       key, SP_LABEL_SIZE - 1);
    *text = sp_text_trim(value);
    return SP_OK;
}

sp_status sp_section_seal(sp_section *section, sp_error *error) {
    const char *precision;
    if (section->head.incomplete)
        return sp_fail_memory(error);
    SP_TRY(need(&section->head, "kernel_family", &section->family, error));
    SP_TRY(need(&section->head, "kernel", &section->kernel, error));
    SP_TRY(need(&section->head, "precision", &precision, error));
    SP_TRY(need(&section->head, "clblast_device_vendor", &section->device.vendor, error));
    SP_TRY(need(&section->head, "clblast_device_type", &section->device.type, error));
    SP_TRY(
        need(&section->head, "clblast_device_architecture", &section->device.architecture, error));
    SP_TRY(need(&section->head, "clblast_device_name", &section->device.name, error));
    SP_TRY(
        sp_words_parse(sp_precision_names, "\"precision\"", precision, &section->precision, error));
    if (!sp_text_is_identifier(section->family) || strlen(section->family) >= SP_NAME_SIZE)
        return sp_fail(
            error, SP_BAD_INPUT,
            "the field \"kernel_family\" must be up to %d letters, digits and underscores",
            SP_NAME_SIZE - 1);
    if (strcmp(section->device.name, "default") == 0)
        return sp_fail(error, SP_BAD_INPUT,
                       "the field \"clblast_device_name\" is \"default\", which names computed "
                       "rows; import the measurements instead");
    char arguments[1024] = "";
    for (size_t i = 0; i < section->head.count; i++) {
        const struct sp_map_entry *member = &section->head.entries[i];
        if (strncmp(member->key, "arg_", 4) != 0)
            continue;
        if (!sp_text_append(arguments, sizeof arguments, "%s%s=%s", *arguments ? " " : "",
                            member->key + 4, member->value))
            return sp_fail(error, SP_BAD_INPUT,
                           "the arg_* fields are longer than the limit of %zu bytes",
                           sizeof arguments);
    }
    free(section->arguments);
    section->arguments = strdup(arguments);
    return section->arguments ? SP_OK : sp_fail_memory(error);
}

sp_status sp_section_copy(sp_section *copy, const sp_section *section, sp_error *error) {
    const sp_extras *extras = &section->extras;
    *copy = (sp_section){.head = sp_map_copy(&section->head),
                         .extras = {.incomplete = extras->incomplete,
                                    .for_own_calls = extras->for_own_calls,
                                    .in_profile = extras->in_profile,
                                    .only_for = extras->only_for,
                                    .threshold = extras->threshold},
                         .names = strdup(section->names),
                         .width = section->width};
    memcpy(copy->extras.measured, extras->measured, sizeof extras->measured);
    memcpy(copy->extras.speedups, extras->speedups, sizeof extras->speedups);
    memcpy(copy->extras.saved, extras->saved, sizeof extras->saved);
    if (extras->provenance && (copy->extras.provenance = malloc(sizeof *extras->provenance)))
        *copy->extras.provenance = *extras->provenance;
    if (extras->surface && (copy->extras.surface = malloc(sizeof *extras->surface)))
        *copy->extras.surface = *extras->surface;
    if (!copy->names || (extras->provenance && !copy->extras.provenance) ||
        (extras->surface && !copy->extras.surface))
        return sp_fail_memory(error);
    SP_TRY(sp_variants_add_all(&copy->extras.variants, &extras->variants, error));
    for (size_t i = 0; i < extras->shape_count; i++)
        SP_TRY(sp_section_add_shape(copy, &extras->shapes[i], error));
    for (size_t i = 0; i < extras->host_count; i++)
        SP_TRY(sp_section_add_host(copy, &extras->hosts[i], error));
    for (size_t row = 0; row < section->count; row++)
        SP_TRY(sp_section_add_values(copy, section->values + row * section->width,
                                     section->times[row], error));
    return sp_section_seal(copy, error);
}

void sp_section_free(sp_section *section) {
    sp_map_free(&section->head);
    free(section->extras.provenance);
    free(section->extras.surface);
    sp_variants_free(&section->extras.variants);
    free(section->extras.shapes);
    free(section->extras.hosts);
    free(section->arguments);
    free(section->names);
    free(section->values);
    free(section->times);
    *section = (sp_section){0};
}

sp_status sp_section_name(sp_section *section, const sp_parameters *parameters, sp_error *error) {
    char names[SP_PARAMETERS_TEXT] = "";
    if (parameters->count == 0)
        return sp_fail(error, SP_BAD_INPUT, "\"parameters\" is empty");
    for (uint32_t i = 0; i < parameters->count; i++)
        sp_text_append(names, sizeof names, "%s%s", i ? "," : "", parameters->names[i]);
    if (section->names && strcmp(section->names, names) != 0)
        return sp_fail(error, SP_BAD_INPUT, "\"parameters\" has %s, where earlier results have %s",
                       names, section->names);
    if (!section->names)
        section->names = strdup(names);
    section->width = parameters->count;
    return section->names ? SP_OK : sp_fail_memory(error);
}

sp_status sp_section_add_values(sp_section *section, const uint32_t *values, double time,
                                sp_error *error) {
    size_t row_size = section->width * sizeof *values;
    uint32_t *rows = sp_array_grow(section->values, section->count, row_size);
    if (rows)
        section->values = rows;
    double *times = sp_array_grow(section->times, section->count, sizeof time);
    if (times)
        section->times = times;
    if (!rows || !times)
        return sp_fail_memory(error);
    memcpy(rows + section->count * section->width, values, row_size);
    times[section->count++] = time;
    return SP_OK;
}

sp_status sp_section_add(sp_section *section, const sp_parameters *parameters, double time,
                         sp_error *error) {
    SP_TRY(sp_section_name(section, parameters, error));
    return sp_section_add_values(section, parameters->values, time, error);
}

sp_status sp_section_add_single(sp_section *section, const char *name, uint32_t value, double time,
                                sp_error *error) {
    sp_parameters parameters = {0};
    SP_TRY(sp_parameters_set(&parameters, name, value, error));
    return sp_section_add(section, &parameters, sp_text_round(time, 3), error);
}

sp_parameters sp_section_row(const sp_section *section, size_t row) {
    sp_parameters parameters = {.count = (uint32_t)section->width};
    const sp_kernel *known = sp_kernel_find(section->family);
    sp_text_copy(parameters.kernel, SP_NAME_SIZE, known ? known->name : section->family);
    const char *name = section->names;
    for (size_t i = 0; i < section->width; i++) {
        size_t length = strcspn(name, ",");
        memcpy(parameters.names[i], name, length);
        name += length + 1;
        parameters.values[i] = section->values[row * section->width + i];
    }
    return parameters;
}

size_t sp_section_best(const sp_section *section) {
    size_t best = 0;
    for (size_t row = 1; row < section->count; row++)
        if (section->times[row] < section->times[best])
            best = row;
    return best;
}

sp_parameters sp_section_choice(const sp_section *section) {
    sp_parameters best = sp_section_row(section, sp_section_best(section));
    int at = sp_parameters_find(&best, SP_SWITCH_PARAMETER);
    if (section->extras.threshold && at >= 0)
        best.values[at] = section->extras.threshold;
    return best;
}

static void move_row(sp_section *section, size_t to, size_t from) {
    memmove(section->values + to * section->width, section->values + from * section->width,
            section->width * sizeof(uint32_t));
    section->times[to] = section->times[from];
}

sp_status sp_section_dedupe(sp_section *section, sp_error *error) {
    size_t row_size = section->width * sizeof(uint32_t);
    sp_index kept = {.item_size = row_size, .key_size = row_size};
    bool indexed = true;
    for (size_t row = 0; row < section->count && indexed; row++) {
        size_t twin = sp_index_find(&kept, section->values, section->values + row * section->width);
        if (twin == SP_ABSENT) {
            move_row(section, kept.count, row);
            indexed = sp_index_add(&kept, section->values);
        } else if (section->times[row] < section->times[twin]) {
            section->times[twin] = section->times[row];
        }
    }
    section->count = kept.count;
    sp_index_free(&kept);
    return indexed ? SP_OK : sp_fail_memory(error);
}

static bool is_fault_free(const sp_section *section, size_t row, void *unused) {
    (void)unused;
    if (strcmp(section->family, sp_kernels[SP_XGEMM_INDEX]->family) != 0 &&
        strcmp(section->family, sp_kernels[SP_XGEMV_FAST_INDEX]->family) != 0)
        return true;
    sp_parameters parameters = sp_section_row(section, row);
    return sp_parameters_fault_free(&parameters) && !sp_parameters_break_gemv(&parameters);
}

size_t sp_section_prune(sp_section *section, double percent) {
    if (strcmp(section->family, SP_SINGLE_SIZE_FAMILY) == 0)
        return 0;
    double limit = section->times[sp_section_best(section)] * (1 + percent / 100) * (1 + 1e-12);
    size_t before = section->count, safe = SP_ABSENT;
    for (size_t row = 0; row < before; row++)
        if ((safe == SP_ABSENT || section->times[row] < section->times[safe]) &&
            is_fault_free(section, row, NULL))
            safe = row;
    section->count = 0;
    for (size_t row = 0; row < before; row++)
        if (section->times[row] <= limit || row == safe)
            move_row(section, section->count++, row);
    return before - section->count;
}

void sp_section_keep_rows(sp_section *section, sp_row_test *test, void *context) {
    size_t before = section->count;
    section->count = 0;
    for (size_t row = 0; row < before; row++)
        if (test(section, row, context))
            move_row(section, section->count++, row);
}

void sp_section_drop_faulty(sp_section *section) {
    sp_section_keep_rows(section, is_fault_free, NULL);
}

bool sp_section_is_switch(const sp_section *section) {
    return strcmp(section->family, SP_SWITCH_FAMILY) == 0;
}

uint32_t sp_section_threshold(const sp_section *section) {
    sp_parameters best = sp_section_choice(section);
    return sp_parameters_get(&best, SP_SWITCH_PARAMETER);
}

sp_status sp_section_add_shape(sp_section *section, const sp_choice *shape, sp_error *error) {
    SP_GROW(section->extras.shapes, section->extras.shape_count, error);
    section->extras.shapes[section->extras.shape_count++] = *shape;
    return SP_OK;
}

sp_status sp_section_add_host(sp_section *section, const sp_host_limit *host, sp_error *error) {
    SP_GROW(section->extras.hosts, section->extras.host_count, error);
    section->extras.hosts[section->extras.host_count++] = *host;
    return SP_OK;
}

/* A smaller gain may be noise. */
bool sp_speedup_is_too_small(double speedup) {
    return speedup > 0 && speedup < 1.03;
}

const char *sp_section_date(const sp_section *section) {
    return section->extras.saved;
}

bool sp_section_stale(const sp_section *section, const sp_provenance *now, char *text,
                      size_t size) {
    if (section->extras.provenance)
        return sp_provenance_changed(section->extras.provenance, now, text, size);
    /* What was imported from CLBlast has at most its platform's version. */
    sp_provenance then = {0};
    const char *version = sp_map_find(&section->head, sp_fact_names[SP_FACT_PLATFORM_VERSION]);
    if (version)
        sp_provenance_set(&then, SP_FACT_PLATFORM_VERSION, version);
    return sp_provenance_changed(&then, now, text, size);
}

sp_device_key sp_device_key_of(const sp_identity *identity) {
    return (sp_device_key){identity->vendor, identity->type, identity->architecture,
                           identity->name};
}

int sp_device_key_compare(const sp_device_key *a, const sp_device_key *b) {
    int order = strcmp(a->vendor, b->vendor);
    if (!order)
        order = strcmp(a->type, b->type);
    if (!order)
        order = strcmp(a->architecture, b->architecture);
    return order ? order : sp_name_compare(a->name, b->name);
}
