/* The names and conventions that differ by system. */
#ifndef SP_OS_PLATFORM_H
#define SP_OS_PLATFORM_H

#include <limits.h>

#if defined _WIN32
#define SP_OS_SEPARATORS "/\\"
#define SP_OS_CLBLAST_FILES "clblast.dll", "libclblast.dll"
#define SP_OS_OPENCL_FILE "OpenCL.dll"
#define SP_OS_UNLOCKED_SQLITE "win32-none"
/* How the shell quotes a word, and what stands for the quote inside one. */
#define SP_OS_QUOTE "\""
#define SP_OS_QUOTED_QUOTE "\\\""
#define SP_OS_UNQUOTED "\\"
#else
#define SP_OS_SEPARATORS "/"
#define SP_OS_UNLOCKED_SQLITE "unix-none"
#define SP_OS_QUOTE "'"
#define SP_OS_QUOTED_QUOTE "'\\''"
#define SP_OS_UNQUOTED ""
#if defined __APPLE__
#define SP_OS_CLBLAST_FILES                                                                        \
    "libclblast.1.dylib", "/opt/homebrew/lib/libclblast.dylib", "/usr/local/lib/libclblast.dylib"
#define SP_OS_OPENCL_FILE "/System/Library/Frameworks/OpenCL.framework/OpenCL"
#elif defined __GLIBC__
/* The last is that of scripts/bundle. Only glibc reads $ORIGIN as the caller's folder. */
#define SP_OS_CLBLAST_FILES "libclblast.so.1", "libclblast.so", "$ORIGIN/bundled/libclblast.so.1"
#define SP_OS_OPENCL_FILE "libOpenCL.so"
#else
#define SP_OS_CLBLAST_FILES "libclblast.so.1", "libclblast.so"
#define SP_OS_OPENCL_FILE "libOpenCL.so"
#endif
#endif

/* Where the OpenCL loader finds its drivers; empty if it has no such folder. */
#if defined _WIN32 || defined __APPLE__
#define SP_OS_DRIVER_FOLDER ""
#else
#define SP_OS_DRIVER_FOLDER "/etc/OpenCL/vendors"
#endif

/* The words of this process's command, each ending with a zero; empty if there is no such file. */
#if defined __linux__
#define SP_OS_COMMAND_FILE "/proc/self/cmdline"
#else
#define SP_OS_COMMAND_FILE ""
#endif

/* How the Itanium C++ ABI names size_t in a symbol. */
#if defined _WIN64
#define SP_MANGLED_SIZE "y"
#elif __SIZEOF_SIZE_T__ == 8
#define SP_MANGLED_SIZE "m"
#else
#define SP_MANGLED_SIZE "j"
#endif

#if defined __MINGW32__ && !defined __clang__
#define SP_OS_PRINTF gnu_printf
#else
#define SP_OS_PRINTF printf
#endif

#endif
