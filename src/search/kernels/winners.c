#include "search/kernels/winners.h"

#include "base/embedded.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static uint32_t next_number(const char **cursor) {
    char *end;
    uint32_t number = (uint32_t)strtoul(*cursor, &end, 10);
    *cursor = end;
    return number;
}

bool sp_winners_next(const sp_kernel *kernel, const char **cursor, sp_winner *winner) {
    char start[SP_NAME_SIZE + 2];
    sp_text_format(start, sizeof start, "\n%s ", kernel->family);
    const char *line = strstr(*cursor ? *cursor : sp_embedded_winners, start);
    if (!line)
        return false;
    *cursor = line + strlen(start);
    *winner = (sp_winner){0};
    sp_text_copy(winner->parameters.kernel, SP_NAME_SIZE, kernel->name);
    winner->gpus = next_number(cursor);
    winner->cpus = next_number(cursor);
    for (size_t i = 0; sp_kernel_parameter(kernel, i); i++)
        sp_parameters_set(&winner->parameters, sp_kernel_parameter(kernel, i), next_number(cursor),
                          NULL);
    return true;
}
