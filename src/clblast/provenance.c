#include "clblast/provenance.h"

#include "base/text.h"
#include "os/system.h"

#include <stdlib.h>
#include <string.h>

const char *const sp_fact_names[SP_FACTS] = {
    "build_options", "clblast", "clblast_build", "compiler",         "device",
    "driver",        "os",      "platform",      "platform_version", "switchpoint"};

void sp_provenance_set(sp_provenance *provenance, sp_fact fact, const char *text) {
    provenance->recorded |= 1U << fact;
    sp_text_copy(provenance->facts[fact], sizeof provenance->facts[fact], text);
}

bool sp_provenance_has(const sp_provenance *provenance, sp_fact fact) {
    return provenance->recorded >> fact & 1;
}

void sp_provenance_fill(sp_provenance *provenance, const sp_device_info *info,
                        const sp_setup *setup, sp_dependence dependence) {
    char os[SP_LABEL_SIZE];
    sp_os_describe(os, sizeof os);
    const char *options = sp_os_variable("CLBLAST_BUILD_OPTIONS");
    const char *const facts[SP_FACTS] = {
        [SP_FACT_BUILD_OPTIONS] = options ? options : "",
        [SP_FACT_CLBLAST] = info->clblast,
        [SP_FACT_CLBLAST_BUILD] = *info->clblast_build ? info->clblast_build : NULL,
        [SP_FACT_COMPILER] = SP_COMPILER,
        [SP_FACT_DEVICE] = info->name,
        [SP_FACT_DRIVER] = info->driver,
        [SP_FACT_OS] = os,
        [SP_FACT_PLATFORM] = info->platform_name,
        [SP_FACT_PLATFORM_VERSION] = info->platform_version,
        [SP_FACT_SWITCHPOINT] = SP_VERSION,
    };
    memset(provenance, 0, sizeof *provenance);
    for (sp_fact fact = 0; fact < SP_FACTS; fact++)
        if (facts[fact])
            sp_provenance_set(provenance, fact, facts[fact]);
    provenance->dependence = dependence;
    if (dependence != SP_ON_NO_KERNELS)
        provenance->stock_settings = setup->stock_settings;
    if (dependence == SP_ON_OVERRIDES) {
        provenance->overrides = setup->overrides;
        sp_settings_keep(&provenance->overrides, SP_GEMM_KERNEL_SET);
    }
}

static void add_change(const char *what, const char *before, const char *after, char *text,
                       size_t size) {
    sp_text_append(text, size, "%s%s changed from '%s' to '%s'", *text ? "; " : "", what,
                   *before ? before : "the default", *after ? after : "the default");
}

static void compare_kernel(const sp_provenance *then, const sp_provenance *now, const char *kernel,
                           char *text, size_t size) {
    const sp_parameters *before =
                            sp_settings_overlay(&then->overrides, &then->stock_settings, kernel),
                        *after = sp_settings_overlay(&now->overrides, &now->stock_settings, kernel);
    bool overridden =
        sp_settings_find(&then->overrides, kernel) || sp_settings_find(&now->overrides, kernel);
    if (before && after ? sp_parameters_equal(before, after) : !overridden)
        return;
    char what[2 * SP_NAME_SIZE], values[2][SP_PARAMETERS_TEXT] = {"", ""};
    sp_text_format(what, sizeof what, "the kernel parameters of %s", kernel);
    if (before)
        sp_parameters_format(before, values[0]);
    if (after)
        sp_parameters_format(after, values[1]);
    add_change(what, values[0], values[1], text, size);
}

static bool has_version(const sp_provenance *provenance) {
    return strchr(provenance->facts[SP_FACT_CLBLAST], '.') != NULL;
}

bool sp_provenance_changed(const sp_provenance *then, const sp_provenance *now, char *text,
                           size_t size) {
    static const struct {
        sp_fact fact;
        const char *what;
    } decisive[] = {
        {SP_FACT_DRIVER, "the driver"},
        {SP_FACT_PLATFORM_VERSION, "the platform"},
        {SP_FACT_CLBLAST, "the CLBlast version"},
        {SP_FACT_CLBLAST_BUILD, "the hash of CLBlast's file"},
        {SP_FACT_BUILD_OPTIONS, "CLBLAST_BUILD_OPTIONS"},
    };
    /* The same bytes are the same library, whatever their file is called. */
    const char *build = now->facts[SP_FACT_CLBLAST_BUILD];
    bool same_build = *build && strcmp(build, then->facts[SP_FACT_CLBLAST_BUILD]) == 0;
    text[0] = '\0';
    for (size_t i = 0; i < SP_COUNT(decisive); i++) {
        sp_fact fact = decisive[i].fact;
        bool counts = fact == SP_FACT_CLBLAST ? has_version(then) && has_version(now) && !same_build
                      : fact == SP_FACT_CLBLAST_BUILD ? !has_version(then) || !has_version(now)
                                                      : true;
        if (sp_provenance_has(then, fact) && sp_provenance_has(now, fact) && counts &&
            strcmp(then->facts[fact], now->facts[fact]) != 0)
            add_change(decisive[i].what, then->facts[fact], now->facts[fact], text, size);
    }
    bool depends = then->dependence != SP_ON_NO_KERNELS && now->dependence != SP_ON_NO_KERNELS;
    for (size_t i = 0; depends && i < SP_GEMM_KERNELS; i++)
        compare_kernel(then, now, sp_kernels[i]->name, text, size);
    return *text;
}
