/* Xdot reduces a vector in two kernels, whose work-groups have WGS1 and WGS2 items. CLBlast tunes
 * and files the two apart. Here they are timed together, since WGS2 also sets how many groups the
 * first kernel has. */
#include "clblast/family/family.h"

#include "base/text.h"

#include <math.h>

static const sp_span spans[] = {
    {"WGS1", SP_SIZE, .on_gpu = {32, 1024}, .on_cpu = {2, 1024}},
    {"WGS2", SP_SIZE, .on_gpu = {32, 1024}, .on_cpu = {2, 1024}},
    {0},
};

/* Each work-item of the first kernel keeps one running sum, and there are 2 WGS1 WGS2 of them. With
 * fewer than CLBlast's tuner ever tries, a long sum loses several digits. */
static bool consistent(const sp_parameters *p, char reason[SP_REASON_SIZE]) {
    uint32_t first = sp_parameters_get(p, "WGS1"), second = sp_parameters_get(p, "WGS2");
    if ((first & (first - 1)) || (second & (second - 1)))
        return sp_reject(reason, "WGS1 or WGS2 is not a power of two");
    return (double)first * second >= 1024 ||
           sp_reject(reason, "WGS1 * WGS2 is below 1024, which makes long sums inexact");
}

static sp_demands demands(const sp_parameters *p) {
    double larger = fmax(sp_value(p, "WGS1"), sp_value(p, "WGS2"));
    return (sp_demands){.group = {larger, 1}, .work = {1, 1}, .local = 2 * larger};
}

const sp_kernel sp_family_xdot = {
    .name = "Xdot",
    .family = "xdot",
    .tuned = "Xdot",
    .reaches = {0, SP_REDUCING},
    .spans = {spans},
    .consistent = consistent,
    .demands = demands,
    .group_names = {"WGS1 or WGS2"},
    .calls = {{.routine = SP_DOT, .n = 2097152}},
    .arguments = "n=2097152",
    .files = {{"xdot_1", "Xdot", "WGS1"}, {"xdot_2", "XdotEpilogue", "WGS2"}},
    .budget = 14,
    .compile_s = 1,
};
