#include "cli/commands.h"
#include "cli/output.h"
#include "cli/runs.h"
#include "cli/terminal.h"
#include "report/junit.h"
#include "report/tables.h"

static sp_status judge(const cJSON *document, sp_error *error) {
    int failures = cJSON_GetArraySize(sp_json_get(document, "new_failures"));
    if (failures)
        return sp_fail(error, SP_WRONG_RESULT, "%d case%s a wrong result or none", failures,
                       failures == 1 ? " newly gives" : "s newly give");
    return sp_json_true(document, "slower")
               ? sp_fail(error, SP_SLOWER,
                         "the new run is slower; if every path is, make sure that the machine was "
                         "idle and cool in both runs")
               : SP_OK;
}

sp_status command_compare(const arguments *args, sp_error *error) {
    cJSON *document = sp_json_document();
    sp_status status = output_check_junit(args, error);
    if (status == SP_OK)
        status = runs_compare(args, document, error);
    if (status == SP_OK && args->values[OPT_JSON])
        status = sp_json_print(stdout, document, error);
    else if (status == SP_OK)
        sp_tables_comparison(&(sp_page){stdout, SP_PLAIN_TEXT, (size_t[SP_TABLE_COLUMNS]){0}},
                             document);
    if (status == SP_OK)
        status = output_junit(args, sp_junit_comparison, document, error);
    if (status == SP_OK)
        status = judge(document, error);
    cJSON_Delete(document);
    return status;
}
