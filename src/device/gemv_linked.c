/* Kept apart from gemv.c, which the preloaded library uses with the program's own functions. */
#include "device/gemv.h"
#include "device/loader.h"

#include <pthread.h>

static sp_gemv_functions functions;

static void find(void) {
    sp_gemv_find(&functions, sp_library_find, NULL);
}

const sp_gemv_functions *sp_gemv_linked(void) {
    static pthread_once_t found = PTHREAD_ONCE_INIT;
    pthread_once(&found, find);
    return &functions;
}
