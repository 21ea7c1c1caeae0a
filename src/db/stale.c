#include "db/stale.h"

#include "db/lookup.h"
#include "model/provenance.h"

bool sp_db_stale(const sp_db *db, const sp_section *section, const sp_device_info *info, char *text,
                 size_t size) {
    sp_settings settings;
    char in_force[SP_SETTINGS_TEXT];
    sp_db_gemm_settings(db, &section->device, section->precision, &settings);
    sp_settings_format(&settings, in_force);
    cJSON *now = sp_provenance_create(info, in_force);
    /* What was imported from CLBlast has at least its platform's version. */
    const cJSON *then = sp_section_own(section, "provenance");
    bool stale = sp_provenance_changed(then ? then : section->head, now, text, size);
    cJSON_Delete(now);
    return stale;
}
