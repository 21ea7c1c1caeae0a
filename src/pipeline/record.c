/* Which run of the store a request continues, and the wrong results that the store has seen. */
#include "base/text.h"
#include "clblast/identity.h"
#include "database/files/extras_json.h"
#include "measure/store/history.h"
#include "measure/watchdog.h"
#include "pipeline/stages.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A fault that comes and goes must not be cleared by one lucky call. */
enum { PASSES_TO_WITHDRAW = 3, REQUEST_TEXT = 2 * SP_PROBLEM_TEXT };

/* The options that decide what is measured. */
static void name_request(const sp_tune_request *r, char text[REQUEST_TEXT]) {
    const char *precision = sp_precision_names[r->precision];
    const sp_sweep_job *sweep = &r->sweep;
    if (r->plan) {
        /* Samples are stored by candidate, so an edited plan reuses all that still apply. */
        sp_text_format(text, REQUEST_TEXT, "plan %s, precision %s", r->plan->name, precision);
        return;
    }
    if (r->workload) {
        sp_text_format(text, REQUEST_TEXT, "workload %016" PRIx64 " of %zu shapes, precision %s",
                       sp_workload_hash(r->workload), r->workload->count, precision);
    } else {
        sp_problem_label(sweep->patterns, false, text);
        uint64_t hash = SP_HASH_START;
        for (size_t i = 0; i < sweep->count; i++)
            hash = sp_problem_hash(hash, &sweep->patterns[i]);
        if (sweep->count > 1)
            sp_text_append(text, REQUEST_TEXT, " and %zu more (%016" PRIx64 ")", sweep->count - 1,
                           hash);
        sp_text_append(text, REQUEST_TEXT, ", sizes %u:%u:%u, by %s%s", sweep->from, sweep->to,
                       sweep->step, sp_objective_names[r->search.objective],
                       sweep->host ? ", host" : "");
    }
    sp_text_append(text, REQUEST_TEXT, ", %s", sp_effort_names[r->search.effort]);
    if (r->search.runs)
        sp_text_append(text, REQUEST_TEXT, ", %u runs", r->search.runs);
}

sp_status sp_pipeline_start_run(sp_pipeline *pipeline, const char *request, const sp_setup *setup,
                                sp_dependence dependence, sp_timer *inner, sp_run *run,
                                sp_error *error) {
    char device[SP_IDENTITY_TEXT];
    sp_provenance provenance;
    sp_identity_format(&pipeline->backend->info->identity, device);
    sp_provenance_fill(&provenance, pipeline->backend->info, setup, dependence);
    char *text = sp_provenance_print(&provenance);
    sp_status status =
        text ? sp_run_start(run, &pipeline->samples, device, request, text, inner, error)
             : sp_fail_memory(error);
    free(text);
    return status;
}

typedef struct search {
    const sp_device_info *info;
    sp_provenance now, then;
    sqlite3_int64 id, samples;
    bool generic; /* the run is an Adreno's, without its generation */
    char finished[SP_DATE_SIZE], changes[2 * SP_SETTINGS_TEXT];
} search;

/* Release 1.0 did not record the build. Its samples hold if the library's file is older than they.
 */
static bool same_build(const search *s, const sp_stored_run *run) {
    if (sp_provenance_has(&s->then, SP_FACT_CLBLAST_BUILD))
        return strcmp(s->then.facts[SP_FACT_CLBLAST_BUILD], s->info->clblast_build) == 0;
    return strcmp(s->info->clblast_installed, run->started) < 0;
}

static sp_status consider(void *context, const sp_stored_run *run, sp_error *error) {
    (void)error;
    search *s = context;
    if (!sp_provenance_parse(run->provenance, &s->then) ||
        sp_provenance_changed(&s->then, &s->now, s->changes, sizeof s->changes))
        return SP_OK;
    if (!same_build(s, run)) {
        sp_text_copy(s->changes, sizeof s->changes, "CLBlast was built or installed again");
        return SP_OK;
    }
    sp_identity stored;
    sp_identity_parse(run->device, &stored);
    s->generic = !*stored.architecture && *s->info->identity.architecture;
    s->id = run->id;
    s->samples = run->samples;
    sp_text_copy(s->finished, sizeof s->finished, run->finished);
    return SP_OK;
}

static void tell(const search *s, const sp_listener *listener) {
    if (*s->finished)
        sp_note(listener,
                "run %lld in the store was measured on %s; reusing its %lld samples (--fresh "
                "measures again)",
                s->id, s->finished, s->samples);
    else if (s->id)
        sp_note(listener, "resuming run %lld: reusing %lld stored samples", s->id, s->samples);
    else if (*s->changes)
        sp_note(listener, "stored samples are not reused: %s", s->changes);
}

sp_status sp_stages_open_run(sp_stages *s, const sp_tune_request *request, const sp_setup *setup,
                             sp_timer *inner, sp_run *run, sp_error *error) {
    char device[SP_IDENTITY_TEXT], text[REQUEST_TEXT];
    sp_dependence dependence = request->plan ? SP_ON_PLAN : SP_ON_OVERRIDES;
    sp_identity_format(&s->info->identity, device);
    name_request(request, text);
    /* A GPU's samples are continued only if they were taken in the same way. */
    if (!sp_device_is_host(s->info))
        sp_text_append(text, sizeof text, ", warm clocks, alternating sizes");
    search *earlier = calloc(1, sizeof *earlier);
    if (!earlier)
        return sp_fail_memory(error);
    earlier->info = s->info;
    sp_provenance_fill(&earlier->now, s->info, setup, dependence);
    sp_store *store = &s->pipeline->samples;
    long long *own = &s->pipeline->so_far[s->precision].run;
    sp_status status = sp_history_runs(store, device, text, consider, earlier, error);
    /* Even a command that measures again goes on from its own first look. */
    if (request->fresh && earlier->id != *own)
        earlier->id = earlier->generic = false;
    if (!request->fresh && (!*own || earlier->id != *own))
        tell(earlier, s->pipeline->listener);
    /* From now on no other generation may continue it. */
    if (status == SP_OK && earlier->generic)
        status = sp_history_claim(store, earlier->id, device, error);
    if (status == SP_OK && earlier->id)
        sp_run_continue(run, store, earlier->id, earlier->finished, inner);
    else if (status == SP_OK)
        status = sp_pipeline_start_run(s->pipeline, text, setup, dependence, inner, run, error);
    run->timeout_s = request->timeout_s;
    *own = run->id;
    free(earlier);
    return status;
}

/* The call has passed on that driver. */
static sp_status withdraw(sp_stages *s, sp_failure *entry, const char *driver, sp_error *error) {
    sp_text_copy(entry->right_on, sizeof entry->right_on, driver);
    SP_TRY(sp_failures_add(&s->withdrawn, entry, error));
    sp_failures_remove(&s->known.failures, entry);
    return SP_OK;
}

/* A pass counts against what was wrong on its own driver. On the present driver it counts against
 * what was wrong on any. */
static sp_status recall_pass(sp_stages *s, const sp_failure *pass, sp_error *error) {
    sp_failures *known = &s->known.failures;
    for (size_t i = known->count; i-- > 0;) {
        sp_failure *entry = &known->items[i], same = *pass;
        if (strcmp(pass->driver, s->info->driver) == 0)
            sp_text_copy(same.driver, sizeof same.driver, entry->driver);
        if (sp_failures_find(known, &same) == entry && strcmp(entry->seen, pass->seen) <= 0)
            SP_TRY(withdraw(s, entry, pass->driver, error));
    }
    return SP_OK;
}

static sp_status recall_verdict(void *context, const sp_stored_verdict *verdict, sp_error *error) {
    sp_stages *s = context;
    sp_provenance then;
    if (verdict->request.problem.precision != s->precision ||
        !sp_provenance_parse(verdict->provenance, &then))
        return SP_OK;
    const sp_settings *stock_settings =
        then.stock_settings.count ? &then.stock_settings : &s->stock_settings;
    sp_failure failure =
        sp_failure_of(s->info, stock_settings, &verdict->request, &verdict->sample);
    sp_text_copy(failure.seen, sizeof failure.seen, verdict->taken);
    sp_text_copy(failure.driver, sizeof failure.driver, then.facts[SP_FACT_DRIVER]);
    if (failure.outcome == SP_PASSED)
        return recall_pass(s, &failure, error);
    sp_tiling tiling =
        sp_tiling_of(sp_settings_overlay(verdict->request.path.settings, stock_settings, SP_XGEMM),
                     then.facts[SP_FACT_CLBLAST]);
    return sp_fault_of(&tiling, &failure.problem, failure.path)
               ? SP_OK
               : sp_failures_add(&s->known.failures, &failure, error);
}

sp_status sp_stages_recall(sp_stages *s, sp_error *error) {
    char device[SP_IDENTITY_TEXT];
    sp_identity_format(&s->info->identity, device);
    return sp_history_verdicts(&s->pipeline->samples, device, recall_verdict, s, error);
}

static sp_status recheck_one(sp_stages *s, const sp_setup *setup, sp_failure *failure,
                             sp_timer *timer, sp_run *run, sp_error *error) {
    sp_settings settings;
    SP_TRY(sp_settings_parse(&settings, failure->overrides_text, error));
    sp_request request = {failure->problem, sp_path_of(failure->path, &settings),
                          .purpose = SP_CHECK};
    sp_sample sample = {0};
    sp_failure now = sp_failure_of(s->info, &s->stock_settings, &request, &sample);
    sp_text_copy(now.driver, sizeof now.driver, failure->driver);
    /* With other parameters in the library, the same call would not be the same check. */
    if (sp_failures_find(&s->known.failures, &now) != failure)
        return SP_OK;
    for (int pass = 0; pass < PASSES_TO_WITHDRAW && sample.outcome == SP_PASSED; pass++) {
        SP_TRY(sp_poll(s->pipeline->listener, error));
        SP_TRY(timer->sample(timer, &request, &sample, error));
    }
    if (sample.outcome != SP_PASSED)
        return SP_OK;
    if (!run->id)
        SP_TRY(sp_pipeline_start_run(s->pipeline, SP_RECHECK_REQUEST, setup, SP_ON_OVERRIDES, timer,
                                     run, error));
    SP_TRY(sp_run_put(run, &request, &sample, error));
    char label[SP_PROBLEM_TEXT];
    sp_problem_label(&failure->problem, true, label);
    sp_note(s->pipeline->listener, "%s, %s path: wrong on %.10s, and now right %d times; withdrawn",
            label, sp_path_names[failure->path], failure->seen, PASSES_TO_WITHDRAW);
    return withdraw(s, failure, s->info->driver, error);
}

sp_status sp_stages_recheck(sp_stages *s, bool fresh, bool all, sp_timer *timer, sp_error *error) {
    sp_failures *failures = &s->known.failures;
    if (failures->count == 0)
        return SP_OK;
    sp_target target = sp_stages_measuring(s);
    sp_configuration raw;
    sp_run run = {0};
    target.trusting = true;
    sp_status status = sp_db_resolve(&s->known, &target, NULL, &raw, error);
    for (size_t i = failures->count; i-- > 0 && status == SP_OK;) {
        sp_failure *failure = &failures->items[i];
        if ((fresh || strcmp(failure->driver, s->info->driver) != 0) &&
            (all || !failure->overridden ||
             sp_failure_applies(failure, &raw.setup, &raw.setup.overrides)))
            status = recheck_one(s, &raw.setup, failure, timer, &run, error);
    }
    sp_run_finish(&run);
    if (run.id && status == SP_OK)
        status = sp_run_save_result(&run, NULL, true, error);
    sp_run_close(&run);
    sp_configuration_free(&raw);
    return status;
}
