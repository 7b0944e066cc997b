// The optional parts of OpenCL C 3.0, and that their macros are the ones which the device reports.
#include "support.h"

static const char* const source = R"(
kernel void subGroups(global int* out) {
  const int id = get_global_linear_id(), lane = get_sub_group_local_id();
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  vstore8((int8)(get_sub_group_id() * 100 + lane, get_num_sub_groups() * 100 + get_sub_group_size(), sub_group_reduce_add(id),
                 sub_group_scan_inclusive_max((double)(id ^ 1)), sub_group_scan_exclusive_min(-(long)id) == LONG_MAX,
                 sub_group_broadcast(id, 3), !!sub_group_any(lane == 20) + 2 * !!sub_group_all(lane < 20), ctz(id)), id, out);
}

int spaceOf(int* pointer) { return !!to_global(pointer) + 2 * !!to_local(pointer) + 4 * !!to_private(pointer); }
kernel void spaces(global int* out) {
  local int shared;
  int own;
  int* pointers[] = {out, &shared, &own};
  out[get_global_id(0)] = spaceOf(pointers[get_global_id(0) % 3]);
}

kernel void atomics(global atomic_int* out, global atomic_float* real) {
  local atomic_uint arrived;
  if (get_local_id(0) == 0) atomic_init(&arrived, 0);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_add_explicit(&arrived, 1, memory_order_relaxed, memory_scope_work_group);
  work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_device);
  atomic_fetch_add(out, atomic_load(&arrived));
  atomic_fetch_min_explicit(out + 1, -(int)get_global_id(0), memory_order_acq_rel);
  if (!atomic_flag_test_and_set((global atomic_flag*)out + 2)) atomic_fetch_xor(out + 3, 5);
  float seen = atomic_load_explicit(real, memory_order_acquire);
  while (!atomic_compare_exchange_weak_explicit(real, &seen, seen + 0.5f, memory_order_acq_rel, memory_order_relaxed)) continue;
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
})";

static std::string macroChecks() {
  std::string text;
  for (const cl_device_info list : {CL_DEVICE_OPENCL_C_FEATURES, CL_DEVICE_EXTENSIONS_WITH_VERSION}) {
    cl_name_version items[64];
    size_t bytes;
    OK(clGetDeviceInfo(device, list, sizeof items, items, &bytes));
    for (size_t index = 0; index < bytes / sizeof *items; index++) {
      const std::string name = items[index].name;
      if (name != "cl_khr_icd") text += "#ifndef " + name + "\n#error " + name + "\n#endif\n";
    }
  }
  return text + "#if __opencl_c_pipes || __opencl_c_device_enqueue || __OPENCL_VERSION__ != 300\n#error\n#endif\n";
}

static void subGroups(cl_program program) {
  const cl_mem out = bufferOf(std::vector<int>(8 * 80));
  const cl_kernel kernel = kernelOf(program, "subGroups", out);
  const size_t group = 40;
  EQUAL(INFO(size_t, clGetKernelSubGroupInfo, kernel, device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof group,
             &group),
        2);
  launch(kernel, {80}, {group});
  const auto results = contentsOf<int>(out);
  for (int id = 0; id < 80; id++) {
    const int lane = id % 40 % 32, first = id - lane, size = id % 40 < 32 ? 32 : 8;
    const int expected[] = {id % 40 / 32 * 100 + lane,
                            200 + size,
                            size * first + size * (size - 1) / 2,
                            id | 1,
                            lane == 0,
                            first + 3,
                            size == 32 ? 1 : 2,
                            id ? __builtin_ctz(id) : 32};
    for (int column = 0; column < 8; column++) EQUAL(results[8 * id + column], expected[column]);
  }
}

static void version2() {
  const cl_mem counter = bufferOf<int>({0});
  const char* counting = "kernel void k(global atomic_int* n) { atomic_fetch_add(n, get_enqueued_local_size(0)); }";
  launch(kernelOf(built(counting, "-cl-std=CL2.0"), "k", counter), {5}, {4});
  EQUAL(contentsOf<int>(counter)[0], 20);

  const cl_program lacking = programOf("kernel void k(read_only pipe int in) {}");
  EQUAL(clBuildProgram(lacking, 0, nullptr, "-cl-std=CL2.0", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  CHECK(logOf(lacking).find("pipe") != std::string::npos);
}

int main() {
  openDevice();
  const cl_program program = built((macroChecks() + source).c_str(), "-cl-std=CL3.0");
  subGroups(program);
  version2();

  const cl_mem spaces = bufferOf(std::vector<int>(6));
  launch(kernelOf(program, "spaces", spaces), {6});
  CHECK((contentsOf<int>(spaces) == std::vector<int>{1, 2, 4, 1, 2, 4}));

  const cl_mem counters = bufferOf(std::vector<int>(4)), real = bufferOf<float>({0});
  launch(kernelOf(program, "atomics", counters, real), {200}, {50});
  CHECK((contentsOf<int>(counters) == std::vector<int>{10000, -199, 1, 5}));
  EQUAL(contentsOf<float>(real)[0], 100);
  return summarise();
}
