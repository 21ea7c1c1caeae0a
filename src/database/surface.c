#include "database/surface.h"

#include "runtime/choose.h"

#include <string.h>

_Static_assert((int)SWITCHPOINT_INDIRECT == SP_INDIRECT && (int)SWITCHPOINT_GEMV == SP_GEMV,
               "one numbering of the paths");

bool sp_surface_product(const sp_problem *problem, switchpoint_product *product) {
    sp_call_shape shape = sp_problem_shape(problem);
    return sp_product_of(&shape, product);
}

static unsigned long at_least_1(const sp_parameters *kernel, const char *name) {
    uint32_t value = kernel ? sp_parameters_get(kernel, name) : 0;
    return value ? value : 1;
}

static switchpoint_tiles tiles_of(sp_tiling tiling, const sp_parameters *direct) {
    return (switchpoint_tiles){.m = tiling.mwg,
                               .n = tiling.nwg,
                               .k = (unsigned long)tiling.kwg * tiling.kreg,
                               .rotated = tiling.rotated ? 2 : 1,
                               .direct = at_least_1(direct, "WGD"),
                               .gemv_block = {1, 1, 1}};
}

bool sp_surface_tiles(const sp_setup *setup, switchpoint_tiles *tiles) {
    static const char *const gemv[3][3] = {
        {"Xgemv", "WGS1", "WPT1"}, {"XgemvFast", "WGS2", "WPT2"}, {"XgemvFastRot", "WGS3", "WPT3"}};
    const sp_parameters *direct = sp_setup_find(setup, "XgemmDirect");
    sp_tiling tiling = sp_setup_tiling(setup, &setup->overrides);
    if (sp_tiling_breaks_gemm(&tiling))
        tiling = sp_setup_fallback_tiling(setup);
    *tiles = tiles_of(tiling, direct);
    for (size_t i = 0; i < SP_COUNT(gemv); i++) {
        const sp_parameters *kernel = sp_setup_find(setup, gemv[i][0]);
        tiles->gemv_block[i] = at_least_1(kernel, gemv[i][1]) * at_least_1(kernel, gemv[i][2]);
    }
    return direct && sp_setup_find(setup, SP_XGEMM);
}

sp_alternative sp_alternative_of(const sp_parameters *parameters, bool is_stock) {
    switchpoint_tiles tiles = tiles_of(sp_tiling_of(parameters, NULL), parameters);
    return (sp_alternative){*parameters, {tiles, .is_stock = is_stock}};
}

uint32_t sp_alternative_hash(const sp_alternative *alternative) {
    return (uint32_t)sp_parameters_hash(&alternative->parameters);
}

int sp_alternative_path(const sp_alternative *alternative) {
    return strcmp(alternative->parameters.kernel, SP_XGEMM) == 0 ? SP_INDIRECT : SP_DIRECT;
}

void sp_alternative_settings(const sp_alternative *alternative, const sp_setup *setup,
                             sp_settings *settings) {
    *settings = alternative->model.is_stock ? sp_no_settings : setup->overrides;
    sp_settings_put(settings, &alternative->parameters, NULL);
}
