/* Defining a function that stands in for another library's. SP_OS_HOOK(type, name, "symbol",
 * (parameters)) goes before the body. */
#ifndef SP_OS_HOOK_H
#define SP_OS_HOOK_H

#if defined __APPLE__
/* A Mach-O import names its library, so a definition of ours would not be seen. dyld takes pairs of
 * a hook and its original from this section. */
#define SP_OS_HOOK(type, name, symbol, parameters)                                                 \
    extern type name##_original parameters __asm__("_" symbol) __attribute__((weak_import));       \
    static type name parameters;                                                                   \
    __attribute__((                                                                                \
        used, section("__DATA,__interpose"))) static __typeof__(name) *const name##_pair[] = {     \
        name, name##_original};                                                                    \
    static type name parameters
#else
#if defined _WIN32
#define SP_OS_EXPORT __declspec(dllexport)
#else
#define SP_OS_EXPORT __attribute__((visibility("default")))
#endif
#define SP_OS_HOOK(type, name, symbol, parameters)                                                 \
    SP_OS_EXPORT type name parameters __asm__(symbol);                                             \
    type name parameters
#endif

#endif
