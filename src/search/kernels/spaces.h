/* A family's space on one device or in one measured table, with the learner that searches it. */
#ifndef SP_SEARCH_KERNELS_SPACES_H
#define SP_SEARCH_KERNELS_SPACES_H

#include "search/job.h"
#include "search/kernels/learner.h"

typedef struct sp_family_space {
    sp_space space; /* first, so that its functions find the rest */
    const sp_kernel *family;
    /* Every parameter of the kernel. Those without an axis keep their values here. */
    sp_parameters fixed;
    int positions[SP_PARAMETERS_MAX]; /* of the axes in `fixed` */
    const sp_job *job;                /* NULL for a table */
    const sp_step *step;
    const sp_space_table *table;
    sp_learner learner;
} sp_family_space;

/* The variant's values, or the step's where it lists any. Returns false if the family has no such
 * variant. The space borrows the step and the job. */
bool sp_family_space_of_step(sp_family_space *space, const sp_step *step, size_t variant,
                             const sp_job *job);
sp_status sp_family_space_of_table(sp_family_space *space, const sp_space_table *table,
                                   sp_error *error);
/* Opens the learner. Its prior favours the winners on other devices of the same kind, CPU or
 * GPU. */
sp_status sp_family_space_learn(sp_family_space *space, bool on_cpu, uint64_t seed,
                                sp_error *error);

sp_parameters sp_family_space_parameters(const sp_family_space *space, const sp_values *values);
/* Returns false for parameters of another variant. */
bool sp_family_space_values(const sp_family_space *space, const sp_parameters *parameters,
                            sp_values *values);
bool sp_family_space_has(const sp_family_space *space, const sp_parameters *parameters);

#endif
