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
    if (!sp_switches(problem->routine)) {
        sp_json_put_text(answer, "path", "stock");
        sp_json_put_text(answer, "reason", "CLBlast has one way for this routine");
        return;
    }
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

static void add_variant(cJSON *answer, const sp_variant *variant, const sp_problem *problem) {
    sp_settings settings;
    cJSON *object = cJSON_AddObjectToObject(answer, "variant");
    cJSON_AddStringToObject(object, "name",
                            !variant ? "stock"
                            : variant->path->uses == SP_BY_THRESHOLD &&
                                    !sp_variant_is_stock(variant)
                                ? "tuned"
                                : variant->path->name);
    cJSON *kernels = cJSON_AddObjectToObject(object, "parameters");
    sp_variant_path(variant, problem, 0, &settings);
    sp_parameters threshold = sp_parameters_threshold(variant ? variant->threshold : 0);
    if (variant && variant->threshold != SP_STOCK_THRESHOLD)
        sp_settings_put(&settings, &threshold, NULL);
    for (const sp_parameters *p = settings.kernels; p < settings.kernels + settings.count; p++) {
        cJSON *values = cJSON_AddObjectToObject(kernels, p->kernel);
        for (uint32_t i = 0; i < p->count; i++)
            cJSON_AddNumberToObject(values, p->names[i], p->values[i]);
        if (sp_parameters_get(p, "MIRRORED"))
            cJSON_AddTrueToObject(answer, "mirrored");
    }
}

/* Each path gets the time of its fastest valid variant. */
static void add_predictions(cJSON *answer, const sp_policy *policy, const sp_problem *problem) {
    const sp_dispatch_table *table = &policy->table;
    sp_call_shape shape = sp_problem_shape(problem);
    cJSON *predicted = NULL;
    for (size_t i = 0; i < table->model_count; i++) {
        const sp_model *model = &table->models[i];
        const sp_variant *variant = &table->variants[model->variant];
        if (!(model->routines & SP_ROUTINE(problem->routine)) ||
            !sp_variant_takes(variant, problem, &policy->stock))
            continue;
        predicted = predicted ? predicted : cJSON_AddObjectToObject(answer, "predicted_ms");
        double ms = sp_text_round(sp_predict(variant, model, &shape), 6);
        if (!sp_json_get(predicted, variant->path->name) ||
            ms < sp_json_number(predicted, variant->path->name))
            sp_json_put(predicted, variant->path->name, cJSON_CreateNumber(ms));
    }
}

static void by_measurement(cJSON *answer, const sp_policy *policy, const sp_choice *choice) {
    const struct sp_timed *winner = sp_choice_winner(choice), *next = NULL;
    for (const struct sp_timed *t = choice->times; t < choice->times + choice->time_count; t++)
        next = t != winner && t->ms > 0 && (!next || t->ms < next->ms) ? t : next;
    if (!next) {
        sp_json_put_text(answer, "reason", "the other path failed on this shape");
        return;
    }
    const sp_variant *other =
        &policy->variants.items[sp_variants_find(&policy->variants, next->id)];
    sp_json_put_text(answer, "reason",
                     "this shape was measured at %.3f ms there, and at %.3f ms on the next best "
                     "variant, of the %s path%s",
                     winner->ms, next->ms, other->path->name,
                     next->ms < (1 + SP_CLEAR_SHARE) * winner->ms ? ", which is too close to change"
                                                                  : "");
}

static void by_obstacle(cJSON *answer, const sp_configuration *c, const sp_problem *problem,
                        const sp_assignment *assigned) {
    static const char *const texts[] = {
        [SP_UNSUITED] = "the fastest variant does not take such a call",
        [SP_LEFT_TO_STOCK] = "this routine was no faster when it was tuned",
        [SP_UNKNOWN_TILES] = "CLBlast's own Xgemm parameters are not known",
        [SP_FAILED_BEFORE] = "the other path failed on this shape, or on one of such a volume",
        [SP_NO_ROOM] = "the padded copies of the indirect path do not fit the device",
        [SP_CANNOT_LAUNCH] = "the tuned kernels exceed the limits of the device",
        [SP_READS_OUTPUT] = "the other path reads C"};
    const sp_decision *d = &assigned->decision;
    sp_tiling tiling = sp_setup_tiling(&c->setup, &c->setup.overrides);
    sp_fault fault = sp_fault_of(&tiling, problem, SP_INDIRECT);
    if (d->obstacle != SP_KNOWN_FAULT) {
        sp_json_put_text(answer, "reason", "%s", texts[d->obstacle]);
    } else if (d->variant && assigned->path == SP_INDIRECT) {
        sp_json_put(answer, "fallback", cJSON_CreateTrue());
        sp_json_put_text(
            answer, "reason",
            "%s; it gets other Xgemm parameters than plain GEMM, to avoid a fault of CLBlast",
            sp_json_text(answer, "reason"));
    } else {
        sp_json_put_text(answer, "reason", "CLBlast computes it wrongly %s: %s",
                         assigned->path == SP_INDIRECT ? "with the tuned parameters"
                                                       : "on the other path",
                         sp_fault_texts[fault                           ? fault
                                        : sp_switches(problem->routine) ? SP_FAULT_STRIDES
                                                                        : SP_FAULT_GEMV_BLOCK]);
    }
}

static void under_run(const sp_configuration *c, const sp_problem *problem, cJSON *answer) {
    sp_assignment assigned = sp_policy_assign(&c->policy, problem);
    const sp_decision *d = &assigned.decision;
    bool by_clblast = !d->variant || d->variant->path->uses == SP_BY_THRESHOLD;
    uint32_t threshold = by_clblast ? assigned.threshold : d->threshold;
    /* `run` leaves a precision alone if the database has nothing at all for it. */
    bool known = c->found.count || c->found.failures.count;
    by_threshold(answer, problem, threshold,
                 threshold != c->policy.stock.threshold ? "the tuned" : "the library's");
    add_variant(answer, known ? d->variant : NULL, problem);
    if (!c->tuned && sp_switches(problem->routine))
        sp_json_put_text(
            answer, "reason",
            "the database has no T for this device and precision, so the library's stays");
    if (!known)
        return;
    if (!by_clblast)
        sp_json_put_text(answer, "path", "%s", sp_path_names[assigned.path]);
    add_predictions(answer, &c->policy, problem);
    if (d->reason == SP_WAS_MEASURED)
        by_measurement(answer, &c->policy, assigned.choice);
    /* A time under a millisecond depends too much on the program to be worth quoting. */
    else if (d->reason == SP_IS_PREDICTED && d->ms < 1)
        sp_json_put_text(answer, "reason",
                         "the switch surface predicts that to be the fastest path");
    else if (d->reason == SP_IS_PREDICTED)
        sp_json_put_text(
            answer, "reason", "the switch surface predicts %.3f ms there, and %.3f ms on %s", d->ms,
            d->incumbent_ms,
            sp_switches(problem->routine) ? "the path that T gives it" : "stock CLBlast");
    else if (d->incumbent_ms > 0 && !sp_switches(problem->routine))
        sp_json_put_text(answer, "reason", "the switch surface is sure of no faster way");
    else if (d->incumbent_ms > 0 && threshold == c->policy.stock.threshold)
        sp_json_put_text(answer, "reason",
                         "the switch surface is sure of no faster way than the path that the "
                         "library's T = %u gives it",
                         threshold);
    if (d->obstacle && d->reason != SP_IS_PREDICTED)
        by_obstacle(answer, c, problem, &assigned);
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
    SP_TRY(selection_single_of_any(args, &problem, error));
    if (!(SP_COVERED & SP_ROUTINE(problem.routine)))
        return sp_fail(error, SP_BAD_INPUT, "%s has one path only",
                       sp_routine_names[problem.routine]);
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
