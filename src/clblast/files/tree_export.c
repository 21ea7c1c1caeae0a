#include "clblast/files/tree_export.h"

#include "base/file.h"
#include "base/formats/json.h"
#include "base/text.h"
#include "clblast/files/tree_adreno.h"
#include "clblast/files/tree_table.h"
#include "database/configuration.h"
#include "database/lookup.h"

#include <stdlib.h>
#include <string.h>

typedef struct tree {
    const sp_db *db;
    const char *root;
    char version[64]; /* empty if the tree does not say */
    bool generations; /* it tells those of the Adreno apart */
    const sp_listener *listener;
    sp_tree_table tables[SP_KERNELS][SP_PRECISIONS];
} tree;

static void table_path(const tree *t, size_t kernel, uint32_t precision, char path[PATH_MAX]) {
    const char *family = sp_kernels[kernel]->family;
    sp_text_format(path, PATH_MAX, "%s/src/database/kernels/%s/%s_%s.hpp", t->root, family, family,
                   sp_precision_names[precision]);
}

/* `*table` is NULL if the tree has no such file. */
static sp_status load(tree *t, size_t kernel, uint32_t precision, sp_tree_table **table,
                      sp_error *error) {
    char path[PATH_MAX], *text;
    table_path(t, kernel, precision, path);
    *table = sp_file_exists(path) ? &t->tables[kernel][precision] : NULL;
    if (!*table || (*table)->count)
        return SP_OK;
    SP_TRY(sp_file_read(path, SP_MEGABYTES(16), &text, error));
    sp_status status = sp_tree_table_parse(text, *table, error);
    free(text);
    if (status != SP_OK)
        sp_error_prefix(error, "%s", path);
    return status;
}

/* Returns the name of another product that has the same first 50 bytes and other values, or NULL.
 * Of two results that switchpoint saved, the later one wins, but imports have no order. */
static const char *find_rival(const tree *t, const sp_table *ours, size_t r) {
    const sp_row *row = &ours->rows[r];
    const sp_section *own = row->section;
    char cut[SP_TREE_NAME + 1], other[SP_TREE_NAME + 1];
    sp_tree_name(row->device.name, cut);
    if (r > 0) {
        sp_device_key previous = row[-1].device;
        sp_tree_name(previous.name, other);
        previous.name = row->device.name;
        if (!strcmp(cut, other) && !sp_device_key_compare(&previous, &row->device) &&
            memcmp(row->values, row[-1].values, sizeof row->values) != 0)
            return row[-1].device.name;
    }
    if (strlen(own->device.name) < SP_TREE_NAME || *sp_section_date(own))
        return NULL;
    sp_db_filter alike = {own->device, own->family, (int)own->precision};
    sp_parameters best = sp_section_row(own, sp_section_best(own));
    for (const sp_section *s = t->db->sections; s < t->db->sections + t->db->count; s++) {
        if (!sp_db_matches(&alike, s) || strcmp(s->kernel, own->kernel) != 0 ||
            sp_name_same_product(s->device.name, own->device.name))
            continue;
        sp_parameters theirs = sp_section_row(s, sp_section_best(s));
        if (!sp_parameters_equal(&best, &theirs))
            return s->device.name;
    }
    return NULL;
}

static sp_status check_name(const tree *t, const sp_table *ours, size_t r, sp_error *error) {
    const sp_row *row = &ours->rows[r];
    const char *rival = find_rival(t, ours, r);
    if (rival)
        return sp_fail(error, SP_BAD_INPUT,
                       "%s: the devices '%s' and '%s' have the same first %d bytes of "
                       "\"clblast_device_name\", all that CLBlast compares, and different "
                       "values; drop one with 'switchpoint db remove'",
                       ours->family, rival, row->section->device.name, SP_TREE_NAME);
    char cut[SP_TREE_NAME + 1];
    sp_tree_name(row->device.name, cut);
    /* CLBlast trims the names in its tables, and not the one that the driver gives. */
    const char *reported = row->section ? sp_map_text(&row->section->head, "device") : "",
               *inside = strstr(reported, row->device.name);
    bool spaced = inside && strlen(row->device.name) < SP_TREE_NAME &&
                  inside[strlen(row->device.name)] == ' ';
    if (spaced || strlen(cut) != strnlen(row->device.name, SP_TREE_NAME))
        sp_note(t->listener,
                "%s: CLBlast will pass over the row of '%s', because the name as it compares it "
                "ends in a space; the device gets its architecture's default",
                ours->family, row->device.name);
    return SP_OK;
}

/* A row that is right in the database can be wrong together with what the tree has. */
static sp_status is_safe(tree *t, uint32_t precision, const sp_device_key *key,
                         const sp_parameters *old, const sp_parameters *new, bool *safe,
                         sp_error *error) {
    sp_tree_table *table;
    bool threshold = strcmp(new->kernel, SP_SWITCH_KERNEL) == 0;
    char reason[SP_REASON_SIZE];
    if (!(*safe = sp_parameters_usable(new, NULL, precision, reason))) {
        sp_note(t->listener, "left out the %s row of '%s' in precision %s: %s", new->kernel,
                key->name, sp_precision_names[precision], reason);
        return SP_OK;
    }
    *safe = sp_parameters_fault_free(new);
    if (threshold)
        SP_TRY(load(t, SP_XGEMM_INDEX, precision, &table, error));
    sp_parameters xgemm = threshold && table ? sp_tree_table_lookup(table, key) : *new;
    sp_tiling tiling = sp_tiling_of(&xgemm, NULL);
    if (threshold)
        *safe = !sp_tiling_any_fault(&tiling) || sp_parameters_get(new, SP_SWITCH_PARAMETER) >=
                                                     sp_parameters_get(old, SP_SWITCH_PARAMETER);
    if (!*safe)
        sp_note(t->listener, "left out %s of '%s' in precision %s: %s: %s",
                threshold ? "the lower T" : "the Xgemm row", key->name,
                sp_precision_names[precision],
                threshold ? "it would send more calls to the tree's Xgemm parameters, which a plan "
                            "must replace first, since CLBlast computes wrongly with them"
                          : "CLBlast computes wrongly with it",
                sp_fault_texts[sp_tiling_any_fault(&tiling)]);
    return SP_OK;
}

/* The database trims a name, and CLBlast compares it with the spaces that the driver puts first. */
static sp_placing place(const tree *t, const sp_table *ours, const sp_row *row,
                        sp_device_key *key) {
    sp_placing placing = sp_tree_place(t->db, ours, row, t->generations, key);
    const char *reported = row->section ? sp_map_text(&row->section->head, "device") : "";
    if (*reported == ' ' && strcmp(reported + strspn(reported, " "), key->name) == 0)
        key->name = reported;
    return placing;
}

/* Devices' rows are set; default rows only where the tree has none. */
static sp_status edit(tree *t, const sp_table *ours, sp_error *error) {
    const sp_kernel *kernel = sp_kernel_find(ours->family);
    sp_tree_table *theirs = NULL;
    if (kernel)
        SP_TRY(load(t, sp_kernel_index(kernel), ours->precision, &theirs, error));
    if (!theirs) {
        sp_note(t->listener, "left out %s in precision %s: the tree has no table for it",
                ours->family, sp_precision_names[ours->precision]);
        return SP_OK;
    }
    for (size_t r = 0; r < ours->count; r++) {
        const sp_row *row = &ours->rows[r];
        sp_device_key key;
        sp_placing placing = place(t, ours, row, &key);
        if (row->section)
            SP_TRY(check_name(t, ours, r, error));
        else if (sp_tree_table_has(theirs, &key))
            continue;
        /* A parameter that we did not measure keeps the value that the device has today. */
        sp_parameters old = sp_tree_table_lookup(theirs, &key), values = old;
        sp_text_copy(values.kernel, SP_NAME_SIZE, kernel->name);
        for (uint32_t i = 0; i < values.count; i++) {
            int at = sp_parameters_find(&ours->names, values.names[i]);
            if (at >= 0)
                values.values[i] = row->values[at];
        }
        bool placed = placing <= SP_PLACED_SHARED, safe = true;
        if (placed)
            SP_TRY(is_safe(t, ours->precision, &key, &old, &values, &safe, error));
        if (safe && memcmp(old.values, values.values, sizeof old.values) != 0)
            sp_tree_note_placing(ours, row, placing, t->listener);
        if (placed && safe)
            SP_TRY(sp_tree_table_put(theirs, &key, values.values, error));
    }
    return SP_OK;
}

static char *read_source(const tree *t, const char *name) {
    char path[PATH_MAX], *text;
    sp_text_format(path, sizeof path, "%s/%s", t->root, name);
    return sp_file_read(path, SP_MEGABYTES(1), &text, NULL) == SP_OK ? text : NULL;
}

static void read_version(tree *t) {
    char *text = read_source(t, "include/clblast.h");
    const char *mark = "#define CLBLAST_VERSION_";
    for (const char *at = text; at && (at = strstr(at, mark));) {
        at += strlen(mark);
        sp_text_append(t->version, sizeof t->version, "%s%ld", *t->version ? "." : "",
                       strtol(at + strcspn(at, " "), NULL, 10));
    }
    free(text);
    /* A checkout between two releases has the older one's number, so its source comes first. */
    text = read_source(t, "src/utilities/utilities.cpp");
    t->generations =
        text ? strstr(text, "AdrenoVersion") != NULL : strncmp(t->version, "1.5.", 4) != 0;
    free(text);
}

/* A T is only right for the kernel parameters that it was measured with. */
static sp_status warn_if_mismatched(tree *t, const sp_table *ours, const sp_row *row,
                                    sp_error *error) {
    const sp_section *section = row->section;
    const sp_provenance *provenance = section->extras.provenance;
    sp_device_key key;
    if (!provenance || place(t, ours, row, &key) > SP_PLACED_SHARED)
        return SP_OK;
    const sp_settings *measured = &provenance->overrides;
    char different[256] = "";
    for (size_t i = 0; i < SP_GEMM_KERNELS; i++) {
        sp_tree_table *theirs;
        SP_TRY(load(t, i, section->precision, &theirs, error));
        if (!theirs)
            continue;
        const sp_parameters *used =
            sp_settings_overlay(measured, &provenance->stock_settings, sp_kernels[i]->name);
        sp_parameters coming = sp_tree_table_lookup(theirs, &key), exported;
        bool differs =
            used ? memcmp(used->values, coming.values, coming.count * sizeof(uint32_t)) != 0
                 : sp_db_measured(t->db, &section->device, sp_kernels[i], section->precision,
                                  &exported) != NULL;
        if (differs)
            sp_text_append(different, sizeof different, "%s%s", *different ? ", " : "",
                           sp_kernels[i]->name);
    }
    const char *precision = sp_precision_names[section->precision],
               *version = provenance->facts[SP_FACT_CLBLAST];
    if (*different)
        sp_note(t->listener,
                "warning: T of '%s' in precision %s was measured with other kernel parameters than "
                "the tree will have (%s); import them all with 'db add' and tune again",
                section->device.name, precision, different);
    else if (measured->count < SP_GEMM_KERNELS && !provenance->stock_settings.count &&
             *t->version && strcmp(t->version, version) != 0)
        sp_note(
            t->listener,
            "warning: T of '%s' in precision %s was measured with the built-in kernel parameters "
            "of CLBlast %s, and the tree is another version; tune again after the rebuild",
            section->device.name, precision, version);
    return SP_OK;
}

/* Edits the switch points' tables, or all the others. */
static sp_status edit_all(tree *t, bool switch_points, sp_error *error) {
    for (size_t next = 0; next < t->db->count;) {
        if (sp_section_is_switch(&t->db->sections[next]) != switch_points) {
            next++;
            continue;
        }
        sp_table ours;
        SP_TRY(sp_table_build(t->db, &next, t->listener, &ours, error));
        sp_status status = edit(t, &ours, error);
        for (size_t r = 0; switch_points && r < ours.count && status == SP_OK; r++)
            if (ours.rows[r].section)
                status = warn_if_mismatched(t, &ours, &ours.rows[r], error);
        sp_table_free(&ours);
        SP_TRY(status);
    }
    return SP_OK;
}

static sp_status finish(const sp_tree_table *table, const char *path, bool dry_run, cJSON *files,
                        sp_error *error) {
    cJSON *file = sp_json_append(files);
    cJSON_AddStringToObject(file, "file", path);
    cJSON *changes = cJSON_AddArrayToObject(file, "changes");
    for (size_t i = 0; i < table->count; i++) {
        const sp_tree_line *line = &table->lines[i];
        if (!line->added && !line->before)
            continue;
        cJSON *change = sp_json_append(changes);
        cJSON_AddNumberToObject(change, "line", (double)i + 1);
        if (line->before)
            sp_json_put_text(change, "old", "%.*s", (int)strcspn(line->before, "\r\n"),
                             line->before);
        sp_json_put_text(change, "new", "%.*s", (int)strcspn(line->text, "\r\n"), line->text);
    }
    if (dry_run)
        return SP_OK;
    sp_output output;
    SP_TRY(sp_output_open(&output, path, error));
    for (size_t i = 0; i < table->count; i++)
        fputs(table->lines[i].text, output.stream);
    return sp_output_close(&output, SP_OK, error);
}

sp_status sp_tree_export(const sp_db *db, const char *root, bool dry_run, cJSON *files,
                         const sp_listener *listener, sp_error *error) {
    char path[PATH_MAX];
    sp_text_format(path, sizeof path, "%s/src/database/kernels", root);
    if (!sp_file_is_folder(path))
        return sp_fail(error, SP_BAD_INPUT,
                       "%s has no src/database/kernels; name the root of a CLBlast source tree",
                       root);
    tree *t = calloc(1, sizeof *t);
    if (!t)
        return sp_fail_memory(error);
    t->db = db;
    t->root = root;
    t->listener = listener;
    read_version(t);
    /* Whether a T is safe depends on the kernel parameters that the tree will have, so those tables
     * are edited first. */
    sp_status status = edit_all(t, false, error);
    if (status == SP_OK)
        status = edit_all(t, true, error);
    for (size_t kernel = 0; kernel < SP_KERNELS; kernel++) {
        for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++) {
            sp_tree_table *table = &t->tables[kernel][precision];
            table_path(t, kernel, precision, path);
            if (status == SP_OK && table->changes)
                status = finish(table, path, dry_run, files, error);
            sp_tree_table_free(table);
        }
    }
    free(t);
    return status;
}
