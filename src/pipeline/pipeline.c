/* The pipeline's files: the database, the store and the device's lock. */
#include "pipeline/pipeline.h"

#include "base/file.h"
#include "base/text.h"
#include "db/devices.h"
#include "formats/db_file.h"

#include <inttypes.h>
#include <string.h>

sp_status sp_pipeline_open(sp_pipeline *p, sp_error *error) {
    sp_db all;
    if (!p->database)
        return SP_OK;
    sp_db_free(&p->db);
    SP_TRY(sp_db_load(p->database, &all, error));
    sp_device_key own = sp_device_key_of(&p->backend->info->identity);
    sp_status status = sp_db_select_device(&all, &own, -1, &p->db, error);
    const sp_profile *profile =
        p->profile ? sp_db_find_profile(&all, p->profile->name, NULL) : NULL;
    if (status == SP_OK && profile)
        status = sp_db_enter_profile(&p->db, profile, &own, error);
    sp_db_free(&all);
    return status;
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
