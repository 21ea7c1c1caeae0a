/* Kernel parameters, and the kernels that CLBlast knows. */
#ifndef SP_CLBLAST_PARAMETERS_H
#define SP_CLBLAST_PARAMETERS_H

#include "base/error.h"
#include "runtime/names.h"

#define SP_SWITCH_FAMILY "gemm_routine"
#define SP_SINGLE_SIZE_FAMILY "gemm_routine_single_size"

enum { SP_PARAMETERS_MAX = 24, SP_NAME_SIZE = 40, SP_PARAMETERS_TEXT = 1280 };

/* The values of one kernel's parameters, sorted by name. */
typedef struct sp_parameters {
    char kernel[SP_NAME_SIZE];
    uint32_t count;
    char names[SP_PARAMETERS_MAX][SP_NAME_SIZE];
    uint32_t values[SP_PARAMETERS_MAX];
} sp_parameters;

int sp_parameters_find(const sp_parameters *parameters, const char *name);
/* Returns 0 for a parameter that is absent. */
uint32_t sp_parameters_get(const sp_parameters *parameters, const char *name);
sp_status sp_parameters_set(sp_parameters *parameters, const char *name, uint32_t value,
                            sp_error *error);
/* "A=1 B=2". Parsing adds to what is there and passes over PRECISION. */
void sp_parameters_format(const sp_parameters *parameters, char text[SP_PARAMETERS_TEXT]);
sp_status sp_parameters_parse(sp_parameters *parameters, const char *text, sp_error *error);
/* Gives Xgemm rows from before CLBlast 1.4 the GEMMK and KREG that they ran with. */
void sp_parameters_upgrade(sp_parameters *parameters);

bool sp_parameters_equal(const sp_parameters *a, const sp_parameters *b);
/* Covers the kernel's name and its values, and is never 0. */
uint64_t sp_parameters_hash(const sp_parameters *parameters);
/* T as the parameters of its kernel. */
sp_parameters sp_parameters_threshold(uint32_t threshold);

/* The parameters of several kernels. As text: "Copy: A=1 B=2; Xgemm: C=3", sorted by kernel. */
enum { SP_SETTINGS_MAX = 17, SP_SETTINGS_TEXT = 2048 };
typedef struct sp_settings {
    uint32_t count;
    sp_parameters kernels[SP_SETTINGS_MAX];
} sp_settings;

extern const sp_settings sp_no_settings;

const sp_parameters *sp_settings_find(const sp_settings *settings, const char *kernel);
sp_status sp_settings_put(sp_settings *settings, const sp_parameters *parameters, sp_error *error);
void sp_settings_remove(sp_settings *settings, const char *kernel);
/* The kernel's parameters from `top` if it has them, else from `base`, which may be NULL. */
const sp_parameters *sp_settings_overlay(const sp_settings *top, const sp_settings *base,
                                         const char *kernel);
uint64_t sp_settings_hash(const sp_settings *settings);
void sp_settings_format(const sp_settings *settings, char text[SP_SETTINGS_TEXT]);
sp_status sp_settings_parse(sp_settings *settings, const char *text, sp_error *error);

/* Of a sentence that says why parameters cannot work. */
enum { SP_REASON_SIZE = 128 };

#endif
