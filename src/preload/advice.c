/* Choosing the program's profile, and telling `run` and the user what was found. */
#include "base/text.h"
#include "db/profile.h"
#include "os/file.h"
#include "os/system.h"
#include "preload/environment.h"
#include "preload/preload.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

FILE *preload_leave_word(const char *name) {
    const char *folder = sp_os_variable(SP_ENV_SEEN);
    char path[PATH_MAX];
    errno = ENOENT;
    return folder && sp_text_format(path, sizeof path, "%s/%s", folder, name)
               ? sp_os_open(path, SP_OS_CREATE_NEW)
               : NULL;
}

/* Returns false if another process of the same `run` has made that mark. */
static bool mark_first(const char *name) {
    FILE *mark = preload_leave_word(name);
    if (mark)
        fclose(mark);
    return mark || errno != EEXIST;
}

void preload_mark_seen(void) {
    mark_first(SP_SEEN_FILE);
}

void preload_advise(const char *format, ...) {
    const char *command = sp_os_variable(SP_ENV_REDO);
    char text[1400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (mark_first(SP_ADVISED_FILE))
        preload_warn("%s. To tune for this program: %s", text,
                     command ? command : "switchpoint tune -- PROGRAM [ARGUMENT...]");
}

sp_status preload_enter_profile(preload_device *device, sp_error *error) {
    const char *name = sp_os_variable(SP_ENV_PROFILE), *launched = sp_os_variable(SP_ENV_PROGRAM);
    char own[PATH_MAX];
    sp_profile *profile = NULL;
    if (name && *name && sp_db_need_profile(&device->db, name, &profile, error) != SP_OK)
        preload_warn("%s. The device's results apply", error->message);
    if (!(name && *name) && launched)
        profile = sp_db_find_profile(&device->db, NULL, launched);
    if (!(name && *name) && !profile && sp_os_own_executable(own))
        profile = sp_db_find_profile(&device->db, NULL, own);
    if (!profile)
        return SP_OK;
    sp_device_key key = sp_device_key_of(&device->info.identity);
    size_t before = device->db.count;
    SP_TRY(sp_db_enter_profile(&device->db, profile, &key, error));
    if (device->db.count > before) {
        sp_text_copy(device->profile, sizeof device->profile, profile->name);
        preload_remark("%s: using the profile %s", key.name, profile->name);
    } else if (before) {
        preload_advise("the profile %s was not tuned on %s, so the device's results apply",
                       profile->name, key.name);
    }
    return SP_OK;
}
