#include <switchpoint/switchpoint.h>

#include "api/database.h"
#include "base/text.h"
#include "clblast/library/device.h"
#include "clblast/library/loader.h"
#include "database/files/db_file.h"
#include "database/files/user_files.h"
#include "database/lookup.h"
#include "database/profile.h"
#include "os/system.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(sp_device_names) == sizeof(sp_identity), "one is copied into the other");
_Static_assert(sizeof((sp_lookup){0}.names) == sizeof((sp_parameters){0}.names), "and these too");

const char *sp_version(void) {
    return SP_VERSION;
}

sp_status sp_database_open(const char *path, sp_database **database, sp_error *error) {
    return sp_database_open_profile(path, NULL, database, error);
}

sp_status sp_database_open_profile(const char *path, const char *profile, sp_database **database,
                                   sp_error *error) {
    char file[PATH_MAX];
    if (!database)
        return sp_fail(error, SP_BAD_INPUT, "sp_database_open needs a place for the database");
    *database = NULL;
    SP_TRY(sp_database_path(path, file, error));
    bool exists;
    SP_TRY(sp_file_find(file, &exists, error));
    if (path && !exists)
        return sp_fail(error, SP_BAD_INPUT, "%s: no such database", path);
    sp_database *opened = calloc(1, sizeof *opened);
    if (!opened)
        return sp_fail_memory(error);
    void *locale = sp_os_locale_enter();
    sp_status status = sp_db_load(file, &opened->db, error);
    if (status == SP_OK && profile)
        status = sp_db_enter_named(&opened->db, profile, error);
    if (status == SP_OK)
        status = sp_db_select(&opened->db, &(sp_db_filter){.precision = -1}, &opened->safe, error);
    sp_db_drop_faulty(&opened->safe, sp_kernels[SP_XGEMV_FAST_INDEX], NULL);
    if (status == SP_OK)
        status = sp_db_keep_safe(&opened->safe, NULL, error);
    sp_os_locale_leave(locale);
    if (status == SP_OK)
        *database = opened;
    else
        sp_database_close(opened);
    return status;
}

void sp_database_close(sp_database *database) {
    if (!database)
        return;
    sp_db_free(&database->db);
    sp_db_free(&database->safe);
    free(database);
}

sp_status sp_api_describe(cl_device_id device, sp_device_info *info, sp_error *error) {
    cl_device_type type;
    SP_TRY(sp_libraries_load(error));
    SP_TRY(sp_device_check(
        device ? SP_LOADED(clGetDeviceInfo)(device, CL_DEVICE_TYPE, sizeof type, &type, NULL)
               : CL_INVALID_DEVICE,
        "reading the device", error));
    sp_device_query(device, sp_clblast_address(), info);
    return SP_OK;
}

sp_status sp_device_identify(cl_device_id device, sp_device_names *names, sp_error *error) {
    sp_device_info info;
    if (!names)
        return sp_fail(error, SP_BAD_INPUT, "sp_device_identify needs a place for the names");
    SP_TRY(sp_api_describe(device, &info, error));
    memcpy(names, &info.identity, sizeof *names);
    return SP_OK;
}

sp_status sp_database_lookup(const sp_database *database, const sp_device_names *device,
                             const char *kernel, int precision, sp_lookup *found, sp_error *error) {
    int index = sp_precision_find(precision);
    if (!database || !device || !kernel || !found)
        return sp_fail(error, SP_BAD_INPUT, "sp_database_lookup was given NULL");
    if (index < 0)
        return sp_fail(error, SP_BAD_INPUT, "unknown precision %d; use 16, 32, 64, 3232 or 6464",
                       precision);
    sp_device_names names = *device;
    sp_device_key key = {sp_text_trim(names.vendor), sp_text_trim(names.type),
                         sp_text_trim(names.architecture), sp_text_trim(names.name)};
    sp_found row;
    SP_TRY(sp_db_lookup(&database->safe, &key, kernel, (uint32_t)index, &row, error));
    *found = (sp_lookup){.level = sp_level_names[row.level], .count = row.parameters.count};
    memcpy(found->names, row.parameters.names, sizeof found->names);
    for (size_t i = 0; i < found->count; i++)
        found->values[i] = row.parameters.values[i];
    return SP_OK;
}
