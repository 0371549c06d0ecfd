/* Commits the OpenCL fault that its argument names, or none, and exits 0: oclgrind alone must notice. */
#include <CL/cl.h>
#include <string.h>

int main(int argc, char **argv)
{
    const char *fault = argc > 1 ? argv[1] : "";
    const char *source = strcmp(fault, "race") == 0 ? "kernel void k(global int *p) { p[0] = get_global_id(0); }"
                                                    : "kernel void k(global int *p) { p[get_global_id(0)] = 1; }";
    const size_t count = 8;

    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 1;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, count * sizeof(cl_int), NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);

    if (strcmp(fault, "mapped") == 0)
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, count * sizeof(cl_int), 0, NULL, NULL, NULL);
    if (strcmp(fault, "call") == 0)
        clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL);
    return clFinish(queue) != CL_SUCCESS;
}
