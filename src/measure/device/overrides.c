#include "measure/device/overrides.h"

#include "clblast/library/override.h"
#include "measure/device/parameters.h"

/* Reads the library's parameters for the kernels that we have not read yet. We override a kernel
 * only after reading it. */
static void read_stock(sp_overrides *o, const sp_device *device, uint32_t precision,
                       unsigned kernels) {
    o->read |=
        sp_clblast_parameters(device->queue, precision, kernels & ~o->read, &o->stock_settings);
}

const sp_settings *sp_overrides_stock(sp_overrides *o, const sp_device *device,
                                      uint32_t precision) {
    read_stock(o, device, precision, SP_EVERY_KERNEL);
    return &o->stock_settings;
}

sp_status sp_overrides_select(sp_overrides *o, const sp_device *device, uint32_t precision,
                              const sp_path *path, sp_error *error) {
    read_stock(o, device, precision, sp_settings_kernels(path->settings) | 1U << SP_SWITCH_INDEX);
    /* A variant is timed in turns with others. The parameters that it does not use are left in
     * force, to save overrides. */
    int uses = path->engine == SP_ON_VARIANT ? sp_path_kinds[path->kind]->uses : SP_BY_THRESHOLD;
    bool keeps_threshold = uses == SP_GEMV || uses == SP_OUR_KERNELS;
    unsigned kernels = uses == SP_GEMV   ? sp_kernels_of_group(SP_GEMV_GROUP)
                       : keeps_threshold ? 0
                                         : SP_EVERY_KERNEL;
    for (size_t i = 0; i < SP_KERNELS; i++) {
        if (!(kernels >> i & 1))
            continue;
        const char *name = sp_kernels[i]->name;
        const sp_parameters *wanted = sp_settings_overlay(path->settings, &o->stock_settings, name),
                            *current = sp_settings_overlay(&o->in_force, &o->stock_settings, name);
        if (wanted == current || (wanted && current && sp_parameters_equal(wanted, current)))
            continue;
        /* No routine launches the kernels that differ by Invert's parameters. */
        if (!wanted && i == SP_INVERT_INDEX)
            continue;
        if (!wanted)
            return sp_fail(error, SP_FAILED,
                           "CLBlast's own %s parameters cannot be read, so they cannot be put back",
                           name);
        SP_TRY(sp_override_parameters(device->id, precision, wanted, error));
        SP_TRY(sp_settings_put(&o->in_force, wanted, error));
    }
    if (keeps_threshold || (o->has_threshold && o->threshold == path->threshold))
        return SP_OK;
    SP_TRY(sp_override_threshold(device->id, precision, path->threshold, error));
    o->has_threshold = true;
    o->threshold = path->threshold;
    return SP_OK;
}
