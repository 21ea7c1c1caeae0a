/* Choosing the program's profile, and telling the user what is still to be tuned. */
#include "base/text.h"
#include "db/profile.h"
#include "preload/environment.h"
#include "preload/preload.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* All the processes of one `run` share its folder. */
static bool is_first_advice(void) {
    const char *folder = getenv(SP_ENV_SEEN);
    char path[PATH_MAX];
    if (!folder || !sp_text_format(path, sizeof path, "%s/" SP_ADVISED_FILE, folder))
        return true;
    FILE *mark = fopen(path, "wx");
    if (mark)
        fclose(mark);
    return mark || errno != EEXIST;
}

void preload_advise(const char *format, ...) {
    const char *command = getenv(SP_ENV_REDO);
    char text[1400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (is_first_advice())
        preload_warn("%s. To tune for this program: %s", text,
                     command ? command : "switchpoint tune -- PROGRAM [ARGUMENT...]");
}

sp_status preload_enter_profile(preload_device *device, sp_error *error) {
    const char *name = getenv(SP_ENV_PROFILE), *launched = getenv(SP_ENV_PROGRAM);
    char own[PATH_MAX];
    sp_profile *profile = NULL;
    if (name && *name && sp_db_need_profile(&device->db, name, &profile, error) != SP_OK)
        preload_warn("%s. The device's results apply", error->message);
    if (!(name && *name) && launched)
        profile = sp_db_find_profile(&device->db, NULL, launched);
    if (!(name && *name) && !profile && realpath("/proc/self/exe", own))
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
