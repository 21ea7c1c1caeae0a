// Prints the parameters that CLBlast reports, before and after a call. It then makes a call through
// a C++ symbol that it fetches with dlsym, which no preloaded library sees, and prints its path.
#include <clblast.h>

#include <dlfcn.h>
#include <iostream>
#include <map>

static void print_parameters(cl_device_id device) {
    for (const char *kernel : {"GemmRoutine", "Xgemm"}) {
        std::unordered_map<std::string, size_t> read;
        clblast::RetrieveParameters(device, kernel, clblast::Precision::kSingle, read);
        for (const auto &parameter : std::map<std::string, size_t>(read.begin(), read.end()))
            std::cout << parameter.first << '=' << parameter.second << '\n';
    }
}

int main() {
    using namespace clblast;
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    const size_t n = 128;
    cl_mem a = clCreateBuffer(context, 0, n * n * sizeof(float), nullptr, nullptr),
           c = clCreateBuffer(context, 0, n * n * sizeof(float), nullptr, nullptr),
           tiny = clCreateBuffer(context, 0, sizeof(float), nullptr, nullptr);
    print_parameters(device);
    Gemm<float>(Layout::kRowMajor, Transpose::kNo, Transpose::kNo, n, n, n, 1, a, 0, n, a, 0, n, 0,
                c, 0, n, &queue);
    print_parameters(device);
    auto unseen = reinterpret_cast<decltype(&Gemm<float>)>(
        dlsym(dlopen("libclblast.so.1", RTLD_LAZY),
              "_ZN7clblast4GemmIfEENS_10StatusCodeENS_6LayoutENS_9TransposeES3_mmmT_P7_cl_memmmS6_"
              "mmS4_S6_mmPP17_cl_command_queuePP9_cl_eventS6_"));
    // Only the direct path can do with so small a temporary buffer.
    StatusCode code = unseen(Layout::kRowMajor, Transpose::kNo, Transpose::kNo, n, n, n, 1, a, 0, n,
                             a, 0, n, 0, c, 0, n, &queue, nullptr, tiny);
    std::cout << (code == StatusCode::kSuccess ? "direct" : "indirect") << '\n';
    return clFinish(queue);
}
