/* `db header` and `db export`. */
#include "base/formats/json.h"
#include "base/text.h"
#include "clblast/files/tree_export.h"
#include "clblast/files/tree_runtime.h"
#include "cli/db/db.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "database/configuration.h"
#include "database/devices.h"
#include "database/files/db_file.h"
#include "database/files/header.h"
#include "database/files/kernel_tuner.h"
#include "database/profile.h"
#include "database/shapes.h"
#include "database/submission.h"

#include <string.h>

/* A result without any of the profiles would be empty, and look like a success. */
static sp_status read_results(const arguments *args, sp_db *db, sp_error *error) {
    SP_TRY(db_read(args, db, error));
    if (db->count || !db->profiles)
        return SP_OK;
    char names[600] = "";
    sp_db_list_profiles(db, names, sizeof names);
    sp_db_free(db);
    return sp_fail(error, SP_BAD_INPUT,
                   "the database has only profiles; choose one with --profile: %s", names);
}

void db_warn_of_strides(void) {
    sp_note(
        &terminal,
        "warning: a row applies to every call. With a lower T or smaller tiles than CLBlast's own, "
        "more calls meet a fault of CLBlast: %s. 'switchpoint db export --clblast TREE' without "
        "--rows-only is safe, and so is switchpoint_apply in 'switchpoint db header'",
        sp_fault_texts[SP_FAULT_STRIDES]);
}

sp_status command_db_header(const arguments *args, sp_error *error) {
    sp_db db;
    sp_output output;
    SP_TRY(read_results(args, &db, error));
    sp_status status = output_open(args, &output, args->values[OPT_OUT_FILE], error);
    if (status == SP_OK)
        status =
            output_close(&output, sp_header_write(output.stream, &db, &terminal, error), error);
    if (status == SP_OK && sp_db_exposes_strides(&db))
        sp_note(&terminal,
                "apply it with switchpoint_apply: a T or Xgemm row from its look-ups, if you "
                "override it yourself, can make more strided batched GEMMs wrong");
    sp_db_free(&db);
    return status;
}

/* A new file's lines would bury the other changes. */
static void print_changes(const cJSON *files, bool dry_run) {
    const cJSON *file, *change;
    if (!cJSON_GetArraySize(files))
        puts("The tree already has these values; nothing to change.");
    cJSON_ArrayForEach(file, files) {
        const cJSON *changes = sp_json_get(file, "changes");
        bool added = sp_json_true(file, "added");
        printf("%s %s (%d lines)\n",
               added     ? dry_run ? "Would add" : "Added"
               : dry_run ? "Would change"
                         : "Changed",
               sp_json_text(file, "file"), cJSON_GetArraySize(changes));
        if (added || !dry_run)
            continue;
        cJSON_ArrayForEach(change, changes) {
            if (sp_json_get(change, "old"))
                printf("-%s\n", sp_json_text(change, "old"));
            if (sp_json_get(change, "new"))
                printf("+%s\n", sp_json_text(change, "new"));
        }
    }
}

/* The file holds one kernel in one precision. Unless told which: the switch point, precision 32. */
static sp_status export_kernel_tuner(const arguments *args, const sp_db *db, sp_error *error) {
    sp_identity identity;
    sp_db_filter filter;
    double percent;
    SP_TRY(db_filter(args, &identity, &filter, error));
    SP_TRY(db_top(args, &percent, error));
    const sp_section *chosen = NULL;
    for (size_t i = 0, best = 0; i < db->count; i++) {
        const sp_section *section = &db->sections[i];
        size_t rank =
            1 + 2 * (size_t)sp_section_is_switch(section) + (section->precision == SP_SINGLE);
        if (!sp_db_matches(&filter, section) || rank <= best)
            continue;
        chosen = section;
        best = rank;
    }
    if (!chosen)
        return sp_fail(
            error, SP_BAD_INPUT,
            "the database has no results for that kernel and precision; see 'switchpoint db list'");
    sp_parameters named = sp_section_row(chosen, 0);
    if (!filter.kernel || filter.precision < 0)
        sp_note(&terminal, "exporting %s in precision %s; --kernel and --precision choose another",
                named.kernel, sp_precision_names[chosen->precision]);
    filter.kernel = named.kernel;
    filter.precision = (int)chosen->precision;
    sp_output output;
    SP_TRY(output_open(args, &output, args->values[OPT_KERNEL_TUNER], error));
    return output_close(&output, sp_kernel_tuner_write(output.stream, db, &filter, percent, error),
                        error);
}

static void warn_of_generic(const sp_db *db) {
    for (size_t i = 0; i < db->count; i++) {
        const sp_section *section = &db->sections[i];
        if (!sp_device_key_is_generic(&section->device))
            continue;
        sp_note(
            &terminal,
            "warning: '%s' has results without an architecture, which CLBlast's script puts "
            "into the generic Adreno row; 'switchpoint tune' on the device saves its generation",
            section->device.name);
        return;
    }
}

/* CLBlast ships many such rows itself, and they are others' results, so they are exported. */
static void warn_of_gemv(const sp_db *db) {
    size_t count = 0;
    for (size_t i = 0; i < db->count; i++) {
        sp_parameters best = sp_section_choice(&db->sections[i]);
        count += sp_parameters_break_gemv(&best);
    }
    if (count)
        sp_note(&terminal, "warning: in %zu imported result%s for XgemvFast, " SP_GEMV_FAULT, count,
                sp_plural(count));
}

/* The rows come from a copy, since preparing them drops results that other exports keep. */
static sp_status export_rows(const arguments *args, const sp_db *db, bool for_shapes, cJSON *files,
                             sp_error *error) {
    sp_db rows;
    sp_status status = sp_db_select(db, &(sp_db_filter){.precision = -1}, &rows, error);
    if (status == SP_OK)
        sp_db_weigh_thresholds(&rows, for_shapes, &terminal);
    sp_db_drop_faulty(&rows, sp_kernels[SP_XGEMV_FAST_INDEX], &terminal);
    if (status == SP_OK)
        status = sp_db_keep_safe(&rows, &terminal, error);
    if (status == SP_OK)
        status = sp_tree_export(&rows, args->values[OPT_CLBLAST], args->values[OPT_DRY_RUN], files,
                                &terminal, error);
    if (status == SP_OK && sp_db_exposes_strides(&rows))
        db_warn_of_strides();
    sp_db_free(&rows);
    return status;
}

/* A row applies to every call, so a tree that gets the runtime keeps its rows as they are. */
static sp_status export_tree(const arguments *args, const sp_db *db, cJSON *files,
                             sp_error *error) {
    const char *root = args->values[OPT_CLBLAST];
    bool dry_run = args->values[OPT_DRY_RUN],
         runtime = !args->values[OPT_ROWS_ONLY] && sp_tree_has_library(root);
    uint32_t for_shapes = 0;
    SP_TRY(option_word(args, OPT_BEST_FOR, (const char *[]){"cubes", "shapes", NULL}, &for_shapes,
                       error));
    if (runtime)
        SP_TRY(sp_tree_check_build(root, error));
    if (runtime && args->values[OPT_BEST_FOR])
        sp_note(&terminal,
                "--best-for has no effect without --rows-only, since each shape gets its own path");
    SP_TRY(runtime ? sp_tree_add_runtime(db, root, dry_run, files, &terminal, error)
                   : export_rows(args, db, for_shapes, files, error));
    if (!runtime && !args->values[OPT_ROWS_ONLY])
        sp_note(&terminal,
                "%s has CLBlast's tables without src/clblast.cpp, so it gets the rows alone", root);
    if (!args->values[OPT_JSON])
        print_changes(files, dry_run);
    return SP_OK;
}

/* Kernel Tuner's file is for study, and has every result. The others end up in CLBlast's tables. */
static sp_status export_all(const arguments *args, sp_db *db, cJSON *files, sp_error *error) {
    if (args->values[OPT_KERNEL_TUNER])
        SP_TRY(export_kernel_tuner(args, db, error));
    if (args->values[OPT_CLBLAST])
        SP_TRY(export_tree(args, db, files, error));
    if (args->values[OPT_DATABASE_JSON]) {
        sp_output output;
        SP_TRY(sp_db_keep_safe(db, &terminal, error));
        warn_of_gemv(db);
        SP_TRY(sp_db_unify_names(db, error));
        SP_TRY(sp_db_keep_submittable(db, &terminal, error));
        warn_of_generic(db);
        if (sp_db_exposes_strides(db))
            db_warn_of_strides();
        SP_TRY(output_open(args, &output, args->values[OPT_DATABASE_JSON], error));
        SP_TRY(output_close(&output, sp_db_write(output.stream, db, false, error), error));
    }
    return SP_OK;
}

sp_status command_db_export(const arguments *args, sp_error *error) {
    const char *const *values = args->values;
    if (!values[OPT_CLBLAST] && !values[OPT_DATABASE_JSON] && !values[OPT_KERNEL_TUNER])
        return sp_fail(
            error, SP_BAD_INPUT,
            "say where to export: --clblast DIR, --database-json FILE or --kernel-tuner FILE");
    if (!values[OPT_KERNEL_TUNER] &&
        (values[OPT_KERNEL] || values[OPT_FAMILY] || values[OPT_PRECISION] || values[OPT_TOP]))
        return sp_fail(error, SP_BAD_INPUT,
                       "--kernel, --precision and --top apply to --kernel-tuner alone");
    if (values[OPT_BEST_FOR] && !values[OPT_CLBLAST])
        return sp_fail(error, SP_BAD_INPUT,
                       "--best-for applies to --clblast alone, since CLBlast's database.json keeps "
                       "the grid's scores");
    if (values[OPT_ROWS_ONLY] && !values[OPT_CLBLAST])
        return sp_fail(error, SP_BAD_INPUT, "--rows-only applies to --clblast alone");
    SP_TRY(option_excludes(args, OPT_PROFILE, (option[]){OPT_DATABASE_JSON, OPT_END}, error));
    SP_TRY(option_excludes(args, OPT_DRY_RUN,
                           (option[]){OPT_DATABASE_JSON, OPT_KERNEL_TUNER, OPT_END}, error));
    const char *whole = values[OPT_DATABASE_JSON], *one = values[OPT_KERNEL_TUNER];
    if (whole && one && strcmp(whole, "-") != 0 && sp_file_same(whole, one))
        return sp_fail(error, SP_BAD_INPUT,
                       "--database-json and --kernel-tuner name the same file; give each its own");
    /* It is written last, and a refusal should come before anything is. */
    SP_TRY(output_check(args, whole, error));
    sp_db db;
    SP_TRY(read_results(args, &db, error));
    cJSON *document = sp_json_document();
    sp_status status = export_all(args, &db, cJSON_AddArrayToObject(document, "files"), error);
    sp_db_free(&db);
    if (status == SP_OK && values[OPT_JSON])
        return document_print(document, error);
    cJSON_Delete(document);
    return status;
}
