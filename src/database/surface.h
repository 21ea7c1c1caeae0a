/* What tuning learns of the shapes that are not cubes. runtime/surface.h has the model itself. */
#ifndef SP_DATABASE_SURFACE_H
#define SP_DATABASE_SURFACE_H

#include "clblast/setup.h"
#include "runtime/surface.h"

/* The mean share of time that each rule loses to the faster GEMM path. */
typedef struct sp_regrets {
    double untuned, tuned, surface;
} sp_regrets;

/* Other parameters for Xgemm or XgemmDirect, which are faster on some shapes. */
typedef struct sp_alternative {
    sp_parameters parameters;
    switchpoint_model model;
} sp_alternative;

enum { SP_ALTERNATIVES_MAX = 4 };

/* The fastest alternative for a call that was timed. */
typedef struct sp_on_alternative {
    double ms;     /* 0 if none was timed */
    uint32_t hash; /* of its parameters, since a later tuning may replace the surface */
    bool mirrored;
} sp_on_alternative;

typedef struct sp_surface {
    switchpoint_surface rule;
    bool swept_trsm; /* TRSM has no model, and leaves the untuned T only if the sweep timed it */
    uint32_t shapes, held_out; /* how many were timed, and of those kept out of the first fit */
    sp_regrets regrets;        /* on the shapes that were held out */
    sp_alternative alternatives[SP_ALTERNATIVES_MAX];
    size_t alternative_count;
} sp_surface;

/* False for a routine that the surface does not cover. */
bool sp_surface_product(const sp_problem *problem, switchpoint_product *product);
/* False if the parameters of Xgemm or XgemmDirect are not known. */
bool sp_surface_tiles(const sp_setup *setup, switchpoint_tiles *tiles);

/* One without weights. */
sp_alternative sp_alternative_of(const sp_parameters *parameters, bool is_stock);
uint32_t sp_alternative_hash(const sp_alternative *alternative);
int sp_alternative_path(const sp_alternative *alternative);
/* The overrides that it runs with. CLBlast's own values are stated too, since an exported tree has
 * other rows. */
void sp_alternative_settings(const sp_alternative *alternative, const sp_setup *setup,
                             sp_settings *settings);

#endif
