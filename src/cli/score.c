#include "cli/commands.h"
#include "cli/print.h"
#include "cli/selection.h"
#include "cli/terminal.h"
#include "input/timing_table.h"
#include "report/result_json.h"
#include "search/job.h"

static sp_status report(const arguments *args, const sp_results *results, sp_error *error) {
    cJSON *document = sp_json_document(), *listed = cJSON_AddArrayToObject(document, "results");
    sp_tuning_json(&(sp_tuning){.results = *results}, document);
    if (args->values[OPT_JSON])
        return document_print(document, error);
    print_result(listed->child, true);
    cJSON_Delete(document);
    return SP_OK;
}

sp_status command_score(const arguments *args, sp_error *error) {
    uint32_t objective = SP_FEWEST_MISCLASSIFIED;
    sp_problem pattern;
    SP_TRY(option_word(args, OPT_OBJECTIVE, sp_objective_names, &objective, error));
    SP_TRY(selection_single(args, &pattern, error));
    sp_sweep table;
    sp_job job = {.search.objective = objective, .precision = pattern.precision};
    sp_status status = sp_timing_table_read(args->operands[0], &terminal, &table, error);
    table.pattern = pattern;
    if (status == SP_OK)
        status = sp_job_score(&job, &table, error);
    if (status == SP_OK)
        status = report(args, &job.results, error);
    if (status == SP_OK && !job.results.first->value)
        status = sp_fail(error, SP_FAILED, "%s: no T avoids all of the table's failed samples",
                         args->operands[0]);
    sp_job_free(&job);
    sp_sweep_free(&table);
    return status;
}
