#include "os/file.h"

#include "os/system.h"
#include "os/windows/win.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <wchar.h>

/* Others may replace or remove a file that we have open, as they may on other systems. */
static HANDLE open_handle(const char *path, DWORD access, DWORD creation, DWORD flags) {
    sp_wide wide = sp_windows_widen(path);
    HANDLE file =
        CreateFileW(wide.text, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                    creation, flags, NULL);
    return sp_windows_check(file != INVALID_HANDLE_VALUE) ? file : NULL;
}

static FILE *stream_of(HANDLE file, const char *mode) {
    int descriptor = file ? _open_osfhandle((intptr_t)file, _O_BINARY | _O_NOINHERIT) : -1;
    return descriptor < 0 ? NULL : _fdopen(descriptor, mode);
}

static HANDLE handle_of(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

FILE *sp_os_open(const char *path, sp_os_mode mode) {
    static const DWORD creations[] = {OPEN_EXISTING, CREATE_ALWAYS, CREATE_NEW, OPEN_ALWAYS};
    bool reads = mode == SP_OS_READ;
    return stream_of(open_handle(path, GENERIC_READ | (reads ? 0 : GENERIC_WRITE), creations[mode],
                                 FILE_ATTRIBUTE_NORMAL),
                     reads ? "rb" : "wb");
}

/* Windows counts steps of 100 ns from 1601. */
static struct timespec time_of(LARGE_INTEGER steps) {
    long long since_1970 = steps.QuadPart - 116444736000000000LL;
    return (struct timespec){since_1970 / 10000000, (long)(since_1970 % 10000000) * 100};
}

static void take(HANDLE file, sp_os_about *about) {
    BY_HANDLE_FILE_INFORMATION found;
    FILE_BASIC_INFO times = {0};
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &found))
        return;
    GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    bool folder = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    *about = (sp_os_about){.regular = !folder,
                           .folder = folder,
                           .own = true,
                           .size = (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
                           .volume = found.dwVolumeSerialNumber,
                           .number = (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow,
                           .modified = time_of(times.LastWriteTime),
                           .changed = time_of(times.ChangeTime)};
}

static HANDLE open_to_ask(const char *path) {
    return open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

bool sp_os_inspect(const char *path, sp_os_about *about) {
    HANDLE file = open_to_ask(path);
    *about = (sp_os_about){0};
    if (!file)
        return false;
    take(file, about);
    return CloseHandle(file);
}

bool sp_os_inspect_stream(FILE *stream, sp_os_about *about) {
    *about = (sp_os_about){0};
    take(handle_of(stream), about);
    return true;
}

bool sp_os_may_write(const char *path) {
    HANDLE file = open_handle(path, FILE_WRITE_DATA, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    return file && CloseHandle(file);
}

bool sp_os_lacks_space(int cause) {
    return cause == ENOSPC;
}

/* A process has no limit on its files, and a new file has the permissions of its folder. */
bool sp_os_may_write_bytes(size_t size) {
    (void)size;
    return true;
}

void sp_os_set_permissions(FILE *stream, unsigned permissions) {
    (void)stream;
    (void)permissions;
}

bool sp_os_real_path(const char *path, char real[PATH_MAX]) {
    sp_wide found;
    HANDLE file = open_to_ask(path);
    if (!file)
        return false;
    DWORD length = GetFinalPathNameByHandleW(file, found.text, PATH_MAX, 0);
    CloseHandle(file);
    if (!sp_windows_check(length > 0 && length < PATH_MAX))
        return false;
    /* The answer is \\?\C:\... or \\?\UNC\server\... */
    bool remote = wcsncmp(found.text, L"\\\\?\\UNC\\", 8) == 0;
    if (remote)
        found.text[6] = L'\\';
    return sp_windows_narrow_path(found.text + (remote ? 6 : 4), real);
}

bool sp_os_own_executable(char path[PATH_MAX]) {
    sp_wide wide;
    char named[PATH_MAX];
    return GetModuleFileNameW(NULL, wide.text, PATH_MAX) &&
           sp_windows_narrow_path(wide.text, named) && sp_os_real_path(named, path);
}

bool sp_os_read_link(const char *path, char target[PATH_MAX]) {
    (void)path;
    *target = '\0';
    return false;
}

bool sp_os_is_absolute(const char *path) {
    return *path == '/' || *path == '\\' || (*path && path[1] == ':');
}

bool sp_os_make_folder(const char *path) {
    sp_wide wide = sp_windows_widen(path);
    return sp_windows_check(CreateDirectoryW(wide.text, NULL));
}

bool sp_os_remove(const char *path) {
    sp_wide wide = sp_windows_widen(path);
    return RemoveDirectoryW(wide.text) || sp_windows_check(DeleteFileW(wide.text));
}

/* A file cannot be replaced while a reader or a virus scanner has it open, which is soon over. */
bool sp_os_rename(const char *from, const char *to) {
    sp_wide source = sp_windows_widen(from), target = sp_windows_widen(to);
    for (int naps = 0;; naps++) {
        if (sp_windows_check(MoveFileExW(source.text, target.text,
                                         MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)))
            return true;
        if (errno != EACCES || naps == 500)
            return false;
        Sleep(10);
    }
}

bool sp_os_sync(FILE *stream) {
    return sp_windows_check(FlushFileBuffers(handle_of(stream)));
}

/* Renaming has written through. */
void sp_os_sync_folder(const char *path) {
    (void)path;
}

bool sp_os_list(const char *folder, bool (*visit)(void *context, const char *name), void *context) {
    char name[PATH_MAX];
    WIN32_FIND_DATAW entry;
    snprintf(name, sizeof name, "%s/*", folder);
    sp_wide pattern = sp_windows_widen(name);
    HANDLE entries = FindFirstFileW(pattern.text, &entry);
    if (!sp_windows_check(entries != INVALID_HANDLE_VALUE))
        return false;
    while (sp_windows_narrow_path(entry.cFileName, name) && visit(context, name) &&
           FindNextFileW(entries, &entry))
        continue;
    FindClose(entries);
    return true;
}

/* Windows enforces a lock, so this takes a byte far past the end of any file. */
bool sp_os_lock(FILE *stream, sp_os_lock_kind kind) {
    static const DWORD flags[] = {LOCKFILE_FAIL_IMMEDIATELY,
                                  LOCKFILE_FAIL_IMMEDIATELY | LOCKFILE_EXCLUSIVE_LOCK,
                                  LOCKFILE_EXCLUSIVE_LOCK};
    OVERLAPPED at = {0};
    at.OffsetHigh = 1 << 30;
    return sp_windows_check(LockFileEx(handle_of(stream), flags[kind], 0, 1, 0, &at));
}

void *sp_os_map(const char *path, size_t size) {
    HANDLE file = open_handle(path, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, 0);
    if (!file)
        return NULL;
    HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READWRITE, (DWORD)((uint64_t)size >> 32),
                                        (DWORD)size, NULL);
    void *memory = mapping ? MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, size) : NULL;
    sp_windows_check(memory);
    if (mapping)
        CloseHandle(mapping);
    CloseHandle(file);
    return memory;
}

void sp_os_unmap(void *memory, size_t size) {
    (void)size;
    UnmapViewOfFile(memory);
}

/* A name that no other process or call has at this time. */
static bool name_temporary(char path[PATH_MAX]) {
    static LONG count;
    sp_wide wide;
    char folder[PATH_MAX] = "";
    bool known = GetTempPathW(PATH_MAX, wide.text) && sp_windows_narrow_path(wide.text, folder);
    return snprintf(path, PATH_MAX, "%sswitchpoint-%lu-%lu-%ld", folder, GetCurrentProcessId(),
                    GetTickCount(), InterlockedIncrement(&count)) < PATH_MAX &&
           known;
}

/* The C library has no stream into memory. A temporary file stays in the system's cache. */
FILE *sp_os_memory_open(sp_os_memory *memory) {
    char path[PATH_MAX];
    HANDLE file = name_temporary(path)
                      ? open_handle(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                    FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE)
                      : NULL;
    *memory = (sp_os_memory){stream_of(file, "w+b"), NULL, 0};
    return memory->stream;
}

char *sp_os_memory_close(sp_os_memory *memory) {
    if (!memory->stream)
        return NULL;
    long size = fflush(memory->stream) == 0 && !ferror(memory->stream) ? ftell(memory->stream) : -1;
    memory->size = (size_t)size;
    memory->text = size < 0 ? NULL : calloc(memory->size + 1, 1);
    rewind(memory->stream);
    if (memory->text && fread(memory->text, 1, memory->size, memory->stream) != memory->size) {
        free(memory->text);
        memory->text = NULL;
    }
    fclose(memory->stream);
    return memory->text;
}

/* Measurements belong to this machine, so they do not roam. */
bool sp_os_user_folder(sp_os_place place, char path[PATH_MAX]) {
    const char *named = sp_os_variable(place == SP_OS_DATA ? "XDG_DATA_HOME" : "XDG_CACHE_HOME"),
               *folder = named && *named ? named : sp_os_variable("LOCALAPPDATA");
    sp_wide wide = sp_windows_widen(folder ? folder : "");
    return *wide.text && sp_windows_narrow_path(wide.text, path);
}

bool sp_os_temporary_folder(char path[PATH_MAX]) {
    return name_temporary(path) && sp_os_make_folder(path);
}

sp_volume sp_os_volume(const char *folder, const char *path) {
    (void)path;
    sp_wide wide = sp_windows_widen(folder), root;
    return GetVolumePathNameW(wide.text, root.text, PATH_MAX) &&
                   GetDriveTypeW(root.text) == DRIVE_REMOTE
               ? SP_VOLUME_SHARED
               : SP_VOLUME_LOCAL;
}
