#include "base/archive.h"

#include "os/file.h"

#include <stdio.h>
#include <string.h>

#define MARK(offset, text) offset, sizeof(text) - 1, text
#define DOCUMENT "a spreadsheet or another office document; save the table as CSV text"

/* Office documents are zip archives, known by the name of their first member. */
static const struct {
    size_t offset, size;
    const char *mark, *what;
} kinds[] = {
    {MARK(30, "[Content_Types].xml"), DOCUMENT},
    {MARK(30, "_rels/.rels"), DOCUMENT},
    {MARK(30, "docProps/app.xml"), DOCUMENT},
    {MARK(30, "xl/_rels/"), DOCUMENT},
    {MARK(30, "xl/drawings/"), DOCUMENT},
    {MARK(30, "xl/worksheets/"), DOCUMENT},
    {MARK(30, "mimetypeapplication/vnd.oasis"), DOCUMENT},
    {MARK(0, "\xD0\xCF\x11\xE0"), DOCUMENT},
    {MARK(0, "PK\3\4"), "a zip archive; unzip it and name the unpacked files"},
    {MARK(0, "PK\5\6"), "an empty zip archive; there is nothing to unzip"},
    {MARK(0, "\x1F\x8B"), "compressed with gzip; unpack it first, with gunzip or tar xf"},
    {MARK(4, "1AY&SY"), "compressed with bzip2; unpack it first, with bunzip2 or tar xf"},
    {MARK(0, "\3757zXZ"), "compressed with xz; unpack it first, with unxz or tar xf"},
    {MARK(0, "\x28\xB5\x2F\xFD"), "compressed with zstd; unpack it first, with unzstd or tar xf"},
    {MARK(0, "\x04\x22\x4D\x18"), "compressed with lz4; unpack it first, with unlz4"},
    {MARK(0, "7z\xBC\xAF\x27\x1C"), "a 7-Zip archive; unpack it first, with 7z x"},
    {MARK(0, "Rar!\x1A\x07"), "a RAR archive; unpack it first, with unrar x"},
    {MARK(257, "ustar\0"), "a tar archive; unpack it first, with tar xf"},
    {MARK(257, "ustar  \0"), "a tar archive; unpack it first, with tar xf"},
};

sp_status sp_archive_refuse(const char *bytes, size_t size, sp_error *error) {
    for (size_t i = 0; i < SP_COUNT(kinds); i++)
        if (size >= kinds[i].offset + kinds[i].size &&
            memcmp(bytes + kinds[i].offset, kinds[i].mark, kinds[i].size) == 0)
            return sp_fail(error, SP_BAD_INPUT, "it is %s", kinds[i].what);
    return SP_OK;
}

sp_status sp_archive_refuse_file(const char *path, sp_error *error) {
    sp_os_about about;
    FILE *stream =
        sp_os_inspect(path, &about) && about.regular ? sp_os_open(path, SP_OS_READ) : NULL;
    if (!stream)
        return SP_OK;
    char start[512];
    sp_status status = sp_archive_refuse(start, fread(start, 1, sizeof start, stream), error);
    fclose(stream);
    if (status != SP_OK)
        sp_error_prefix(error, "%s", path);
    return status;
}
