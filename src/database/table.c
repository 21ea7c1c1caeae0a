#include "database/table.h"

#include "base/array.h"
#include "database/defaults.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const sp_level_names[5] = {"device", "architecture", "vendor", "global", NULL};

static double problem_size(const sp_section *section) {
    static const char *const extents[] = {"arg_m", "arg_n", "arg_k", "arg_to"};
    if (sp_map_find(&section->head, "arg_sizes"))
        return HUGE_VAL;
    double size = 1;
    for (size_t i = 0; i < SP_COUNT(extents); i++)
        size *= fmax(strtod(sp_map_text(&section->head, extents[i]), NULL), 1);
    return *section->arguments ? size : 0;
}

bool sp_section_outranks(const sp_section *a, const sp_section *b) {
    if (a->extras.in_profile != b->extras.in_profile)
        return a->extras.in_profile;
    int order = strcmp(sp_section_date(a), sp_section_date(b));
    return order ? order > 0 : problem_size(a) > problem_size(b);
}

static bool is_default(const char *name) {
    return strcmp(name, SP_DEFAULT) == 0;
}

sp_level sp_row_level(const sp_device_key *row) {
    if (!is_default(row->name))
        return SP_LEVEL_DEVICE;
    if (!is_default(row->architecture))
        return SP_LEVEL_ARCHITECTURE;
    return is_default(row->vendor) ? SP_LEVEL_GLOBAL : SP_LEVEL_VENDOR;
}

void sp_fallback_keys(const sp_device_key *device, sp_device_key keys[SP_FALLBACKS]) {
    const char *architecture = *device->architecture ? device->architecture : SP_DEFAULT;
    keys[0] = (sp_device_key){device->vendor, device->type, architecture, device->name};
    keys[1] = (sp_device_key){device->vendor, device->type, architecture, SP_DEFAULT};
    keys[2] = (sp_device_key){device->vendor, device->type, SP_DEFAULT, device->name};
    keys[3] = (sp_device_key){device->vendor, device->type, SP_DEFAULT, SP_DEFAULT};
    keys[4] = (sp_device_key){SP_DEFAULT, SP_DEFAULT, SP_DEFAULT, SP_DEFAULT};
}

static int compare_rows(const void *a, const void *b) {
    return sp_device_key_compare(a, b);
}

static const sp_row *find_exact(const sp_table *table, const sp_device_key *key) {
    return table->count ? bsearch(key, table->rows, table->count, sizeof(sp_row), compare_rows)
                        : NULL;
}

const sp_row *sp_table_find(const sp_table *table, const sp_device_key *device) {
    sp_device_key keys[SP_FALLBACKS];
    sp_fallback_keys(device, keys);
    const sp_row *row = NULL;
    for (size_t i = 0; i < SP_FALLBACKS && !row; i++)
        row = find_exact(table, &keys[i]);
    return row;
}

sp_parameters sp_table_parameters(const sp_table *table, const sp_row *row) {
    sp_parameters parameters = table->names;
    memcpy(parameters.values, row->values, sizeof row->values);
    return parameters;
}

static sp_row *add_row(sp_table *table, sp_device_key key) {
    sp_row *grown = sp_array_grow(table->rows, table->count, sizeof *grown);
    if (!grown)
        return NULL;
    table->rows = grown;
    grown[table->count].device = key;
    return &grown[table->count++];
}

static void sort_rows(sp_table *table) {
    if (table->count)
        qsort(table->rows, table->count, sizeof(sp_row), compare_rows);
    size_t before = table->count;
    table->count = 0;
    for (size_t i = 0; i < before; i++)
        if (i == 0 || compare_rows(&table->rows[i], &table->rows[table->count - 1]) != 0)
            table->rows[table->count++] = table->rows[i];
}

/* Chooses the sections of one kernel that go into the table. A device may have sections for several
 * problems, and only those of its highest-ranking problem count. All that are chosen must have the
 * same parameter names. */
static size_t choose_members(const sp_section *first, const sp_section *end,
                             const sp_listener *listener, const sp_section **members) {
    const sp_section *model = first;
    for (const sp_section *s = first; s < end; s++)
        if (strcmp(sp_section_date(s), sp_section_date(model)) > 0 ||
            (!*sp_section_date(model) && s->width > model->width))
            model = s;
    size_t count = 0, device_start = 0;
    for (const sp_section *s = first; s < end; s++) {
        if (strcmp(s->names, model->names) != 0) {
            sp_note(listener,
                    "left out %s of %s: it has the parameters %s, and others have %s (see 'db "
                    "add-parameter')",
                    s->family, s->device.name, s->names, model->names);
            continue;
        }
        if (count && sp_device_key_compare(&members[count - 1]->device, &s->device) != 0)
            device_start = count;
        if (count > device_start && sp_section_outranks(s, members[device_start]))
            count = device_start;
        const sp_section *top = count > device_start ? members[device_start] : s;
        if (!strcmp(top->arguments, s->arguments) &&
            !strcmp(sp_section_date(top), sp_section_date(s)))
            members[count++] = s;
    }
    return count;
}

static sp_device_key key_at(const sp_section *section, sp_level level) {
    static const size_t fallback[] = {0, 1, 3, 4};
    sp_device_key keys[SP_FALLBACKS];
    sp_fallback_keys(&section->device, keys);
    return keys[fallback[level]];
}

static sp_status add_group(sp_table *table, const sp_section *const *group, size_t count,
                           sp_level level, sp_error *error) {
    sp_device_key key = key_at(group[0], level);
    /* Devices without an architecture share the vendor's row, which is made below. */
    if (level == SP_LEVEL_ARCHITECTURE && is_default(key.architecture))
        return SP_OK;
    sp_row *row = add_row(table, key);
    if (!row)
        return sp_fail_memory(error);
    if (level == SP_LEVEL_DEVICE) {
        row->section = group[0];
        for (size_t i = 1; i < count; i++)
            if (group[i]->times[sp_section_best(group[i])] <
                row->section->times[sp_section_best(row->section)])
                row->section = group[i];
        memcpy(row->values, sp_section_choice(row->section).values, sizeof row->values);
        return SP_OK;
    }
    /* As in CLBlast, a vendor's default comes from its devices that have no architecture, except
     * for AMD and NVIDIA. Those devices are at the start of the group. */
    size_t plain = 0;
    while (plain < count && !*group[plain]->device.architecture)
        plain++;
    if (level == SP_LEVEL_VENDOR && plain && strcmp(key.vendor, "AMD") != 0 &&
        strcmp(key.vendor, "NVIDIA") != 0)
        count = plain;
    return sp_defaults_compute(group, count, row->values, error);
}

static sp_status build_kernel(const sp_section *first, const sp_section *end,
                              const sp_listener *listener, sp_table *table, sp_error *error) {
    const sp_section **members = calloc((size_t)(end - first), sizeof(const sp_section *));
    if (!members)
        return sp_fail_memory(error);
    size_t count = choose_members(first, end, listener, members);
    if (count)
        table->names = sp_section_row(members[0], 0);
    sp_status status = SP_OK;
    for (sp_level level = SP_LEVEL_DEVICE; level <= SP_LEVEL_GLOBAL; level++) {
        for (size_t start = 0, stop; start < count && status == SP_OK; start = stop) {
            sp_device_key key = key_at(members[start], level);
            for (stop = start + 1; stop < count; stop++) {
                sp_device_key other = key_at(members[stop], level);
                if (sp_device_key_compare(&key, &other) != 0)
                    break;
            }
            status = add_group(table, members + start, stop - start, level, error);
        }
    }
    free(members);
    sort_rows(table);
    return status;
}

/* A family such as xdot has several kernels, each with part of the row. Where two have the same
 * parameter, the one found at the nearer level gives it. */
static sp_status join(const sp_table *a, const sp_table *b, sp_table *joined, sp_error *error) {
    for (size_t i = 0; i < a->count + b->count; i++) {
        const sp_device_key *key =
            i < a->count ? &a->rows[i].device : &b->rows[i - a->count].device;
        const sp_row *in_a = sp_table_find(a, key), *in_b = sp_table_find(b, key);
        bool a_nearer = sp_row_level(&in_a->device) <= sp_row_level(&in_b->device);
        sp_parameters near = a_nearer ? sp_table_parameters(a, in_a) : sp_table_parameters(b, in_b);
        joined->names = a_nearer ? sp_table_parameters(b, in_b) : sp_table_parameters(a, in_a);
        for (uint32_t j = 0; j < near.count; j++)
            SP_TRY(sp_parameters_set(&joined->names, near.names[j], near.values[j], error));
        sp_row *row = add_row(joined, *key);
        if (!row)
            return sp_fail_memory(error);
        row->section = (a_nearer ? in_a : in_b)->section;
        memcpy(row->values, joined->names.values, sizeof row->values);
    }
    sort_rows(joined);
    return SP_OK;
}

sp_status sp_table_build(const sp_db *db, size_t *next, const sp_listener *listener,
                         sp_table *table, sp_error *error) {
    const sp_section *first = &db->sections[*next], *end = first;
    while (end < db->sections + db->count && end->precision == first->precision &&
           !strcmp(end->family, first->family))
        end++;
    *next = (size_t)(end - db->sections);
    *table = (sp_table){0};
    sp_status status = SP_OK;
    for (const sp_section *start = first, *stop; start < end && status == SP_OK; start = stop) {
        for (stop = start; stop < end && !strcmp(stop->kernel, start->kernel);)
            stop++;
        sp_table part = {0}, before = *table;
        status = build_kernel(start, stop, listener, &part, error);
        *table = (sp_table){0};
        if (status == SP_OK)
            status = join(before.count ? &before : &part, &part, table, error);
        sp_table_free(&before);
        sp_table_free(&part);
    }
    table->family = first->family;
    table->precision = first->precision;
    if (status != SP_OK)
        sp_table_free(table);
    return status;
}

void sp_table_free(sp_table *table) {
    free(table->rows);
    table->rows = NULL;
    table->count = 0;
}
