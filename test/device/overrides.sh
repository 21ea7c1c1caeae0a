#!/usr/bin/env bash
# CLBlast keeps every override in a list that it searches, so tuning makes none that changes nothing.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
cc -D_GNU_SOURCE -shared -fPIC -o liblog.so -x c - <<'END'
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>
int CLBlastOverrideParameters(void *device, const char *kernel, int precision, size_t count, const char **names, const size_t *values) {
    FILE *log = fopen("overrides", "a");
    fprintf(log, "%d %s %d %zu\n", getpid(), kernel, precision, *values);
    fclose(log);
    __typeof__(CLBlastOverrideParameters) *real = dlsym(dlopen("libclblast.so.1", RTLD_LAZY), __func__);
    return real(device, kernel, precision, count, names, values);
}
END
LD_PRELOAD=$work/liblog.so ok switchpoint tune --from 32 --to 160 --step 32 --effort exhaustive --runs 3
(($(wc -l <overrides) > 4)) || fail "the overrides were not seen"
same "$(sort -s -k 1,1 overrides | uniq -d)" ''
