/* A process can have several copies of CLBlast: the system's, one that a package brings along, and
 * any that are linked statically into its libraries. Calls always go to the caller's own copy. The
 * database is applied to one, through that copy's own functions. */
#include "base/file.h"
#include "os/library.h"
#include "preload/environment.h"
#include "preload/preload.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define NAME_OVERRIDE "CLBlastOverrideParameters"

typedef struct copy {
    struct copy *next;
    sp_os_module module;
    void *override; /* NULL if the copy does not export it */
} copy;

static copy *_Atomic copies, *_Atomic served;

static const char *name_of(const sp_os_module *module) {
    return *module->path ? module->path : "the program";
}

static copy *find(const void *address) {
    copy *known = copies;
    while (known && !sp_os_module_has(&known->module, address))
        known = known->next;
    return known;
}

static bool is_named_clblast(const char *file) {
    return strncmp(file, "libclblast", strlen("libclblast")) == 0 ||
           strcasecmp(file, "clblast.dll") == 0;
}

/* A copy inside another library cannot be loaded by itself. */
static void tell_library(const void *address) {
    char file[PATH_MAX];
    FILE *out = sp_os_library_file(address, file) && is_named_clblast(sp_file_name(file))
                    ? preload_leave_word(SP_LIBRARY_FILE)
                    : NULL;
    if (!out)
        return;
    fputs(file, out);
    fclose(out);
}

static void add(const void *address) {
    copy *added = malloc(sizeof *added);
    if (!added)
        return;
    sp_os_module module = sp_os_module_at(address);
    /* Our overrides are stored inside the library, so it must stay loaded. */
    sp_os_module_keep(address);
    *added = (copy){NULL, module, sp_os_module_symbol(&module, NAME_OVERRIDE)};
    /* Threads that add the same copy at the same time must agree on which copy is served. */
    copy *first = NULL;
    if (added->override)
        atomic_compare_exchange_strong(&served, &first, added);
    if (added->override && !first && preload_is_recording())
        tell_library(address);
    if (!added->override || (first && !sp_os_module_has(&first->module, address))) {
        preload_mark_seen();
        if (preload_applies() && first)
            preload_warn("%s has a second copy of CLBlast, which is left alone; the database "
                         "applies to the one in %s",
                         name_of(&module), name_of(&first->module));
        else if (preload_applies())
            preload_warn("%s has CLBlast linked in statically without " NAME_OVERRIDE
                         ", so it keeps its own parameters",
                         name_of(&module));
    }
    while (!atomic_compare_exchange_weak(&copies, &added->next, added))
        continue;
}

bool preload_serves(const void *address) {
    if (!find(address)) {
        int saved_errno = errno;
        add(address);
        errno = saved_errno;
    }
    return preload_is_served(address);
}

bool preload_is_served(const void *address) {
    const copy *chosen = served;
    return chosen && sp_os_module_has(&chosen->module, address);
}

const void *preload_clblast(void) {
    return served->override;
}

void *preload_clblast_symbol(const char *name) {
    return sp_os_module_symbol(&served->module, name);
}

void preload_warn_unseen(const void *address) {
    sp_os_module module = sp_os_module_at(address);
    preload_mark_seen();
    if (is_named_clblast(sp_file_name(module.path)))
        preload_warn("some calls of %s were not seen, and run as on stock CLBlast; the program "
                     "may have fetched its C++ routines with dlsym",
                     module.path);
    else
        preload_warn("no CLBlast call was seen from %s, which has CLBlast linked in statically; "
                     "that copy keeps its own parameters",
                     name_of(&module));
}
