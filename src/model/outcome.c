#include "model/outcome.h"

#include <stdlib.h>

void sp_validation_free(sp_validation *validation) {
    free(validation->failures);
    for (size_t i = 0; i < SP_PRECISIONS; i++)
        free(validation->setups[i]);
    *validation = (sp_validation){0};
}
