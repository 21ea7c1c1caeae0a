#include "clblast/device_names.h"

#include "base/text.h"
#include "clblast/identity.h"

#include <string.h>

#define VENDOR "clblast_device_vendor"
#define ARCHITECTURE "clblast_device_architecture"
#define NAME "clblast_device_name"

const char *sp_given_take(sp_given *given, sp_given_field field, const char *otherwise) {
    if (!given || !given->values[field])
        return otherwise;
    given->used[field] = true;
    return given->values[field];
}

static void fill(sp_map *head, const char *key, sp_given *given, sp_given_field field,
                 const char *otherwise) {
    if (sp_map_find(head, key))
        return;
    const char *value = sp_given_take(given, field, otherwise);
    if (*value)
        sp_map_put(head, key, "%s", value);
}

static void map_name(sp_map *head, const char *key, const char *(*common)(const char *)) {
    char *name = sp_map_find(head, key);
    if (name && common(sp_text_trim(name)) != name)
        sp_map_put(head, key, "%s", common(name));
}

/* AMD's own driver calls a GPU by its architecture, in one word such as Tahiti or gfx900. Mesa and
 * macOS give the product's name, and CLBlast has no architecture there. */
static bool is_named_by_architecture(const sp_map *head) {
    const char *device = sp_map_text(head, "device");
    return strcmp(sp_vendor_name(sp_map_text(head, VENDOR)), "AMD") == 0 &&
           strcmp(sp_map_text(head, "clblast_device_type"), "GPU") == 0 && !strchr(device, ' ');
}

static const char *type_name(const char *given) {
    int known = sp_words_find(sp_device_types, given);
    return known < 0 ? given : sp_device_types[known];
}

void sp_head_name_device(sp_map *head, sp_given *given) {
    /* Files from before CLBlast 1.1 have only OpenCL's names. Release 1.0 saved those unmapped. */
    const char *stated = sp_map_text(head, VENDOR);
    bool from_opencl = !sp_map_find(head, NAME) || sp_vendor_name(stated) != stated;
    fill(head, "clblast_device_type", given, SP_GIVEN_TYPE, sp_map_text(head, "device_type"));
    map_name(head, "clblast_device_type", type_name);
    fill(head, VENDOR, given, SP_GIVEN_VENDOR, sp_map_text(head, "device_vendor"));
    fill(head, NAME, given, SP_GIVEN_NAME, sp_map_text(head, "device"));
    map_name(head, VENDOR, sp_vendor_name);
    /* CLBlast 1.5's tuners write an empty architecture for an Adreno. */
    bool open = from_opencl ||
                sp_is_adreno(sp_map_text(head, VENDOR), sp_map_text(head, "clblast_device_type"));
    if (!sp_map_find(head, ARCHITECTURE) || (open && !*sp_map_text(head, ARCHITECTURE))) {
        const char *implied =
            from_opencl && is_named_by_architecture(head) ? sp_map_text(head, "device") : "";
        sp_map_put(head, ARCHITECTURE, "%s", sp_given_take(given, SP_GIVEN_ARCHITECTURE, implied));
    }
    map_name(head, ARCHITECTURE, sp_architecture_name);
    char *name = sp_map_find(head, NAME);
    if (name)
        sp_device_name_clean(name);
}
