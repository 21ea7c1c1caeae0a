#include "report/report.h"

#include "base/embedded.h"
#include "base/formats/json.h"
#include "base/text.h"
#include "clblast/identity.h"
#include "database/configuration.h"
#include "database/files/surface_json.h"
#include "database/files/variants_json.h"
#include "database/lookup.h"
#include "report/charts.h"
#include "report/maps.h"
#include "report/markup.h"
#include "report/summary.h"
#include "report/tables.h"

#include <stdlib.h>
#include <string.h>

enum { CELL = 256 };

static bool is_kind(const cJSON *result, const char *kind) {
    return strcmp(sp_json_text(result, "kind"), kind) == 0;
}

static const cJSON *results_of(const cJSON *run) {
    return sp_json_get(sp_json_get(run, "result"), "results");
}

static void write_maps(const sp_page *page, const cJSON *result) {
    static const uint32_t depths[] = {16, 256, 4096};
    double joint = sp_json_number(result, "joint_value"),
           value = joint > 0 ? joint : sp_json_number(result, "value");
    static const sp_setup stock = {0};
    const cJSON *json = sp_json_get(result, "surface");
    int precision = sp_words_find(sp_precision_names, sp_json_text(result, "precision"));
    sp_policy policy = {.precision = precision < 0 ? SP_SINGLE : (uint32_t)precision};
    sp_surface surface;
    sp_variants variants = {0};
    if (!(value >= 0 && value <= SP_THRESHOLD_MAX) ||
        sp_surface_read(json, &surface, NULL) != SP_OK)
        return;
    policy.threshold = (uint32_t)value;
    policy.stock.threshold = surface.of_stock;
    bool compiled = sp_variants_read(sp_json_get(json, "variants"), policy.precision, &variants,
                                     NULL) == SP_OK &&
                    sp_variants_add_defaults(&policy.variants, &stock, policy.precision,
                                             SP_STOCK_THRESHOLD, NULL) == SP_OK &&
                    sp_policy_add(&policy, &(sp_findings){&variants, .surface = &surface}, &stock,
                                  NULL, NULL) == SP_OK &&
                    sp_policy_compile(&policy, (sp_bounds){policy.threshold, policy.threshold},
                                      &stock, NULL, NULL) == SP_OK;
    sp_variants_free(&variants);
    sp_page_block(page, 0,
                  "The switch surface: the path of a row-major GEMM without transposes, as it is "
                  "predicted from %u timed shapes.",
                  surface.shapes);
    fputs("<div class=\"charts\">\n", page->out);
    for (size_t i = 0; i < SP_COUNT(depths) && compiled; i++)
        sp_map_draw(page->out, &policy, depths[i]);
    sp_policy_free(&policy);
    fputs("</div>\n", page->out);
}

static void write_charts(const sp_page *page, const cJSON *result) {
    fputs("<div class=\"charts\">\n", page->out);
    sp_chart_speed(page->out, result, NULL);
    sp_chart_ratio(page->out, result);
    sp_chart_score(page->out, result);
    fputs("</div>\n", page->out);
    write_maps(page, result);
}

static void write_provenance(const sp_page *page, const cJSON *run, const cJSON *result) {
    const cJSON *provenance = sp_json_get(run, "provenance"), *item;
    const char *parameters = sp_json_text(result, "kernel_parameters"),
               *finished = sp_json_text(run, "finished");
    char name[CELL];
    sp_text_format(name, CELL, "run %.0f", sp_json_number(run, "id"));
    sp_page_table(page, "Provenance", (const char *[]){name, sp_json_text(run, "request"), NULL});
    sp_page_row(page, (const char *[]){"measured", *finished ? finished : "incomplete"}, 2);
    sp_page_row(
        page, (const char *[]){"kernel_parameters", *parameters ? parameters : "CLBlast's own"}, 2);
    cJSON_ArrayForEach(item, provenance) {
        if (cJSON_IsString(item) && item->string && *item->valuestring &&
            strcmp(item->string, "kernel_parameters") != 0)
            sp_page_row(page, (const char *[]){item->string, item->valuestring}, 2);
    }
    sp_page_table_end(page, true);
}

static void write_result(const sp_page *page, const cJSON *run, const cJSON *result, bool applies) {
    char title[CELL];
    if (is_kind(result, "workload"))
        sp_text_format(title, CELL, "workload, precision %s", sp_json_text(result, "precision"));
    else
        sp_text_copy(title, CELL, sp_json_text(result, "label"));
    if (sp_json_number(result, "value") > 0)
        sp_text_append(title, CELL, ": %s = %.0f", is_kind(result, "trsv") ? "block size" : "T",
                       sp_json_number(result, "value"));
    if (sp_json_number(result, "previous") > 0)
        sp_text_append(title, CELL, ", previously %.0f", sp_json_number(result, "previous"));
    sp_page_block(page, 3, "%s%s", title, sp_json_true(result, "complete") ? "" : " (incomplete)");
    if (!applies && !is_kind(result, "trsv") && sp_json_number(result, "value") > 0)
        sp_page_block(page, 0, "This T is not the one in force on the device.");
    if (sp_json_get(result, "joint_value"))
        sp_page_block(page, 0, "The joint T of its run is %.0f, by which it loses %.1f%%.",
                      sp_json_number(result, "joint_value"),
                      100 * sp_json_number(result, "joint_loss"));
    if (page->markup == SP_HTML && is_kind(result, "sweep"))
        write_charts(page, result);
    sp_tables_write(page, result);
    const cJSON *notes = sp_json_get(result, "notes"), *note;
    cJSON_ArrayForEach(note, notes) if (cJSON_IsString(note))
        sp_page_block(page, 0, "%s", note->valuestring);
    write_provenance(page, run, result);
}

/* Marks the name as seen, and says whether it was new. */
static bool first_time(cJSON *seen, const char *kind, const char *name) {
    char key[4 * CELL];
    sp_text_format(key, sizeof key, "%s %s", kind, name);
    return !cJSON_GetObjectItemCaseSensitive(seen, key) && cJSON_AddNullToObject(seen, key);
}

/* cJSON links an array's first item back to its last. */
static const cJSON *before(const cJSON *array, const cJSON *item) {
    return !array->child || item == array->child ? NULL : (item ? item : array->child)->prev;
}

static bool is_latest_of_device(const cJSON *run) {
    for (const cJSON *later = run->next; later; later = later->next)
        if (results_of(later) &&
            sp_identity_text_same(sp_json_text(later, "device"), sp_json_text(run, "device")))
            return false;
    return true;
}

static void write_device(const sp_page *page, const cJSON *runs, const char *device,
                         const sp_db *db, const bool *in_force) {
    cJSON *seen = cJSON_CreateObject();
    sp_page_block(page, 2, "%s", device);
    for (const cJSON *run = NULL; (run = before(runs, run));) {
        const cJSON *results = sp_identity_text_same(sp_json_text(run, "device"), device)
                                   ? results_of(run)
                                   : NULL,
                    *result;
        cJSON_ArrayForEach(result, results) {
            if (!sp_json_get(result, "step") &&
                first_time(seen, sp_json_text(result, "kind"), sp_json_text(result, "label")))
                write_result(page, run, result, sp_summary_applies(db, in_force, run, result));
        }
    }
    cJSON_Delete(seen);
}

static void write_database(const sp_page *page, const sp_db *db) {
    sp_page_block(page, 2, "In the database");
    sp_page_table(page, NULL,
                  (const char *[]){"device", "kernel", "precision", "parameters", "saved", NULL});
    for (size_t next = 0; next < db->count;) {
        sp_table table;
        if (sp_table_build(db, &next, NULL, &table, NULL) != SP_OK)
            continue;
        for (const sp_row *row = table.rows; row < table.rows + table.count; row++) {
            if (!row->section)
                continue;
            char text[SP_PARAMETERS_TEXT], date[CELL], name[SP_IDENTITY_TEXT];
            const sp_device_key *device = &row->section->device;
            sp_text_copy(name, sizeof name, device->name);
            if (sp_is_adreno(device->vendor, device->type) && *device->architecture)
                sp_text_append(name, sizeof name, " (%s)", device->architecture);
            sp_parameters parameters = sp_table_parameters(&table, row);
            sp_parameters_format(&parameters, text);
            sp_text_format(date, CELL, "%.10s",
                           *sp_section_date(row->section) ? sp_section_date(row->section)
                                                          : "imported");
            sp_page_row(page,
                        (const char *[]){name, parameters.kernel,
                                         sp_precision_names[table.precision], text, date},
                        5);
        }
        sp_table_free(&table);
    }
    sp_page_table_end(page, false);
}

/* Shows only the latest comparison of each device. */
static void write_comparisons(const sp_page *page, const cJSON *runs) {
    cJSON *seen = cJSON_CreateObject();
    for (const cJSON *run = NULL; (run = before(runs, run));) {
        const cJSON *compared = sp_json_get(sp_json_get(run, "result"), "compared");
        if (!compared || !first_time(seen, "", sp_json_text(run, "device")))
            continue;
        sp_page_block(page, 2, "Comparison of %s with %s",
                      sp_json_text(sp_json_get(compared, "new"), "source"),
                      sp_json_text(sp_json_get(compared, "old"), "source"));
        sp_tables_comparison(page, compared);
    }
    cJSON_Delete(seen);
}

sp_status sp_report_write(FILE *out, sp_markup markup, const cJSON *runs, const sp_db *db,
                          sp_error *error) {
    const sp_page page = {out, markup, NULL};
    if (markup == SP_HTML)
        fprintf(out,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta "
                "name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<title>switchpoint report</title>\n<style>\n%s</style>\n</head>\n<body>\n",
                sp_embedded_report_style);
    sp_page_block(&page, 1, "switchpoint report");
    bool *in_force = sp_db_in_force(db);
    if (!in_force)
        return sp_fail_memory(error);
    sp_summary_routines(&page, runs);
    sp_summary_in_force(&page, db, in_force);
    sp_page_block(&page, 0,
                  "T is the switch point: CLBlast takes its direct path while m·n·k is below T³, "
                  "and its indirect path from there on. Under 'switchpoint run', a switch surface "
                  "chooses by the whole shape.");
    sp_summary_gains(&page, runs);
    write_comparisons(&page, runs);
    for (const cJSON *run = NULL; (run = before(runs, run));)
        if (results_of(run) && is_latest_of_device(run))
            write_device(&page, runs, sp_json_text(run, "device"), db, in_force);
    free(in_force);
    if (db->count)
        write_database(&page, db);
    if (markup == SP_HTML)
        fputs("</body>\n</html>\n", out);
    return SP_OK;
}

sp_status sp_report_svg(FILE *out, const cJSON *runs, sp_error *error) {
    for (const cJSON *run = NULL; (run = before(runs, run));) {
        const cJSON *results = results_of(run), *result;
        cJSON_ArrayForEach(result, results) {
            if (!is_kind(result, "sweep"))
                continue;
            sp_chart_speed(out, result,
                           sp_json_text(sp_json_get(sp_json_get(run, "result"), "device"), "name"));
            return SP_OK;
        }
    }
    return sp_fail(error, SP_BAD_INPUT,
                   "the store has no sweep to chart; run 'switchpoint tune' first");
}
