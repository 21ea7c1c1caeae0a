/* GEMM by the policy, for a program that links the library. */
#include <switchpoint/switchpoint.h>

#include "api/database.h"
#include "api/instances.h"
#include "db/configuration.h"
#include "device/arguments.h"
#include "device/library.h"
#include "device/loader.h"
#include "device/override.h"

#include <pthread.h>
#include <stdlib.h>

struct sp_dispatcher {
    cl_device_id device;
    const sp_instance *instances; /* NULL: paths are switched by overrides of the linked CLBlast */
    struct tuned {
        sp_configuration configuration;
        uint32_t resting; /* the linked CLBlast's T */
        bool known;       /* the database has something for the precision */
    } precisions[SP_PRECISIONS];
};

/* An override affects the whole process, so only one thread may switch at a time. */
static pthread_mutex_t overriding = PTHREAD_MUTEX_INITIALIZER;

static sp_status prepare(sp_dispatcher *d, const sp_db *db, const sp_device_info *info,
                         uint32_t precision, sp_error *error) {
    struct tuned *t = &d->precisions[precision];
    sp_device_key key = sp_device_key_of(&info->identity);
    sp_settings library = {0};
    t->known = sp_db_knows(db, &key, precision);
    sp_clblast_parameters(sp_clblast_address(), d->device, precision,
                          t->known ? SP_EVERY_KERNEL : 1U << SP_SWITCH_INDEX, &library);
    sp_situation situation = sp_situation_on(info, precision, &library);
    t->resting = situation.library_threshold;
    /* A private instance computes only plain GEMM, so it can use the fastest Xgemm parameters even
     * if they are wrong for other routines. */
    situation.steered = d->instances != NULL;
    SP_TRY(sp_db_resolve(db, &situation, NULL, &t->configuration, error));
    for (int path = 0; path < SP_PATHS && d->instances && t->known; path++)
        if (!sp_instance_configure(&d->instances[path], d->device, precision,
                                   &t->configuration.setup, path))
            return sp_fail(error, SP_FAILED, "CLBlast refused the parameters of precision %s",
                           sp_precision_names[precision]);
    return SP_OK;
}

sp_status sp_dispatcher_open(const sp_database *database, cl_device_id device,
                             sp_dispatcher **dispatcher, sp_error *error) {
    if (dispatcher)
        *dispatcher = NULL;
    if (!database || !dispatcher)
        return sp_fail(error, SP_BAD_INPUT, "sp_dispatcher_open was given NULL");
    sp_device_info info;
    SP_TRY(sp_api_describe(device, &info, error));
    sp_dispatcher *d = calloc(1, sizeof *d);
    if (!d)
        return sp_fail_memory(error);
    d->device = device;
    d->instances = sp_instances_private();
    sp_status status = d->instances ? SP_OK : sp_database_apply(database, device, NULL, error);
    for (uint32_t precision = 0; precision < SP_PRECISIONS && status == SP_OK; precision++)
        status = prepare(d, &database->db, &info, precision, error);
    if (status == SP_OK)
        *dispatcher = d;
    else
        sp_dispatcher_close(d);
    return status;
}

void sp_dispatcher_close(sp_dispatcher *d) {
    for (size_t i = 0; d && i < SP_PRECISIONS; i++)
        sp_configuration_free(&d->precisions[i].configuration);
    free(d);
}

/* False for arguments that name no precision, or lack a scalar. */
static bool translate(const sp_gemm_arguments *x, sp_gemm_call *call) {
    int precision = x ? sp_precision_find(x->precision) : -1;
    if (precision < 0 || !x->alpha || !x->beta)
        return false;
    *call = (sp_gemm_call){(uint32_t)precision,
                           (CLBlastLayout)x->layout,
                           (CLBlastTranspose)x->transa,
                           (CLBlastTranspose)x->transb,
                           x->m,
                           x->n,
                           x->k,
                           x->alpha,
                           x->beta,
                           {x->a, x->a_offset, x->a_ld},
                           {x->b, x->b_offset, x->b_ld},
                           {x->c, x->c_offset, x->c_ld},
                           NULL,
                           NULL};
    return true;
}

static sp_route route_of(const sp_dispatcher *d, const sp_gemm_call *call, sp_problem *problem) {
    sp_call_arguments arguments = {.routine = SP_GEMM, .gemm = *call};
    sp_call_problem(&arguments, problem);
    return sp_policy_route(&d->precisions[call->precision].configuration.policy, problem);
}

const char *sp_dispatcher_path(const sp_dispatcher *d, const sp_gemm_arguments *arguments) {
    sp_gemm_call call;
    sp_problem problem;
    if (!d || !translate(arguments, &call))
        return NULL;
    sp_route route = route_of(d, &call, &problem);
    return sp_path_names[sp_route_best_path(&route, &problem)];
}

/* T is put back at once, so that the program's own CLBlast calls are not affected. */
static CLBlastStatusCode call_with_override(const sp_dispatcher *d, const sp_gemm_call *call,
                                            const sp_problem *problem, const sp_route *route) {
    uint32_t resting = d->precisions[call->precision].resting;
    const sp_choice *choice = route->reason == SP_BY_SURFACE ? &route->predicted : route->choice;
    bool leaves = resting && !sp_path_routes_alike(resting, route->threshold, problem) &&
                  (route->reason >= SP_OTHER_PATH_FAILED ||
                   (choice && sp_choice_pays(choice, SP_OVERRIDE_MS)));
    pthread_mutex_lock(&overriding);
    if (leaves)
        sp_override_threshold(d->device, call->precision, route->threshold, NULL);
    CLBlastStatusCode code = sp_instance_gemm(sp_instance_linked(), call);
    if (leaves)
        sp_override_threshold(d->device, call->precision, resting, NULL);
    pthread_mutex_unlock(&overriding);
    return code;
}

int sp_dispatcher_gemm(const sp_dispatcher *d, const sp_gemm_arguments *arguments,
                       cl_command_queue *queue, cl_event *event) {
    sp_gemm_call call;
    if (!d || !translate(arguments, &call))
        return CLBlastInvalidValue;
    call.queue = queue;
    call.event = event;
    cl_device_id device = NULL;
    if (!queue || SP_LOADED(clGetCommandQueueInfo)(*queue, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                                                   &device, NULL) != CL_SUCCESS)
        return CLBlastInvalidCommandQueue;
    if (device != d->device || !d->precisions[call.precision].known)
        return sp_instance_gemm(sp_instance_linked(), &call);
    sp_problem problem;
    sp_route route = route_of(d, &call, &problem);
    const sp_instance *instance = d->instances
                                      ? &d->instances[sp_path_taken(route.threshold, &problem)]
                                      : sp_instance_linked();
    CLBlastStatusCode code;
    /* One instance takes all GEMV calls, so that they are compiled once. */
    if (route.gemv && sp_instance_gemv(d->instances ? d->instances : instance, &call, &code))
        return code;
    return d->instances ? sp_instance_gemm(instance, &call)
                        : call_with_override(d, &call, &problem, &route);
}
