/* Times routines under two databases, in turns, and prints how many times faster the first is:
 *
 *     routines OURS [THEIRS]
 *
 * Without THEIRS, the rival is stock CLBlast. With it, a call is left out unless that has results
 * for its kernel, and their GEMM takes the indirect path whatever T is. Where their winner computes
 * wrongly, their best other result stands for it. */
#include "base/array.h"
#include "database/configuration.h"
#include "database/files/db_file.h"
#include "measure/device/device_timer.h"
#include "measure/inner.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 15 };

/* Most have other sizes than the calls on which `tune` judges a routine. */
static const char *const calls[] = {
    "routine=gemm,m=256,n=256,k=256",
    "routine=gemm,m=512,n=512,k=512",
    "routine=gemm,m=1024,n=1024,k=1024",
    "routine=gemm,m=900,n=1100,k=700,layout=col",
    "routine=gemm-batched,m=100,n=100,k=100,batch=8",
    "routine=gemm-strided-batched,m=200,n=200,k=64,batch=8",
    "routine=symm,m=400,n=400",
    "routine=trmm,m=400,n=400",
    "routine=trsm,m=300,n=300",
    "routine=syrk,m=400,k=400",
    "routine=syr2k,m=400,k=400",
    "routine=omatcopy,m=1200,n=1200",
    "routine=omatcopy,m=1200,n=1200,transa=T",
    "routine=gemv,m=2048,k=2048",
    "routine=gemv,m=2048,k=2048,layout=col",
    "routine=gemv,m=1001,k=1001,layout=col",
    "routine=symv,m=1200",
    "routine=trmv,m=1200",
    "routine=trsv,m=1200",
    "routine=ger,m=1200,n=1200",
    "routine=syr,m=1200",
    "routine=syr2,m=1200",
    "routine=axpy,n=4194304",
    "routine=axpy-batched,n=300000,batch=8",
    "routine=copy,n=3145728",
    "routine=scal,n=3145728",
    "routine=swap,n=3145728",
    "routine=had,n=3145728",
    "routine=dot,n=3000000",
    "routine=nrm2,n=3000000",
    "routine=asum,n=3000000",
    "routine=amax,n=3000000",
    "routine=im2col,m=56,k=32",
    "routine=col2im,m=56,k=32",
    "routine=convgemm,m=56,n=32,k=32,batch=4",
};

static void must(sp_status status, const sp_error *error) {
    if (status == SP_OK)
        return;
    fprintf(stderr, "%s\n", error->message);
    exit(1);
}

static void compare(sp_timer *timer, const sp_configuration sides[2], bool has_rival,
                    const sp_problem *problem) {
    static sp_settings settings;
    sp_error error;
    double ratios[ROUNDS], ms[2] = {0};
    for (size_t turn = 0; turn < (size_t)2 * ROUNDS; turn++) {
        size_t side = (turn + turn / 2) % 2;
        sp_assignment assigned = sp_policy_assign(&sides[side].policy, problem);
        sp_request request = {*problem,
                              sp_variant_path(assigned.decision.variant, problem,
                                              sides[side].policy.stock.threshold, &settings),
                              .purpose = SP_TIME};
        if (side && has_rival) {
            const sp_setup *theirs = &sides[side].setup;
            sp_setup_for_call(theirs, &theirs->overrides, problem, SP_INDIRECT, &settings);
            request.path = sp_path_of(SP_INDIRECT, &settings);
        }
        sp_sample sample;
        must(timer->sample(timer, &request, &sample, &error), &error);
        ms[side] = sample.outcome == SP_PASSED ? sample.ms : 0;
        if (turn % 2)
            ratios[turn / 2] = ms[1] / ms[0];
    }
    char label[SP_PROBLEM_TEXT];
    sp_problem_label(problem, true, label);
    printf("%s: %.2f\n", label, sp_median(ratios, ROUNDS));
}

int main(int argc, char **argv) {
    static sp_configuration sides[2];
    static sp_settings library;
    static sp_device device;
    static sp_device_timer timer;
    sp_error error;
    must(sp_device_open(&device, 0, 0, &error), &error);
    sp_device_timer_open(&timer, &device);
    must(timer.backend.read(&timer.backend, SP_SINGLE, &library, &error), &error);
    sp_target target = sp_target_on(&device.info, SP_SINGLE, &library);
    for (int side = 0; side < 2; side++) {
        sp_db db = {0};
        if (1 + side < argc)
            must(sp_db_load(argv[1 + side], &db, &error), &error);
        must(sp_db_resolve(&db, &target, NULL, &sides[side], &error), &error);
        sp_db_free(&db);
    }
    timer.backend.inner[SP_SINGLE] = sp_inner_of(&sides[0].policy.variants);
    bool has_rival = argc > 2;
    unsigned theirs = sp_settings_kernels(&sides[1].setup.overrides);
    for (size_t i = 0; i < SP_COUNT(calls); i++) {
        sp_problem problem;
        must(sp_problem_parse(calls[i], &problem, &error), &error);
        bool wanted = problem.routine == SP_GEMM
                          ? theirs >> SP_XGEMM_INDEX & 1
                          : !sp_problem_is_blocked(&problem) &&
                                theirs & sp_kernels_reaching(problem.routine, SP_INDIRECT);
        if (!has_rival || wanted)
            compare(&timer.backend.timer, sides, has_rival, &problem);
    }
    sp_device_timer_close(&timer);
    sp_device_close(&device);
    return 0;
}
