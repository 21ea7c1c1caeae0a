/* The part of the runtime that needs a device, for the routes that compile it as one file. */
/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "runtime/call.c"
#include "runtime/compile.c"
#include "runtime/dispatch.c"
#include "runtime/kernels.c"
#include "runtime/lanes.c"
#include "runtime/launcher.c"
#include "runtime/overlap.c"
#include "runtime/probe.c"
#include "runtime/programs.c"
#include "runtime/scratch.c"
#include "runtime/sites.c"
/* NOLINTEND(bugprone-suspicious-include) */
