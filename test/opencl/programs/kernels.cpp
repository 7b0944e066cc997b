// Building programs in each way, asking about their kernels, and launching those over any range.
#include "support.h"

static const char* const source = R"(
kernel void places(global ulong* out, uint axis) {
  size_t item = 0;
  for (int each = 2; each >= 0; each--) item = item * get_global_size(each) + get_global_id(each) - get_global_offset(each);
  vstore8((ulong8)(get_global_id(axis), get_local_id(axis), get_group_id(axis), get_global_size(axis),
                   get_local_size(axis), get_num_groups(axis), get_global_offset(axis), get_work_dim()), item, out);
}
typedef struct { char tag; float4 value; } Record;
__attribute__((reqd_work_group_size(4, 1, 1))) __attribute__((vec_type_hint(uint4)))
kernel void mixed(global int* restrict out, constant int* absent, local volatile int* scratch, Record record, short3 small) {
  scratch[get_local_id(0)] = get_local_id(0) + OFFSET;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = scratch[3 - get_local_id(0)] + record.tag + record.value.w + small.z + (absent != 0);
  if (get_global_id(0) == 0) printf("%s\n", GREETING);
})";

static void checkRange(cl_program program, std::vector<size_t> items, std::vector<size_t> group,
                       std::vector<size_t> offset) {
  size_t count = 1;
  for (size_t length : items) count *= length;
  const cl_mem out = bufferOf(std::vector<cl_ulong>(8 * count));
  size_t stride = 1;
  for (cl_uint axis = 0; axis < items.size(); stride *= items[axis++]) {
    const cl_kernel kernel = kernelOf(program, "places", out, axis);
    launch(kernel, items, group, offset);
    OK(clReleaseKernel(kernel));
    const auto results = contentsOf<cl_ulong>(out);
    const size_t length = items[axis], size = group[axis], start = offset.empty() ? 0 : offset[axis];
    size_t wrong = 0;
    for (size_t item = 0; item < count; item++) {
      const size_t id = item / stride % length, own = std::min(size, length - id / size * size);
      const cl_ulong expected[] = {start + id, id % size,   id / size, length, own, (length + size - 1) / size,
                                   start,      items.size()};
      wrong += memcmp(expected, &results[8 * item], sizeof expected) != 0;
    }
    EQUAL(wrong, 0);
  }
}

static void ranges(cl_program program) {
  checkRange(program, {8, 1, 1}, {4, 1, 1}, {});
  checkRange(program, {8}, {4}, {size_t(1) << 60 | 3});
  checkRange(program, {4, 70000}, {4, 1}, {});
  checkRange(program, {6, 3}, {4, 1}, {0, 9});
  checkRange(program, {3}, {4}, {});
}

static void arguments(cl_program program) {
  const cl_mem out = bufferOf(std::vector<int>(8));
  const cl_kernel kernel = kernelOf(program, "mixed", out, cl_mem());
  CHECK(TEXT(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES) == "reqd_work_group_size(4,1,1) vec_type_hint(uint4)");
  CHECK(TEXT(clGetKernelArgInfo, kernel, 3, CL_KERNEL_ARG_TYPE_NAME) == "Record");
  CHECK(TEXT(clGetKernelArgInfo, kernel, 2, CL_KERNEL_ARG_NAME) == "scratch");
  EQUAL(INFO(cl_uint, clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_ADDRESS_QUALIFIER), CL_KERNEL_ARG_ADDRESS_CONSTANT);
  EQUAL(INFO(cl_bitfield, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER), CL_KERNEL_ARG_TYPE_RESTRICT);

  const struct {
    cl_char tag;
    cl_float4 value;
  } record = {10, {{0, 0, 0, 200}}};
  const cl_short3 small = {{0, 0, 3000}};
  const size_t eight = 8, last = -4;
  const auto enqueue = [&](cl_uint dimensions, const size_t* offset, const size_t* group) {
    return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, &eight, group, UNORDERED);
  };
  EQUAL(clSetKernelArg(kernel, 5, 4, &small), CL_INVALID_ARG_INDEX);
  EQUAL(clSetKernelArg(kernel, 4, 6, &small), CL_INVALID_ARG_SIZE);
  EQUAL(clSetKernelArg(kernel, 4, 8, nullptr), CL_INVALID_ARG_VALUE);
  EQUAL(clSetKernelArg(kernel, 2, 8, &small), CL_INVALID_ARG_VALUE);
  EQUAL(clSetKernelArg(kernel, 0, 8, &queue), CL_INVALID_MEM_OBJECT);
  EQUAL(enqueue(1, nullptr, nullptr), CL_INVALID_KERNEL_ARGS);
  OK(clSetKernelArg(kernel, 2, 1 << 20, nullptr) | clSetKernelArg(kernel, 3, sizeof record, &record) |
     clSetKernelArg(kernel, 4, 8, &small));
  EQUAL(enqueue(1, nullptr, nullptr), CL_OUT_OF_RESOURCES);
  OK(clSetKernelArg(kernel, 2, 16, nullptr));
  EQUAL(INFO(cl_ulong, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE), 16);
  EQUAL(enqueue(0, nullptr, nullptr), CL_INVALID_WORK_DIMENSION);
  EQUAL(enqueue(1, nullptr, &eight), CL_INVALID_WORK_GROUP_SIZE);
  EQUAL(enqueue(1, &last, nullptr), CL_INVALID_GLOBAL_OFFSET);
  EQUAL(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_INVALID_OPERATION);

  // A launch that is held has its own copy of the arguments, and keeps the code.
  const cl_event gate = MADE(clCreateUserEvent, context);
  const cl_kernel clone = MADE(clCloneKernel, kernel);
  OK(clEnqueueNDRangeKernel(queue, clone, 1, nullptr, &eight, nullptr, 1, &gate, nullptr));
  OK(clSetKernelArg(clone, 0, 8, nullptr) | clReleaseKernel(clone) | clReleaseKernel(kernel) |
     clReleaseProgram(program));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK((contentsOf<int>(out) == std::vector<int>{3218, 3217, 3216, 3215, 3218, 3217, 3216, 3215}));
}

static std::string binaryOf(cl_program program) {
  std::string binary(INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), 0);
  char* place = binary.data();
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof place, &place, nullptr));
  return binary;
}

static cl_program fromBinary(const std::string& binary, cl_int expected = CL_SUCCESS) {
  const auto* bytes = (const unsigned char*)binary.data();
  const size_t length = binary.size();
  cl_int own = 1, status = 1;
  const cl_program program = clCreateProgramWithBinary(context, 1, &device, &length, &bytes, &own, &status);
  CHECK(own == expected && status == expected && !program == (expected != CL_SUCCESS));
  return program;
}

static void linking() {
  const cl_program header = programOf("int twice(int);"), callee = programOf("int twice(int x) { return 2 * x; }");
  const cl_program caller =
      programOf("#include \"lib/twice.h\"\nkernel void k(global int* out) { *out = twice(*out); }");
  const char* name = "lib/twice.h";
  EQUAL(clCompileProgram(caller, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr), CL_COMPILE_PROGRAM_FAILURE);
  OK(clCompileProgram(caller, 0, nullptr, "", 1, &header, &name, nullptr, nullptr));
  REFUSED(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel, caller, "k");
  REFUSED(CL_INVALID_OPERATION, clLinkProgram, context, 0, nullptr, "", 1, &callee, nullptr, nullptr);
  OK(clCompileProgram(callee, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
  REFUSED(CL_INVALID_LINKER_OPTIONS, clLinkProgram, context, 0, nullptr, "-DX", 1, &callee, nullptr, nullptr);
  cl_int status;
  const cl_program lacking = clLinkProgram(context, 0, nullptr, "", 1, &caller, nullptr, nullptr, &status);
  CHECK(status == CL_LINK_PROGRAM_FAILURE && logOf(lacking).find("twice") != std::string::npos);

  const cl_program library = MADE(clLinkProgram, context, 0, nullptr, "-create-library", 1, &callee, nullptr, nullptr);
  const cl_program parts[] = {caller, fromBinary(binaryOf(library))};
  EQUAL(INFO(cl_uint, clGetProgramBuildInfo, parts[1], device, CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_LIBRARY);
  cl_program notified = nullptr;
  const auto notify = [](cl_program program, void* place) {
    CHECK(TEXT(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES) == "k");
    *(cl_program*)place = program;
  };
  const cl_program whole = MADE(clLinkProgram, context, 0, nullptr, "", 2, parts, notify, &notified);
  CHECK(notified == whole);

  const std::string binary = binaryOf(whole);
  for (size_t length : {size_t(1), binary.size() / 2, binary.size() - 1})
    fromBinary(binary.substr(0, length), CL_INVALID_BINARY);
  for (size_t place : {binary.find('+') + 1, binary.size() / 2}) {
    std::string changed = binary;
    changed[place] ^= 1;
    fromBinary(changed, CL_INVALID_BINARY);
  }
  const cl_program restored = fromBinary(binary);
  OK(clBuildProgram(restored, 1, &device, nullptr, nullptr, nullptr));
  REFUSED(CL_INVALID_KERNEL_NAME, clCreateKernel, restored, "twice");
  const cl_mem out = bufferOf<int>({21});
  const cl_kernel kernel = kernelOf(restored, "k", out);
  OK(clEnqueueTask(queue, kernel, UNORDERED));
  EQUAL(contentsOf<int>(out)[0], 42);
  const size_t three = 3, two = 2;
  EQUAL(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &three, &two, UNORDERED), CL_INVALID_WORK_GROUP_SIZE);
}

static void mistakes() {
  const cl_program program = programOf("kernel void k() {\n  int a = b;\n}");
  EQUAL(clBuildProgram(program, 0, nullptr, "-no-such-option", nullptr, nullptr), CL_INVALID_BUILD_OPTIONS);
  EQUAL(clBuildProgram(program, 0, nullptr, "-cl-std=CLC++", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  CHECK(logOf(program).find("CLC++ is not supported") != std::string::npos);
  EQUAL(clBuildProgram(program, 0, nullptr, "-w", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EQUAL(INFO(cl_build_status, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR);
  CHECK(logOf(program).find("source.cl:2:11") != std::string::npos);
}

int main() {
  openDevice();
  const cl_program program = built(source, R"(-cl-std=CL3.0 -D OFFSET="2 + 3" -DGREETING=\"hello\")");
  ranges(program);
  arguments(program);
  linking();
  mistakes();
  return summarise();
}
