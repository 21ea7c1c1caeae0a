#include "model/provenance.h"

#include "base/text.h"
#include "formats/json.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

cJSON *sp_provenance_create(const sp_device_info *info, const char *settings) {
    struct utsname system = {0};
    char os[sizeof system];
    uname(&system);
    sp_text_format(os, sizeof os, "%s %s %s", system.sysname, system.release, system.machine);
    const char *options = getenv("CLBLAST_BUILD_OPTIONS");
    const char *const entries[][2] = {
        {"build_options", options ? options : ""},
        {"clblast", info->clblast},
        {"compiler", SP_COMPILER},
        {"device", info->name},
        {"driver", info->driver},
        {"kernel_parameters", settings},
        {"os", os},
        {"platform", info->platform_name},
        {"platform_version", info->platform_version},
        {"switchpoint", SP_VERSION},
    };
    cJSON *provenance = cJSON_CreateObject();
    for (size_t i = 0; i < SP_COUNT(entries); i++)
        cJSON_AddStringToObject(provenance, entries[i][0], entries[i][1]);
    return provenance;
}

bool sp_provenance_changed(const cJSON *then, const cJSON *now, char *text, size_t size) {
    static const char *const decisive[][2] = {
        {"driver", "the driver"},
        {"platform_version", "the platform"},
        {"clblast", "the CLBlast version"},
        {"build_options", "CLBLAST_BUILD_OPTIONS"},
        {"kernel_parameters", "the kernel parameters"},
    };
    text[0] = '\0';
    for (size_t i = 0; i < SP_COUNT(decisive); i++) {
        const char *key = decisive[i][0], *before = sp_json_text(then, key),
                   *after = sp_json_text(now, key);
        /* CLBlast's own files record only some of these. */
        if (!sp_json_get(then, key) || !sp_json_get(now, key) || strcmp(before, after) == 0)
            continue;
        sp_text_append(text, size, "%s%s changed from '%s' to '%s'", *text ? "; " : "",
                       decisive[i][1], *before ? before : "the default",
                       *after ? after : "the default");
    }
    return *text;
}
