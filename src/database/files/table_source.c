#include "database/files/table_source.h"

#include "base/formats/c_text.h"
#include "base/text.h"
#include "database/configuration.h"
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
        fprintf(out, ", \"%s\", %u, ", v->parameters, v->gemv_block);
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

/* A device and a precision. */
typedef struct subject {
    sp_device_key device;
    uint32_t precision;
} subject;

/* CLBlast as it was when the device was tuned. */
static sp_stock recorded_stock(const sp_db *db, const subject *s) {
    const sp_provenance *then = sp_db_provenance(db, &s->device, s->precision);
    sp_setup setup = {.library = then ? then->library : sp_no_settings};
    const sp_parameters *threshold = sp_settings_find(&setup.library, SP_SWITCH_KERNEL);
    sp_text_copy(setup.clblast, sizeof setup.clblast, then ? then->facts[SP_FACT_CLBLAST] : "");
    return sp_stock_of(&setup, threshold ? threshold->values[0] : 0, 0);
}

static void write_entry(FILE *out, const sp_db *db, const subject *s, const sp_configuration *c,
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
    fputs(", 0},\n     {", out);
    write_reference(out, "variants", number, table->variant_count);
    write_reference(out, "measured", number, table->measured_count);
    write_reference(out, "wrong", number, table->wrong_count);
    fprintf(out, table->surface ? "&switchpoint_surface_%zu" : "NULL", number);
    fprintf(out, ", %uU, %uU, %lluULL}},\n", table->low, table->high,
            (unsigned long long)table->on_stock);
}

static int compare_subjects(const void *first, const void *second) {
    const subject *a = first, *b = second;
    int order = sp_device_key_compare(&a->device, &b->device);
    return order ? order : (int)a->precision - (int)b->precision;
}

/* A table is resolved as in a running program, but with the wrong results of every driver. */
static sp_status write_all(FILE *out, FILE *entries, const sp_db *db, subject *subjects,
                           const sp_listener *listener, sp_error *error) {
    size_t count = 0, number = 0;
    unsigned precisions = 0;
    for (size_t i = 0; i < db->count; i++)
        subjects[count++] = (subject){db->sections[i].device, db->sections[i].precision};
    for (const sp_failure *f = db->failures.items; count < db->count + db->failures.count; f++)
        subjects[count++] = (subject){sp_device_key_of(&f->device), f->problem.precision};
    qsort(subjects, count, sizeof *subjects, compare_subjects);
    sp_status status = SP_OK;
    for (const subject *s = subjects; s < subjects + count && status == SP_OK; s++) {
        if (s > subjects && compare_subjects(s - 1, s) == 0)
            continue;
        sp_target target = {s->device, s->precision, .library = &sp_no_settings};
        sp_configuration c;
        status = sp_db_resolve(db, &target, listener, &c, error);
        if (status == SP_OK) {
            write_arrays(out, &c.policy.table, number);
            write_entry(entries, db, s, &c, number++);
        }
        sp_configuration_free(&c);
        precisions |= 1U << s->precision;
    }
    fprintf(out, "#define SWITCHPOINT_RT_TUNED_PRECISIONS %u\n", precisions);
    return status;
}

sp_status sp_tables_write_c(FILE *out, const sp_db *db, const sp_listener *listener,
                            sp_error *error) {
    sp_os_memory memory;
    FILE *entries = sp_os_memory_open(&memory);
    subject *subjects = calloc(db->count + db->failures.count + 1, sizeof *subjects);
    sp_status status = entries && subjects ? write_all(out, entries, db, subjects, listener, error)
                                           : sp_fail_memory(error);
    char *text = sp_os_memory_close(&memory);
    if (status == SP_OK && !text)
        status = sp_fail_memory(error);
    if (status == SP_OK)
        fprintf(out,
                "\nstatic const switchpoint_table switchpoint_tables[] = {\n%s"
                "    {0, 0, NULL, NULL, NULL, NULL, {0, {0, 0, 0, 0, 0, 0, 0, 0}, 0}, "
                "{NULL, 0, NULL, 0, NULL, 0, NULL, 0, 0, 0}}};\n",
                text);
    free(text);
    free(subjects);
    return status;
}
