#include "device/shared_source.h"

#include <stdlib.h>
#include <string.h>

bool sp_fetches_binaries;

char *sp_source_without_threshold(cl_uint count, const char **strings, const size_t *lengths) {
    char *source = count == 1 && strings && strings[0] && lengths && lengths[0]
                       ? strndup(strings[0], lengths[0])
                       : NULL;
    char *define = source ? strstr(source, SP_SWITCH_DEFINE) : NULL;
    char *rest = define ? strchr(define, '\n') : NULL;
    if (rest && !strstr(rest, SP_SWITCH_PARAMETER)) {
        memmove(define, rest, strlen(rest) + 1);
        return source;
    }
    free(source);
    return NULL;
}

cl_program sp_program_through(__typeof__(clCreateProgramWithSource) *create, cl_context context,
                              cl_uint count, const char **strings, const size_t *lengths,
                              cl_int *code) {
    char *source = sp_source_without_threshold(count, strings, lengths);
    cl_program program = source ? create(context, 1, (const char *[]){source}, NULL, code)
                                : create(context, count, strings, lengths, code);
    free(source);
    return program;
}
