/* Applying a database to the program's own CLBlast calls. We point the imports of CLBlast's
 * routines at our hooks, in every module that is loaded. That includes CLBlast itself, whose C
 * interface calls its C++ interface through an import, so a caller that used dlsym is served too.
 */
#include <switchpoint/switchpoint.h>

#include "api/database.h"
#include "clblast/library/hook.h"
#include "clblast/library/loader.h"
#include "os/imports.h"
#include "os/library.h"
#include "os/modules.h"
#include "runtime/identity.h"

#include <stdlib.h>
#include <string.h>

sp_runner *sp_hook_enter(sp_hooked_call *call, const void *next) {
    (void)next;
    const sp_site *site = sp_site_of_call(&call->given.gemm);
    return site ? SP_READ(site->runner) : NULL;
}

void sp_hook_leave(sp_hooked_call *call) {
    (void)call;
}

void sp_hook_prepare(sp_site *site, const void *caller, const void *next) {
    (void)site, (void)caller, (void)next;
}

static sp_import_hook *hook_named(const char *symbol) {
    static sp_import_hook *const *const lists[] = {
        sp_override_hooks,
        sp_hooks_016,
        sp_hooks_032,
        sp_hooks_064,
        sp_hooks_03232,
        sp_hooks_06464,
#if SP_HOOKS_CXX
        sp_hooks_116,
        sp_hooks_132,
        sp_hooks_164,
        sp_hooks_13232,
        sp_hooks_16464
#endif
    };
    for (size_t i = 0; i < SP_COUNT(lists); i++)
        for (sp_import_hook *const *hook = lists[i]; *hook; hook++)
            if (strcmp((*hook)->symbol, symbol) == 0)
                return *hook;
    return NULL;
}

__attribute__((unused)) static bool is_hooked(const char *symbol) {
    return hook_named(symbol) != NULL;
}

/* An import that is bound, or will be bound, to another library's definition stays as it is. */
static void *take_import(void *unused, const char *name, void *bound) {
    (void)unused;
    char c_name[64];
    if (!strstr(name, "CLBlast") && !strstr(name, "clblast"))
        return NULL;
    sp_import_hook *hook = hook_named(sp_os_c_name(name, is_hooked, c_name) ? c_name : name);
    if (!hook || !(hook->original = sp_clblast_symbol(hook->symbol)))
        return NULL;
    const void *target = bound ? bound : sp_os_global_symbol(name);
    return !target || sp_os_same_library(target, hook->original) ? hook->hook : NULL;
}

sp_status sp_api_runner_open(const sp_db *db, cl_device_id device, const sp_device_info *info,
                             uint32_t precision, sp_api_runner **runner, sp_error *error) {
    sp_device_key key = sp_device_key_of(&info->identity);
    *runner = NULL;
    /* `run` and `record` take every call, and must see it as the program made it. */
    if (!info->supports[precision] || !sp_db_knows(db, &key, precision) ||
        sp_ask_others(device) & SP_OTHER_IS_PRELOADED)
        return SP_OK;
    sp_api_runner *r = calloc(1, sizeof *r);
    sp_status status = r && (r->runner.site = sp_site_of(device, precision))
                           ? sp_db_resolve_live(db, info, precision, NULL, &r->configuration, error)
                           : sp_fail_memory(error);
    if (status != SP_OK) {
        sp_api_runner_close(r);
        return status;
    }
    r->runner.table = &r->configuration.policy.table;
    *runner = r;
    return SP_OK;
}

void sp_api_runner_close(sp_api_runner *runner) {
    if (runner)
        sp_configuration_free(&runner->configuration);
    free(runner);
}

sp_status sp_api_apply(const sp_db *db, cl_device_id device, cl_command_queue queue,
                       const sp_device_info *info, uint32_t precision, size_t *applied,
                       sp_error *error) {
    sp_api_runner *r;
    SP_TRY(sp_api_runner_open(db, device, info, precision, &r, error));
    if (!r)
        return SP_OK;
    sp_api_runner_close((sp_api_runner *)__atomic_exchange_n(&r->runner.site->runner, &r->runner,
                                                             __ATOMIC_ACQ_REL));
    if (!sp_site_probe(r->runner.site, queue) || sp_site_mode(r->runner.site))
        *applied += r->configuration.setup.overrides.count + r->configuration.tuned;
    sp_os_patch_imports(NULL, take_import, NULL);
    return SP_OK;
}

const sp_configuration *sp_api_applied(cl_device_id device, uint32_t precision) {
    const sp_site *site = sp_site_of(device, precision);
    const sp_api_runner *r = site ? (const sp_api_runner *)SP_READ(site->runner) : NULL;
    return r ? &r->configuration : NULL;
}

sp_status sp_database_apply(const sp_database *database, cl_device_id device, size_t *applied,
                            sp_error *error) {
    sp_device_info info;
    size_t count;
    applied = applied ? applied : &count;
    *applied = 0;
    if (!database)
        return sp_fail(error, SP_BAD_INPUT, "sp_database_apply was given no database");
    SP_TRY(sp_libraries_serve(__builtin_return_address(0), error));
    SP_TRY(sp_api_describe(device, &info, error));
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++)
        SP_TRY(sp_api_apply(&database->db, device, NULL, &info, precision, applied, error));
    if (!*applied)
        sp_error_set(error,
                     "nothing was applied to %s; a new driver can rename a device, and "
                     "'switchpoint tune' or sp_tune tunes it again",
                     info.identity.name);
    return SP_OK;
}

sp_device_mode sp_device_mode_of(cl_device_id device, int precision) {
    return (sp_device_mode)sp_site_mode(sp_site_named(device, NULL, precision));
}

int sp_driver_differs(const sp_database *database, cl_device_id device, int precision) {
    sp_device_info info;
    sp_configuration c;
    int index = sp_precision_find(precision);
    if (!database || index < 0 || sp_api_describe(device, &info, NULL) != SP_OK)
        return 0;
    sp_device_key key = sp_device_key_of(&info.identity);
    if (!sp_db_knows(&database->db, &key, (uint32_t)index))
        return 0;
    bool differs =
        sp_db_resolve_live(&database->db, &info, (uint32_t)index, NULL, &c, NULL) != SP_OK ||
        sp_driver_differs_from(&c.policy.table, device);
    sp_configuration_free(&c);
    return differs;
}

int sp_compile_variants(cl_command_queue queue, int precision) {
    return sp_site_compile(sp_site_named(NULL, queue, precision), queue);
}
