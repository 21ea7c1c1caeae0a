/* The kernels of CLBlast 1.5.3 to 1.7.0. */
#include "clblast/kernels.h"

#include "base/text.h"

#include <strings.h>

#define BIT(index) (1U << (index))

unsigned sp_kernel_index(const sp_kernel *kernel) {
    unsigned index = 0;
    while (sp_kernels[index] != kernel)
        index++;
    return index;
}

const sp_kernel *sp_kernel_find(const char *name) {
    for (size_t i = 0; i < SP_KERNELS; i++)
        if (!strcasecmp(name, sp_kernels[i]->name) || !strcasecmp(name, sp_kernels[i]->family))
            return sp_kernels[i];
    return NULL;
}

const char *sp_kernel_missing(const sp_kernel *kernel, const sp_parameters *parameters) {
    for (size_t i = 0; sp_kernel_parameter(kernel, i); i++)
        if (sp_parameters_find(parameters, sp_kernel_parameter(kernel, i)) < 0)
            return sp_kernel_parameter(kernel, i);
    return NULL;
}

sp_parameters sp_kernel_select(const sp_kernel *kernel, const sp_parameters *given) {
    sp_parameters parameters = {0};
    sp_text_copy(parameters.kernel, SP_NAME_SIZE, kernel->name);
    for (size_t i = 0; sp_kernel_parameter(kernel, i); i++)
        sp_parameters_set(&parameters, sp_kernel_parameter(kernel, i),
                          sp_parameters_get(given, sp_kernel_parameter(kernel, i)), NULL);
    return parameters;
}

unsigned sp_kernels_of_group(int group) {
    unsigned kernels = group == SP_GEMM_GROUP ? BIT(SP_SWITCH_INDEX) : 0;
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++)
        if (sp_group_of(routine) == group)
            kernels |=
                sp_kernels_reaching(routine, SP_DIRECT) | sp_kernels_reaching(routine, SP_INDIRECT);
    return kernels;
}

sp_routine_set sp_kernel_routines(const sp_kernel *kernel) {
    return kernel->reaches[SP_DIRECT] | kernel->reaches[SP_INDIRECT];
}

unsigned sp_kernels_reaching(uint32_t routine, int path) {
    unsigned kernels = 0;
    for (unsigned i = 0; i < SP_KERNELS && path < SP_CLBLAST_PATHS; i++)
        kernels |= sp_kernels[i]->reaches[path] & SP_ROUTINE(routine) ? BIT(i) : 0;
    return kernels;
}

unsigned sp_settings_kernels(const sp_settings *settings) {
    unsigned kernels = 0;
    for (unsigned i = 0; i < SP_KERNELS; i++)
        kernels |= sp_settings_find(settings, sp_kernels[i]->name) ? BIT(i) : 0;
    return kernels;
}

void sp_settings_keep(sp_settings *settings, unsigned kernels) {
    for (unsigned i = 0; i < SP_KERNELS; i++)
        if (!(kernels & BIT(i)))
            sp_settings_remove(settings, sp_kernels[i]->name);
}

void sp_kernels_format(unsigned kernels, char *text, size_t size) {
    text[0] = '\0';
    for (unsigned i = 0; i < SP_KERNELS; i++)
        if (kernels & BIT(i))
            sp_text_append(text, size, "%s%s", *text ? ", " : "", sp_kernels[i]->name);
}
