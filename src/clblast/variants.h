/* Variants and their cost models, as the tuner and the database hold them. */
#ifndef SP_CLBLAST_VARIANTS_H
#define SP_CLBLAST_VARIANTS_H

#include "clblast/device.h"
#include "clblast/setup.h"

/* A zeroed struct is an empty set. It owns the variants' texts. */
typedef struct sp_variants {
    sp_variant *items;
    size_t count;
    sp_model *models;
    size_t model_count;
} sp_variants;

/* The path's variant under these overrides, of which it keeps those that its calls compile. Each
 * parameter of its own comes from the kernel that has the path's name, or else is its first choice.
 * `library` may be NULL. The variant borrows `text`. */
sp_variant sp_variant_of(int path, const sp_settings *overrides, const sp_settings *stock_settings,
                         uint32_t precision, char text[SP_SETTINGS_TEXT]);
/* The variant as a path for a timer, which borrows `settings`. NULL is stock CLBlast, which has
 * that T. */
sp_path sp_variant_path(const sp_variant *variant, const sp_problem *problem,
                        uint32_t stock_threshold, sp_settings *settings);
/* A hash of all that makes it this variant. */
uint32_t sp_variant_id(const sp_variant *variant);
/* The value of a parameter by name, or NULL if the path has none of that name. */
const uint32_t *sp_variant_value(const sp_variant *variant, const char *name);
/* Whether the variant's form has the path's parameter of that index. */
bool sp_variant_has(const sp_variant *variant, size_t parameter);
/* Whether it has just the parameters of the path's form for CPUs, or of that for GPUs. */
bool sp_variant_has_form(const sp_variant *variant);
/* Fills in the values of one of the variants that tuning starts from. Returns false after the last.
 */
bool sp_path_start(const sp_path_kind *path, const sp_processor *device, unsigned index,
                   uint32_t *values);
/* The index of the choice that is nearest to the value. Only 0 itself is near to 0. */
unsigned sp_nearest_choice(const sp_path_parameter *parameter, uint32_t value);
/* Whether it overrides nothing and leaves every choice to CLBlast. */
bool sp_variant_is_stock(const sp_variant *variant);

/* What the runtime's probe finds out of a CLBlast that has this T and these parameters. `info` may
 * be NULL. */
sp_stock sp_stock_of(const sp_setup *setup, uint32_t threshold, const sp_device_info *info);
/* Whether the variant is valid for the call. */
bool sp_variant_takes(const sp_variant *variant, const sp_problem *problem, const sp_stock *stock);

/* The index of the variant with that id, or SP_ABSENT. */
size_t sp_variants_find(const sp_variants *set, uint32_t id);
/* Adds a copy unless the set has it, and gives its index if `index` is not NULL. That is SP_ABSENT
 * if the set is full. */
sp_status sp_variants_add(sp_variants *set, const sp_variant *variant, size_t *index,
                          sp_error *error);
/* Adds a model, and its variant as above. */
sp_status sp_variants_add_model(sp_variants *set, const sp_variant *variant, sp_model model,
                                sp_error *error);
/* Adds all of another set. */
sp_status sp_variants_add_all(sp_variants *set, const sp_variants *other, sp_error *error);
/* Adds the variants that make the calls under the setup where nothing is known of them: the direct
 * and the indirect path, and CLBlast's own way for the other routines. TRSM's has that T. */
sp_status sp_variants_add_defaults(sp_variants *set, const sp_setup *setup, uint32_t precision,
                                   uint32_t trsm_threshold, sp_error *error);
void sp_variants_free(sp_variants *set);

#endif
