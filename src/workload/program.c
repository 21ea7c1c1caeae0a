#include "workload/program.h"

#include "base/array.h"
#include "base/file.h"
#include "base/text.h"
#include "os/platform.h"

#include <inttypes.h>
#include <string.h>

enum { BLOCK = 4096, END_BYTES = 256 << 10, LONGEST_NAME = 64, LONGEST_COMMAND = 900 };

void sp_program_name_after(const char *path, char name[SP_LABEL_SIZE]) {
    sp_text_copy(name, LONGEST_NAME, sp_file_name(path));
    char *dot = strrchr(name, '.');
    if (dot && dot > name)
        *dot = '\0';
    if (!*name)
        sp_text_copy(name, LONGEST_NAME, "program");
}

/* Opening a pipe or a device could take input away from the program. */
static FILE *open_regular(const char *path, sp_os_about *about) {
    return sp_os_inspect(path, about) && about->regular ? sp_os_open(path, SP_OS_READ) : NULL;
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return sp_hash(hash, text, strlen(text) + 1);
}

/* This is part of a program's start, so of a large file only the size and both ends count. They
 * hold a build id, and an archive's checksums. What cannot be read counts by its path. */
static uint64_t hash_file(uint64_t hash, const char *path) {
    char block[BLOCK];
    sp_os_about about;
    FILE *file = open_regular(path, &about);
    if (!file)
        return hash_text(hash, path);
    hash = sp_hash(hash, &about.size, sizeof about.size);
    for (size_t done = 0, size; (size = fread(block, 1, sizeof block, file)); done += size) {
        hash = sp_hash(hash, block, size);
        if (done + size == END_BYTES && about.size > 2 * (uint64_t)END_BYTES)
            fseek(file, -END_BYTES, SEEK_END);
    }
    fclose(file);
    return hash;
}

static void set_fingerprint(sp_program *program, uint64_t hash) {
    sp_text_format(program->fingerprint, sizeof program->fingerprint, "%016" PRIx64, hash);
}

void sp_program_of_executable(const char *path, sp_program *program) {
    sp_text_copy(program->identity, sizeof program->identity, path);
    set_fingerprint(program, hash_file(SP_HASH_START, path));
    sp_program_name_after(path, program->name);
}

/* Returns the word itself if it names no file or folder. */
static const char *resolve(const char *word, const char *folder, char real[PATH_MAX]) {
    char path[PATH_MAX];
    sp_file_join(folder, word, path);
    return *word && sp_os_real_path(path, real) ? real : word;
}

static bool is_text(const char *word, const char *folder) {
    char real[PATH_MAX], block[BLOCK];
    sp_os_about about;
    FILE *file = resolve(word, folder, real) == real ? open_regular(real, &about) : NULL;
    size_t size = file ? fread(block, 1, sizeof block, file) : 0;
    if (file)
        fclose(file);
    return size && !memchr(block, 0, size);
}

static const char *extension_of(const char *word) {
    const char *dot = strrchr(sp_file_name(word), '.');
    return dot ? dot : "";
}

/* In `node -r hook.js main.js`, the first file is the value of an option. */
static char *const *find_script(char *const *words, const char *folder) {
    char *const *script = NULL;
    for (char *const *word = words + 1; *word && !(script && *script[-1] != '-'); word++)
        if ((!script || strcmp(extension_of(*word), extension_of(*script)) == 0) &&
            is_text(*word, folder))
            script = word;
    return script;
}

static bool is_installed(const char *word, const char *executable) {
    char folder[PATH_MAX];
    sp_folder_of(executable, folder);
    return !strpbrk(word, SP_OS_SEPARATORS) || strcmp(sp_file_name(folder), "bin") == 0;
}

bool sp_program_of_command(const char *executable, char *const *words, const char *folder,
                           sp_program *program) {
    char *const *script = find_script(words, folder);
    bool installed = is_installed(*words, executable);
    if (!installed && (!script || is_text(executable, folder))) {
        sp_program_of_executable(executable, program);
        return true;
    }
    char text[SP_COMMAND_TEXT], real[PATH_MAX];
    /* A version in the name, as in python3.11, does not count. */
    const char *tool = sp_file_name(executable);
    sp_text_format(text, sizeof text, "%.*s", (int)(1 + strcspn(tool + !!*tool, "0123456789.")),
                   tool);
    sp_program_name_after(script ? *script : text, program->name);
    uint64_t content = hash_text(SP_HASH_START, text), place = content;
    bool has_file = false;
    for (char *const *word = words + 1; *word && !(script && word > script); word++) {
        const char *resolved = resolve(*word, folder, real);
        sp_text_append_word(text, sizeof text, resolved);
        place = hash_text(place, resolved);
        content = resolved == real ? hash_file(content, real) : hash_text(content, *word);
        has_file |= resolved == real;
    }
    /* The same words can mean another module or class in another folder. */
    if (!script)
        sp_text_append(text, sizeof text, " (in %s)", folder);
    place = script ? place : hash_text(place, folder);
    set_fingerprint(program, has_file ? content : place);
    /* An identity is one short line. */
    size_t kept = strcspn(text, "\r\n");
    if (text[kept] || kept > LONGEST_COMMAND)
        sp_text_format(text + (kept < LONGEST_COMMAND ? kept : LONGEST_COMMAND), PATH_MAX,
                       "... %016" PRIx64, place);
    sp_text_copy(program->identity, sizeof program->identity, text);
    return script != NULL;
}

void sp_command_resolve(const char *executable, char *const *words, const char *folder,
                        char text[SP_COMMAND_TEXT]) {
    char real[PATH_MAX];
    sp_text_append(text, SP_COMMAND_TEXT, " %s ", executable);
    while (*words && *++words)
        sp_text_append(text, SP_COMMAND_TEXT, "%s ", resolve(*words, folder, real));
}

static bool mentions(const char *text, const char *part, size_t length) {
    char spaced[PATH_MAX + 2];
    sp_text_format(spaced, sizeof spaced, " %.*s ", (int)length, part);
    return strstr(text, spaced) != NULL;
}

bool sp_command_runs(const char *text, const char *identity) {
    const char *space = strchr(identity, ' ');
    return *identity && (mentions(text, identity, strlen(identity)) ||
                         (space && mentions(text, identity, (size_t)(space - identity)) &&
                          mentions(text, space + 1, strlen(space + 1))));
}
