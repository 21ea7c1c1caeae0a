/* A caller for the mock loader and the mock CLBlast: mock_caller [PAD_DIMX]
 * It prints the number of platforms, sets that parameter if it is given, and calls SGEMM. */
#include <clblast_c.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    cl_uint platforms = 0;
    clGetPlatformIDs(0, NULL, &platforms);
    printf("%u\n", platforms);
    if (argc > 1)
        CLBlastOverrideParameters(NULL, "Pad", CLBlastPrecisionSingle, 1,
                                  (const char *[]){"PAD_DIMX"},
                                  &(size_t){strtoul(argv[1], NULL, 10)});
    cl_command_queue queue = (cl_command_queue)&platforms;
    return CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, 8, 9, 10, 1,
                        NULL, 0, 10, NULL, 0, 9, 0, NULL, 0, 9, &queue, NULL) != CLBlastSuccess;
}
