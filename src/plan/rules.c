#include "plan/rules.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

/* A rule applies to any kernel of CLBlast's that has its first parameter. */

/* The first is a multiple of the second times the third over the fourth. */
static const char *const multiples[][4] = {
    {"KWG", "KWI"},
    {"MWG", "MDIMC", "VWM"},
    {"NWG", "NDIMC", "VWN"},
    {"MWG", "MDIMA", "VWM"},
    {"NWG", "NDIMB", "VWN"},
    {"KWG", "MDIMC", "NDIMC", "MDIMA"},
    {"KWG", "MDIMC", "NDIMC", "NDIMB"},
    {"WGD", "KWID"},
    {"WGD", "MDIMCD", "VWMD"},
    {"WGD", "NDIMCD", "VWND"},
    {"WGD", "MDIMAD", "VWMD"},
    {"WGD", "NDIMBD", "VWND"},
    {"WGD", "MDIMCD", "NDIMCD", "MDIMAD"},
    {"WGD", "MDIMCD", "NDIMCD", "NDIMBD"},
};
static const char *const groups[][2] = {{"MDIMC", "NDIMC"},         {"MDIMCD", "NDIMCD"},
                                        {"COPY_DIMX", "COPY_DIMY"}, {"PAD_DIMX", "PAD_DIMY"},
                                        {"TRA_DIM", "TRA_DIM"},     {"PADTRA_TILE", "PADTRA_TILE"}};
static const char *const vector_widths[] = {"VWM",     "VWN",     "VWMD", "VWND",
                                            "COPY_VW", "TRA_WPT", NULL};
static const char *const switches[] = {"GEMMK", "SA", "SB", "STRM", "STRN", "TRA_SHUFFLE", NULL};
static const char *const paddings[] = {"PADA", "PADB", "TRA_PAD", "PADTRA_PAD", NULL};

#define reject(reason, ...) (sp_text_format(reason, SP_REASON_SIZE, __VA_ARGS__), false)

static double get(const sp_parameters *p, const char *name) {
    return name ? sp_parameters_get(p, name) : 1;
}

static bool check_ranges(const sp_parameters *p, char *reason) {
    for (uint32_t i = 0; i < p->count; i++) {
        const char *name = p->names[i];
        uint32_t value = p->values[i];
        if (value > 1 && sp_words_find(switches, name) >= 0)
            return reject(reason, "%s is neither 0 nor 1", name);
        if (value == 0 && sp_words_find(switches, name) < 0 && sp_words_find(paddings, name) < 0)
            return reject(reason, "%s is 0", name);
        if ((value > 16 || (value & (value - 1))) && sp_words_find(vector_widths, name) >= 0)
            return reject(reason, "%s is not a vector width of 1, 2, 4, 8 or 16", name);
    }
    return true;
}

static bool check_multiples(const sp_parameters *p, char *reason) {
    bool tiled = get(p, "GEMMK") == 1;
    for (size_t i = 0; i < SP_COUNT(multiples); i++) {
        const char *const *rule = multiples[i];
        if (sp_parameters_find(p, rule[0]) < 0 || (tiled && rule[3]))
            continue;
        double unit = get(p, rule[1]) * get(p, rule[2]) / get(p, rule[3]);
        if (unit != floor(unit))
            return reject(reason, "%s * %s is not a multiple of %s", rule[1], rule[2], rule[3]);
        if (fmod(get(p, rule[0]), unit) != 0)
            return reject(reason, "%s is not a multiple of %s%s%s%s%s", rule[0], rule[1],
                          rule[2] ? " * " : "", rule[2] ? rule[2] : "", rule[3] ? " / " : "",
                          rule[3] ? rule[3] : "");
    }
    if (!tiled)
        return get(p, "KREG") <= 1 || reject(reason, "KREG is above 1 with GEMMK = 0");
    if (fmod(get(p, "KREG"), get(p, "VWN")) != 0)
        return reject(reason, "KREG is not a multiple of VWN with GEMMK = 1");
    if (get(p, "MDIMC") != get(p, "MDIMA") || get(p, "NDIMC") != get(p, "NDIMB"))
        return reject(reason, "MDIMA and NDIMB differ from MDIMC and NDIMC with GEMMK = 1");
    return true;
}

static bool check_group(const sp_parameters *p, const char *x, const char *y,
                        const sp_device_info *device, char *reason) {
    if (get(p, x) * get(p, y) > (double)device->work_group)
        return reject(reason, "%s * %s is above the device's work-group limit of %zu", x, y,
                      device->work_group);
    if (get(p, x) > (double)device->work_items[0] || get(p, y) > (double)device->work_items[1])
        return reject(reason, "%s or %s is above the device's work-group limit for one dimension",
                      x, y);
    return true;
}

/* Of all CLBlast's kernels together: an absent parameter is 0. */
static double local_elements(const sp_parameters *p) {
    double transpose = get(p, "TRA_DIM") * get(p, "TRA_WPT"),
           padded = get(p, "PADTRA_TILE") * get(p, "PADTRA_WPT");
    return get(p, "KWG") * (get(p, "SA") * get(p, "MWG") + get(p, "SB") * get(p, "NWG")) +
           get(p, "WGD") * (2 * get(p, "WGD") + get(p, "PADA") + get(p, "PADB")) +
           get(p, "TRA_WPT") * transpose * (get(p, "TRA_DIM") + get(p, "TRA_PAD")) +
           padded * (padded + get(p, "PADTRA_PAD"));
}

bool sp_rules_allow(const sp_parameters *p, const sp_device_info *device, uint32_t precision,
                    char reason[SP_REASON_SIZE]) {
    if (!sp_kernel_find(p->kernel)) {
        if (get(p, "GROUP_M") * get(p, "GROUP_N") * get(p, "WORK_M") * get(p, "WORK_N") == 0)
            return reject(reason, "a work-group size or work per item is 0");
        return check_group(p, "GROUP_N", "GROUP_M", device, reason);
    }
    if (!check_ranges(p, reason) || !check_multiples(p, reason))
        return false;
    for (size_t i = 0; i < SP_COUNT(groups); i++)
        if (!check_group(p, groups[i][0], groups[i][1], device, reason))
            return false;
    if (local_elements(p) * (double)sp_precision_size(precision) > (double)device->local_memory)
        return reject(reason, "it needs more than the device's %llu bytes of local memory",
                      (unsigned long long)device->local_memory);
    return true;
}

bool sp_rules_allow_faults(const sp_parameters *p, const char *clblast, bool steered,
                           char reason[SP_REASON_SIZE]) {
    if (sp_parameters_sound(p))
        return true;
    sp_tiling tiling = sp_tiling_of(p, clblast);
    if (sp_tiling_breaks_gemm(&tiling))
        return reject(reason,
                      "this CLBlast computes wrongly with GEMMK = 1 and unequal MWG and NWG");
    return steered || reject(reason, "CLBlast computes batched GEMM or SYRK wrongly with it");
}
