/* On 64-bit Windows, each of CLBlast's C++ routines takes its arguments just as one of its C
 * routines does. So the hooks of the C interface serve both, whichever compiler named the symbols.
 */
#include "os/modules.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Gives the routine's name, and the text of its first template argument. */
static const char *split(const char *mangled, char routine[32]) {
    size_t length;
    const char *name;
    if (starts_with(mangled, "_ZN7clblast")) {
        length = strtoul(mangled + strlen("_ZN7clblast"), (char **)&name, 10);
    } else if (starts_with(mangled, "??$") && strstr(mangled, "@clblast@@YA")) {
        name = mangled + strlen("??$");
        length = strcspn(name, "@");
    } else {
        return NULL;
    }
    if (length == 0 || length >= 32 || strlen(name) <= length || !strchr("I@", name[length]))
        return NULL;
    snprintf(routine, 32, "%.*s", (int)length, name);
    return name + length + 1;
}

bool sp_os_c_name(const char *mangled, bool (*exists)(const char *name), char name[64]) {
    /* A real type also stands for the complex one, in Herk, Her and Hpr. */
    static const struct {
        const char *types[2], *letters[3];
    } precisions[] = {{{"tE", "G@"}, {"H", "iH", "H"}},
                      {{"fE", "M@"}, {"S", "iS", "C"}},
                      {{"dE", "N@"}, {"D", "iD", "Z"}},
                      {{"St7complexIfE", "V?$complex@M"}, {"C", "iC", "Sc"}},
                      {{"St7complexIdE", "V?$complex@N"}, {"Z", "iZ", "Dz"}}};
    char routine[32];
    const char *type = split(mangled, routine);
    if (!type)
        return false;
    bool gemm = strcmp(routine, "Gemm") == 0;
    if (strcmp(routine, "GemmTempBufferSize") != 0)
        *routine = (char)tolower(*routine);
    for (size_t p = 0; p < sizeof precisions / sizeof *precisions; p++) {
        if (!starts_with(type, precisions[p].types[*mangled == '?']))
            continue;
        for (size_t i = 0; i < sizeof precisions->letters / sizeof(char *); i++) {
            snprintf(name, 64, "CLBlast%s%s%s", precisions[p].letters[i], routine,
                     gemm ? "WithTempBuffer" : "");
            if (exists(name))
                return true;
        }
    }
    return false;
}
