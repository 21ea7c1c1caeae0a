#include "clblast/user_kernels.h"

#include "base/array.h"
#include "base/file.h"
#include "base/text.h"
#include "blas/precision.h"

#include <stdlib.h>
#include <string.h>

void sp_user_kernel_prelude(const sp_parameters *defines, uint32_t precision,
                            char prelude[SP_PRELUDE_SIZE]) {
    static const char *const extensions[SP_PRECISIONS] = {
        [SP_HALF] = "fp16", [SP_DOUBLE] = "fp64", [SP_COMPLEX_DOUBLE] = "fp64"};
    const sp_precision *p = &sp_precisions[precision];
    *prelude = '\0';
    if (extensions[precision])
        sp_text_append(prelude, SP_PRELUDE_SIZE, "#pragma OPENCL EXTENSION cl_khr_%s : enable\n",
                       extensions[precision]);
    sp_text_append(prelude, SP_PRELUDE_SIZE, "#define PRECISION %d\n#define REAL %s%s\n", p->code,
                   p->real_type, p->parts == 2 ? "2" : "");
    for (uint32_t i = 0; i < defines->count; i++)
        sp_text_append(prelude, SP_PRELUDE_SIZE, "#define %s %u\n", defines->names[i],
                       defines->values[i]);
}

static sp_status path_of(uint32_t hash, char path[PATH_MAX], sp_error *error) {
    char name[32];
    sp_text_format(name, sizeof name, "kernels/%u.cl", hash);
    return sp_user_file(NULL, name, path, error);
}

static uint32_t hash_of(const char *first, const char *second) {
    return (uint32_t)sp_hash(sp_hash(SP_HASH_START, first, strlen(first)), second, strlen(second));
}

/* The stored kernel has its path's name, and does without the launcher's macros. */
sp_status sp_user_kernel_keep(const char *source, const sp_parameters *defines, uint32_t precision,
                              uint32_t *hash, sp_error *error) {
    char prelude[SP_PRELUDE_SIZE], start[SP_PRELUDE_SIZE + 200], path[PATH_MAX];
    sp_output output;
    sp_user_kernel_prelude(defines, precision, prelude);
    sp_text_format(start, sizeof start, "#undef NAME\n#undef SOURCE\n#define %s user\n%s",
                   defines->kernel, prelude);
    *hash = hash_of(start, source);
    SP_TRY(path_of(*hash, path, error));
    SP_TRY(sp_folder_prepare_for(path, error));
    SP_TRY(sp_output_open(&output, path, error));
    fprintf(output.stream, "%s%s", start, source);
    return sp_output_close(&output, SP_OK, error);
}

const char *sp_user_kernel_find(uint32_t hash) {
    static struct found {
        struct found *next;
        uint32_t hash;
        char *text;
    } * all;
    struct found *first = __atomic_load_n(&all, __ATOMIC_ACQUIRE), *added;
    for (const struct found *known = first; known; known = known->next)
        if (known->hash == hash)
            return known->text;
    char path[PATH_MAX], *text;
    if (path_of(hash, path, NULL) != SP_OK ||
        sp_file_read(path, SP_MEGABYTES(16), &text, NULL) != SP_OK)
        return NULL;
    if (hash_of(text, "") != hash || !(added = malloc(sizeof *added))) {
        free(text);
        return NULL;
    }
    *added = (struct found){first, hash, text};
    while (!__atomic_compare_exchange_n(&all, &added->next, added, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
    return text;
}
