#include "base/formats/json.h"
#include "base/text.h"
#include "cli/db/db.h"
#include "cli/live.h"
#include "cli/selection.h"
#include "cli/terminal.h"
#include "database/files/user_files.h"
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

static void by_surface(cJSON *answer, const switchpoint_surface *rule,
                       const switchpoint_product *product, const sp_decision *d) {
    double ms[SP_PATHS];
    cJSON *predicted = cJSON_AddObjectToObject(answer, "predicted_ms");
    for (int path = 0; path < SP_PATHS; path++)
        sp_json_add_rounded(predicted, sp_path_names[path],
                            ms[path] = switchpoint_ms(rule, product, path), 6);
    if (d->why == SWITCHPOINT_BY_MODEL)
        sp_json_put_text(answer, "reason",
                         "the switch surface predicts %.3f ms there, and %.3f ms on the other path",
                         ms[d->preferred], ms[1 - d->preferred]);
    else if (d->why == SWITCHPOINT_BY_UNTUNED_T)
        sp_json_put_text(answer, "reason",
                         "the switch surface is not sure of this shape, so it keeps the path that "
                         "the library's T = %lu gives it",
                         rule->untuned);
    else if (d->why == SWITCHPOINT_BY_FAILURE)
        sp_json_put_text(answer, "reason", "the other path failed on a call of such a volume");
}

static void by_measurement(cJSON *answer, const sp_choice *choice, int path) {
    if (choice->ms[1 - path] <= 0)
        sp_json_put_text(answer, "reason", "the other path failed on this shape");
    else if (sp_choice_gain(choice) > 0)
        sp_json_put_text(answer, "reason",
                         "this shape was measured %.3f ms faster there: %.3f ms against %.3f ms",
                         sp_choice_gain(choice), choice->ms[path], choice->ms[1 - path]);
    else
        sp_json_put_text(answer, "reason",
                         "this shape was measured at %.3f ms there and %.3f ms on the other path, "
                         "which is too close to leave T",
                         choice->ms[path], choice->ms[1 - path]);
}

static void by_gemv(cJSON *answer, const switchpoint_surface *rule,
                    const switchpoint_product *product, const sp_route *route) {
    int other = route->decision.preferred;
    bool measured = route->choice && route->choice->gemv_ms > 0;
    sp_json_put_text(answer, "reason", "%s %.3f ms as GEMV, and %.3f ms on the %s path",
                     measured ? "this shape was measured at" : "the switch surface predicts",
                     measured ? route->choice->gemv_ms : switchpoint_ms(rule, product, SP_GEMV),
                     measured ? route->choice->ms[other] : switchpoint_ms(rule, product, other),
                     sp_path_names[other]);
}

static void by_mirror(cJSON *answer, const switchpoint_surface *rule,
                      const switchpoint_product *product, const sp_route *route) {
    int other = route->decision.preferred;
    const sp_choice *measured = route->choice;
    switchpoint_product mirrored;
    sp_surface_product(&route->made, &mirrored);
    sp_json_put_text(answer, "reason",
                     "%s %.3f ms there with the layout and the operands swapped, and %.3f ms on "
                     "the %s path without",
                     measured ? "this shape was measured at" : "the switch surface predicts",
                     measured ? measured->mirrored_ms
                              : switchpoint_ms(rule, &mirrored, SP_INDIRECT),
                     measured ? measured->ms[other] : switchpoint_ms(rule, product, other),
                     sp_path_names[other]);
}

static void by_alternative(cJSON *answer, const switchpoint_surface *rule,
                           const switchpoint_product *product, const sp_route *route) {
    const sp_decision *d = &route->decision;
    const switchpoint_model *model = d->variant->model;
    switchpoint_product made;
    sp_surface_product(&route->made, &made);
    const sp_choice *measured = route->choice;
    sp_json_put_text(
        answer, "reason",
        "%s %.3f ms there with %s parameters%s, and %.3f ms on the %s path with the "
        "search's winner",
        measured ? "this shape was measured at" : "the switch surface predicts",
        measured ? measured->alternative.ms
                 : switchpoint_weigh(&model->tiles, model->weights, &made, d->path),
        model->is_stock ? "CLBlast's own" : "other", d->mirrored ? " and mirrored" : "",
        measured ? measured->ms[d->preferred] : switchpoint_ms(rule, product, d->preferred),
        sp_path_names[d->preferred]);
}

static void by_obstacle(cJSON *answer, const sp_route *route) {
    static const char *const texts[] = {
        [SP_NO_VARIANT] = "no tuned T avoids the wrong results on record",
        [SP_LEFT_TO_STOCK] = "this routine was no faster, or the program never called it",
        [SP_UNKNOWN_TILES] = "CLBlast's own Xgemm parameters are not known",
        [SP_FAILED_BEFORE] = "the other path failed on this shape",
        [SP_NO_ROOM] = "the padded copies of the indirect path do not fit the device",
        [SP_CANNOT_LAUNCH] = "the tuned kernels exceed the limits of the device",
        [SP_READS_OUTPUT] = "the other path reads C"};
    const sp_decision *d = &route->decision;
    if (route->uses_fallback) {
        sp_json_put(answer, "fallback", cJSON_CreateTrue());
        sp_json_put_text(
            answer, "reason",
            "%s; it gets other Xgemm parameters than plain GEMM, to avoid a fault of CLBlast",
            sp_json_text(answer, "reason"));
    } else if (d->obstacle == SP_KNOWN_FAULT) {
        sp_json_put_text(answer, "reason", "CLBlast computes it wrongly %s: %s",
                         route->path == SP_DIRECT ? "on the other path"
                                                  : "with the tuned parameters",
                         sp_fault_texts[d->fault]);
    } else {
        sp_json_put_text(answer, "reason", "%s", texts[d->obstacle]);
    }
}

static void add_variant(cJSON *answer, const sp_variant *variant) {
    sp_settings settings;
    cJSON *object = cJSON_AddObjectToObject(answer, "variant");
    cJSON_AddStringToObject(object, "name", variant ? variant->name : "stock");
    cJSON *kernels = cJSON_AddObjectToObject(object, "parameters");
    sp_settings_parse(&settings, variant ? variant->parameters : "", NULL);
    for (const sp_parameters *p = settings.kernels; p < settings.kernels + settings.count; p++) {
        cJSON *values = cJSON_AddObjectToObject(kernels, p->kernel);
        for (uint32_t i = 0; i < p->count; i++)
            cJSON_AddNumberToObject(values, p->names[i], p->values[i]);
    }
}

static void under_run(const sp_configuration *c, const sp_problem *problem, cJSON *answer) {
    sp_route route = sp_policy_route(&c->policy, problem);
    const sp_decision *d = &route.decision;
    uint32_t threshold = d->path == SP_BY_THRESHOLD ? route.threshold : d->threshold;
    /* `run` leaves a precision alone if the database has nothing at all for it. */
    bool known = c->found.count || c->found.failures.count;
    by_threshold(answer, problem, threshold,
                 threshold != c->policy.stock.threshold ? "the tuned" : "the library's");
    add_variant(answer, known ? d->variant : NULL);
    if (!c->tuned)
        sp_json_put_text(
            answer, "reason",
            "the database has no T for this device and precision, so the library's stays");
    if (!known)
        return;
    switchpoint_product product;
    sp_surface_product(problem, &product);
    if (d->path != SP_BY_THRESHOLD)
        sp_json_put_text(answer, "path", "%s", sp_path_names[route.path]);
    if (d->reason == SP_BY_SURFACE)
        by_surface(answer, c->policy.table.surface, &product, d);
    else if (route.choice)
        by_measurement(answer, route.choice, d->preferred);
    if (d->mirrored)
        cJSON_AddTrueToObject(answer, "mirrored");
    if (route.path == SP_GEMV)
        by_gemv(answer, c->policy.table.surface, &product, &route);
    else if (d->variant && d->variant->model)
        by_alternative(answer, c->policy.table.surface, &product, &route);
    else if (d->mirrored)
        by_mirror(answer, c->policy.table.surface, &product, &route);
    else if (d->obstacle)
        by_obstacle(answer, &route);
}

/* The table is the one that a program gets, and CLBlast's own parameters stand in for its probe. */
static sp_status explain(const sp_stages *stages, const sp_problem *problem, cJSON *answer,
                         sp_error *error) {
    char changes[1024];
    if (sp_configuration_stale(&stages->saved, 1U << SP_SWITCH_INDEX, stages->info, changes,
                               sizeof changes))
        sp_note(&terminal, "the result is stale: %s", changes);
    sp_configuration c;
    sp_status status =
        sp_db_resolve_live(&stages->pipeline->db, stages->info, stages->precision, NULL, &c, error);
    c.policy.stock = stages->saved.policy.stock;
    if (status == SP_OK)
        under_run(&c, problem, answer);
    sp_configuration_free(&c);
    return status;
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
        status = explain(stages, problem, cJSON_AddObjectToObject(document, "run"), error);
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
    const sp_profile_label profile = {args->values[OPT_PROFILE], "", "", NULL};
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
