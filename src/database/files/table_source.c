#include "database/files/table_source.h"

#include "base/formats/c_text.h"
#include "base/text.h"
#include "database/configuration.h"
#include "database/devices.h"
#include "database/table.h"
#include "os/file.h"

#include <stdlib.h>

static void write_tiles(FILE *out, const switchpoint_tiles *t) {
    fprintf(out, "{%lu, %lu, %lu, %lu, %lu, {%lu, %lu, %lu}}", t->m, t->n, t->k, t->rotated,
            t->direct, t->gemv_block[0], t->gemv_block[1], t->gemv_block[2]);
}

static void write_weights(FILE *out, const double weights[SWITCHPOINT_TERMS]) {
    for (int term = 0; term < SWITCHPOINT_TERMS; term++)
        fprintf(out, "%s%.17g", term ? ", " : "\n        {", weights[term]);
    fputs("},", out);
}

static void write_surface(FILE *out, const switchpoint_surface *s) {
    fputc('{', out);
    write_tiles(out, &s->tiles);
    fputs(", {", out);
    for (int path = 0; path < SWITCHPOINT_PATHS; path++)
        write_weights(out, s->weights[path]);
    fprintf(out, "},\n        %.17g, %.17g, %lu, %lu, %lu, %lu}", s->margin, s->gemv_margin,
            s->gemv_up_to, s->untuned, s->low, s->high);
}

static void write_tiling(FILE *out, const sp_tiling *t) {
    fprintf(out, "{%d, %d, %d, %uU, %uU, %uU, %uU, %uU}", t->known, t->rotated, t->old, t->mwg,
            t->nwg, t->kwg, t->kreg, t->vwm);
}

/* A generated file has another prefix for the runtime's names; see cmake/Embed.cmake. */
static void write_arrays(FILE *out, const sp_dispatch_table *table, size_t number) {
    for (size_t i = 0; i < table->variant_count; i++) {
        const switchpoint_model *model = table->variants[i].model;
        if (!model)
            continue;
        fprintf(out, "static const switchpoint_model switchpoint_model_%zu_%zu = {", number, i);
        write_tiles(out, &model->tiles);
        fputc(',', out);
        write_weights(out, model->weights);
        fprintf(out, " %d};\n", model->is_stock);
    }
    fprintf(out, "static const switchpoint_rt_variant switchpoint_variants_%zu[] = {", number);
    for (const sp_variant *v = table->variants; v < table->variants + table->variant_count; v++) {
        fprintf(out, "\n    {\"%s\", %d, %d, ", v->name, v->group, v->path);
        write_tiling(out, &v->tiling);
        fprintf(out, ", \"%s\", %u, {%uU, {%uU, %uU}, %uU}, ", v->parameters, v->gemv_block,
                v->needs.group, v->needs.sides[0], v->needs.sides[1], v->needs.local_bytes);
        fprintf(out, v->model ? "&switchpoint_model_%zu_%zu}," : "NULL},", number,
                (size_t)(v - table->variants));
    }
    if (table->measured_count)
        fprintf(out, "};\nstatic const switchpoint_rt_measured switchpoint_measured_%zu[] = {",
                number);
    for (const sp_measured *m = table->measured; m < table->measured + table->measured_count; m++) {
        const sp_call_key *k = &m->key;
        fprintf(
            out, "\n    {{%u, %u, %u, %u, %u, %u, %u, %u, %u, %u, %u}, %u, %d, %d, %d, %d, %u},",
            k->routine, k->m, k->n, k->k, k->batch, k->layout, k->transa, k->transb, k->side,
            k->uplo, k->diag, m->traits, m->path, m->failed, m->gemv, m->mirrored, m->alternative);
    }
    if (table->wrong_count)
        fprintf(out, "};\nstatic const switchpoint_rt_wrong_shape switchpoint_wrong_%zu[] = {",
                number);
    for (const sp_wrong_shape *w = table->wrong; w < table->wrong + table->wrong_count; w++)
        fprintf(out, "\n    {%u, %u, %u, %d},", w->m, w->n, w->k, w->path);
    fputs("};\n", out);
    if (!table->surface)
        return;
    fprintf(out, "static const switchpoint_surface switchpoint_surface_%zu =\n    ", number);
    write_surface(out, table->surface);
    fputs(";\n", out);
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
    sp_setup setup = {.library = *then.library};
    sp_text_copy(setup.clblast, sizeof setup.clblast, then.clblast);
    return sp_stock_of(&setup, then.library_threshold, NULL);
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
    fprintf(out, "{%uU, ", stock.threshold);
    write_tiling(out, &stock.tiling);
    fputs(", 0, {0, {0, 0}, 0}},\n     {", out);
    write_reference(out, "variants", number, table->variant_count);
    write_reference(out, "measured", number, table->measured_count);
    write_reference(out, "wrong", number, table->wrong_count);
    fprintf(out, table->surface ? "&switchpoint_surface_%zu" : "NULL", number);
    fprintf(out, ", %uU, %uU, %lluULL, ", table->low, table->high,
            (unsigned long long)table->on_stock);
    sp_c_text_write(out, table->driver);
    fputs("}},\n", out);
}

/* A table is resolved as in a running program, but with the wrong results of every driver. */
static sp_status write_all(FILE *out, FILE *entries, const sp_db *db, const sp_listener *listener,
                           sp_error *error) {
    size_t count;
    unsigned precisions = 0;
    sp_device_precision *list = sp_db_list_devices(db, &count);
    sp_status status = list ? SP_OK : sp_fail_memory(error);
    for (size_t i = 0; i < count && status == SP_OK; i++) {
        sp_target target = {sp_device_key_of(&list[i].device), list[i].precision,
                            .library = &sp_no_settings};
        sp_configuration c;
        status = sp_db_resolve(db, &target, listener, &c, error);
        if (status == SP_OK) {
            write_arrays(out, &c.policy.table, i);
            write_entry(entries, db, &target, &c, i);
        }
        sp_configuration_free(&c);
        precisions |= 1U << target.precision;
    }
    free(list);
    fprintf(out, "#define SWITCHPOINT_RT_TUNED_PRECISIONS %u\n", precisions);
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
            "{NULL, 0, NULL, 0, NULL, 0, NULL, 0, 0, 0, NULL}}};\n",
            text);
    free(text);
    return status;
}
