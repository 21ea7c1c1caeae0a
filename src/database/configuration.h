/* The configuration in force on a device in one precision: its kernel parameters and its policy.
 * Whatever measures, applies, explains or exports a configuration gets it from here. */
#ifndef SP_DATABASE_CONFIGURATION_H
#define SP_DATABASE_CONFIGURATION_H

#include "database/db.h"

/* The device and the caller for which a configuration is worked out. */
typedef struct sp_target {
    sp_device_key device;
    uint32_t precision;
    const sp_device_info *info; /* NULL if the device is not present */
    const char *clblast;        /* NULL if the version is not known */
    const sp_settings *stock_settings;
    uint32_t stock_threshold;     /* 0 if it is not known */
    const sp_settings *preferred; /* over the database's parameters; may be NULL */
    /* Whether the result is one row for each kernel, as in CLBlast's own tables, with no runtime to
     * keep a call from a fault. The database must have lost its rows with a known fault. */
    bool as_rows;
    bool trusting; /* takes the parameters as they are, whatever was seen wrong */
    bool without_profile;
    const char *ignored_plan; /* whose results do not count; may be NULL */
} sp_target;

typedef struct sp_configuration {
    sp_setup setup;
    sp_policy policy;
    bool tuned;              /* the policy's T is to be applied; otherwise it is the library's */
    bool swept;              /* it goes back to a sweep, and not to a workload alone */
    sp_routine_set uncalled; /* the routines that a profile's kernels reach, and are not for */
    sp_db found;             /* the device's sections and wrong results */
    /* For each of CLBlast's kernels, the section of `found` that gave its parameters, or NULL. */
    const sp_section *sources[SP_KERNELS];
} sp_configuration;

/* Takes the preferred parameters, then the database's, then the library's. Leaves out or corrects
 * what would compute wrongly, and tells the listener. The caller must free the result, even after a
 * failure. */
sp_status sp_db_resolve(const sp_db *db, const sp_target *target, const sp_listener *listener,
                        sp_configuration *configuration, sp_error *error);
void sp_configuration_free(sp_configuration *configuration);

/* Whether the database has any section or wrong result for the device and precision. */
bool sp_db_knows(const sp_db *db, const sp_device_key *device, uint32_t precision);
/* A target on a live device. It borrows from its arguments. */
sp_target sp_target_on(const sp_device_info *info, uint32_t precision,
                       const sp_settings *stock_settings);
/* Resolves as a running program does, which knows none of CLBlast's own parameters. */
sp_status sp_db_resolve_live(const sp_db *db, const sp_device_info *info, uint32_t precision,
                             const sp_listener *listener, sp_configuration *configuration,
                             sp_error *error);
/* Says what has changed since any kernel in the bit set was measured; returns whether anything has.
 */
bool sp_configuration_stale(const sp_configuration *configuration, unsigned kernels,
                            const sp_device_info *info, char *text, size_t size);

/* In database/layers.c. Makes the policy of a configuration whose setup is known, with T in that
 * range. `below` is the device's own configuration if this one has a profile, and else NULL. */
sp_status sp_configuration_compile(sp_configuration *configuration, const sp_configuration *below,
                                   sp_bounds range, sp_error *error);

/* In database/in_force.c. For each section, whether `run` would take its parameters on the
 * section's own device. The caller frees the marks, which are NULL if memory runs out. */
bool *sp_db_in_force(const sp_db *db);

/* In database/broken.c. `info` may be NULL, and then no limit of the device counts. */
/* Whether the parameters keep CLBlast's rules. Those that lack some of their kernel's do. */
bool sp_parameters_usable(const sp_parameters *parameters, const sp_device_info *info,
                          uint32_t precision, char reason[SP_REASON_SIZE]);
void sp_note_unusable(const sp_listener *listener, const sp_section *section, const char *reason);
/* Drops the rows that do not, and notes each section whose best row goes. */
void sp_db_drop_broken(sp_db *db, const sp_device_info *info, const sp_listener *listener);

/* In database/faulty.c. Drops the kernel's rows that have a known fault, and notes each device
 * whose best row goes. */
void sp_db_drop_faulty(sp_db *db, const sp_kernel *kernel, const sp_listener *listener);

/* In database/safe.c. */
/* Leaves the rows that may be set for all calls, as through a look-up or in CLBlast's source. It
 * drops those that break a rule and Xgemm's with a known fault, and then follows the resolved
 * configuration. */
sp_status sp_db_keep_safe(sp_db *db, const sp_listener *listener, sp_error *error);
/* Whether such a row may send more strided batched calls to CLBlast's fault with strides, as a
 * lower T and smaller tiles do. */
bool sp_section_exposes_strides(const sp_section *section);
bool sp_db_exposes_strides(const sp_db *db);
/* The target of a device that is not present, from what was recorded with its T. It borrows from
 * the database. */
sp_target sp_target_recorded(const sp_db *db, const sp_device_key *device, uint32_t precision);

#endif
