/* A caller for the mock loader and the mock CLBlast: mock_caller [PAD_DIMX]
 * It prints the number of platforms, sets that parameter if it is given, and calls SGEMM. */
#include <clblast_c.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    cl_uint platforms = 0;
    clGetPlatformIDs(0, NULL, &platforms);
    printf("%u\n", platforms);
    cl_command_queue queue = (cl_command_queue)&platforms;
    cl_device_id device = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), (void *)&device, NULL);
    if (argc > 1)
        CLBlastOverrideParameters(device, "Pad", CLBlastPrecisionSingle, 1,
                                  (const char *[]){"PAD_DIMX"},
                                  &(size_t){strtoul(argv[1], NULL, 10)});
    return CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, 8, 9, 10, 1,
                        NULL, 0, 10, NULL, 0, 9, 0, NULL, 0, 9, &queue, NULL) != CLBlastSuccess;
}
