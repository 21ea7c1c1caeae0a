#include "device/query.h"
#include "formats/user_files.h"
#include "os/system.h"
#include "preload/environment.h"
#include "preload/preload.h"

#include <errno.h>
#include <stdlib.h>

_Thread_local int preload_depth;

static pthread_mutex_t changing = PTHREAD_MUTEX_INITIALIZER;
static preload_device *_Atomic devices;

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
    for (size_t i = 0; i < SP_PRECISIONS; i++) {
        sp_os_rwlock_init(&device->switches[i].lock);
        pthread_mutex_init(&device->switches[i].deciding, NULL);
    }
    device->id = id;
    device->next = devices;
    devices = device;
    return device;
}

bool preload_override(cl_device_id id, uint32_t precision, const sp_parameters *parameters) {
    const char *names[SP_PARAMETERS_MAX];
    size_t values[SP_PARAMETERS_MAX];
    sp_parameters_unpack(parameters, names, values);
    preload_depth++;
    int code = (__extension__(__typeof__(CLBlastOverrideParameters) *) preload_clblast())(
        id, parameters->kernel, (CLBlastPrecision)sp_precisions[precision].code, parameters->count,
        names, values);
    preload_depth--;
    if (code != CLBlastSuccess)
        preload_warn("CLBlast refused the %s parameters with error %d and keeps its own",
                     parameters->kernel, code);
    return code == CLBlastSuccess;
}

const sp_parameters *preload_xgemm(const sp_setup *setup, bool on_fallback) {
    if (!on_fallback)
        return sp_setup_find(setup, SP_XGEMM);
    return setup->fallback.count ? &setup->fallback : sp_settings_find(&setup->library, SP_XGEMM);
}

void preload_switch_set(preload_switch *s, cl_device_id id, uint32_t precision, uint32_t threshold,
                        bool on_fallback) {
    if (on_fallback != s->on_fallback) {
        if (preload_override(id, precision, preload_xgemm(&s->configuration->setup, on_fallback)))
            s->on_fallback = on_fallback;
        else
            s->active = false;
    }
    sp_parameters parameters = sp_parameters_threshold(threshold);
    if (threshold != s->in_force && !preload_override(id, precision, &parameters))
        s->active = false;
    s->in_force = threshold;
}

static void pass_note(void *context, const char *text) {
    (void)context;
    preload_warn("%s", text);
}

static void override_all(cl_device_id id, const sp_device_info *info, uint32_t precision,
                         const sp_configuration *configuration) {
    sp_settings overrides;
    char text[SP_PARAMETERS_TEXT];
    sp_configuration_overrides(configuration, &overrides);
    for (uint32_t i = 0; i < overrides.count; i++) {
        sp_parameters_format(&overrides.kernels[i], text);
        if (preload_override(id, precision, &overrides.kernels[i]))
            preload_remark("%s: applied %s, precision %s: %s", info->identity.name,
                           overrides.kernels[i].kernel, sp_precision_names[precision], text);
    }
}

/* Some calls bypass our hooks, and get whatever is set here. So this sets only what is right for
 * every call. Faster parameters with a known fault, and a T that exposes a fault, are used only for
 * the calls that we see. */
static void start_steering(preload_switch *s, cl_device_id id, uint32_t precision,
                           uint32_t library) {
    const sp_configuration *c = s->configuration;
    const sp_policy *policy = &c->policy;
    s->dispatch = sp_dispatch_start(policy);
    s->in_force = policy->threshold;
    s->on_fallback = policy->has_fallback;
    s->has_lanes = preload_lanes_allowed(*c->setup.clblast ? c->setup.clblast : NULL);
    s->active = true;
    if (sp_threshold_exposes_fault(&policy->fallback, s->in_force, library))
        preload_switch_set(s, id, precision, library, s->on_fallback);
    if (policy->index.count)
        preload_remark("%zu shapes have their own path", policy->index.count);
    if (policy->has_surface)
        preload_remark("calls in precision %s follow the switch surface",
                       sp_precision_names[precision]);
    if (policy->has_fallback) {
        char text[SP_PARAMETERS_TEXT];
        sp_parameters_format(sp_settings_find(&c->setup.overrides, SP_XGEMM), text);
        preload_remark(
            "applied Xgemm, precision %s, to the calls that CLBlast gets right with it: %s",
            sp_precision_names[precision], text);
    }
}

static void apply_precision(preload_device *device, uint32_t precision) {
    const sp_db *db = &device->db;
    const sp_device_info *info = &device->info;
    unsigned own = device->programs_own[precision];
    sp_configuration *c = malloc(sizeof *c);
    sp_settings *library = calloc(1, sizeof *library);
    sp_error error = {"out of memory"};
    if (library)
        sp_clblast_parameters(preload_clblast(), device->id, precision, sp_db_needs(db), library);
    sp_situation situation = sp_situation_on(info, precision, library ? library : &sp_no_settings);
    situation.programs_own = own;
    /* A copy whose file name has no version may have the faults of any version. */
    if (!sp_clblast_has_version(preload_clblast()))
        situation.clblast = NULL;
    /* Steering must be able to put the library's parameters back. */
    situation.steered = !(own & PRELOAD_STEERED_KERNELS) && situation.library_threshold &&
                        !preload_has_other_copy();
    bool resolved =
        c && library &&
        sp_db_resolve(db, &situation, &(sp_listener){.note = pass_note}, c, &error) == SP_OK;
    if (!resolved) {
        preload_warn("%s; CLBlast keeps its own parameters", error.message);
        if (c && library)
            sp_configuration_free(c);
        free(c);
    } else {
        if (sp_configuration_stale(c, SP_EVERY_KERNEL, info, error.message, sizeof error.message))
            preload_advise("the results for %s%s%s are stale, and applied all the same: %s",
                           info->identity.name, *device->profile ? " in the profile " : "",
                           device->profile, error.message);
        sp_kernels_format(own, error.message, sizeof error.message);
        if (own)
            preload_remark("%s, precision %s: the program's own parameters stay", error.message,
                           sp_precision_names[precision]);
        override_all(device->id, info, precision, c);
        preload_switch *s = &device->switches[precision];
        s->configuration = c;
        s->in_force = c->policy.threshold;
        if (situation.steered)
            start_steering(s, device->id, precision, situation.library_threshold);
    }
    free(library);
}

bool preload_applies(void) {
    return !preload_is_recording() || sp_os_variable(SP_ENV_DB);
}

static bool has_results(const preload_device *device, uint32_t precision) {
    sp_device_key key = sp_device_key_of(&device->info.identity);
    return device->info.supports[precision] && sp_db_knows(&device->db, &key, precision);
}

static void load(preload_device *device) {
    preload_mark_seen();
    sp_device_query(device->id, preload_clblast(), &device->info);
    if (!preload_applies())
        return;
    sp_device_key key = sp_device_key_of(&device->info.identity);
    char path[PATH_MAX];
    sp_error error;
    if (sp_database_path(NULL, path, &error) != SP_OK ||
        preload_db_load(path, &key, &device->db, &error) != SP_OK ||
        preload_enter_profile(device, &error) != SP_OK) {
        preload_warn("%s; CLBlast keeps its own parameters", error.message);
        return;
    }
    bool found = false;
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++)
        found |= has_results(device, precision);
    if (!found)
        preload_advise("%s has no results for %s, so CLBlast keeps its own parameters", path,
                       key.name);
}

preload_device *preload_device_ready(cl_device_id id, unsigned precisions) {
    preload_device *device = find(id);
    if (device && !(precisions & ~device->applied))
        return device;
    int saved_errno = errno;
    pthread_mutex_lock(&changing);
    device = find_or_add(id);
    unsigned due = device ? precisions & ~device->applied : 0;
    if (due) {
        void *locale = sp_os_locale_enter();
        if (!device->applied)
            load(device);
        for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++)
            if (due >> precision & 1 && has_results(device, precision))
                apply_precision(device, precision);
            else if (precisions == 1U << precision && device->db.count)
                preload_advise("precision %s is untuned on %s, so CLBlast keeps its own parameters "
                               "in it",
                               sp_precision_names[precision], device->info.identity.name);
        sp_os_locale_leave(locale);
        device->applied |= due;
        if (device->applied == PRELOAD_EVERY_PRECISION)
            sp_db_free(&device->db);
    }
    pthread_mutex_unlock(&changing);
    errno = saved_errno;
    return device;
}

/* The library's T where a lower one would expose a fault of the tiling, and otherwise ours. */
static uint32_t unsteered_threshold(const sp_configuration *c, const sp_tiling *tiling) {
    const sp_parameters *library = sp_settings_find(&c->setup.library, SP_SWITCH_KERNEL);
    bool exposes =
        library && sp_threshold_exposes_fault(tiling, c->policy.threshold, library->values[0]);
    return exposes ? library->values[0] : c->policy.threshold;
}

/* Stops choosing a path for each call, and leaves in force what is right for every call. */
static void end_steering(preload_device *device, uint32_t precision) {
    preload_switch *s = &device->switches[precision];
    pthread_rwlock_wrlock(&s->lock);
    if (s->active) {
        const sp_policy *policy = &s->configuration->policy;
        preload_switch_set(s, device->id, precision,
                           unsteered_threshold(s->configuration, &policy->fallback),
                           policy->has_fallback);
    }
    s->active = false;
    pthread_rwlock_unlock(&s->lock);
}

static void end_all_steering(void) {
    pthread_mutex_lock(&changing);
    for (preload_device *device = devices; device; device = device->next)
        for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++)
            end_steering(device, precision);
    pthread_mutex_unlock(&changing);
}

bool preload_admit(const void *address) {
    static pthread_once_t ended = PTHREAD_ONCE_INIT;
    bool served = preload_serves(address);
    if (preload_has_other_copy())
        pthread_once(&ended, end_all_steering);
    return served;
}

void preload_device_yield(cl_device_id id, const char *kernel, int precision) {
    const sp_kernel *known = kernel ? sp_kernel_find(kernel) : NULL;
    int index = sp_precision_find(precision);
    if (!known || index < 0)
        return;
    unsigned bit = 1U << (known - sp_kernels);
    pthread_mutex_lock(&changing);
    preload_device *device = find_or_add(id);
    if (device)
        device->programs_own[index] |= bit;
    pthread_mutex_unlock(&changing);
    if (device && bit & PRELOAD_STEERED_KERNELS)
        end_steering(device, (uint32_t)index);
}

void preload_device_review(cl_device_id id, const char *kernel, int precision) {
    int index = sp_precision_find(precision);
    preload_device *device = find(id);
    if (!device || index < 0 || !kernel || sp_kernel_find(kernel) != &sp_kernels[SP_XGEMM_INDEX])
        return;
    preload_switch *s = &device->switches[index];
    pthread_mutex_lock(&changing);
    if (s->configuration && !(device->programs_own[index] >> SP_SWITCH_INDEX & 1)) {
        sp_settings now = {0};
        sp_clblast_parameters(preload_clblast(), id, (uint32_t)index, 1U << SP_XGEMM_INDEX, &now);
        sp_tiling tiling = sp_tiling_of(sp_settings_find(&now, SP_XGEMM), NULL);
        pthread_rwlock_wrlock(&s->lock);
        preload_switch_set(s, id, (uint32_t)index, unsteered_threshold(s->configuration, &tiling),
                           s->on_fallback);
        pthread_rwlock_unlock(&s->lock);
    }
    pthread_mutex_unlock(&changing);
}
