#include "clblast/library/drivers.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/text.h"
#include "os/library.h"
#include "os/platform.h"
#include "os/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool adopted;

static void add_failure(sp_drivers *drivers, const char *listed_in, const char *cause) {
    sp_text_append(drivers->failures, sizeof drivers->failures,
                   "%sthe OpenCL driver listed in %s cannot be loaded (%s)",
                   drivers->broken++ ? "; " : "", listed_in, cause);
}

/* The library stays loaded, since few drivers survive being unloaded. */
static void check_library(sp_drivers *drivers, const char *listed_in, const char *library) {
    void *handle = sp_os_library_open(library);
    if (handle && sp_os_library_symbol(handle, "clGetExtensionFunctionAddress"))
        sp_text_append(drivers->names, sizeof drivers->names, "%s%s", drivers->loaded++ ? ", " : "",
                       library);
    else
        add_failure(drivers, listed_in, sp_os_library_error());
}

static void check_file(sp_drivers *drivers, const char *path) {
    char library[PATH_MAX];
    FILE *in = sp_os_open(path, SP_OS_READ);
    if (!in) {
        add_failure(drivers, path, strerror(errno));
        return;
    }
    size_t length = fread(library, 1, sizeof library - 1, in);
    fclose(in);
    /* The loader takes all but one final line feed as the library's name. */
    length -= length && library[length - 1] == '\n';
    library[length] = '\0';
    if (!*library)
        add_failure(drivers, path, "the file names no library");
    else if (strpbrk(library, "\r\n") || library[length - 1] == ' ')
        add_failure(drivers, path,
                    "the library's name is followed by a space, a carriage return or another line");
    else
        check_library(drivers, path, library);
}

static bool is_icd(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, ".icd") == 0;
}

static void check_folder(sp_drivers *drivers, const char *folder) {
    sp_names files;
    if (!sp_folder_list(folder, &files) && errno != ENOENT)
        add_failure(drivers, folder, strerror(errno));
    for (size_t i = 0; i < files.count; i++) {
        char path[PATH_MAX];
        sp_text_format(path, sizeof path, "%s/%s", folder, files.names[i]);
        if (is_icd(path))
            check_file(drivers, path);
    }
    sp_names_free(&files);
}

static bool has_nvidia(void) {
    return !sp_os_variable("OCL_ICD_FILENAMES") && sp_os_library_open(SP_NVIDIA_DRIVER);
}

/* OCL_ICD_VENDORS is a folder, an .icd file or a library, as libOpenCL(7) has it. */
void sp_drivers_check(sp_drivers *drivers) {
    const char *chosen = sp_os_variable("OCL_ICD_VENDORS"),
               *folder = sp_os_variable("OPENCL_VENDOR_PATH");
    char path[PATH_MAX];
    *drivers = (sp_drivers){.unlisted = adopted};
    if (!*SP_OS_DRIVER_FOLDER)
        return;
    if (!folder || !*folder)
        folder = SP_OS_DRIVER_FOLDER;
    if (!chosen || !*chosen) {
        check_folder(drivers, folder);
        drivers->unlisted = !strstr(drivers->names, "nvidia") && has_nvidia();
    } else if (sp_file_is_folder(chosen)) {
        check_folder(drivers, chosen);
    } else if (is_icd(chosen)) {
        sp_text_format(path, sizeof path, "%s/%s", folder, chosen);
        check_file(drivers, !strchr(chosen, '/') && sp_file_exists(path) ? path : chosen);
    } else if (strstr(chosen, ".so") || sp_file_exists(chosen)) {
        check_library(drivers, "OCL_ICD_VENDORS", chosen);
    }
}

/* ocl-icd reads the first variable. Khronos' loader, which CUDA ships, takes that for a folder, and
 * reads the second. */
void sp_drivers_adopt(void) {
    sp_drivers drivers = {0};
    if (has_nvidia())
        sp_drivers_check(&drivers);
    adopted = drivers.unlisted && !drivers.loaded;
    if (!adopted)
        return;
    sp_os_set_variable("OCL_ICD_VENDORS", SP_NVIDIA_DRIVER);
    sp_os_set_variable("OCL_ICD_FILENAMES", SP_NVIDIA_DRIVER);
}
