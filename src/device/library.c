#include "device/library.h"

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
 * libclblast.X.Y.Z.dylib. A Python wheel puts a hash before the first dot. A DLL's name has none.
 */
static bool named_version(const void *library, char *version, size_t size) {
    char path[PATH_MAX];
    const char *at = sp_os_library_file(library, path) ? sp_file_name(path) : "";
    if (strncmp(at, "libclblast", strlen("libclblast")) != 0)
        return false;
    while ((at = strchr(at, '.')) && !isdigit((unsigned char)*++at))
        continue;
    size_t length = at ? strspn(at, "0123456789.") : 0;
    length -= length && at[length - 1] == '.';
    return length && sp_text_format(version, size, "%.*s", (int)length, at);
}

bool sp_clblast_has_version(const void *library) {
    char version[32];
    return named_version(library, version, sizeof version);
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

/* Only CLBlast's C++ interface can read parameters back. The symbol's name says that it takes
 * libstdc++'s std::string and std::unordered_map, whose layouts have been fixed since GCC 5.
 * Calling it from C keeps a second C++ library out of the programs that we are preloaded into. */
#define NAME_RETRIEVE                                                                              \
    "_ZN7clblast18RetrieveParametersEP13_cl_device_idRKNSt7__cxx1112basic_stringIcSt11char_"       \
    "traitsIcESaIcEEENS_9PrecisionERSt13unordered_mapIS7_" SP_MANGLED_SIZE                         \
    "St4hashIS7_ESt8equal_toIS7_ESaISt4pairIS8_" SP_MANGLED_SIZE "EEE"

typedef struct cxx_string {
    char *characters;
    size_t length;
    char inside[16];
} cxx_string;

typedef struct cxx_node {
    struct cxx_node *next;
    cxx_string key;
    size_t value;
} cxx_node;

typedef struct cxx_map {
    void **buckets;
    size_t bucket_count;
    cxx_node *first;
    size_t count;
    float most_load;
    size_t next_resize;
    void *only_bucket;
} cxx_map;

typedef struct cxx_calls {
    int (*retrieve)(cl_device_id device, const cxx_string *kernel, int precision, cxx_map *values);
    void (*release)(void *memory);
} cxx_calls;

static bool retrieve(const cxx_calls *calls, cl_device_id device, uint32_t precision,
                     sp_parameters *parameters) {
    cxx_string name = {parameters->kernel, strlen(parameters->kernel), ""};
    cxx_map map = {.buckets = &map.only_bucket, .bucket_count = 1, .most_load = 1};
    bool read = calls->retrieve(device, &name, sp_precisions[precision].code, &map) == 0;
    for (cxx_node *node = map.first, *next; node; node = next) {
        next = node->next;
        uint32_t value = node->value < UINT32_MAX ? (uint32_t)node->value : UINT32_MAX;
        read &= sp_parameters_set(parameters, node->key.characters, value, NULL) == SP_OK;
        if (node->key.characters != node->key.inside)
            calls->release(node->key.characters);
        calls->release(node);
    }
    if (map.buckets != &map.only_bucket)
        calls->release(map.buckets);
    return read;
}

void sp_clblast_parameters(const void *library, cl_device_id device, uint32_t precision,
                           unsigned kernels, sp_settings *settings) {
    cxx_calls calls = {.release = sp_os_cxx_delete(library)};
    /* If the library lacks the symbol, the search goes on to its dependencies, and so to another
     * copy. */
    void *symbol = sp_os_library_symbol(sp_os_library_at(library), NAME_RETRIEVE);
    *(void **)&calls.retrieve = symbol && sp_os_same_library(symbol, library) ? symbol : NULL;
    for (unsigned i = 0; i < SP_KERNELS && calls.retrieve && calls.release; i++) {
        sp_parameters parameters = {0};
        sp_text_copy(parameters.kernel, SP_NAME_SIZE, sp_kernels[i].name);
        if (kernels >> i & 1 && retrieve(&calls, device, precision, &parameters))
            sp_settings_put(settings, &parameters, NULL);
    }
}
