/* When two identities are one device.
 *
 * CLBlast compares the first 50 bytes of a name, and so does everything here: Mesa's names go on
 * with the kernel's version. All Adrenos share one name and differ in their architecture, which
 * CLBlast 1.5 and release 1.0 on top of it left empty. A record without it is called generic, and
 * serves every generation. */
#ifndef SP_CLBLAST_IDENTITY_H
#define SP_CLBLAST_IDENTITY_H

#include "clblast/device.h"

enum { SP_NAME_COMPARED = 50 };

int sp_name_compare(const char *a, const char *b);
/* Whether two whole names differ at most inside the parentheses in which Mesa lists versions. */
bool sp_name_same_product(const char *a, const char *b);
bool sp_is_adreno(const char *vendor, const char *type);

/* Whether the two may be one device: they are the same, or one is the other's generic form. */
bool sp_identity_overlaps(const sp_identity *a, const sp_identity *b);
/* Reads what sp_identity_format wrote. Any other text becomes the name. */
void sp_identity_parse(const char *text, sp_identity *identity);
/* These two take the texts of sp_identity_format. */
bool sp_identity_text_same(const char *a, const char *b);
bool sp_identity_text_overlaps(const char *a, const char *b);

/* As CLBlast spells them. The list ends with NULL. */
extern const char *const sp_device_types[5];

#endif
