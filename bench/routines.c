/* Times routines under two sets of kernel parameters, in turns, and prints how many times faster
 * the first is. Usage: routines OURS OUR_FALLBACK THEIRS THEIR_FALLBACK, each as in
 * "Xgemv: WGS1=64 WPT1=1; Xger: ...". A routine is left out unless both sets reach it. */
#include "base/array.h"
#include "measure/device_timer.h"
#include "model/setup.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 15 };

static const char *const calls[] = {"routine=gemm,m=128,n=128,k=128",
                                    "routine=gemm,m=256,n=256,k=256",
                                    "routine=gemm,m=512,n=512,k=512",
                                    "routine=gemm,m=1000,n=1000,k=1000",
                                    "routine=syrk,m=512,k=512",
                                    "routine=omatcopy,m=1024,n=1024",
                                    "routine=omatcopy,m=1000,n=1000",
                                    "routine=omatcopy,m=1024,n=1024,transa=T",
                                    "routine=omatcopy,m=1001,n=1001,transa=T",
                                    "routine=gemv,m=2048,k=2048",
                                    "routine=gemv,m=2048,k=2048,layout=col",
                                    "routine=gemv,m=1001,k=1001,layout=col",
                                    "routine=symv,m=1024",
                                    "routine=ger,m=1024,n=1024",
                                    "routine=axpy,n=4194304",
                                    "routine=dot,n=2097152",
                                    "routine=nrm2,n=2097152",
                                    "routine=convgemm,m=64,n=32,k=32,batch=4"};

static void must(sp_status status, const sp_error *error) {
    if (status == SP_OK)
        return;
    fprintf(stderr, "%s\n", error->message);
    exit(1);
}

static void compare(sp_timer *timer, const sp_setup setups[2], const sp_problem *problem) {
    static sp_settings settings;
    sp_error error;
    double ratios[ROUNDS], ms[2] = {0};
    for (size_t turn = 0; turn < (size_t)2 * ROUNDS; turn++) {
        size_t side = (turn + turn / 2) % 2;
        sp_setup_for_call(&setups[side], &setups[side].overrides, problem, SP_INDIRECT, &settings);
        sp_request request = {*problem, sp_path_of(SP_INDIRECT, &settings), .purpose = SP_TIME};
        sp_sample sample;
        must(timer->sample(timer, &request, &sample, &error), &error);
        ms[side] = sample.ms;
        if (turn % 2)
            ratios[turn / 2] = ms[1] / ms[0];
    }
    char label[SP_PROBLEM_TEXT];
    sp_problem_label(problem, true, label);
    printf("%s: %.2f\n", label, sp_median(ratios, ROUNDS));
}

int main(int argc, char **argv) {
    static sp_setup setups[2];
    static sp_settings fallback;
    static sp_device device;
    static sp_device_timer timer;
    sp_error error;
    if (argc != 5)
        return 2;
    for (size_t side = 0; side < 2; side++) {
        must(sp_settings_parse(&setups[side].overrides, argv[1 + 2 * side], &error), &error);
        must(sp_settings_parse(&fallback, argv[2 + 2 * side], &error), &error);
        if (fallback.count)
            setups[side].fallback = fallback.kernels[0];
    }
    must(sp_device_open(&device, 0, 0, &error), &error);
    sp_device_timer_open(&timer, &device);
    unsigned shared =
        sp_settings_kernels(&setups[0].overrides) & sp_settings_kernels(&setups[1].overrides);
    for (size_t i = 0; i < SP_COUNT(calls); i++) {
        sp_problem problem;
        must(sp_problem_parse(calls[i], &problem, &error), &error);
        unsigned needed = sp_problem_is_blocked(&problem)
                              ? 1U << SP_XGEMM_INDEX
                              : sp_kernels_reaching(problem.routine, SP_INDIRECT);
        if (needed & shared)
            compare(&timer.backend.timer, setups, &problem);
    }
    sp_device_timer_close(&timer);
    sp_device_close(&device);
    return 0;
}
