/* Xgemm is the indirect path's product. With GEMMK = 0 it can stage tiles in local memory, and with
 * GEMMK = 1 it keeps them in registers. CPUs want far smaller work-groups, and wider vectors, than
 * CLBlast's tuner tries. */
#include "clblast/family/family.h"

#include "base/text.h"

static const sp_span staged[] = {
    {"GEMMK", SP_SWITCH, .on_gpu = {0, 0}},
    {"KREG", SP_SIZE, .on_gpu = {1, 1}},
    {"KWG", SP_SIZE, .on_gpu = {16, 32}},
    {"KWI", SP_SIZE, .on_gpu = {2, 8}, .on_cpu = {1, 8}},
    {"MDIMA", SP_SIZE, .on_gpu = {8, 32}, .on_cpu = {1, 32}},
    {"MDIMC", SP_SIZE, .on_gpu = {8, 32}, .on_cpu = {1, 32}},
    {"MWG", SP_SIZE, .on_gpu = {16, 128}},
    {"NDIMB", SP_SIZE, .on_gpu = {8, 32}, .on_cpu = {1, 32}},
    {"NDIMC", SP_SIZE, .on_gpu = {8, 32}, .on_cpu = {1, 32}},
    {"NWG", SP_SIZE, .on_gpu = {16, 128}, .on_cpu = {8, 128}},
    {"SA", SP_SWITCH, .on_gpu = {0, 1}},
    {"SB", SP_SWITCH, .on_gpu = {0, 1}},
    {"STRM", SP_SWITCH, .on_gpu = {0, 1}},
    {"STRN", SP_SWITCH, .on_gpu = {0, 1}},
    {"VWM", SP_WIDTH, .on_gpu = {1, 8}, .on_cpu = {1, 16}},
    {"VWN", SP_WIDTH, .on_gpu = {1, 8}, .on_cpu = {1, 16}},
    {0},
};

static const sp_span in_registers[] = {
    {"GEMMK", SP_SWITCH, .on_gpu = {1, 1}},
    {"KREG", SP_SIZE, .on_gpu = {1, 16}},
    {"KWG", SP_SIZE, .on_gpu = {1, 1}},
    {"KWI", SP_SIZE, .on_gpu = {1, 1}},
    {"MDIMA", SP_SIZE, .same_as = "MDIMC"},
    {"MDIMC", SP_SIZE, .on_gpu = {2, 32}, .on_cpu = {1, 32}},
    {"MWG", SP_SIZE, .on_gpu = {8, 128}},
    {"NDIMB", SP_SIZE, .same_as = "NDIMC"},
    {"NDIMC", SP_SIZE, .on_gpu = {2, 32}, .on_cpu = {1, 32}},
    {"NWG", SP_SIZE, .on_gpu = {8, 128}},
    {"SA", SP_SWITCH, .on_gpu = {0, 0}},
    {"SB", SP_SWITCH, .on_gpu = {0, 0}},
    {"STRM", SP_SWITCH, .on_gpu = {0, 0}},
    {"STRN", SP_SWITCH, .on_gpu = {0, 0}},
    {"VWM", SP_WIDTH, .on_gpu = {1, 8}, .on_cpu = {1, 16}},
    {"VWN", SP_WIDTH, .on_gpu = {1, 8}, .on_cpu = {1, 16}},
    {0},
};

/* These are fast on PoCL. */
static const char *const cpu_starts[] = {
    "GEMMK=0 KREG=1 KWG=16 KWI=1 MDIMA=1 MDIMC=1 MWG=16 NDIMB=2 NDIMC=2 NWG=8 SA=0 SB=0 STRM=0 "
    "STRN=1 VWM=16 VWN=4",
    "GEMMK=1 KREG=4 KWG=1 KWI=1 MDIMA=2 MDIMC=2 MWG=32 NDIMB=8 NDIMC=8 NWG=32 SA=0 SB=0 STRM=0 "
    "STRN=0 VWM=8 VWN=1",
    "GEMMK=1 KREG=1 KWG=1 KWI=1 MDIMA=1 MDIMC=1 MWG=16 NDIMB=4 NDIMC=4 NWG=16 SA=0 SB=0 STRM=0 "
    "STRN=0 VWM=8 VWN=1",
    "GEMMK=1 KREG=1 KWG=1 KWI=1 MDIMA=1 MDIMC=1 MWG=8 NDIMB=1 NDIMC=1 NWG=8 SA=0 SB=0 STRM=0 "
    "STRN=0 VWM=8 VWN=1",
    NULL};

static bool consistent(const sp_parameters *p, char reason[SP_REASON_SIZE]) {
    static const char *const tiles[][4] = {{"KWG", "KWI"},
                                           {"MWG", "MDIMC", "VWM"},
                                           {"NWG", "NDIMC", "VWN"},
                                           {"MWG", "MDIMA", "VWM"},
                                           {"NWG", "NDIMB", "VWN"}};
    static const char *const loads[][4] = {{"KWG", "MDIMC", "NDIMC", "MDIMA"},
                                           {"KWG", "MDIMC", "NDIMC", "NDIMB"}};
    if (!sp_multiples_hold(p, tiles, SP_COUNT(tiles), reason))
        return false;
    if (sp_value(p, "GEMMK") == 0)
        return sp_multiples_hold(p, loads, SP_COUNT(loads), reason) &&
               (sp_value(p, "KREG") == 1 || sp_reject(reason, "KREG is above 1 with GEMMK = 0"));
    if (sp_parameters_get(p, "KREG") % sp_parameters_get(p, "VWN"))
        return sp_reject(reason, "KREG is not a multiple of VWN with GEMMK = 1");
    if (sp_value(p, "STRM") + sp_value(p, "STRN") > 0)
        return sp_reject(reason, "STRM or STRN is 1 with GEMMK = 1");
    if (sp_value(p, "MDIMC") != sp_value(p, "MDIMA") ||
        sp_value(p, "NDIMC") != sp_value(p, "NDIMB"))
        return sp_reject(reason, "MDIMA and NDIMB differ from MDIMC and NDIMC with GEMMK = 1");
    return true;
}

static sp_demands demands(const sp_parameters *p) {
    double m = sp_value(p, "MWG"), n = sp_value(p, "NWG"), across = sp_value(p, "MDIMC"),
           down = sp_value(p, "NDIMC");
    return (sp_demands){.group = {across, down},
                        .work = {m / across, n / down},
                        .local =
                            sp_value(p, "KWG") * (sp_value(p, "SA") * m + sp_value(p, "SB") * n)};
}

const sp_kernel sp_family_xgemm = {
    .name = "Xgemm",
    .family = "xgemm",
    .tuned = "Xgemm",
    .reaches = {0, SP_TILED},
    .spans = {staged, in_registers},
    .cpu_starts = cpu_starts,
    .selector = "GEMMK",
    .consistent = consistent,
    .most_work = 256,
    .demands = demands,
    .group_names = {"MDIMC", "NDIMC"},
    /* On cubes of whole tiles, all tile sizes are about as fast, and GEMMK = 1 copies nothing. */
    .calls = {{SP_GEMM, .m = 1024, .n = 1024, .k = 1024},
              {SP_GEMM, .m = 390, .n = 510, .k = 450, .layout = SP_COLUMN_MAJOR},
              {SP_GEMM, .m = 1100, .n = 22, .k = 700, .transb = SP_TRANSPOSED},
              {SP_GEMM, .m = 7, .n = 700, .k = 500},
              {SP_GEMM, .m = 110, .n = 75, .k = 130, .layout = SP_COLUMN_MAJOR,
               .transa = SP_TRANSPOSED}},
    .arguments = "m=1024 n=1024 k=1024 alpha beta",
    .files = {{.stem = "xgemm_1"}},
    .budget = 60,
    .compile_s = 1.5,
};
