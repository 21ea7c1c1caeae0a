/* The circumstances of a measurement. */
#ifndef SP_CLBLAST_PROVENANCE_H
#define SP_CLBLAST_PROVENANCE_H

#include "clblast/device.h"
#include "clblast/setup.h"

typedef enum sp_fact {
    SP_FACT_BUILD_OPTIONS,
    SP_FACT_CLBLAST,
    SP_FACT_CLBLAST_BUILD,
    SP_FACT_COMPILER,
    SP_FACT_DEVICE,
    SP_FACT_DRIVER,
    SP_FACT_OS,
    SP_FACT_PLATFORM,
    SP_FACT_PLATFORM_VERSION,
    SP_FACT_SWITCHPOINT,
    SP_FACTS
} sp_fact;
extern const char *const sp_fact_names[SP_FACTS];

/* Which kernel parameters the measurement depends on. */
typedef enum sp_dependence { SP_ON_NO_KERNELS, SP_ON_OVERRIDES, SP_ON_PLAN } sp_dependence;

/* A zeroed struct records nothing. */
typedef struct sp_provenance {
    unsigned recorded; /* bit set of sp_fact: older files and CLBlast's own have only some */
    char facts[SP_FACTS][2 * SP_LABEL_SIZE];
    sp_dependence dependence;
    sp_settings overrides;      /* of GEMM's kernels, with SP_ON_OVERRIDES */
    sp_settings stock_settings; /* CLBlast's own, as far as they were recorded */
} sp_provenance;

void sp_provenance_fill(sp_provenance *provenance, const sp_device_info *info,
                        const sp_setup *setup, sp_dependence dependence);
void sp_provenance_set(sp_provenance *provenance, sp_fact fact, const char *text);
bool sp_provenance_has(const sp_provenance *provenance, sp_fact fact);
/* Describes what differs among the things that decide a timing; returns whether any does. What
 * either side did not record is not compared. */
bool sp_provenance_changed(const sp_provenance *then, const sp_provenance *now, char *text,
                           size_t size);

#endif
