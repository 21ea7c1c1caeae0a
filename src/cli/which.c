#include "base/text.h"
#include "cli/db.h"
#include "cli/live.h"
#include "cli/selection.h"
#include "cli/terminal.h"
#include "formats/json.h"
#include "formats/user_files.h"
#include "pipeline/stages.h"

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

static void by_surface(cJSON *answer, const sp_policy *policy, const sp_route *route) {
    const double *ms = route->predicted.ms;
    cJSON *predicted = cJSON_AddObjectToObject(answer, "predicted_ms");
    for (int path = 0; path < SP_PATHS; path++)
        sp_json_add_rounded(predicted, sp_path_names[path], ms[path], 6);
    if (route->why == SWITCHPOINT_BY_MODEL)
        sp_json_put_text(answer, "reason",
                         "the switch surface predicts %.3f ms there, and %.3f ms on the other path",
                         ms[route->predicted.faster], ms[1 - route->predicted.faster]);
    else if (route->why == SWITCHPOINT_BY_UNTUNED_T)
        sp_json_put_text(answer, "reason",
                         "the switch surface is not sure of this shape, so it keeps the path that "
                         "the library's T = %lu gives it",
                         policy->surface.rule.untuned);
}

static void by_gemv(cJSON *answer, const sp_policy *policy, const sp_problem *problem,
                    const sp_route *route) {
    switchpoint_product product;
    sp_surface_product(problem, &product);
    int other = sp_path_taken(route->threshold, problem);
    bool measured = route->choice && route->choice->gemv_ms > 0;
    const switchpoint_surface *rule = &policy->surface.rule;
    sp_json_put_text(answer, "path", "%s", sp_path_names[SP_GEMV]);
    sp_json_put_text(answer, "reason", "%s %.3f ms as GEMV, and %.3f ms on the %s path",
                     measured ? "this shape was measured at" : "the switch surface predicts",
                     measured ? route->choice->gemv_ms : switchpoint_ms(rule, &product, SP_GEMV),
                     measured ? route->choice->ms[other] : switchpoint_ms(rule, &product, other),
                     sp_path_names[other]);
}

static void by_route(cJSON *answer, const sp_policy *policy, const sp_problem *problem,
                     const sp_route *route) {
    const sp_choice *choice = route->choice;
    const char *reason = sp_json_text(answer, "reason");
    if (route->threshold != route->home)
        sp_json_put_text(answer, "path", "%s",
                         sp_path_names[sp_path_taken(route->threshold, problem)]);
    if (route->reason == SP_KNOWN_FAULT)
        sp_json_put_text(answer, "reason", "CLBlast computes it wrongly on the other path: %s",
                         sp_fault_texts[route->fault]);
    else if (route->reason == SP_OTHER_PATH_FAILED)
        sp_json_put_text(answer, "reason", "the other path failed on this shape");
    else if (route->reason == SP_FASTER)
        sp_json_put_text(answer, "reason", "this shape was measured %.3f ms faster there",
                         sp_choice_gain(choice));
    else if (route->reason == SP_BY_SURFACE)
        by_surface(answer, policy, route);
    else if (choice)
        sp_json_put_text(answer, "reason",
                         "%s, and this shape was not measured faster on the other path", reason);
    if (route->gemv)
        by_gemv(answer, policy, problem, route);
    if (!route->uses_fallback || sp_path_taken(route->threshold, problem) == SP_DIRECT)
        return;
    sp_json_put(answer, "fallback", cJSON_CreateTrue());
    sp_json_put_text(
        answer, "reason",
        "%s; it gets other Xgemm parameters than plain GEMM, to avoid a fault of CLBlast",
        sp_json_text(answer, "reason"));
}

static void under_run(const sp_configuration *c, const sp_device_info *info,
                      const sp_problem *problem, cJSON *answer) {
    char changes[1024];
    if (sp_configuration_stale(c, 1U << SP_SWITCH_INDEX, info, changes, sizeof changes))
        sp_note(&terminal, "the result is stale: %s", changes);
    sp_route route = sp_policy_route(&c->policy, problem);
    by_threshold(answer, problem, route.home,
                 c->tuned && (route.choice || (route.home == c->policy.threshold &&
                                               route.home != info->threshold[problem->precision]))
                     ? "the tuned"
                     : "the library's");
    if (!c->tuned)
        sp_json_put_text(
            answer, "reason",
            "the database has no T for this device and precision, so the library's stays");
    /* `run` leaves a precision alone if the database has nothing at all for it. */
    if (c->found.count || c->found.failures.count)
        by_route(answer, &c->policy, problem, &route);
}

static sp_status answer(live *device, const sp_problem *problem, cJSON *document, sp_error *error) {
    const sp_device_info *info = &device->supervisor.info;
    SP_TRY(selection_fit(&(selection){.values = {[SP_F_ROUTINE] = SP_ROUTINE(problem->routine),
                                                 [SP_F_PRECISION] = 1U << problem->precision}},
                         info, error));
    by_threshold(cJSON_AddObjectToObject(document, "now"), problem,
                 info->threshold[problem->precision], "the library's");
    sp_stages *stages;
    device->pipeline.folder = NULL;
    sp_status status = sp_stages_open(&device->pipeline, problem->precision, NULL, &stages, error);
    if (status == SP_OK)
        under_run(&stages->saved, info, problem, cJSON_AddObjectToObject(document, "run"));
    sp_stages_close(stages);
    return status;
}

static sp_status parse_traits(const arguments *args, sp_problem *problem, sp_error *error) {
    double beta = 1;
    if (args->values[OPT_BETA] && !sp_text_to_real(args->values[OPT_BETA], &beta))
        return sp_fail(error, SP_BAD_INPUT, "--beta is '%.40s'; use a number, such as 0",
                       args->values[OPT_BETA]);
    sp_problem_set_traits(problem, (beta == 0 ? SP_BETA_ZERO : 0) |
                                       (args->values[OPT_OFFSETS] ? SP_HAS_OFFSETS : 0) |
                                       (args->values[OPT_PADDED_LD] ? SP_PADDED_LD : 0));
    return SP_OK;
}

sp_status command_which(const arguments *args, sp_error *error) {
    sp_problem problem;
    SP_TRY(selection_single(args, &problem, error));
    if (problem.routine == SP_TRSV)
        return sp_fail(error, SP_BAD_INPUT, "trsv has one path only");
    SP_TRY(sp_problem_parse_shape(&problem, args->operands[0], error));
    SP_TRY(parse_traits(args, &problem, error));
    char label[SP_PROBLEM_TEXT];
    sp_problem_label(&problem, true, label);
    cJSON *document = sp_json_document();
    cJSON_AddStringToObject(document, "label", label);
    const sp_profile_label profile = {args->values[OPT_PROFILE], "", ""};
    live device = {.profile = profile.name ? &profile : NULL};
    sp_db db = {0};
    sp_status status = profile.name ? db_read(args, &db, error) : SP_OK;
    sp_db_free(&db);
    if (status == SP_OK)
        status = live_open(args, &device, error);
    if (status == SP_OK && sp_database_named(args->values[OPT_DB]))
        note_if_missing(device.database, "database");
    if (status == SP_OK)
        status = answer(&device, &problem, document, error);
    live_close(&device);
    const cJSON *now = sp_json_get(document, "now"), *run = sp_json_get(document, "run");
    if (status == SP_OK && args->values[OPT_JSON])
        return document_print(document, error);
    if (status == SP_OK)
        printf("%s\n  now:        %s, because %s\n  under run:  %s, because %s\n", label,
               sp_json_text(now, "path"), sp_json_text(now, "reason"), sp_json_text(run, "path"),
               sp_json_text(run, "reason"));
    cJSON_Delete(document);
    return status;
}
