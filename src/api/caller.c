#include "api/caller.h"

#include "api/database.h"
#include "clblast/library/library.h"
#include "clblast/library/loader.h"
#include "os/system.h"

#include <stdlib.h>

static void on_note(void *context, const char *text) {
    sp_error_set(&((sp_caller *)context)->last_note, "%s", text);
}

static void on_progress(void *context, const char *doing, double fraction) {
    const sp_caller *c = context;
    void *ours = sp_os_locale_switch(c->locale);
    if (c->callbacks.progress)
        c->callbacks.progress(c->callbacks.context, doing, fraction);
    sp_os_locale_switch(ours);
}

static sp_status on_poll(void *context) {
    const sp_caller *c = context;
    void *ours = sp_os_locale_switch(c->locale);
    bool cancelled = c->callbacks.cancel && c->callbacks.cancel(c->callbacks.context);
    sp_os_locale_switch(ours);
    return cancelled ? SP_INTERRUPTED : SP_OK;
}

sp_status sp_caller_open(cl_command_queue queue, int precision, const char *database,
                         sp_callbacks callbacks, sp_caller **caller, sp_error *error) {
    sp_caller *c = *caller = calloc(1, sizeof *c);
    if (!c)
        return sp_fail_memory(error);
    c->callbacks = callbacks;
    c->locale = sp_os_locale_enter();
    c->listener = (sp_listener){on_note, on_progress, on_poll, NULL, c};
    sp_device_timer_open(&c->timer, &c->device);
    SP_TRY(sp_device_adopt(&c->device, queue, error));
    int index = sp_precision_find(precision ? precision : 32);
    if (index < 0 || !c->device.info.supports[index])
        return sp_fail(error, SP_BAD_INPUT, "the device has no precision %d", precision);
    c->precision = (uint32_t)index;
    sp_clblast_build(sp_clblast_address(), &c->device.info);
    c->pipeline = (sp_pipeline){.backend = &c->timer.backend,
                                .listener = &c->listener,
                                .database = database,
                                .saves = true};
    /* Without a database, the work starts from what has been applied. */
    const sp_configuration *applied = sp_api_applied(c->device.id, c->precision);
    c->previous = applied && applied->policy.threshold ? applied->policy.threshold
                                                       : c->device.info.threshold[c->precision];
    if (applied && !database)
        return sp_db_select(&applied->found, &(sp_db_filter){.precision = -1}, &c->pipeline.db,
                            error);
    return sp_pipeline_open(&c->pipeline, error);
}

sp_status sp_caller_restore(sp_caller *c, sp_error *error) {
    sp_backend *backend = c->pipeline.backend;
    sp_path before = sp_path_clblast(c->device.info.threshold[c->precision], &sp_no_settings);
    c->pipeline.backend = NULL;
    return backend ? backend->apply(backend, c->precision, &before, error) : SP_OK;
}

void sp_caller_close(sp_caller *c) {
    if (!c)
        return;
    sp_caller_restore(c, NULL);
    sp_pipeline_close(&c->pipeline);
    sp_device_timer_close(&c->timer);
    sp_device_close(&c->device);
    sp_os_locale_leave(c->locale);
    free(c);
}
