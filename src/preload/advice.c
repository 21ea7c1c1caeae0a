/* Choosing the program's profile, and telling the user what was found. */
#include "base/text.h"
#include "database/profile.h"
#include "os/system.h"
#include "preload/environment.h"
#include "preload/preload.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void preload_advise(const char *format, ...) {
    const char *command = sp_os_variable(SP_ENV_REDO);
    char text[1400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    preload_warn("%s. To tune for this program: %s", text,
                 command ? command : "switchpoint tune -- PROGRAM [ARGUMENT...]");
}

sp_status preload_enter_profile(preload_device *device, sp_error *error) {
    const char *name = sp_os_variable(SP_ENV_PROFILE);
    sp_profile *profile = name && *name ? NULL : preload_own_profile(&device->db);
    if (name && *name && sp_db_need_profile(&device->db, name, &profile, error) != SP_OK)
        preload_warn("%s. The device's results apply", error->message);
    if (!profile)
        return SP_OK;
    sp_device_key key = sp_device_key_of(&device->info.identity);
    size_t before = device->db.count;
    SP_TRY(sp_db_enter_profile(&device->db, profile, &key, error));
    if (device->db.count > before) {
        sp_text_copy(device->profile, sizeof device->profile, profile->name);
        preload_remark("%s: using the profile %s", key.name, profile->name);
    } else if (profile->db.count) {
        preload_advise("the profile %s was tuned on %s, and not on %s (a new driver can rename a "
                       "device), so %s",
                       profile->name, profile->db.sections->device.name, key.name,
                       before ? "the device's results apply" : "CLBlast keeps its own parameters");
    }
    return SP_OK;
}
