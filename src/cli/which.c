#include "base/text.h"
#include "cli/commands.h"
#include "cli/live.h"
#include "cli/selection.h"
#include "cli/terminal.h"
#include "db/dispatch.h"
#include "db/lookup.h"
#include "db/stale.h"
#include "formats/json.h"

#include <math.h>

static void by_threshold(cJSON *answer, const sp_problem *problem, uint32_t threshold,
                         const char *whose) {
    double share = sp_problem_indirect_share(problem, threshold),
           volume = (double)problem->m * problem->n * problem->k;
    sp_json_put_text(answer, "path", "%s",
                     share == 0   ? "direct"
                     : share == 1 ? "indirect"
                                  : "both");
    sp_json_put(answer, "threshold", cJSON_CreateNumber(threshold));
    if (problem->routine == SP_TRSM)
        sp_json_put_text(
            answer, "reason",
            "%s T = %u sends %.0f%% of the inner products' work down the indirect path", whose,
            threshold, 100 * share);
    else
        sp_json_put_text(answer, "reason", "m*n*k = %.0f is %s the cube of %s T = %u", volume,
                         share > 0 ? "not below" : "below", whose, threshold);
}

static void by_choice(cJSON *answer, const sp_choice *choice, uint32_t threshold) {
    const char *faster = sp_path_names[choice->faster];
    if (choice->gain_ms <= 0 || sp_dispatch_routes(threshold, &choice->problem, choice->faster)) {
        sp_json_put_text(answer, "reason",
                         "%s, and this shape was not measured faster on the other path",
                         sp_json_text(answer, "reason"));
    } else if (choice->gain_ms < 2 * SP_OVERRIDE_MS) {
        sp_json_put_text(answer, "reason",
                         "%s; the %s path was measured %.3f ms faster, which pays for an override "
                         "only when such calls follow each other",
                         sp_json_text(answer, "reason"), faster, choice->gain_ms);
    } else {
        sp_json_put_text(answer, "path", "%s", faster);
        if (isinf(choice->gain_ms))
            sp_json_put_text(answer, "reason", "the other path failed on this shape");
        else
            sp_json_put_text(answer, "reason",
                             "this shape was measured %.3f ms faster there, which pays for leaving "
                             "the tuned T = %u",
                             choice->gain_ms, threshold);
    }
}

static sp_status under_run(const sp_db *db, const sp_device_info *info, const sp_problem *problem,
                           cJSON *answer, sp_error *error) {
    sp_device_key device = sp_device_key_of(&info->identity);
    sp_parameters parameters;
    const sp_section *section = sp_db_measured(db, &device, sp_kernel_find(SP_SWITCH_KERNEL),
                                               problem->precision, &parameters);
    if (!section) {
        by_threshold(answer, problem, info->threshold[problem->precision], "the library's");
        sp_json_put_text(answer, "reason",
                         "the database has no T for this device and precision, so nothing changes");
        return SP_OK;
    }
    char changes[1024];
    if (sp_db_stale(db, section, info, changes, sizeof changes))
        sp_note(&terminal, "the result is stale: %s", changes);
    sp_dispatch dispatch;
    SP_TRY(sp_dispatch_load(&dispatch, db, section, error));
    by_threshold(answer, problem, dispatch.threshold, "the tuned");
    const sp_choice *choice = sp_dispatch_find(&dispatch, problem);
    if (choice)
        by_choice(answer, choice, dispatch.threshold);
    sp_dispatch_free(&dispatch);
    return SP_OK;
}

sp_status command_which(const arguments *args, sp_error *error) {
    sp_problem problem;
    sp_device_info info;
    sp_db db;
    SP_TRY(selection_single(args, &problem, error));
    if (problem.routine == SP_TRSV)
        return sp_fail(error, SP_BAD_INPUT, "trsv has one path only");
    SP_TRY(sp_problem_parse_shape(&problem, args->operands[0], error));
    SP_TRY(live_describe(args, &info, error));
    SP_TRY(selection_fit(&(selection){.values = {[SP_F_ROUTINE] = 1U << problem.routine,
                                                 [SP_F_PRECISION] = 1U << problem.precision}},
                         &info, error));
    SP_TRY(database_load(args, NULL, &db, error));
    char label[SP_PROBLEM_TEXT];
    sp_problem_label(&problem, true, label);
    cJSON *document = document_create();
    cJSON_AddStringToObject(document, "label", label);
    cJSON *now = cJSON_AddObjectToObject(document, "now"),
          *run = cJSON_AddObjectToObject(document, "run");
    by_threshold(now, &problem, info.threshold[problem.precision], "the library's");
    sp_status status = under_run(&db, &info, &problem, run, error);
    sp_db_free(&db);
    if (status == SP_OK && args->values[OPT_JSON])
        return document_print(document, error);
    if (status == SP_OK)
        printf("%s\n  now:        %s, because %s\n  under run:  %s, because %s\n", label,
               sp_json_text(now, "path"), sp_json_text(now, "reason"), sp_json_text(run, "path"),
               sp_json_text(run, "reason"));
    cJSON_Delete(document);
    return status;
}
