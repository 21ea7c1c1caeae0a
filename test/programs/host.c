/* A program that links neither OpenCL nor CLBlast, and loads libraries as Python does:
 *
 *     host LIBRARY [ARGUMENT...] [, LIBRARY [ARGUMENT...]]...
 *
 * It opens each library with RTLD_LOCAL and calls its `main`. A + before the name asks for
 * RTLD_GLOBAL, a ? for no call, and a - for closing it after the call. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int load(int count, char **words) {
    char mark = *words[0];
    void *library = dlopen(words[0] + strspn(words[0], "+?-"),
                           RTLD_NOW | (mark == '+' ? RTLD_GLOBAL : RTLD_LOCAL));
    int (*start)(int, char **);
    *(void **)&start = library ? dlsym(library, "main") : NULL;
    if (!start) {
        fprintf(stderr, "host: %s\n", dlerror());
        return 1;
    }
    optind = 0;
    int status = mark == '?' ? 0 : start(count, words);
    if (mark == '-')
        dlclose(library);
    return status;
}

int main(int argc, char **argv) {
    int status = 0;
    for (int first = 1, end = 1; first < argc && status == 0; first = ++end) {
        while (end < argc && strcmp(argv[end], ",") != 0)
            end++;
        status = load(end - first, argv + first);
    }
    return status;
}
