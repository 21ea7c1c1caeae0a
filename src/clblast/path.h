/* A path is one way to compute a problem. */
#ifndef SP_CLBLAST_PATH_H
#define SP_CLBLAST_PATH_H

#include "blas/problem.h"
#include "clblast/parameters.h"

typedef enum sp_engine { SP_ON_CLBLAST, SP_ON_HOST, SP_ON_OWN_KERNEL, SP_ON_GEMV } sp_engine;

/* It borrows its settings and its file name. */
typedef struct sp_path {
    sp_engine engine;
    uint32_t threshold; /* 0 is the indirect path, SP_THRESHOLD_MAX the direct one */
    bool transfers;     /* time the copies to and from the device too */
    /* CLBlast's overridden kernels; for an own kernel, its name and its defines. Never NULL. */
    const sp_settings *settings;
    const char *source;   /* an own kernel's main file */
    uint64_t source_hash; /* of that file and those that it includes */
} sp_path;

extern const char *const sp_path_names[SP_ALL_PATHS + 1];

sp_path sp_path_clblast(uint32_t threshold, const sp_settings *settings);
/* The call as it runs on stock CLBlast, which has that T. */
sp_path sp_path_stock(const sp_problem *problem, uint32_t threshold);
/* The direct, the indirect or the GEMV path. */
sp_path sp_path_of(int path, const sp_settings *settings);
/* Whether it is CLBlast that computes, as opposed to the host or an own kernel. */
bool sp_path_is_clblast(const sp_path *path);
/* Identifies the OpenCL program that the call needs on the path. */
uint64_t sp_path_program(const sp_path *path, const sp_problem *problem);
/* Which of CLBlast's paths the call takes on it. */
int sp_path_index(const sp_path *path, const sp_problem *problem);
/* Whether the call is a GEMM with few enough rows or columns for GEMV to be tried. */
enum { SP_GEMV_MOST_CALLS = 16 };
bool sp_path_gemv_suits(const sp_problem *problem);
/* Fills in the direct and the indirect path. */
void sp_path_pair(sp_path paths[SP_PATHS], const sp_settings *settings);
/* The T that sends every call down the direct or the indirect path. */
uint32_t sp_path_threshold(int path);
/* Whether T sends all of the call down that path. A TRSM call can be split between the two. */
bool sp_path_takes_all(uint32_t threshold, const sp_problem *problem, int path);
/* The indirect path if T sends any part of the call there, else the direct one. */
int sp_path_taken(uint32_t threshold, const sp_problem *problem);

/* "direct", "indirect", "gemv", "T=128", "host" or "own", then "+transfers" if they are timed. */
enum { SP_PATH_NAME = 32 };
void sp_path_name(const sp_path *path, char name[SP_PATH_NAME]);
/* Sets the engine and T from such a name; false if the name is not one of CLBlast's paths. */
bool sp_path_parse(const char *name, sp_path *path);

#endif
