#include "base/c_locale.h"
#include "base/file.h"
#include "db/lookup.h"
#include "db/stale.h"
#include "device/query.h"
#include "formats/db_file.h"
#include "preload/environment.h"
#include "preload/preload.h"

#include <errno.h>
#include <stdlib.h>

_Thread_local int preload_depth;

static pthread_mutex_t changing = PTHREAD_MUTEX_INITIALIZER;
static preload_device *_Atomic devices;
static void *_Atomic real_override;

static preload_device *find(cl_device_id id) {
    preload_device *device = devices;
    while (device && device->id != id)
        device = device->next;
    return device;
}

/* With `changing` held. */
static preload_device *find_or_add(cl_device_id id) {
    preload_device *device = find(id);
    if (device || !(device = calloc(1, sizeof *device)))
        return device;
    pthread_rwlockattr_t fair;
    pthread_rwlockattr_init(&fair);
    pthread_rwlockattr_setkind_np(&fair, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
    for (size_t i = 0; i < SP_PRECISIONS; i++) {
        pthread_rwlock_init(&device->switches[i].lock, &fair);
        pthread_mutex_init(&device->switches[i].deciding, NULL);
    }
    device->id = id;
    device->next = devices;
    devices = device;
    return device;
}

static __typeof__(CLBlastOverrideParameters) *override_function(void) {
    return __extension__(__typeof__(CLBlastOverrideParameters) *)
        preload_symbol(&real_override, "CLBlastOverrideParameters");
}

bool preload_override(cl_device_id id, uint32_t precision, const sp_parameters *parameters) {
    const char *names[SP_PARAMETERS_MAX];
    size_t values[SP_PARAMETERS_MAX];
    sp_parameters_unpack(parameters, names, values);
    preload_depth++;
    int code = override_function()
                   ? override_function()(id, parameters->kernel,
                                         (CLBlastPrecision)sp_precisions[precision].code,
                                         parameters->count, names, values)
                   : CLBlastNotImplemented;
    preload_depth--;
    if (code != CLBlastSuccess)
        preload_warn("CLBlast refused the %s parameters with error %d and keeps its own",
                     parameters->kernel, code);
    return code == CLBlastSuccess;
}

static void start_dispatch(preload_switch *s, const sp_db *db, const sp_section *section) {
    sp_error error;
    if (sp_dispatch_load(&s->dispatch, db, section, &error) != SP_OK)
        preload_warn("the per-shape choices are not used: %s", error.message);
    s->in_force = s->dispatch.threshold;
    s->active = s->dispatch.needed;
    if (s->active)
        preload_remark("%zu shapes have their own path, where it pays", s->dispatch.index.count);
}

/* Returns whether the database has anything for that kernel. */
static bool apply_kernel(preload_device *device, const sp_db *db, const sp_device_info *info,
                         size_t kernel, uint32_t precision) {
    sp_device_key key = sp_device_key_of(&info->identity);
    sp_parameters parameters;
    const sp_section *section =
        sp_db_measured(db, &key, &sp_kernels[kernel], precision, &parameters);
    if (!section)
        return false;
    char text[SP_PARAMETERS_TEXT];
    if (device->programs_own[precision] >> kernel & 1) {
        preload_remark("%s, precision %s: the program's own parameters stay", parameters.kernel,
                       sp_precision_names[precision]);
        return true;
    }
    if (sp_db_stale(db, section, info, text, sizeof text))
        preload_warn("the results for %s are stale, and applied all the same: %s; run 'switchpoint "
                     "tune' again",
                     key.name, text);
    if (!preload_override(device->id, precision, &parameters))
        return true;
    sp_parameters_format(&parameters, text);
    preload_remark("%s: applied %s, precision %s: %s", key.name, parameters.kernel,
                   sp_precision_names[precision], text);
    if (sp_section_is_switch(section))
        start_dispatch(&device->switches[precision], db, section);
    return true;
}

static void apply(preload_device *device) {
    const char *named = getenv(SP_ENV_DB);
    if (preload_is_recording() && !named)
        return;
    char path[PATH_MAX];
    sp_error error;
    sp_db db;
    if (sp_user_file(named, "database.json", path, &error) != SP_OK ||
        sp_db_load(path, &db, &error) != SP_OK) {
        preload_warn("%s; CLBlast keeps its own parameters", error.message);
        return;
    }
    /* CLBlast's version is in the name of the file that has its functions. */
    static void *_Atomic library;
    sp_device_info info;
    sp_device_query(device->id, preload_symbol(&library, "CLBlastClearCache"), &info);
    bool found = false;
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++)
        for (size_t kernel = 0; kernel < SP_KERNELS && info.supports[precision]; kernel++)
            found |= apply_kernel(device, &db, &info, kernel, precision);
    if (!found)
        preload_warn(
            "%s has no results for %s, so CLBlast keeps its own parameters; run 'switchpoint tune'",
            path, info.identity.name);
    sp_db_free(&db);
}

preload_device *preload_device_ready(cl_device_id id) {
    preload_device *device = find(id);
    if (device && device->applied)
        return device;
    int saved_errno = errno;
    pthread_mutex_lock(&changing);
    device = find_or_add(id);
    if (device && !device->applied) {
        locale_t locale = sp_c_locale_enter();
        preload_mark_seen();
        apply(device);
        sp_c_locale_leave(locale);
        device->applied = true;
    }
    pthread_mutex_unlock(&changing);
    errno = saved_errno;
    return device;
}

void preload_device_yield(cl_device_id id, const char *kernel, int precision) {
    const sp_kernel *known = kernel ? sp_kernel_find(kernel) : NULL;
    int index = sp_precision_find(precision);
    if (!known || index < 0)
        return;
    pthread_mutex_lock(&changing);
    preload_device *device = find_or_add(id);
    if (device)
        device->programs_own[index] |= 1U << (known - sp_kernels);
    pthread_mutex_unlock(&changing);
    if (!device || known > sp_kernel_find(SP_SWITCH_KERNEL))
        return;
    /* The per-shape choices were measured with other parameters than the program's. */
    preload_switch *s = &device->switches[index];
    pthread_rwlock_wrlock(&s->lock);
    if (s->active && s->in_force != s->dispatch.threshold)
        preload_override(
            id, (uint32_t)index,
            &(sp_parameters){SP_SWITCH_KERNEL, 1, {SP_SWITCH_PARAMETER}, {s->dispatch.threshold}});
    s->active = false;
    pthread_rwlock_unlock(&s->lock);
}
