#include "formats/header.h"

#include "base/embedded.h"
#include "db/lookup.h"
#include "formats/c_text.h"
#include "formats/json.h"
#include "model/problem.h"

#include <stdlib.h>
#include <string.h>

/* The parts of the header that the database fills, in the template's order. */
enum { NAMES, ROWS, SHAPES, HOSTS, PARTS };
static const char *const marks[PARTS] = {"/* @names */\n", "    /* @rows */\n",
                                         "    /* @shapes */\n", "    /* @hosts */\n"};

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

static uint32_t size_or_never(const cJSON *item, const char *key) {
    uint32_t size;
    return sp_json_to_count(sp_json_get(item, key), &size) ? size : 0;
}

static void write_extras(writer *w, const sp_section *section, int part) {
    cJSON *items = sp_db_collect(w->db, section, part == SHAPES ? "shapes" : "host"), *item;
    cJSON_ArrayForEach(item, items) {
        sp_problem problem;
        if (sp_problem_parse(sp_json_text(item, "problem"), &problem, NULL) != SP_OK)
            continue;
        FILE *out = w->parts[part];
        fprintf(out, "    {%zu, ", w->rows);
        write_call(out, &problem);
        if (part == SHAPES)
            fprintf(out, ", %d},\n", strcmp(sp_json_text(item, "faster"), "direct") == 0);
        else
            fprintf(out, ", %u, %u},\n", size_or_never(item, "device_from"),
                    size_or_never(item, "device_from_with_transfers"));
    }
    cJSON_Delete(items);
}

static void write_table(writer *w, const sp_table *table) {
    fprintf(w->parts[NAMES], "static const char *const switchpoint_names_%zu[] = {", w->tables);
    for (uint32_t i = 0; i < table->names.count; i++)
        fprintf(w->parts[NAMES], "%s\"%s\"", i ? ", " : "", table->names.names[i]);
    fputs("};\n", w->parts[NAMES]);
    const sp_kernel *known = sp_kernel_find(table->family);
    bool overridable = known && !sp_kernel_missing(known, &table->names);
    FILE *out = w->parts[ROWS];
    for (size_t r = 0; r < table->count; r++, w->rows++) {
        const sp_row *row = &table->rows[r];
        const char *device[] = {row->device.type, row->device.vendor, row->device.architecture,
                                row->device.name};
        fprintf(out, "    {\"%s\", %s, ", table->names.kernel,
                sp_precision_names[table->precision]);
        for (size_t i = 0; i < SP_COUNT(device); i++) {
            sp_c_text_write(out, device[i]);
            fputs(", ", out);
        }
        fprintf(out, "%d, %d, %u, switchpoint_names_%zu, {", (int)sp_row_level(&row->device),
                overridable, table->names.count, w->tables);
        for (uint32_t i = 0; i < table->names.count; i++)
            fprintf(out, "%s%uU", i ? ", " : "", row->values[i]);
        fputs("}},\n", out);
        for (int part = SHAPES; row->section && sp_section_own(row->section, "saved") &&
                                sp_section_is_switch(row->section) && part <= HOSTS;
             part++)
            write_extras(w, row->section, part);
    }
    w->tables++;
}

sp_status sp_header_write(FILE *out, const sp_db *db, const sp_listener *listener,
                          sp_error *error) {
    writer w = {.db = db};
    char *texts[PARTS] = {0};
    size_t sizes[PARTS];
    sp_status status = SP_OK;
    for (int part = 0; part < PARTS; part++)
        if (!(w.parts[part] = open_memstream(&texts[part], &sizes[part])))
            status = sp_fail_memory(error);
    for (size_t next = 0; next < db->count && status == SP_OK;) {
        sp_table table;
        status = sp_table_build(db, &next, listener, &table, error);
        if (status == SP_OK)
            write_table(&w, &table);
        sp_table_free(&table);
    }
    const char *rest = sp_embedded_header_template;
    for (int part = 0; part < PARTS; part++) {
        if (w.parts[part] && fclose(w.parts[part]) != 0)
            status = sp_fail_memory(error);
        const char *mark = strstr(rest, marks[part]);
        if (status == SP_OK)
            fprintf(out, "%.*s%s", (int)(mark - rest), rest, texts[part]);
        rest = mark + strlen(marks[part]);
        free(texts[part]);
    }
    fputs(rest, out);
    return status;
}
