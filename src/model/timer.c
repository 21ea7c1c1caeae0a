#include "model/timer.h"

#include "base/text.h"

const char *const sp_path_names[SP_PATHS + 1] = {"direct", "indirect", NULL};
const char *const sp_outcome_names[4] = {"ok", "failed", "wrong", NULL};

sp_path sp_path_clblast(uint32_t threshold, const char *settings) {
    sp_path path = {.engine = SP_ON_CLBLAST, .threshold = threshold};
    sp_text_copy(path.settings, sizeof path.settings, settings);
    return path;
}

void sp_path_pair(sp_path paths[SP_PATHS], const char *settings) {
    paths[SP_DIRECT] = sp_path_clblast(SP_THRESHOLD_MAX, settings);
    paths[SP_INDIRECT] = sp_path_clblast(0, settings);
}

void sp_path_name(const sp_path *path, char name[SP_PATH_NAME]) {
    if (path->engine != SP_ON_CLBLAST)
        sp_text_copy(name, SP_PATH_NAME, path->engine == SP_ON_HOST ? "host" : "own");
    else if (path->threshold == 0 || path->threshold == SP_THRESHOLD_MAX)
        sp_text_copy(name, SP_PATH_NAME, sp_path_names[path->threshold ? SP_DIRECT : SP_INDIRECT]);
    else
        sp_text_format(name, SP_PATH_NAME, "T=%u", path->threshold);
    if (path->transfers)
        sp_text_append(name, SP_PATH_NAME, "+transfers");
}
