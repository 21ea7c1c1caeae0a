/* A process can have several copies of CLBlast: the system's, one that a package brings along, and
 * any that are linked statically into its libraries. The database is applied to one, through that
 * copy's own functions.
 *
 * A library that has CLBlast inside it, as ArrayFire does, exports only the routines that it uses.
 * Nothing can override that copy's parameters. So the system's CLBlast is loaded apart from it, and
 * makes the calls that get a variant. The others go to the library's own copy, as without us. */
#include "base/file.h"
#include "base/text.h"
#include "clblast/library/loader.h"
#include "os/library.h"
#include "os/platform.h"
#include "os/system.h"
#include "preload/environment.h"
#include "preload/preload.h"

#include <errno.h>
#include <stdlib.h>

#define NAME_OVERRIDE "CLBlastOverrideParameters"

/* A larger file is another library with CLBlast inside it. */
enum { MOST_COPIED_MEGABYTES = 64 };

typedef struct copy {
    struct copy *next;
    sp_os_module module;
    void *override; /* NULL if the copy does not export it */
    /* Of one that we loaded: its handle, and an address in the first copy that it stands in for. */
    void *library;
    const void *replaced;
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

/* A program that has unpacked its CLBlast deletes the file when it ends, so tuning gets a copy. */
static void tell_library(const void *address) {
    char path[PATH_MAX], name[PATH_MAX], block[16384];
    sp_os_about about;
    FILE *out = sp_os_library_file(address, path) && sp_os_inspect(path, &about) &&
                        about.size <= SP_MEGABYTES(MOST_COPIED_MEGABYTES)
                    ? preload_leave_word(SP_LIBRARY_FILE)
                    : NULL;
    if (!out)
        return;
    fputs(path, out);
    fclose(out);
    sp_text_format(name, sizeof name, SP_LIBRARY_COPY "%s", sp_file_name(path));
    FILE *in = sp_os_may_write_bytes(about.size) ? sp_os_open(path, SP_OS_READ) : NULL;
    out = in ? preload_leave_word(name) : NULL;
    for (size_t size; out && (size = fread(block, 1, sizeof block, in));)
        fwrite(block, 1, size, out);
    if (out)
        fclose(out);
    if (in)
        fclose(in);
}

static copy *load_stand_in(const void *replaced) {
    static const char *const files[] = {SP_OS_CLBLAST_FILES};
    const char *named = sp_os_variable(SP_ENV_CLBLAST);
    void *library = named && *named ? preload_open_apart(named, replaced) : NULL;
    for (size_t i = 0; i < SP_COUNT(files) && !library; i++)
        library = preload_open_apart(files[i], replaced);
    void *override = sp_os_library_symbol(library, NAME_OVERRIDE);
    copy *loaded = override ? malloc(sizeof *loaded) : NULL;
    if (!loaded)
        return NULL;
    *loaded =
        (copy){NULL, {"the one that switchpoint loaded", 0, 0, 0}, override, library, replaced};
    return loaded;
}

/* Threads that get here at the same time must agree on which copy is served. */
static void choose_served(copy *added, const void *address) {
    copy *first = NULL, *offered = added->override                ? added
                                   : !served && preload_applies() ? load_stand_in(address)
                                                                  : NULL;
    if (!offered || !atomic_compare_exchange_strong(&served, &first, offered))
        free(offered == added ? NULL : offered);
    else if (offered != added)
        preload_remark("%s has CLBlast inside it, so the system's CLBlast makes the tuned calls",
                       name_of(&added->module));
    else if (preload_is_recording())
        tell_library(address);
}

static preload_service service_of(const copy *known) {
    const copy *chosen = served;
    if (!known || !chosen)
        return PRELOAD_LEFT_ALONE;
    if (chosen->library)
        return known->override ? PRELOAD_LEFT_ALONE : PRELOAD_STOOD_IN;
    return known->module.start == chosen->module.start ? PRELOAD_SERVED : PRELOAD_LEFT_ALONE;
}

static copy *add(const void *address) {
    copy *added = malloc(sizeof *added);
    if (!added)
        return NULL;
    sp_os_module module = sp_os_module_at(address);
    /* Our overrides are stored inside the library, so it must stay loaded. */
    sp_os_module_keep(address);
    *added = (copy){NULL, module, sp_os_module_symbol(&module, NAME_OVERRIDE), NULL, NULL};
    choose_served(added, address);
    const copy *chosen = served;
    if (service_of(added) == PRELOAD_LEFT_ALONE) {
        preload_mark_seen();
        if (preload_applies() && chosen)
            preload_warn("%s has a second copy of CLBlast, which is left alone; the database "
                         "applies to %s",
                         name_of(&module), name_of(&chosen->module));
        else if (preload_applies())
            preload_warn("%s has CLBlast linked in statically, and no other CLBlast can be loaded "
                         "to make its calls, so it keeps its own parameters",
                         name_of(&module));
    }
    while (!atomic_compare_exchange_weak(&copies, &added->next, added))
        continue;
    return added;
}

preload_service preload_serve(const void *address) {
    const copy *known = find(address);
    if (!known) {
        int saved_errno = errno;
        known = add(address);
        errno = saved_errno;
    }
    return service_of(known);
}

bool preload_is_served(const void *address) {
    const copy *chosen = served;
    return chosen && sp_os_module_has(&chosen->module, address);
}

const void *preload_clblast(void) {
    return served->override;
}

void *preload_clblast_symbol(const char *name) {
    const copy *chosen = served;
    return chosen->library ? sp_os_library_symbol(chosen->library, name)
                           : sp_os_module_symbol(&chosen->module, name);
}

const void *preload_opencl_user(void) {
    return served->library ? served->replaced : served->override;
}

/* A module that exports CLBlast's routines has been called past our hooks. */
void preload_warn_unseen(const void *address) {
    sp_os_module module = sp_os_module_at(address);
    bool exports = sp_os_module_symbol(&module, NAME_OVERRIDE) != NULL;
    FILE *out = preload_leave_word(SP_HIDDEN_FILE);
    if (out) {
        fputs(name_of(&module), out);
        fclose(out);
    }
    preload_mark_seen();
    preload_warn("%s %s, so those calls are not seen, and keep CLBlast's own parameters. A rebuild "
                 "with 'switchpoint db header' or 'switchpoint db export --clblast' tunes them",
                 name_of(&module),
                 exports ? "is called in a way that bypasses the dynamic linker"
                         : "has CLBlast linked in statically");
}
