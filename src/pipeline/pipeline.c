/* The pipeline's files: the database, the store and the device's lock. */
#include "pipeline/pipeline.h"

#include "base/file.h"
#include "base/text.h"
#include "database/devices.h"
#include "database/files/db_file.h"

#include <inttypes.h>
#include <string.h>

static sp_status load(sp_pipeline *p, bool with_device, sp_error *error) {
    sp_db all;
    if (!p->database)
        return SP_OK;
    SP_TRY(sp_db_load(p->database, &all, error));
    sp_device_key own = sp_device_key_of(&p->backend->info->identity);
    if (with_device)
        sp_db_free(&p->db);
    sp_status status = with_device ? sp_db_select_device(&all, &own, -1, &p->db, error) : SP_OK;
    const sp_profile *profile =
        p->profile ? sp_db_find_profile(&all, p->profile->name, NULL) : NULL;
    if (status == SP_OK && profile)
        status = sp_db_enter_profile(&p->db, profile, &own, error);
    sp_db_free(&all);
    return status;
}

sp_status sp_pipeline_open(sp_pipeline *p, sp_error *error) {
    return load(p, true, error);
}

sp_status sp_pipeline_enter(sp_pipeline *p, const sp_profile_label *profile, sp_error *error) {
    p->profile = profile;
    memset(p->so_far, 0, sizeof p->so_far);
    return load(p, false, error);
}

sp_status sp_pipeline_reserve(sp_pipeline *p, sp_error *error) {
    char suffix[32];
    if (p->database && p->saves)
        SP_TRY(sp_folder_prepare_for(p->database, error));
    SP_TRY(sp_store_open(&p->samples, p->store, true, error));
    if (!p->store)
        return SP_OK;
    const char *name = p->backend->info->name;
    sp_text_format(suffix, sizeof suffix, ".%08" PRIx32 ".lock",
                   (uint32_t)sp_hash(SP_HASH_START, name, strnlen(name, SP_NAME_COMPARED)));
    SP_TRY(sp_file_lock(p->store, suffix,
                        "the device is being measured by another run; waiting for it to finish",
                        p->listener, &p->lock, error));
    /* The run that held the lock may have saved something. */
    return sp_pipeline_open(p, error);
}

void sp_pipeline_close(sp_pipeline *p) {
    sp_db_free(&p->db);
    sp_variants_free(&p->guide.variants);
    sp_store_close(&p->samples);
    if (p->lock)
        fclose(p->lock);
    p->lock = NULL;
}

void sp_tuned_free(sp_tuned *tuned) {
    sp_results_free(&tuned->tuning.results);
    sp_db_free(&tuned->sections);
    sp_db_free(&tuned->single_size);
}

sp_status sp_tune_request_begin(const sp_tune_choices *c, sp_sweep *grid, sp_tune_request *request,
                                sp_error *error) {
    uint32_t effort = SP_NORMAL, objective = SP_FEWEST_MISCLASSIFIED;
    if (c->runs > SP_RUNS_MAX)
        return sp_fail(error, SP_BAD_INPUT, "runs is above the limit of %d", SP_RUNS_MAX);
    if (c->effort)
        SP_TRY(sp_words_parse(sp_effort_names, "effort", c->effort, &effort, error));
    if (c->objective)
        SP_TRY(sp_words_parse(sp_objective_names, "objective", c->objective, &objective, error));
    *request = (sp_tune_request){
        .search = {effort, objective, c->runs, .limit_ms = c->call_limit_ms, .seed = 1},
        .sweep = {.grid = grid,
                  .from = c->from ? c->from : SP_DEFAULT_FROM,
                  .to = c->to ? c->to : SP_DEFAULT_TO,
                  .step = c->step ? c->step : SP_DEFAULT_STEP,
                  .open = !c->from && !c->to && !c->step}};
    return SP_OK;
}
