#include "formats/header.h"

#include "base/embedded.h"
#include "db/configuration.h"
#include "db/lookup.h"
#include "formats/c_text.h"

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

static sp_status write_shapes(writer *w, const sp_section *section, sp_error *error) {
    sp_situation situation = sp_situation_recorded(w->db, &section->device, section->precision);
    sp_configuration c;
    sp_status status = sp_db_resolve(w->db, &situation, NULL, &c, error);
    for (size_t i = 0; status == SP_OK && i < c.policy.index.count; i++) {
        const sp_problem *problem = &c.policy.choices[i].problem;
        sp_route route = sp_policy_route(&c.policy, problem);
        fprintf(w->parts[SHAPES], "    {%zu, ", w->rows);
        write_call(w->parts[SHAPES], problem);
        fprintf(w->parts[SHAPES], ", %d},\n", sp_route_best_path(&route, problem) == SP_DIRECT);
    }
    sp_configuration_free(&c);
    return status;
}

/* The latest come first, and the header's look-up takes the first that fits. */
static void write_hosts(writer *w, const sp_section *chosen) {
    for (const sp_section *s = chosen; s; s = sp_db_next_alike(w->db, chosen, s)) {
        for (size_t i = 0; i < s->own.host_count; i++) {
            const sp_host_limit *host = &s->own.hosts[i];
            fprintf(w->parts[HOSTS], "    {%zu, ", w->rows);
            write_call(w->parts[HOSTS], &host->problem);
            fprintf(w->parts[HOSTS], ", %u, %u},\n", host->device_from[0], host->device_from[1]);
        }
    }
}

static sp_status write_table(writer *w, const sp_table *table, sp_error *error) {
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
        if (!row->section || !*row->section->own.saved || !sp_section_is_switch(row->section))
            continue;
        SP_TRY(write_shapes(w, row->section, error));
        write_hosts(w, row->section);
    }
    w->tables++;
    return SP_OK;
}

sp_status sp_header_write(FILE *out, sp_db *db, const sp_listener *listener, sp_error *error) {
    SP_TRY(sp_db_keep_sound(db, listener, error));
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
            status = write_table(&w, &table, error);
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
