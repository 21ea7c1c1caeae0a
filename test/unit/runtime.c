/* The runtime's probe, on a made-up CLBlast whose parameters the test knows. */
#include "database/policy.h"
#include "runtime/dispatch.h"
#include "support/unit.h"

#include <stdlib.h>

typedef struct row {
    cl_platform_id platform;
    size_t threshold, rotated, mwg, nwg, depth;
} row;

static struct {
    row stock, rows[64];
    size_t count, pads;
    bool old, never_asks, ignores_platform, ignores_xgemm;
} mock;

static cl_int device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                          size_t *needed) {
    (void)device, (void)name, (void)needed;
    memset(value, 0, size);
    return CL_SUCCESS;
}

static row *row_in_force(cl_device_id device) {
    cl_platform_id platform = NULL;
    if (!mock.never_asks)
        sp_hook_device_info(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    platform = mock.ignores_platform ? NULL : platform;
    for (size_t i = 0; i < mock.count; i++)
        if (mock.rows[i].platform == platform)
            return &mock.rows[i];
    mock.stock.platform = platform;
    mock.rows[mock.count] = mock.stock;
    return &mock.rows[mock.count++];
}

static size_t padded(size_t size, size_t tile) {
    return (size + tile - 1) / tile * tile;
}

/* A queue is its own device here. The call is row-major, without transposes. */
static int buffer_size(int layout, int transa, int transb, size_t m, size_t n, size_t k,
                       size_t offset, size_t a_ld, size_t b_offset, size_t b_ld, size_t c_offset,
                       size_t c_ld, cl_command_queue *queue, size_t *bytes) {
    (void)layout, (void)transa, (void)transb, (void)a_ld, (void)b_offset, (void)b_ld;
    (void)c_offset, (void)c_ld;
    const row *r = row_in_force((cl_device_id)*queue);
    bool swapped = r->rotated && !mock.old;
    uint64_t x = padded(m, swapped ? r->nwg : r->mwg), y = padded(n, swapped ? r->mwg : r->nwg),
             z = padded(k, r->depth), t = r->threshold;
    bool in_place = !offset && x == m && y == n && z == k;
    *bytes = (uint64_t)m * n * k < t * t * t || (in_place && r->rotated)
                 ? 0
                 : (size_t)(4 * (x * z + (in_place ? 0 : z * y) + x * y));
    return 0;
}

static int override(cl_device_id device, const char *kernel, int precision, size_t count,
                    const char **names, const size_t *values) {
    (void)precision, (void)names;
    row *r = row_in_force(device);
    if (strcmp(kernel, "GemmRoutine") == 0)
        r->threshold = values[0];
    else if (strcmp(kernel, "Xgemm") == 0 && count == 16 && !mock.ignores_xgemm)
        *r = (row){r->platform, r->threshold, values[0],
                   values[6],   values[9],    values[1] * values[2]};
    mock.pads += strcmp(kernel, "Pad") == 0;
    return 0;
}

void *sp_library_bind(void **known, const char *name) {
    (void)known;
    void (*function)(void) = strstr(name, "TempBufferSize") ? (void (*)(void))buffer_size
                             : strstr(name, "Override")     ? (void (*)(void)) override
                                                            : (void (*)(void))device_info;
    return __extension__(void *) function;
}

static cl_command_queue start(row stock) {
    static char devices[64];
    static size_t used;
    memset(&mock, 0, sizeof mock);
    mock.stock = stock;
    return (cl_command_queue)&devices[used++];
}

TEST(the_probe_finds_t_and_the_tiles_and_leaves_the_real_id_alone) {
    const row stocks[] = {{NULL, 896, 0, 64, 32, 16},
                          {NULL, 1, 1, 128, 64, 4},
                          {NULL, SP_THRESHOLD_MAX, 1, 16, 16, 1}};
    for (size_t i = 0; i < 2 * SP_COUNT(stocks); i++) {
        const row *stock = &stocks[i / 2];
        cl_command_queue queue = start(*stock);
        mock.old = i % 2;
        sp_probed found = sp_probe(queue, (cl_device_id)queue, SP_SINGLE);
        const sp_tiling *t = &found.stock.tiling;
        assert_true(found.has_lanes && !found.has_stock_xgemm && t->old == mock.old);
        row read = {NULL, found.stock.threshold, t->rotated, t->mwg, t->nwg, t->kwg * t->kreg};
        assert_memory_equal(&read, stock, sizeof read);
        assert_memory_equal(row_in_force((cl_device_id)queue), stock, sizeof read);
    }
}

TEST(without_lanes_nothing_is_applied) {
    const row stock = {NULL, 896, 0, 64, 64, 32};
    const sp_variant variant = {
        &sp_indirect_path,
        .kernels =
            "Pad: PAD_DIMX=8; Xgemm: GEMMK=1 KREG=4 KWG=1 KWI=1 MDIMA=4 MDIMC=4 MWG=16 NDIMB=4 "
            "NDIMC=4 NWG=16 SA=0 SB=0 STRM=0 STRN=0 VWM=4 VWN=4",
        .default_for = SP_SWITCHING};
    const sp_dispatch_table table = {&variant, 1, .low = 1, .high = 1};
    bool *const causes[] = {&mock.never_asks, &mock.ignores_platform, &mock.ignores_xgemm};
    for (size_t i = 0; i < SP_COUNT(causes); i++) {
        cl_command_queue queue = start(stock);
        *causes[i] = true;
        sp_runner runner = {sp_site_of((cl_device_id)queue, SP_SINGLE), .table = &table};
        runner.site->runner = &runner;
        assert_false(sp_site_probe(runner.site, queue)->has_lanes);
        assert_int_equal(sp_site_mode(runner.site), 0);
        assert_int_equal(mock.pads, 0);
        assert_memory_equal(row_in_force((cl_device_id)queue), &stock, sizeof stock);
        runner.site->runner = NULL;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_probe_finds_t_and_the_tiles_and_leaves_the_real_id_alone),
        cmocka_unit_test(without_lanes_nothing_is_applied)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
