#include "database/files/header.h"

#include "base/embedded.h"
#include "base/formats/c_text.h"
#include "database/configuration.h"
#include "database/extents.h"
#include "database/files/table_source.h"
#include "database/lookup.h"
#include "os/file.h"
#include "runtime/interface.h"

#include <stdlib.h>
#include <string.h>

/* The parts of the header that the database fills, in the template's order. */
enum { NAMES, ROWS, HOSTS, TABLES, MACROS, PARTS };
static const char *const marks[PARTS] = {"/* @names */\n", "    /* @rows */\n",
                                         "    /* @hosts */\n", "/* @tables */\n",
                                         "/* @macros */\n"};

typedef struct writer {
    const sp_db *db;
    FILE *parts[PARTS];
    size_t tables, rows;
} writer;

static void write_call(FILE *out, const sp_problem *p) {
    fprintf(out, "{\"%s\", %u, %u, %u, %u, %u, %u, %u, %u, %u, %u}", sp_routine_names[p->routine],
            p->m, p->n, p->k, p->batch, 101 + p->layout, 111 + p->transa, 111 + p->transb,
            141 + p->side, 121 + p->uplo, 131 + p->diag);
}

/* The latest come first, and the header's look-up takes the first that fits. */
static void write_hosts(writer *w, const sp_section *chosen) {
    for (const sp_section *s = chosen; s; s = sp_db_next_alike(w->db, chosen, s)) {
        for (size_t i = 0; i < s->extras.host_count; i++) {
            const sp_host_limit *host = &s->extras.hosts[i];
            fprintf(w->parts[HOSTS], "    {%zu, ", w->rows);
            write_call(w->parts[HOSTS], &host->problem);
            fprintf(w->parts[HOSTS], ", %u, %u},\n", host->device_from[0], host->device_from[1]);
        }
    }
}

/* Writes the start of a row, up to its level. */
static void start_row(FILE *out, const char *kernel, uint32_t precision, const sp_device_key *key) {
    const char *device[] = {key->type, key->vendor, key->architecture, key->name};
    fprintf(out, "    {\"%s\", %s, ", kernel, sp_precision_names[precision]);
    for (size_t i = 0; i < SP_COUNT(device); i++) {
        sp_c_text_write(out, device[i]);
        fputs(", ", out);
    }
}

/* Writes the rest of a row. It refers to the list of names that was written last. */
static void end_row(const writer *w, sp_level level, bool overridable, const uint32_t *values,
                    uint32_t count) {
    FILE *out = w->parts[ROWS];
    fprintf(out, "%d, %d, %u, switchpoint_names_%zu, {", (int)level, overridable, count,
            w->tables - 1);
    for (uint32_t i = 0; i < count; i++)
        fprintf(out, "%s%uU", i ? ", " : "", values[i]);
    fputs("}},\n", out);
}

static void write_names(writer *w, const sp_parameters *names) {
    fprintf(w->parts[NAMES], "static const char *const switchpoint_names_%zu[] = {", w->tables++);
    for (uint32_t i = 0; i < names->count; i++)
        fprintf(w->parts[NAMES], "%s\"%s\"", i ? ", " : "", names->names[i]);
    fputs("};\n", w->parts[NAMES]);
}

static void write_table(writer *w, const sp_table *table) {
    write_names(w, &table->names);
    const sp_kernel *known = sp_kernel_find(table->family);
    bool overridable = known && !sp_kernel_missing(known, &table->names);
    for (size_t r = 0; r < table->count; r++, w->rows++) {
        const sp_row *row = &table->rows[r];
        start_row(w->parts[ROWS], table->names.kernel, table->precision, &row->device);
        sp_parameters parameters = sp_table_parameters(table, row);
        char reason[SP_REASON_SIZE];
        bool usable =
            overridable && sp_parameters_usable(&parameters, NULL, table->precision, reason);
        end_row(w, sp_row_level(&row->device), usable, row->values, table->names.count);
        if (row->section && sp_section_is_switch(row->section) && *row->section->extras.saved)
            write_hosts(w, row->section);
    }
}

/* In the header, a table is found through a GemmRoutine row. A device that has single sizes and no
 * T of its own therefore gets a row that repeats its default, with the default's level. If there is
 * no default, the row has no parameters. */
static void write_carrier(writer *w, const sp_section *section) {
    sp_found found;
    sp_device_key keys[SP_FALLBACKS];
    sp_fallback_keys(&section->device, keys);
    bool has_threshold = sp_db_lookup(w->db, &section->device, SP_SWITCH_KERNEL, section->precision,
                                      &found, NULL) == SP_OK;
    if (has_threshold && found.section &&
        sp_device_key_compare(&found.section->device, &section->device) == 0)
        return;
    start_row(w->parts[ROWS], SP_SWITCH_KERNEL, section->precision, &keys[0]);
    if (has_threshold) {
        write_names(w, &found.parameters);
        end_row(w, found.level, found.level != SP_LEVEL_GLOBAL, found.parameters.values,
                found.parameters.count);
    } else {
        fprintf(w->parts[ROWS], "%d, 0, 0, NULL, {0}},\n", SP_LEVEL_GLOBAL);
    }
    w->rows++;
}

static void write_carriers(writer *w) {
    const sp_section *last = NULL;
    for (size_t i = 0; i < w->db->count; i++) {
        const sp_section *section = &w->db->sections[i];
        if (!sp_section_is_single_size(section) ||
            (last && last->precision == section->precision &&
             sp_device_key_compare(&last->device, &section->device) == 0))
            continue;
        write_carrier(w, section);
        last = section;
    }
}

static void write_macros(FILE *out) {
#define C_NAME(P, T, R, prefix, name, ...) #prefix #name,
    static const char *const names[] = {SP_ALL_C_ROUTINES(C_NAME) "CLBlastOverrideParameters",
                                        "CLBlastClearCache", "CLBlastFillCache"};
    for (size_t i = 0; i < SP_COUNT(names); i++)
        fprintf(out, "#define %s SWITCHPOINT_RT_CALLED(%s)\n", names[i], names[i]);
}

sp_status sp_header_write(FILE *out, sp_db *db, const sp_listener *listener, sp_error *error) {
    writer w = {.db = db};
    sp_os_memory memories[PARTS];
    sp_status status = SP_OK;
    for (int part = 0; part < PARTS; part++)
        if (!(w.parts[part] = sp_os_memory_open(&memories[part])))
            status = sp_fail_memory(error);
    if (status == SP_OK) {
        write_macros(w.parts[MACROS]);
        status = sp_tables_write_c(w.parts[TABLES], db, listener, error);
    }
    sp_db_drop_faulty(db, sp_kernels[SP_XGEMV_FAST_INDEX], NULL);
    if (status == SP_OK)
        status = sp_db_keep_safe(db, NULL, error);
    for (size_t next = 0; next < db->count && status == SP_OK;) {
        sp_table table;
        status = sp_table_build(db, &next, listener, &table, error);
        if (status == SP_OK)
            write_table(&w, &table);
        sp_table_free(&table);
    }
    if (status == SP_OK)
        write_carriers(&w);
    const char *rest = sp_embedded_header_template;
    for (int part = 0; part < PARTS; part++) {
        char *text = sp_os_memory_close(&memories[part]);
        if (!text)
            status = sp_fail_memory(error);
        const char *mark = strstr(rest, marks[part]);
        if (status == SP_OK)
            fprintf(out, "%.*s%s", (int)(mark - rest), rest, text);
        rest = mark + strlen(marks[part]);
        free(text);
    }
    fputs(rest, out);
    return status;
}
