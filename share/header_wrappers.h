/* How a file's calls come to the runtime. After this header, a macro gives each name of the C
 * interface to a wrapper. The calls before it, and the C++ interface, need the tricks below. */
#ifdef __GNUC__
/* Such a definition is only ever inlined. The symbol and its address stay CLBlast's, and a wrapper
 * calls that address, which the compiler may not look through. */
#define SP_INLINED extern inline __attribute__((gnu_inline, always_inline))
#define SP_DECLARED(PARAMETERS, T, R) PARAMETERS(SP_DECLARE, SP_DECLARE_LAST, T, R)
#define SP_PASSED(PARAMETERS, T, R) PARAMETERS(SP_PASS, SP_PASS_LAST, T, R)
#ifdef __cplusplus
#define SP_WRAPPER(name) sp_cxx_##name
/* A library that follows may declare the wrappers again in its own namespace. Argument-dependent
 * lookup does not follow a using-directive, so that library's calls stay unambiguous. */
#define SP_APART(...)                                                                              \
    namespace sp_wrappers {                                                                        \
    __VA_ARGS__                                                                                    \
    }                                                                                              \
    using namespace sp_wrappers;
#else
#define SP_APART(...) __VA_ARGS__
#define SP_WRAPPER(name) sp_##name
#endif

#if defined __cplusplus && defined CLBLAST_CLBLAST_H_
/* Macros over names such as Copy and Max would break a program, so the templates are inlined. */
#define SP_WRAP_CXX(P, T, R, TYPES, name, Name, PARAMETERS, ours, likeness)                        \
    template <TYPES(typename)> static inline StatusCode sp_##Name(SP_DECLARED(PARAMETERS, T, R)) { \
        StatusCode (*volatile own)(SP_DECLARED(PARAMETERS, T, R)) = Name<TYPES()>;                 \
        SP_WRAPPER_BODY(StatusCode, own, P, T, R, PARAMETERS, ours, likeness)                      \
    }                                                                                              \
    template <TYPES(typename)> SP_INLINED StatusCode Name(SP_DECLARED(PARAMETERS, T, R)) {         \
        return sp_##Name<TYPES()>(SP_PASSED(PARAMETERS, T, R));                                    \
    }

namespace clblast {
SP_ALL_TEMPLATES(SP_WRAP_CXX)

/* A function that is imported from a DLL cannot be defined. */
#ifndef CLBLAST_DLL
SP_INLINED StatusCode
OverrideParameters(cl_device_id device, const std::string &kernel, Precision precision,
                   const std::unordered_map<std::string, size_t> &parameters) {
    decltype(OverrideParameters) *volatile own = OverrideParameters;
    StatusCode code = own(device, kernel, precision, parameters);
    sp_note_override((int)code, device, (int)precision, kernel.c_str());
    return code;
}

SP_INLINED StatusCode ClearCache() {
    decltype(ClearCache) *volatile own = ClearCache;
    sp_note_clearing();
    return own();
}

SP_INLINED StatusCode FillCache(cl_device_id device) {
    decltype(FillCache) *volatile own = FillCache;
    StatusCode code = own(device);
    sp_note_filling((int)code, device);
    return code;
}
#endif
} // namespace clblast
#endif

#if defined __cplusplus && defined SP_COMES_LATE
/* A library may have declared the routines again in its own namespace, and GCC inlines no
 * definition there. So this file gets local symbols of the routines' names, to which the assembler
 * binds every call. That hides CLBlast's own symbols, and so these go on through the C++ interface.
 */
template <typename sp_type> static inline sp_type sp_in_cxx(sp_type value) {
    return value;
}

static inline size_t &sp_in_cxx(size_t *answer) {
    return *answer;
}

#define SP_CONVERT(From, To, expression)                                                           \
    static inline To sp_in_cxx(From x) {                                                           \
        return (To)(expression);                                                                   \
    }
#define SP_CONVERT_ENUM(name) SP_CONVERT(CLBlast##name, clblast::name, x)
#define SP_CONVERT_COMPLEX(From, R)                                                                \
    SP_CONVERT(From, std::complex<R>, std::complex<R>(x.s[0], x.s[1]))                             \
    SP_CONVERT(const From *, const std::complex<R> *, x)
SP_CONVERT_ENUM(Layout)
SP_CONVERT_ENUM(Transpose)
SP_CONVERT_ENUM(Side)
SP_CONVERT_ENUM(Triangle)
SP_CONVERT_ENUM(Diagonal)
SP_CONVERT_ENUM(KernelMode)
SP_CONVERT_COMPLEX(cl_float2, float)
SP_CONVERT_COMPLEX(cl_double2, double)

#define SP_PASS_IN_CXX(type, name, assignment) sp_in_cxx(name),
#define SP_PASS_LAST_IN_CXX(type, name, assignment) sp_in_cxx(name)
#define SP_WRAP_AS(Of, T, R, name, Name, PARAMETERS)                                               \
    static CLBlastStatusCode sp_cxx_##name(SP_DECLARED(PARAMETERS, T, R)) __asm__(#name)           \
        __attribute__((used));                                                                     \
    static CLBlastStatusCode sp_cxx_##name(SP_DECLARED(PARAMETERS, T, R)) {                        \
        return (CLBlastStatusCode)clblast::Name<decltype(sp_in_cxx(Of()))>(                        \
            PARAMETERS(SP_PASS_IN_CXX, SP_PASS_LAST_IN_CXX, T, R));                                \
    }
#define SP_WRAP_C(P, T, R, prefix, name, Name, PARAMETERS, ...)                                    \
    SP_WRAP_AS(T, T, R, prefix##name, Name, PARAMETERS)
#define SP_WRAP_BY_REAL(P, T, R, prefix, name, Name, PARAMETERS, ...)                              \
    SP_WRAP_AS(R, T, R, prefix##name, Name, PARAMETERS)
SP_APART(SP_ALL_ROUTINES(SP_WRAP_C, SP_WRAP_C, SP_WRAP_BY_REAL, cl_float2, cl_double2))

/* GCC's link-time optimisation renames the local symbols. */
static inline bool sp_reaches_earlier_calls(void) {
    decltype(CLBlastSgemm) *volatile named = CLBlastSgemm, *volatile local = sp_cxx_CLBlastSgemm;
    return named == local;
}
#else
#define SP_WRAP_AS(function, P, T, R, PARAMETERS, ours, likeness)                                  \
    static inline CLBlastStatusCode SP_WRAPPER(function)(SP_DECLARED(PARAMETERS, T, R)) {          \
        CLBlastStatusCode (*volatile own)(SP_DECLARED(PARAMETERS, T, R)) = function;               \
        SP_WRAPPER_BODY(CLBlastStatusCode, own, P, T, R, PARAMETERS, ours, likeness)               \
    }
#define SP_WRAP_C(P, T, R, prefix, name, Name, ...) SP_WRAP_AS(prefix##name, P, T, R, __VA_ARGS__)
SP_APART(SP_ALL_C_ROUTINES(SP_WRAP_C))

static inline bool sp_reaches_earlier_calls(void) {
    return true;
}
#endif

static inline CLBlastStatusCode
SP_WRAPPER(CLBlastOverrideParameters)(cl_device_id device, const char *kernel,
                                      CLBlastPrecision precision, size_t count, const char **names,
                                      const size_t *values) {
    CLBlastStatusCode code =
        CLBlastOverrideParameters(device, kernel, precision, count, names, values);
    sp_note_override((int)code, device, (int)precision, kernel);
    return code;
}

static inline CLBlastStatusCode SP_WRAPPER(CLBlastClearCache)(void) {
    sp_note_clearing();
    return CLBlastClearCache();
}

static inline CLBlastStatusCode SP_WRAPPER(CLBlastFillCache)(cl_device_id device) {
    CLBlastStatusCode code = CLBlastFillCache(device);
    sp_note_filling((int)code, device);
    return code;
}

#if !defined __cplusplus && defined SP_COMES_LATE
/* In C, an inlined definition serves the earlier calls too. It may call a static function, of which
 * only a system header gets no warning. */
#pragma GCC system_header
#define SP_INLINE_C(P, T, R, prefix, name, Name, PARAMETERS, ...)                                  \
    SP_INLINED CLBlastStatusCode prefix##name(SP_DECLARED(PARAMETERS, T, R)) {                     \
        return sp_##prefix##name(SP_PASSED(PARAMETERS, T, R));                                     \
    }
SP_ALL_C_ROUTINES(SP_INLINE_C)
#endif

#define SP_CALLED(name) SP_WRAPPER(name)
/* clang-format off */
/* @macros */
/* clang-format on */
#else
static inline bool sp_reaches_earlier_calls(void) {
    return false;
}
#endif
