#include "clblast/library/library.h"

#include "base/array.h"
#include "base/file.h"
#include "base/text.h"
#include "os/library.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* CLBlast has no call for its version, but its file is named libclblast.so.X.Y.Z or
 * libclblast.X.Y.Z.dylib. A Python wheel puts a hash before the first dot. A DLL's name has none,
 * and neither has a file that was unpacked under its soname. */
static bool named_version(const void *library, char *version, size_t size) {
    char path[PATH_MAX];
    const char *at = sp_os_library_file(library, path) ? sp_file_name(path) : "";
    if (!(at = strstr(at, "libclblast")))
        return false;
    while ((at = strchr(at, '.')) && !isdigit((unsigned char)*++at))
        continue;
    size_t length = at ? strspn(at, "0123456789.") : 0;
    length -= length && at[length - 1] == '.';
    return length && memchr(at, '.', length) &&
           sp_text_format(version, size, "%.*s", (int)length, at);
}

void sp_clblast_version(const void *library, char *version, size_t size) {
    if (!named_version(library, version, size))
        sp_text_copy(version, size, SP_UNKNOWN_VERSION);
}

void sp_clblast_build(const void *library, sp_device_info *info) {
    char path[PATH_MAX], block[16384];
    sp_os_about about;
    FILE *file = sp_os_library_file(library, path) && sp_os_inspect(path, &about)
                     ? sp_os_open(path, SP_OS_READ)
                     : NULL;
    if (!file)
        return;
    uint64_t hash = SP_HASH_START;
    for (size_t size; (size = fread(block, 1, sizeof block, file));)
        hash = sp_hash(hash, block, size);
    fclose(file);
    sp_text_format(info->clblast_build, sizeof info->clblast_build, "%016" PRIx64, hash);
    sp_clock_format(&about.changed, info->clblast_installed);
}
