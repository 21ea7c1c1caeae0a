/* The kernels that CLBlast knows, and the routines that each reaches. */
#ifndef SP_CLBLAST_KERNELS_H
#define SP_CLBLAST_KERNELS_H

#include "clblast/parameters.h"
#include "clblast/path.h"

#define SP_XGEMM "Xgemm"

typedef struct sp_kernel {
    const char *name;   /* for overriding */
    const char *family; /* in files and the database */
    const char *tuned;  /* the name that CLBlast's tuner gives its results */
    const char *file;   /* the stem of the tuner file that the routine tuner preloads, or NULL */
    const char *const parameters[17];
    sp_routine_set
        reaches[SP_ALL_PATHS]; /* for each path, the bit set of our routines that launch it */
} sp_kernel;

/* The first SP_GEMM_KERNELS are those whose parameters decide how fast each path is. The kernel
 * that holds T comes next. */
enum {
    SP_XGEMM_INDEX = 0,
    SP_GEMM_KERNELS = 6,
    SP_SWITCH_INDEX = 6,
    SP_TRSV_INDEX = 7,
    SP_INVERT_INDEX = 8,
    SP_XGEMV_FAST_INDEX = 13,
    SP_KERNELS = 16
};
/* Bit sets of those kernels. */
enum { SP_GEMM_KERNEL_SET = (1 << SP_GEMM_KERNELS) - 1, SP_EVERY_KERNEL = (1 << SP_KERNELS) - 1 };

extern const sp_kernel sp_kernels[SP_KERNELS];
/* By name or family, in any letter case; NULL if CLBlast has no such kernel. */
const sp_kernel *sp_kernel_find(const char *name);
/* The first of the kernel's parameters that is absent, or NULL. */
const char *sp_kernel_missing(const sp_kernel *kernel, const sp_parameters *parameters);
/* Only the parameters that CLBlast reads, since a database can list more for a kernel. */
sp_parameters sp_kernel_select(const sp_kernel *kernel, const sp_parameters *given);
/* The bit set of the kernels that the routines of a group compile. */
unsigned sp_kernels_of_group(int group);
/* The routines that launch it, leaving aside GEMM's GEMV path. */
sp_routine_set sp_kernel_routines(const sp_kernel *kernel);
/* The bit set of the kernels that the routine launches on that path. */
unsigned sp_kernels_reaching(uint32_t routine, int path);

/* The bit set of CLBlast's kernels that the settings have. */
unsigned sp_settings_kernels(const sp_settings *settings);
/* Leaves only the kernels in the bit set. */
void sp_settings_keep(sp_settings *settings, unsigned kernels);
/* Lists the names in a bit set, between commas. */
void sp_kernels_format(unsigned kernels, char *text, size_t size);

#endif
