#include "base/text.h"
#include "blas/operands.h"
#include "cli/commands.h"
#include "cli/live.h"
#include "cli/output.h"
#include "cli/selection.h"
#include "cli/terminal.h"
#include "database/files/user_files.h"
#include "report/junit.h"
#include "report/result_json.h"

#include <stdlib.h>
#include <string.h>

static void print_shared(const cJSON *shared) {
    const cJSON *field;
    cJSON_ArrayForEach(field, shared) {
        printf("%s%s=", field == shared->child ? " with " : ",", field->string);
        if (cJSON_IsString(field))
            fputs(field->valuestring, stdout);
        else
            printf("%.0f", field->valuedouble);
    }
}

static void print_group(const cJSON *group) {
    const cJSON *smallest = sp_json_get(group, "smallest");
    double count = sp_json_number(group, "count");
    printf("\n%s %s: %s in ", sp_json_text(group, "routine"), sp_json_text(group, "precision"),
           sp_json_text(group, "symptom"));
    if (count > 1) {
        printf("%.0f of the %.0f cases", count, sp_json_number(group, "alike"));
        print_shared(sp_json_get(group, "shared"));
        puts(". The smallest:");
    } else {
        puts("one case:");
    }
    printf("%s path: %s\n", sp_json_text(group, "path"), sp_json_text(smallest, "cause"));
    if (sp_json_get(group, "known_fault"))
        printf("  A known fault of CLBlast: %s.\n", sp_json_text(group, "known_fault"));
    printf("  %s\n", sp_json_text(smallest, "command"));
}

/* Returns how many of their cases ran on the fallback. */
static double print_cells(const cJSON *cells) {
    double on_fallback = 0;
    const cJSON *item;
    cJSON_ArrayForEach(item, cells) {
        printf("%-21s %-9s %-8s %5.0f %11.3g %5.0f  ", sp_json_text(item, "routine"),
               sp_json_text(item, "precision"), sp_json_text(item, "path"),
               sp_json_number(item, "cases"), sp_json_number(item, "worst_ratio"),
               sp_json_number(item, "bound"));
        if (sp_json_number(item, "failures") > 0)
            printf("%.0f FAILED", sp_json_number(item, "failures"));
        else if (sp_json_number(item, "cases") == 0)
            fputs("not checked", stdout);
        else
            fputs(sp_json_get(item, "known_faults")->child ? "known fault" : "ok", stdout);
        if (sp_json_number(item, "too_long") > 0)
            printf("; %.0f left out, as too long for --call-limit",
                   sp_json_number(item, "too_long"));
        putchar('\n');
        on_fallback += sp_json_number(item, "on_fallback");
    }
    return on_fallback;
}

/* Each is named once for a routine and precision, whose paths lie side by side. */
static void print_known_faults(const cJSON *cells) {
    const cJSON *cell, *fault;
    char last[2 * SP_LABEL_SIZE] = "", line[sizeof last];
    cJSON_ArrayForEach(cell, cells) cJSON_ArrayForEach(fault, sp_json_get(cell, "known_faults")) {
        sp_text_format(line, sizeof line, "%s %s has a known fault of CLBlast: %s.",
                       sp_json_text(cell, "routine"), sp_json_text(cell, "precision"),
                       fault->valuestring);
        if (strcmp(line, last) != 0)
            printf("%s%s\n", *last ? "" : "\n", line);
        sp_text_copy(last, sizeof last, line);
    }
}

static void print_validation(const cJSON *document) {
    const cJSON *groups = sp_json_get(document, "groups"), *item;
    printf("%-21s %-9s %-8s %5s %11s %5s  %s\n", "routine", "precision", "path", "cases",
           "worst ratio", "bound", "result");
    double on_fallback = print_cells(sp_json_get(document, "results"));
    print_cells(sp_json_get(document, "gemv_results"));
    print_known_faults(sp_json_get(document, "results"));
    if (on_fallback > 0)
        printf("\nCLBlast is known to compute %.0f of these cases wrongly with the best Xgemm "
               "parameters. They ran with the others that 'switchpoint run' gives them.\n",
               on_fallback);
    cJSON_ArrayForEach(item, groups) print_group(item);
    if (cJSON_GetArraySize(sp_json_get(document, "failures")) > cJSON_GetArraySize(groups))
        puts("\n--json lists every failure.");
}

static long long store(live *device, const sp_validation *validation, const char *started,
                       cJSON *document) {
    cJSON *result = sp_json_document();
    cJSON_AddItemReferenceToObject(result, "validation", document);
    char *text = cJSON_PrintUnformatted(result);
    long long run = sp_pipeline_store_validation(&device->pipeline, validation, started, text);
    free(text);
    cJSON_Delete(result);
    return run;
}

static sp_status show(const arguments *args, const sp_validation *validation, live *device,
                      const char *started, sp_error *error) {
    char options[OPTION_TEXT];
    database_option(args, options);
    cJSON *document = sp_json_document();
    sp_validation_json(validation, &device->supervisor.info, options, document);
    long long run = store(device, validation, started, document);
    sp_status status = SP_OK;
    if (run)
        cJSON_AddNumberToObject(document, "run", (double)run);
    if (args->values[OPT_JSON])
        status = sp_json_print(stdout, document, error);
    else
        print_validation(document);
    if (run && !args->values[OPT_JSON])
        printf("\nStored as run %lld, for 'switchpoint compare'.\n", run);
    if (status == SP_OK)
        status = output_junit(args, sp_junit_validation, document, error);
    cJSON_Delete(document);
    return status;
}

/* A problem drops what the check has no form for. The case would then pass as another one. */
static sp_status parse_case(const char *text, sp_problem *single, sp_error *error) {
    sp_problem typed;
    SP_TRY(sp_problem_parse_as_typed(text, &typed, error));
    SP_TRY(sp_problem_parse(text, single, error));
    bool placed = typed.offset || typed.pad || sp_problem_is_placed(&typed);
    if (typed.routine == SP_AMAX && (placed || !sp_problem_exists(single)))
        return sp_fail(error, SP_BAD_INPUT, "not checked: " AMAX_UNCHECKED);
    if (!sp_problem_exists(single))
        return sp_fail(error, SP_BAD_INPUT, "CLBlast has no such routine in that precision");
    sp_operands operands;
    sp_operands_lay_out(&operands, single);
    if (single->strides[SP_C] && operands.matrices[SP_C].stride != single->strides[SP_C])
        return sp_fail(error, SP_BAD_INPUT,
                       "not checked: the outputs of the batch are interleaved, or overlap");
    for (sp_field field = SP_F_OFFSET; field < SP_FIELDS; field++)
        if (field != SP_F_SEED && sp_problem_get(&typed, field) != sp_problem_get(single, field))
            return sp_fail(error, SP_BAD_INPUT,
                           "not checked: this case of %s has no %s; leave it out",
                           sp_routine_names[typed.routine], sp_field_names[field]);
    return SP_OK;
}

static sp_status parse(const arguments *args, selection *chosen, sp_problem *single,
                       sp_validate_request *request, sp_error *error) {
    SP_TRY(option_excludes(args, OPT_CASE,
                           (option[]){OPT_ROUTINE, OPT_PRECISION, OPT_BATCH, OPT_LAYOUT, OPT_TRANSA,
                                      OPT_TRANSB, OPT_SIDE, OPT_UPLO, OPT_DIAG, OPT_SEED, OPT_END},
                           error));
    SP_TRY(selection_parse_checked(args, chosen, error));
    SP_TRY(option_count(args, OPT_SEED, 0, UINT32_MAX, &request->cases.seed, error));
    SP_TRY(option_count(args, OPT_MAX_SIZE, 1, SP_DIMENSION_MAX, &request->cases.max_size, error));
    SP_TRY(option_seconds(args, OPT_CALL_LIMIT, &request->limit_ms, error));
    request->limit_ms *= 1e3;
    if (args->values[OPT_CASE]) {
        SP_TRY(parse_case(args->values[OPT_CASE], single, error));
        chosen->values[SP_F_ROUTINE] = SP_ROUTINE(single->routine);
        chosen->values[SP_F_PRECISION] = 1U << single->precision;
        request->single = single;
    }
    if (chosen->all[SP_F_ROUTINE])
        sp_note(&terminal, "not checked: banded and packed routines, which stay on stock CLBlast%s",
                selection_has(chosen, SP_F_ROUTINE, SP_TRSV) ? ""
                                                             : ", and trsv, unless you name it");
    if (!request->single && selection_has(chosen, SP_F_ROUTINE, SP_AMAX))
        sp_note(&terminal, "not checked: " AMAX_UNCHECKED);
    request->cases.batch = chosen->batch;
    memcpy(request->cases.allowed, chosen->values, sizeof request->cases.allowed);
    request->routines = chosen->values[SP_F_ROUTINE] ? chosen->values[SP_F_ROUTINE] : 1U << SP_GEMM;
    return SP_OK;
}

/* Otherwise a slip in the name would have CLBlast's own parameters pass for the database's. */
static sp_status need_database(const char *named, sp_error *error) {
    bool exists = true;
    if (named && *named)
        SP_TRY(sp_file_find(named, &exists, error));
    return exists ? SP_OK
                  : sp_fail(error, SP_BAD_INPUT,
                            "the database %s does not exist, so its parameters cannot be checked; "
                            "correct --db or SWITCHPOINT_DB",
                            named);
}

sp_status command_validate(const arguments *args, sp_error *error) {
    selection chosen;
    sp_problem single;
    sp_validate_request request = {.cases.seed = 1};
    SP_TRY(parse(args, &chosen, &single, &request, error));
    SP_TRY(need_database(sp_database_named(args->values[OPT_DB]), error));
    SP_TRY(output_check_junit(args, error));
    char started[SP_DATE_SIZE];
    sp_clock_date(started);
    terminal_watch(0);
    live device = {0};
    sp_validation validation = {0};
    sp_status status = live_open(args, &device, error);
    if (status == SP_OK)
        status = selection_fit(&chosen, &device.supervisor.info, error);
    for (; request.precision < SP_PRECISIONS && status == SP_OK; request.precision++)
        if (selection_has(&chosen, SP_F_PRECISION, request.precision))
            status = sp_pipeline_validate(&device.pipeline, &request, &validation, error);
    terminal_end_progress();
    validation.complete = status == SP_OK;
    if ((status == SP_OK || status == SP_INTERRUPTED || validation.cell_count) &&
        show(args, &validation, &device, started, error) != SP_OK)
        status = SP_FAILED;
    if (status == SP_OK)
        status = sp_validation_verdict(&validation, error);
    sp_validation_free(&validation);
    live_close(&device);
    return status;
}
