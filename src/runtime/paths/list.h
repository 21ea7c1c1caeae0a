/* The paths. Each is the constant sp_NAME_path of the file NAME.c. The first four have the places
 * that runtime/names.h gives them. */
#ifndef SP_RUNTIME_PATHS_LIST_H
#define SP_RUNTIME_PATHS_LIST_H

#include "runtime/path.h"

#define SP_EACH_PATH(X)                                                                            \
    X(direct)                                                                                      \
    X(indirect)                                                                                    \
    X(gemv)                                                                                        \
    X(stock)                                                                                       \
    X(tiled)                                                                                       \
    X(thin)                                                                                        \
    X(halving)                                                                                     \
    X(sum)                                                                                         \
    X(user)

#define SP_DECLARE_PATH(name) extern const sp_path_kind sp_##name##_path;
SP_EACH_PATH(SP_DECLARE_PATH)

#endif
