#include "base/file.h"
#include "clblast/library/library.h"
#include "clblast/library/query.h"
#include "database/files/user_files.h"
#include "os/system.h"
#include "preload/environment.h"
#include "preload/preload.h"

#include <errno.h>
#include <stdlib.h>

/* This is held while the database is read, and never across a call of CLBlast. */
static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;
static preload_device *_Atomic devices;

static preload_device *find(cl_device_id id) {
    preload_device *device = devices;
    while (device && device->id != id)
        device = device->next;
    return device;
}

static void pass_note(void *context, const char *text) {
    (void)context;
    preload_warn("%s", text);
}

static void tell_kernel(const sp_device_info *info, uint32_t precision, const char *for_what,
                        const sp_parameters *parameters) {
    char text[SP_PARAMETERS_TEXT];
    sp_parameters_format(parameters, text);
    preload_remark("%s: applied %s, precision %s%s: %s", info->identity.name, parameters->kernel,
                   sp_precision_names[precision], for_what, text);
}

static void tell_applied(const sp_device_info *info, const sp_site *site,
                         const sp_configuration *c) {
    sp_parameters threshold = sp_parameters_threshold(c->policy.threshold);
    for (uint32_t i = 0; i < c->setup.overrides.count; i++)
        tell_kernel(info, site->precision, "", &c->setup.overrides.kernels[i]);
    if (c->setup.fallback.count)
        tell_kernel(info, site->precision, ", to the calls that the first gets wrong",
                    &c->setup.fallback);
    if (c->policy.table.low == c->policy.table.high)
        tell_kernel(info, site->precision, "", &threshold);
    if (c->policy.choice_count)
        preload_remark("shapes with a path of their own: %zu", c->policy.choice_count);
    if (c->policy.has_surface)
        preload_remark("calls in precision %s follow the switch surface",
                       sp_precision_names[site->precision]);
    if (SP_READ(site->own_groups))
        preload_remark("precision %s: the routines whose kernels the program has overridden keep "
                       "its parameters",
                       sp_precision_names[site->precision]);
}

/* Reading CLBlast's file takes milliseconds, so that is done only where its name leaves a doubt. */
static bool is_stale(const sp_configuration *c, sp_device_info *info, sp_error *why) {
    if (!sp_configuration_stale(c, SP_EVERY_KERNEL, info, why->message, sizeof why->message) &&
        strcmp(info->clblast, SP_UNKNOWN_VERSION) != 0)
        return false;
    sp_clblast_build(preload_clblast(), info);
    return sp_configuration_stale(c, SP_EVERY_KERNEL, info, why->message, sizeof why->message);
}

/* The runner stays for as long as the process does. */
static void apply(preload_device *device, sp_site *site) {
    const sp_device_info *info = &device->info;
    struct {
        sp_runner runner;
        sp_configuration c;
    } *made = calloc(1, sizeof *made);
    sp_error error = {"out of memory"};
    if (!made || sp_db_resolve_live(&device->db, info, site->precision,
                                    &(sp_listener){.note = pass_note}, &made->c, &error) != SP_OK) {
        preload_warn("%s; CLBlast keeps its own parameters", error.message);
        if (made)
            sp_configuration_free(&made->c);
        free(made);
        return;
    }
    if (is_stale(&made->c, &device->info, &error))
        preload_advise("the results for %s%s%s are stale, and applied all the same: %s",
                       info->identity.name, *device->profile ? " in the profile " : "",
                       device->profile, error.message);
    tell_applied(info, site, &made->c);
    made->runner = (sp_runner){.site = site, .table = &made->c.policy.table};
    SP_WRITE(site->runner, &made->runner);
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
        preload_advise(
            "%s has no results for %s%s, so CLBlast keeps its own parameters", path, key.name,
            device->db.profiles ? " and no profile of this program ('run --profile' takes another)"
            : sp_file_exists(path) ? " (a new driver can rename a device)"
                                   : "");
}

typedef struct readying {
    sp_site *site;
    cl_device_id id;
    preload_device *device;
} readying;

static void ready_device(void *context) {
    readying *r = context;
    sp_site *site = r->site;
    preload_device *device = find(r->id);
    if (!devices && preload_applies())
        preload_take_question();
    if (!device && (device = calloc(1, sizeof *device))) {
        device->id = r->id;
        device->next = devices;
        load(device);
        devices = device;
    }
    r->device = device;
    if (!device || !site || device->applied >> site->precision & 1)
        return;
    if (has_results(device, site->precision))
        apply(device, site);
    else if (device->db.count)
        preload_advise("precision %s is untuned on %s, so CLBlast keeps its own parameters in it",
                       sp_precision_names[site->precision], device->info.identity.name);
    device->applied |= 1U << site->precision;
}

/* Reading a database takes more stack than a program's thread may have. */
static void run_alone(void (*work)(void *), void *context) {
    int saved_errno = errno;
    pthread_mutex_lock(&loading);
    void *locale = sp_os_locale_enter();
    sp_os_with_large_stack(work, context);
    sp_os_locale_leave(locale);
    pthread_mutex_unlock(&loading);
    errno = saved_errno;
}

/* Returns the device, with the database applied to the site unless that is NULL. Returns NULL if
 * memory runs out. */
static preload_device *make_ready(sp_site *site, cl_device_id id) {
    readying r = {site, id, NULL};
    run_alone(ready_device, &r);
    return r.device;
}

static atomic_bool identified;

static void identify(void *caller) {
    if (!identified)
        preload_identify(caller);
    identified = true;
}

static void identify_once(const void *caller) {
    if (!identified)
        run_alone(identify, (void *)caller);
}

/* Another version may stand in for the program's CLBlast only where both give the same answer. From
 * 1.5.2 to 1.7.0, SUM changed its meaning for complex numbers, TRMV and TRSV the size of buffer
 * that they accept, and HAD its statuses. */
static bool is_alike_in_all_versions(const sp_call_arguments *call) {
    return (call->routine != SP_ASUM || call->likeness == SP_SAME) && call->routine != SP_TRMV &&
           call->routine != SP_TRSV && call->routine != SP_HAD;
}

sp_runner *sp_hook_enter(sp_hooked_call *call, const void *next) {
    sp_this_thread()->watched_calls++;
    preload_service service = preload_serve(next);
    identify_once(call->caller);
    if (service == PRELOAD_STOOD_IN && !(call->in_lane = SP_READ(*call->stand_in)))
        SP_WRITE(*call->stand_in, call->in_lane = preload_clblast_symbol(call->symbol));
    sp_site *site =
        service == PRELOAD_SERVED || call->in_lane ? sp_site_of_call(&call->given.gemm) : NULL;
    preload_device *device = site ? find(site->device) : NULL;
    if (site && !(device && device->applied >> site->precision & 1)) {
        device = make_ready(site, site->device);
        const sp_probed *probed =
            SP_READ(site->runner) ? sp_site_probe(site, *call->given.gemm.queue) : NULL;
        if (probed && !probed->has_lanes)
            preload_warn("this CLBlast cannot be given other parameters from call to call, so it "
                         "keeps its own");
    }
    if (preload_is_recording())
        preload_record_start(call, next, device ? &device->info : NULL);
    bool served = site && (service == PRELOAD_SERVED || is_alike_in_all_versions(&call->given));
    return served ? SP_READ(site->runner) : NULL;
}

void sp_hook_prepare(sp_site *site, const void *caller, const void *next) {
    if (preload_serve(next) != PRELOAD_SERVED)
        return;
    identify_once(caller);
    preload_device *device = make_ready(NULL, site->device);
    if (device && has_results(device, site->precision))
        make_ready(site, site->device);
}

void sp_hook_leave(sp_hooked_call *call) {
    if (call->recorded)
        preload_record_end(call);
    sp_this_thread()->watched_calls--;
}
