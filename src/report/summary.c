#include "report/summary.h"

#include "base/formats/json.h"
#include "base/text.h"
#include "database/extents.h"
#include "database/profile.h"
#include "report/charts.h"
#include "report/gains.h"
#include "report/routines.h"

#include <string.h>

enum { CELL = 256 };

static bool same_place(const sp_section *a, const sp_section *b) {
    return a->precision == b->precision && sp_device_key_compare(&a->device, &b->device) == 0;
}

/* Writes nothing unless `first` is the first section in force of its device and precision. */
static void write_in_force(const sp_page *page, const sp_db *db, const bool *in_force,
                           size_t first) {
    char threshold[CELL] = "CLBlast's own", kernels[CELL] = "";
    const sp_section *leader = &db->sections[first];
    const char *date = "";
    for (size_t i = 0; i < db->count; i++) {
        const sp_section *section = &db->sections[i];
        if (!in_force[i] || !same_place(section, leader))
            continue;
        if (i < first)
            return;
        sp_parameters choice = sp_section_choice(section);
        if (sp_section_is_switch(section) || sp_section_is_single_size(section))
            sp_text_format(threshold, CELL, "%u%s", choice.values[0],
                           section->extras.surface ? ", and a path for each shape" : "");
        else
            sp_text_append(kernels, CELL, "%s%s", *kernels ? ", " : "", choice.kernel);
        date = strcmp(sp_section_date(section), date) > 0 ? sp_section_date(section) : date;
    }
    char day[CELL];
    sp_text_format(day, CELL, "%.10s", *date ? date : "imported");
    sp_page_row(page,
                (const char *[]){leader->device.name, sp_precision_names[leader->precision],
                                 threshold, *kernels ? kernels : "none", day},
                5);
}

void sp_summary_in_force(const sp_page *page, const sp_db *db, const bool *in_force) {
    sp_page_block(page, 2, "In force");
    sp_page_block(page, 0,
                  db->count || db->profiles
                      ? "This is what a program gets under 'switchpoint run'."
                      : "The database is empty, so programs get stock CLBlast.");
    if (db->count) {
        sp_page_table(page, NULL,
                      (const char *[]){"device", "precision", "T", "tuned kernels", "saved", NULL});
        for (size_t i = 0; i < db->count; i++)
            if (in_force[i])
                write_in_force(page, db, in_force, i);
        sp_page_table_end(page, false);
    }
    for (const sp_profile *profile = db->profiles; profile; profile = profile->next)
        sp_page_block(page, 0, "The profile %s takes precedence for %s.", profile->name,
                      *profile->program ? profile->program : "a program that names it");
}

static double value_of(const cJSON *result) {
    return sp_json_number(result, sp_json_get(result, "joint_value") ? "joint_value" : "value");
}

static const char *device_of(const cJSON *run) {
    return sp_json_text(sp_json_get(sp_json_get(run, "result"), "device"), "name");
}

bool sp_summary_applies(const sp_db *db, const bool *in_force, const cJSON *run,
                        const cJSON *result) {
    for (size_t i = 0; i < db->count; i++) {
        const sp_section *section = &db->sections[i];
        if (in_force[i] && sp_section_is_switch(section) &&
            !strcmp(section->device.name, device_of(run)) &&
            !strcmp(sp_precision_names[section->precision], sp_json_text(result, "precision")) &&
            sp_section_choice(section).values[0] == value_of(result))
            return true;
    }
    return false;
}

/* The latest sweep of the same calls on the same device: without tuned kernels if `stock`. */
static const cJSON *latest_sweep(const cJSON *runs, const cJSON *own, const cJSON *like,
                                 bool stock) {
    const cJSON *run, *result, *found = NULL;
    cJSON_ArrayForEach(run, runs) {
        const cJSON *results = sp_json_get(sp_json_get(run, "result"), "results");
        cJSON_ArrayForEach(result, results) {
            if (sp_json_get(result, "sizes") && value_of(result) > 0 &&
                !strcmp(sp_json_text(run, "device"), sp_json_text(own, "device")) &&
                !strcmp(sp_json_text(result, "label"), sp_json_text(like, "label")) &&
                !(stock && *sp_json_text(result, "kernel_parameters")))
                found = result;
        }
    }
    return found;
}

static void write_curves(const sp_page *page, const cJSON *runs) {
    const cJSON *run, *result;
    fputs("<div class=\"charts\">\n", page->out);
    cJSON_ArrayForEach(run, runs) {
        const cJSON *results = sp_json_get(sp_json_get(run, "result"), "results");
        cJSON_ArrayForEach(result, results) {
            if (latest_sweep(runs, run, result, false) != result)
                continue;
            const cJSON *stock = latest_sweep(runs, run, result, true);
            /* A sweep with tuned kernels says nothing of stock CLBlast. */
            if (stock)
                sp_chart_gain(page->out, stock, result, value_of(result));
        }
    }
    fputs("</div>\n", page->out);
}

static const char *profile_of(const cJSON *run) {
    return sp_json_text(sp_json_get(sp_json_get(run, "result"), "profile"), "name");
}

/* Returns NULL unless the run saved a result that has a table. */
static const cJSON *rows_of(const cJSON *run) {
    const cJSON *result = sp_json_get(run, "result");
    return sp_json_true(result, "saved") ? sp_json_get(result, "routines") : NULL;
}

static bool is_same_subject(const cJSON *a, const cJSON *b) {
    return rows_of(a) && rows_of(b) && strcmp(profile_of(a), profile_of(b)) == 0 &&
           strcmp(sp_json_text(a, "device"), sp_json_text(b, "device")) == 0;
}

/* Each routine has the row of the latest run that timed it. */
static void write_routines(const sp_page *page, const cJSON *runs, const cJSON *latest) {
    cJSON *rows = cJSON_CreateArray();
    const cJSON *run, *row;
    bool of_program = *profile_of(latest);
    cJSON_ArrayForEach(run, runs) {
        const cJSON *own = is_same_subject(run, latest) ? rows_of(run) : NULL;
        cJSON_ArrayForEach(row, own) {
            cJSON *older = sp_routines_find(rows, row);
            if (older)
                cJSON_ReplaceItemViaPointer(rows, older, cJSON_Duplicate(row, true));
            else if (cJSON_IsObject(row))
                cJSON_AddItemToArray(rows, cJSON_Duplicate(row, true));
        }
    }
    sp_routines_finish(rows, of_program);
    sp_page_block(page, 2, "Speed of %s%s%s", profile_of(latest), of_program ? " on " : "",
                  device_of(latest));
    sp_page_block(page, 0,
                  "Each time is the total of %s: on stock CLBlast, under 'switchpoint run', and "
                  "on the host's BLAS.",
                  of_program ? "the program's calls"
                             : "some calls that the tuning did not learn from");
    sp_routines_write(page, rows);
    if (page->markup == SP_HTML) {
        fputs("<div class=\"charts\">\n", page->out);
        sp_routines_chart(page->out, rows);
        fputs("</div>\n", page->out);
    }
    cJSON_Delete(rows);
}

void sp_summary_routines(const sp_page *page, const cJSON *runs) {
    const cJSON *run;
    cJSON_ArrayForEach(run, runs) {
        bool is_latest = rows_of(run) != NULL;
        for (const cJSON *later = run->next; later; later = later->next)
            is_latest &= !is_same_subject(run, later);
        if (is_latest)
            write_routines(page, runs, run);
    }
}

static bool is_same_gain(const cJSON *a, const cJSON *b) {
    static const char *const keys[] = {"label", "over", "device"};
    for (size_t i = 0; i < SP_COUNT(keys); i++)
        if (strcmp(sp_json_text(a, keys[i]), sp_json_text(b, keys[i])) != 0)
            return false;
    return true;
}

static void write_gain(const sp_page *page, const cJSON *gains, const cJSON *gain) {
    for (const cJSON *newer = gains->child; newer != gain; newer = newer->next)
        if (is_same_gain(gain, newer))
            return;
    char speedup[CELL], run[CELL];
    sp_text_format(speedup, CELL, "%.2f×", sp_json_number(gain, "speedup"));
    sp_text_format(run, CELL, "%.0f, on %s", sp_json_number(gain, "run"),
                   sp_json_text(gain, "device"));
    sp_page_row(
        page,
        (const char *[]){sp_json_text(gain, "label"), speedup, sp_json_text(gain, "over"), run}, 4);
}

void sp_summary_gains(const sp_page *page, const cJSON *runs) {
    cJSON *gains = cJSON_CreateArray(), *gain;
    for (int i = cJSON_GetArraySize(runs); i-- > 0;) {
        const cJSON *run = cJSON_GetArrayItem(runs, i);
        int known = cJSON_GetArraySize(gains);
        sp_gains_json(sp_json_get(run, "result"), gains);
        for (gain = cJSON_GetArrayItem(gains, known); gain; gain = gain->next) {
            cJSON_AddStringToObject(gain, "device", device_of(run));
            cJSON_AddNumberToObject(gain, "run", sp_json_number(run, "id"));
        }
    }
    if (cJSON_GetArraySize(gains)) {
        sp_page_block(page, 2, "Gain over stock CLBlast");
        sp_page_table(page, NULL, (const char *[]){"routine", "speed-up", "over", "run", NULL});
        cJSON_ArrayForEach(gain, gains) write_gain(page, gains, gain);
        sp_page_table_end(page, false);
        if (page->markup == SP_HTML)
            write_curves(page, runs);
    }
    cJSON_Delete(gains);
}
