/* The files in which a process tells `run` and `record` what it has seen. */
#include "base/text.h"
#include "os/file.h"
#include "os/system.h"
#include "preload/environment.h"
#include "preload/preload.h"

static bool name_word(const char *name, char path[PATH_MAX]) {
    const char *folder = sp_os_variable(SP_ENV_SEEN);
    return folder && sp_text_format(path, PATH_MAX, "%s/%s", folder, name);
}

FILE *preload_leave_word(const char *name) {
    char path[PATH_MAX];
    return name_word(name, path) ? sp_os_open(path, SP_OS_CREATE_NEW) : NULL;
}

void preload_mark_loss(void) {
    char path[PATH_MAX];
    if (name_word(SP_WHOLE_FILE, path))
        sp_os_remove(path);
}

void preload_mark_seen(void) {
    FILE *mark = preload_leave_word(SP_SEEN_FILE);
    if (mark)
        fclose(mark);
}
