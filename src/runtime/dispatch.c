#include "runtime/dispatch.h"

#include "runtime/kernels.h"
#include "runtime/launcher.h"
#include "runtime/programs.h"

/* Returns NULL for a call that is left to stock CLBlast before any choice. */
static const sp_probed *sp_runner_read(sp_runner *runner, const sp_call_arguments *arguments,
                                       sp_live_call *call) {
    sp_site *site = runner->site;
    const sp_probed *probed =
        sp_site_probe(site, arguments->gemm.queue ? *arguments->gemm.queue : NULL);
    if (!probed)
        return NULL;
    /* A runner that the program calls by itself is not bound by what it overrides for other calls.
     */
    unsigned overridden = SP_READ(site->runner) != runner
                              ? 0
                              : SP_READ(site->own_groups) | (unsigned)probed->has_stock_xgemm
                                                                << SP_GEMM_GROUP;
    if (overridden >> sp_group_of(arguments->routine) & 1 || !sp_read_call(arguments, call) ||
        !(arguments->answer || sp_read_buffers(call, probed->on_cpu)))
        return NULL;
    call->limits.stock = &probed->stock;
    /* Our kernels compute exactly their routines, and our TRSV is fast only with our GEMM. */
    bool is_ours = arguments->likeness == SP_SAME &&
                   !(arguments->routine == SP_TRSV && overridden >> SP_GEMM_GROUP & 1);
    for (size_t i = 0; i < runner->table->variant_count; i++) {
        int uses = runner->table->variants[i].path->uses;
        bool refused = SP_READ(runner->refused[arguments->routine][i]) ||
                       (uses == SP_OUR_KERNELS ? !is_ours : !probed->has_lanes) ||
                       (uses == SP_GEMV && overridden >> SP_GEMV_GROUP & 1);
        call->limits.refused |= refused ? UINT64_C(1) << i : 0;
    }
    return probed;
}

SP_LINKAGE sp_decision sp_runner_choose(sp_runner *runner, const sp_call_arguments *arguments) {
    sp_live_call call;
    sp_decision stock;
    memset(&stock, 0, sizeof stock);
    return sp_runner_read(runner, arguments, &call)
               ? sp_choose(runner->table, &call.shape, &call.limits)
               : stock;
}

/* A variant that overrides nothing which this call would notice runs on the real id. It then shares
 * its programs with the calls that stay on stock CLBlast. Returns NULL if the lane cannot be made.
 */
static const sp_lane *sp_lane_for(sp_runner *runner, size_t index, const sp_call_key *key) {
    const sp_variant *variant = &runner->table->variants[index];
    const sp_site *site = runner->site;
    const sp_probed *probed = SP_READ(site->probed);
    uint32_t of_stock = probed->stock.threshold;
    if (!*variant->kernels &&
        (variant->threshold == SP_STOCK_THRESHOLD || variant->threshold == of_stock ||
         (key->routine < SP_TRSM && sp_path_under(of_stock, key) == variant->path->uses)))
        return &probed->real_lane;
    const sp_lane *lane = SP_READ(runner->lanes[index]);
    if (!lane)
        SP_WRITE(runner->lanes[index],
                 lane = sp_lane_open(site->device, site->precision, of_stock, variant));
    return lane;
}

/* Leaves the thread in the lane. */
static sp_made sp_run_in(const sp_lane *lane, sp_dispatch *d, const sp_variant *variant,
                         const sp_live_call *call) {
    sp_launch launch;
    memset(&launch, 0, sizeof launch);
    launch.variant = variant;
    launch.call = call;
    launch.device = d->runner->site->device;
    launch.dispatch = sp_runner_call;
    launch.runner = d->runner;
    sp_this_thread()->lane = lane;
    sp_this_thread()->unbuilt = false;
    sp_made made = lane ? sp_launch_variant(&launch) : SP_FAILED_UNTOUCHED;
    d->status = lane ? launch.launcher.status : (int)CLBlastOpenCLBuildProgramFailure;
    d->loan = launch.loan;
    return made;
}

static void sp_refuse(const sp_dispatch *d, uint64_t variants) {
    for (size_t i = 0; variants && i < SP_VARIANTS_MAX; i++)
        if (variants >> i & 1)
            SP_WRITE(d->runner->refused[d->arguments->routine][i], true);
}

/* A variant can fail to compile or to launch, as after an update of the driver. One that does not
 * compile is refused at once, and so is one that has changed the output. Any other is refused only
 * if the call then works without it. A lack of memory may pass, and is held against none. Returns
 * whether the call can be made again. */
static bool sp_note_failure(sp_dispatch *d, int variant, bool changed) {
    bool unbuilt = sp_this_thread()->unbuilt || d->status == CLBlastOpenCLBuildProgramFailure;
    if (unbuilt || changed)
        sp_refuse(d, UINT64_C(1) << variant);
    else if (d->status != SP_NO_LOAN && d->status != CL_MEM_OBJECT_ALLOCATION_FAILURE &&
             d->status != CL_OUT_OF_HOST_MEMORY)
        d->failed |= UINT64_C(1) << variant;
    return !changed;
}

static void sp_dispatch_open(sp_dispatch *d, sp_runner *runner,
                             const sp_call_arguments *arguments) {
    memset(d, 0, sizeof *d);
    d->runner = runner;
    d->arguments = arguments;
    d->variant = -1;
    /* A callback of the driver can make a call in the middle of another. */
    d->before = *sp_this_thread();
}

SP_LINKAGE bool sp_dispatch_is_nested(void) {
    const sp_thread *thread = sp_this_thread();
    return thread->nested_calls > 0 || thread->forwarding;
}

SP_LINKAGE bool sp_dispatch_begin(sp_dispatch *d, sp_runner *runner,
                                  const sp_call_arguments *arguments) {
    sp_thread *thread = sp_this_thread();
    sp_live_call call;
    sp_dispatch_open(d, runner, arguments);
    thread->lane = NULL;
    const sp_probed *probed =
        runner && !arguments->answer ? sp_runner_read(runner, arguments, &call) : NULL;
    while (probed) {
        const sp_variant *variant = sp_choose(runner->table, &call.shape, &call.limits).variant;
        thread->lane = probed->has_lanes ? &probed->real_lane : NULL;
        if (!variant)
            break;
        size_t index = (size_t)(variant - runner->table->variants);
        sp_made made = sp_run_in(sp_lane_for(runner, index, &call.shape.key), d, variant, &call);
        if (made == SP_FORWARDED) {
            d->variant = (int)index;
            break;
        }
        if (made == SP_DONE || !sp_note_failure(d, (int)index, made == SP_FAILED_AFTER_WRITING)) {
            sp_refuse(d, made == SP_DONE ? d->failed : 0);
            *thread = d->before;
            return false;
        }
        call.limits.refused |= UINT64_C(1) << index;
    }
    thread->forwarding = true;
    return true;
}

/* A program that asks for the size of its temporary buffer is told one that serves both stock
 * CLBlast and the call's variant. The question has no beta, so we try 0 and another. */
static void sp_widen_answer(sp_runner *runner, const sp_call_arguments *question) {
    sp_live_call call;
    bool read = sp_runner_read(runner, question, &call) != NULL;
    for (int i = 0; read && i < 2; i++, call.shape.beta_zero = true) {
        call.limits.has_scratch = true;
        call.limits.scratch_bytes = SIZE_MAX;
        const sp_variant *variant = sp_choose(runner->table, &call.shape, &call.limits).variant;
        if (!variant || variant->path->uses != SP_INDIRECT)
            continue;
        sp_tiling tiling = sp_tiling_under(variant, call.limits.stock);
        size_t bytes = (size_t)sp_temporary_bytes(&tiling, &call.shape);
        *question->answer = bytes > *question->answer ? bytes : *question->answer;
    }
}

static void sp_return_loan(sp_dispatch *d) {
    cl_event *event = d->arguments->gemm.event;
    if (d->loan)
        sp_loan_return(d->loan, event && d->status == CLBlastSuccess ? *event : NULL);
    d->loan = NULL;
}

/* A routine that writes in steps may have changed its output by a failed launch. Its programs are
 * built before the first. */
SP_LINKAGE bool sp_dispatch_again(sp_dispatch *d) {
    sp_thread *thread = sp_this_thread();
    sp_return_loan(d);
    bool again = d->variant >= 0 && sp_blames_variant(d->status) &&
                 sp_note_failure(d, d->variant,
                                 sp_writes_in_steps(d->arguments->routine) && !thread->unbuilt &&
                                     d->status != CLBlastOpenCLBuildProgramFailure);
    *thread = d->before;
    d->variant = -1;
    if (d->runner && d->status == CLBlastSuccess) {
        sp_refuse(d, d->failed);
        if (d->arguments->answer)
            sp_widen_answer(d->runner, d->arguments);
    }
    if (again) {
        thread->lane = NULL;
        thread->forwarding = true;
    }
    return again;
}

SP_LINKAGE int sp_runner_call(void *runner, const sp_call_arguments *arguments) {
    sp_dispatch d;
    if (sp_dispatch_begin(&d, (sp_runner *)runner, arguments))
        do {
            sp_this_thread()->nested_calls++;
            d.status = sp_call_clblast(arguments);
        } while (sp_dispatch_again(&d));
    return d.status;
}

SP_LINKAGE int sp_runner_call_on(sp_runner *runner, const sp_variant *variant, const sp_lane *lane,
                                 const sp_call_arguments *arguments) {
    sp_dispatch d;
    sp_live_call call;
    size_t index = lane ? 0 : (size_t)(variant - runner->table->variants);
    if (!sp_runner_read(runner, arguments, &call) ||
        sp_obstacle_of(variant, &call.shape, &call.limits) ||
        (!lane && call.limits.refused >> index & 1))
        return SP_NOT_TAKEN;
    sp_dispatch_open(&d, runner, arguments);
    if (sp_run_in(lane ? lane : sp_lane_for(runner, index, &call.shape.key), &d, variant, &call) ==
        SP_FORWARDED) {
        sp_this_thread()->nested_calls++;
        d.status = sp_call_clblast(arguments);
        sp_return_loan(&d);
    }
    if (d.status && !lane)
        sp_note_failure(&d, (int)index, false);
    *sp_this_thread() = d.before;
    return d.status;
}

SP_LINKAGE void sp_clear_caches(void) {
    sp_loans_clear();
    sp_programs_clear();
    if (SP_TUNED_USES >> SP_OUR_KERNELS & 1)
        sp_kernels_clear();
}
