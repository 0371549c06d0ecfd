/* OpenCL's calls, made straight to the driver that owns their object.
 *
 * The system's loader, libOpenCL, would do the same, but only after it has loaded every installed driver, the ones that
 * crash too. So it is not linked: each object starts with its driver's table of functions, as cl_khr_icd lays down. */
#ifndef HB_COMPUTE_OPENCL_DISPATCH_H
#define HB_COMPUTE_OPENCL_DISPATCH_H

#include <CL/cl_icd.h>

static inline const cl_icd_dispatch *hb_cl_driver_of(const void *object)
{
    return *(const cl_icd_dispatch *const *)object;
}

/* The object must not be NULL, and is evaluated twice. */
#define HB_CL_FIRST(first, ...)   (first)
#define HB_CL_DISPATCH(name, ...) hb_cl_driver_of(HB_CL_FIRST(__VA_ARGS__, 0))->name(__VA_ARGS__)

#define clBuildProgram(...)            HB_CL_DISPATCH(clBuildProgram, __VA_ARGS__)
#define clCreateBuffer(...)            HB_CL_DISPATCH(clCreateBuffer, __VA_ARGS__)
#define clCreateCommandQueue(...)      HB_CL_DISPATCH(clCreateCommandQueue, __VA_ARGS__)
#define clCreateKernel(...)            HB_CL_DISPATCH(clCreateKernel, __VA_ARGS__)
#define clCreateProgramWithBinary(...) HB_CL_DISPATCH(clCreateProgramWithBinary, __VA_ARGS__)
#define clCreateProgramWithSource(...) HB_CL_DISPATCH(clCreateProgramWithSource, __VA_ARGS__)
#define clEnqueueCopyBuffer(...)       HB_CL_DISPATCH(clEnqueueCopyBuffer, __VA_ARGS__)
#define clEnqueueMapBuffer(...)        HB_CL_DISPATCH(clEnqueueMapBuffer, __VA_ARGS__)
#define clEnqueueNDRangeKernel(...)    HB_CL_DISPATCH(clEnqueueNDRangeKernel, __VA_ARGS__)
#define clEnqueueReadBuffer(...)       HB_CL_DISPATCH(clEnqueueReadBuffer, __VA_ARGS__)
#define clEnqueueUnmapMemObject(...)   HB_CL_DISPATCH(clEnqueueUnmapMemObject, __VA_ARGS__)
#define clEnqueueWriteBuffer(...)      HB_CL_DISPATCH(clEnqueueWriteBuffer, __VA_ARGS__)
#define clFinish(...)                  HB_CL_DISPATCH(clFinish, __VA_ARGS__)
#define clFlush(...)                   HB_CL_DISPATCH(clFlush, __VA_ARGS__)
#define clGetDeviceIDs(...)            HB_CL_DISPATCH(clGetDeviceIDs, __VA_ARGS__)
#define clGetDeviceInfo(...)           HB_CL_DISPATCH(clGetDeviceInfo, __VA_ARGS__)
#define clGetEventInfo(...)            HB_CL_DISPATCH(clGetEventInfo, __VA_ARGS__)
#define clGetEventProfilingInfo(...)   HB_CL_DISPATCH(clGetEventProfilingInfo, __VA_ARGS__)
#define clGetExtensionFunctionAddressForPlatform(...)                                                                  \
    HB_CL_DISPATCH(clGetExtensionFunctionAddressForPlatform, __VA_ARGS__)
#define clGetKernelWorkGroupInfo(...) HB_CL_DISPATCH(clGetKernelWorkGroupInfo, __VA_ARGS__)
#define clGetPlatformInfo(...)        HB_CL_DISPATCH(clGetPlatformInfo, __VA_ARGS__)
#define clGetProgramBuildInfo(...)    HB_CL_DISPATCH(clGetProgramBuildInfo, __VA_ARGS__)
#define clGetProgramInfo(...)         HB_CL_DISPATCH(clGetProgramInfo, __VA_ARGS__)
#define clReleaseCommandQueue(...)    HB_CL_DISPATCH(clReleaseCommandQueue, __VA_ARGS__)
#define clReleaseContext(...)         HB_CL_DISPATCH(clReleaseContext, __VA_ARGS__)
#define clReleaseEvent(...)           HB_CL_DISPATCH(clReleaseEvent, __VA_ARGS__)
#define clReleaseKernel(...)          HB_CL_DISPATCH(clReleaseKernel, __VA_ARGS__)
#define clReleaseMemObject(...)       HB_CL_DISPATCH(clReleaseMemObject, __VA_ARGS__)
#define clReleaseProgram(...)         HB_CL_DISPATCH(clReleaseProgram, __VA_ARGS__)
#define clSetKernelArg(...)           HB_CL_DISPATCH(clSetKernelArg, __VA_ARGS__)

#define clCreateContext(properties, count, devices, ...)                                                               \
    hb_cl_driver_of(*(devices))->clCreateContext(properties, count, devices, __VA_ARGS__)
#define clWaitForEvents(count, events) hb_cl_driver_of(*(events))->clWaitForEvents(count, events)

#endif
