#include "database/files/table_source.h"

#include "base/formats/c_text.h"
#include "base/text.h"
#include "database/configuration.h"
#include "database/devices.h"
#include "database/table.h"
#include "os/file.h"

#include <stdlib.h>

#define DECLARE_TEXT(name) extern const char sp_embedded_path_##name[];
#define TEXT(name) sp_embedded_path_##name,
SP_EACH_PATH(DECLARE_TEXT)
static const char *const path_texts[SP_PATH_KINDS] = {SP_EACH_PATH(TEXT)};

/* What the tables need of the runtime, as bit sets. */
typedef struct needs {
    unsigned precisions, paths, uses;
    sp_routine_set routines;
} needs;

static void write_counts(FILE *out, const uint32_t *counts, size_t length) {
    while (length > 1 && !counts[length - 1])
        length--;
    for (size_t i = 0; i < length; i++)
        fprintf(out, "%s%uU", i ? ", " : "{", counts[i]);
    fputs("}, ", out);
}

static void write_model(FILE *out, const sp_model *m) {
    fprintf(out, "\n    {%lluULL, %u, %d, %d, %.8eF, ", (unsigned long long)m->routines, m->variant,
            m->of_incumbent, m->spare, (double)m->margin);
    write_counts(out, m->least, SP_SIZES);
    write_counts(out, m->most, SP_SIZES);
    fprintf(out, "%.8eF, %.8eF,", (double)m->footprint, (double)m->volume);
    for (int term = 0; term < SP_TERMS; term++)
        fprintf(out, m->weights[term] > 0 ? "%s%.8eF" : "%s%.0f", term ? ", " : "\n     {",
                (double)m->weights[term]);
    fprintf(out, "}, %uU},", m->cores);
}

static void write_tiling(FILE *out, const sp_tiling *t) {
    fprintf(out, "{%d, %d, %d, %uU, %uU, %uU, %uU, %uU}", t->known, t->rotated, t->old, t->mwg,
            t->nwg, t->kwg, t->kreg, t->vwm);
}

/* A user's kernel can be longer than a string may be. */
static void write_source(FILE *out, const char *text, size_t table, size_t variant) {
    if (!text)
        return;
    fprintf(out, "static const unsigned char switchpoint_source_%zu_%zu[] = {", table, variant);
    for (size_t i = 0; text[i]; i++)
        fprintf(out, "%s%d,", i % 24 ? "" : "\n    ", (unsigned char)text[i]);
    fputs("0};\n", out);
}

/* A generated file has another prefix for the runtime's names; see cmake/Embed.cmake. */
static void write_arrays(FILE *out, const sp_dispatch_table *table, size_t number) {
    for (size_t i = 0; i < table->variant_count; i++)
        write_source(out, table->variants[i].source[0], number, i);
    fprintf(out, "static const switchpoint_rt_variant switchpoint_variants_%zu[] = {", number);
    for (const sp_variant *v = table->variants; v < table->variants + table->variant_count; v++) {
        fprintf(out, "\n    {&switchpoint_rt_%s_path, ", v->path->name);
        write_counts(out, v->values, SP_VALUES);
        fprintf(out, "\"%s\", %uU, %lluULL, ", v->kernels, v->threshold,
                (unsigned long long)v->default_for);
        write_tiling(out, &v->tiling);
        fprintf(out, ", %u, {%uU, {%uU, %uU}, %uU}, ", v->gemv_block, v->needs.group,
                v->needs.sides[0], v->needs.sides[1], v->needs.local_bytes);
        if (v->source[0])
            fprintf(out, "{(const char *)switchpoint_source_%zu_%td, NULL}, 0},", number,
                    v - table->variants);
        else
            fputs("{NULL, NULL}, 0},", out);
    }
    if (table->model_count)
        fprintf(out, "};\nstatic const switchpoint_rt_model switchpoint_models_%zu[] = {", number);
    for (size_t i = 0; i < table->model_count; i++)
        write_model(out, &table->models[i]);
    if (table->measured_count)
        fprintf(out, "};\nstatic const switchpoint_rt_measured switchpoint_measured_%zu[] = {",
                number);
    for (const sp_measured *m = table->measured; m < table->measured + table->measured_count; m++) {
        const sp_call_key *k = &m->key;
        fprintf(out,
                "\n    {{%u, %u, %u, %u, %u, %u, %u, %u, %u, %u, %u}, %u, %d, %d, %.8eF, %lluULL},",
                k->routine, k->m, k->n, k->k, k->batch, k->layout, k->transa, k->transb, k->side,
                k->uplo, k->diag, m->traits, m->variant, m->failed, (double)m->ms,
                (unsigned long long)m->tried);
    }
    if (table->wrong_count)
        fprintf(out, "};\nstatic const switchpoint_rt_wrong_shape switchpoint_wrong_%zu[] = {",
                number);
    for (const sp_wrong_shape *w = table->wrong; w < table->wrong + table->wrong_count; w++)
        fprintf(out, "\n    {%u, %u, %u, %d},", w->m, w->n, w->k, w->path);
    fputs("};\n", out);
}

static void write_reference(FILE *out, const char *array, size_t number, size_t count) {
    if (count)
        fprintf(out, "switchpoint_%s_%zu, %zu, ", array, number, count);
    else
        fputs("NULL, 0, ", out);
}

/* CLBlast as it was when the device was tuned. */
static sp_stock recorded_stock(const sp_db *db, const sp_target *s) {
    sp_target then = sp_target_recorded(db, &s->device, s->precision);
    sp_setup setup = {.stock_settings = *then.stock_settings};
    sp_text_copy(setup.clblast, sizeof setup.clblast, then.clblast);
    return sp_stock_of(&setup, then.stock_threshold, NULL);
}

static void write_entry(FILE *out, const sp_db *db, const sp_target *s, const sp_configuration *c,
                        size_t number) {
    const sp_dispatch_table *table = &c->policy.table;
    sp_device_key keys[SP_FALLBACKS];
    sp_fallback_keys(&s->device, keys);
    const char *names[] = {keys->type, keys->vendor, keys->architecture, keys->name};
    sp_stock stock = recorded_stock(db, s);
    fprintf(out, "    {%s, %u, ", sp_precision_names[s->precision],
            c->setup.overrides.count + c->tuned);
    for (size_t i = 0; i < SP_COUNT(names); i++) {
        sp_c_text_write(out, names[i]);
        fputs(", ", out);
    }
    fprintf(out, "{%uU, ", stock.threshold ? stock.threshold : c->policy.stock.threshold);
    write_tiling(out, &stock.tiling);
    fputs(", 0, {0, {0, 0}, 0}},\n     {", out);
    write_reference(out, "variants", number, table->variant_count);
    write_reference(out, "models", number, table->model_count);
    write_reference(out, "measured", number, table->measured_count);
    write_reference(out, "wrong", number, table->wrong_count);
    fprintf(out, "%uU, %uU, %uU, %uU, %lluULL, %lluULL, ", table->low, table->high, table->safe_low,
            table->safe_high, (unsigned long long)table->against_stock,
            (unsigned long long)table->on_stock);
    sp_c_text_write(out, table->driver);
    fputs("}},\n", out);
}

/* A path's text comes before the first table that points at it. */
static void write_paths(FILE *out, unsigned paths, needs *n) {
    for (int path = 0; path < SP_PATH_KINDS; path++)
        if ((paths & ~n->paths) >> path & 1)
            fputs(path_texts[path], out);
    n->paths |= paths;
}

/* The runtime calls CLBlast by itself for the routines that it compiles ahead, and for those that a
 * path makes its inner calls of. */
static unsigned note_needs(const sp_dispatch_table *table, needs *n) {
    unsigned paths = 0;
    for (size_t i = 0; i < table->variant_count; i++) {
        int uses = table->variants[i].path->uses;
        paths |= 1U << sp_path_number(table->variants[i].path);
        n->uses |= 1U << uses;
        n->routines |= uses == SP_GEMV ? SP_ROUTINE(SP_GEMV_ROUTINE) : 0;
    }
    for (size_t i = 0; i < table->measured_count; i++)
        n->routines |= SP_ROUTINE(table->measured[i].key.routine);
    return paths;
}

/* A table is resolved as in a running program, but with the wrong results of every driver. */
static sp_status write_all(FILE *out, FILE *entries, const sp_db *db, const sp_listener *listener,
                           sp_error *error) {
    size_t count;
    needs n = {.routines = SP_ROUTINE(SP_GEMM)};
    /* A header makes tables of these for the devices that have none. */
    write_paths(out, 1U << SP_DIRECT | 1U << SP_INDIRECT | 1U << SP_BY_THRESHOLD, &n);
    sp_device_precision *list = sp_db_list_devices(db, &count);
    sp_status status = list ? SP_OK : sp_fail_memory(error);
    for (size_t i = 0; i < count && status == SP_OK; i++) {
        sp_target target = {sp_device_key_of(&list[i].device), list[i].precision,
                            .stock_settings = &sp_no_settings};
        sp_configuration c;
        status = sp_db_resolve(db, &target, listener, &c, error);
        if (status == SP_OK) {
            write_paths(out, note_needs(&c.policy.table, &n), &n);
            write_arrays(out, &c.policy.table, i);
            write_entry(entries, db, &target, &c, i);
        }
        sp_configuration_free(&c);
        n.precisions |= 1U << target.precision;
    }
    free(list);
    fprintf(out,
            "#define SWITCHPOINT_RT_TUNED_PRECISIONS %u\n#define SWITCHPOINT_RT_TUNED_ROUTINES "
            "%lluULL\n"
            "#define SWITCHPOINT_RT_TUNED_USES %u\n",
            n.precisions, (unsigned long long)n.routines, n.uses);
    return status;
}

sp_status sp_tables_write_c(FILE *out, const sp_db *db, const sp_listener *listener,
                            sp_error *error) {
    sp_os_memory memory;
    FILE *entries = sp_os_memory_open(&memory);
    sp_status status =
        entries ? write_all(out, entries, db, listener, error) : sp_fail_memory(error);
    char *text = sp_os_memory_close(&memory);
    if (status == SP_OK && !text)
        status = sp_fail_memory(error);
    if (status == SP_OK)
        fprintf(
            out,
            "\nstatic const switchpoint_table switchpoint_tables[] = {\n%s"
            "    {0, 0, NULL, NULL, NULL, NULL, {0, {0, 0, 0, 0, 0, 0, 0, 0}, 0, {0, {0, 0}, 0}}, "
            "{NULL, 0, NULL, 0, NULL, 0, NULL, 0, 0, 0, 0, 0, 0, 0, NULL}}};\n",
            text);
    free(text);
    return status;
}
