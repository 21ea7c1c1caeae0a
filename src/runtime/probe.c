/* CLBlast tells how large a temporary buffer a GEMM call needs. With offsets, that is nothing on
 * the direct path, and all three matrices padded to whole tiles on the indirect one. So the size at
 * which the answer first changes gives T, or a tile's side. */
#include "runtime/probe.h"

#include <string.h>

typedef struct sp_prober {
    cl_command_queue queue;
    uint32_t precision;
    int code; /* the first status that was not success */
} sp_prober;

static size_t sp_ask_bytes(sp_prober *p, size_t m, size_t n, size_t k, size_t offset) {
    size_t bytes = 0;
    sp_this_thread()->nested_calls++;
    if (p->code == CLBlastSuccess)
        p->code = SP_FOR_EACH_LETTER(p->precision, GemmTempBufferSize)(
            CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, m, n, k, offset, k,
            offset, n, offset, n, &p->queue, &bytes);
    sp_this_thread()->nested_calls--;
    return bytes;
}

/* The least size up to `most` that needs more than `bytes`. The sides in the bit set have that
 * size, and the others are 1. */
static uint32_t sp_first_above(sp_prober *p, unsigned sides, size_t bytes, uint32_t most) {
    uint32_t low = 1, high = most;
    while (low < high) {
        uint32_t size = low + (high - low) / 2;
        if (sp_ask_bytes(p, sides & 1 ? size : 1, sides & 2 ? size : 1, sides & 4 ? size : 1, 1) >
            bytes)
            high = size;
        else
            low = size + 1;
    }
    return low;
}

SP_LINKAGE uint32_t sp_probe_threshold(cl_command_queue queue, uint32_t precision, int *code) {
    sp_prober p = {queue, precision, CLBlastSuccess};
    uint32_t threshold = sp_first_above(&p, 7, 0, SP_THRESHOLD_MAX);
    *code = p.code;
    return threshold;
}

/* This needs a T of 0. */
static uint32_t sp_ask_tile(sp_prober *p, int side) {
    return sp_first_above(p, 1U << side, sp_ask_bytes(p, 1, 1, 1, 1), 4096) - 1;
}

static void sp_set_threshold(sp_prober *p, cl_device_id device, uint32_t threshold) {
    if (p->code == CLBlastSuccess)
        p->code = sp_override_switch(device, p->precision, threshold);
}

/* Lanes work if an override on one leaves the real id as it was. The lane is left with a T of 0. */
static bool sp_is_apart(sp_prober *p, const sp_lane *lane) {
    sp_thread *thread = sp_this_thread();
    thread->lane = NULL;
    uint32_t real = sp_first_above(p, 7, 0, SP_THRESHOLD_MAX);
    thread->lane = lane;
    sp_set_threshold(p, lane->device, real > 1 ? 0 : SP_THRESHOLD_MAX);
    thread->lane = NULL;
    if ((sp_ask_bytes(p, 1, 1, 1, 1) == 0) != (real > 1)) {
        sp_set_threshold(p, lane->device, real);
        return false;
    }
    thread->lane = lane;
    if (real <= 1)
        sp_set_threshold(p, lane->device, 0);
    return sp_ask_bytes(p, 1, 1, 1, 1) > 0;
}

/* A large cube of odd size shows the tiles under any T below its side, and one of whole tiles shows
 * GEMMK. */
static bool sp_tiles_differ(sp_prober *p, const sp_lane *lane) {
    const size_t odd = (1 << 20) + 1, whole = 1935360;
    size_t bytes[2][2];
    for (int i = 0; i < 2; i++) {
        sp_this_thread()->lane = i ? lane : NULL;
        bytes[i][0] = sp_ask_bytes(p, odd, odd, odd, 1);
        bytes[i][1] = sp_ask_bytes(p, whole, whole, whole, 0);
    }
    return bytes[0][0] && memcmp(bytes[0], bytes[1], sizeof bytes[0]) != 0;
}

/* Returns false if CLBlast ignores overrides of Xgemm, as it does on Apple's CPUs. */
static bool sp_probe_tiles(sp_prober *p, cl_device_id device, sp_tiling *t) {
    uint32_t m = sp_ask_tile(p, 0), n = sp_ask_tile(p, 1), k = sp_ask_tile(p, 2);
    /* Only GEMMK = 1 copies nothing of a row-major call of whole tiles. It unrolls k by KREG, and
     * GEMMK = 0 does so by KWG. */
    t->rotated = sp_ask_bytes(p, m, n, k, 0) == 0;
    t->kwg = t->rotated ? 1 : k;
    t->kreg = t->rotated ? k : 1;
    t->vwm = 1;
    /* With GEMMK = 1, a CLBlast before 1.6.3 pads m to MWG, and a later one pads it to NWG. */
    int code = sp_override_first(device, p->precision,
                                 "Xgemm: GEMMK=1 KREG=1 KWG=1 KWI=1 MDIMA=1 MDIMC=1 MWG=3 NDIMB=1 "
                                 "NDIMC=1 NWG=5 SA=0 SB=0 STRM=0 STRN=0 VWM=1 VWN=1");
    uint32_t tile = sp_ask_tile(p, 0);
    t->old = tile == 3;
    t->mwg = t->rotated && !t->old ? n : m;
    t->nwg = t->rotated && !t->old ? m : n;
    t->known = code == CLBlastSuccess && p->code == CLBlastSuccess && (tile == 3 || tile == 5);
    return t->known;
}

SP_LINKAGE sp_probed sp_probe(cl_command_queue queue, cl_device_id device, uint32_t precision) {
    sp_probed found;
    memset(&found, 0, sizeof found);
    cl_device_type type = CL_DEVICE_TYPE_CPU;
    cl_ulong largest = 0, local = 0;
    size_t group = 0, sides[16] = {0};
    __typeof__(clGetDeviceInfo) *ask = SP_NEXT(clGetDeviceInfo);
    ask(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    ask(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest, &largest, NULL);
    ask(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local, &local, NULL);
    ask(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group, &group, NULL);
    ask(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sides, sides, NULL);
    found.stock.offers = sp_offers_of(group, sides, local);
    found.on_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
    found.stock.largest_buffer = largest;

    sp_prober p = {queue, precision, CLBlastSuccess};
    sp_thread *thread = sp_this_thread();
    const sp_lane *before = thread->lane, *lane = sp_lane_make(device, precision, 0);
    thread->lane = lane;
    thread->asked = false;
    found.stock.threshold = sp_first_above(&p, 7, 0, SP_THRESHOLD_MAX);
    if (lane && thread->asked && sp_is_apart(&p, lane)) {
        found.has_stock_xgemm = sp_tiles_differ(&p, lane);
        found.has_lanes = sp_probe_tiles(&p, device, &found.stock.tiling);
    }
    thread->lane = before;
    found.real_lane.device = device;
    found.real_lane.stock_threshold = found.stock.threshold;
    found.real_lane.on_pocl = lane && lane->on_pocl;
    found.real_lane.is_real = true;
    return found;
}
