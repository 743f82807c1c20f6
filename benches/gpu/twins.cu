// The twins in CUDA C: those of the OpenCL suite, with indices of 32 bits and CUB's collectives.
// Then CUB's algorithms, and the functions that the benchmark calls.
#include <cub/cub.cuh>

template <class T> __device__ T work_group_reduce_add(T value) {
  using Reduce = cub::BlockReduce<T, 256>;
  __shared__ typename Reduce::TempStorage storage;
  return Reduce(storage).Sum(value);
}

template <class T> __device__ T work_group_scan_inclusive_add(T value) {
  using Scan = cub::BlockScan<T, 256, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  Scan(storage).InclusiveSum(value, value);
  return value;
}

// The suite's own form needs sub-groups of 8.
extern "C" __global__ __launch_bounds__(256) void shuffle_reduce_eighths(float *__restrict__ out, const float *__restrict__ in) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float v = in[i];
#pragma unroll
  for (int d = 4; d > 0; d >>= 1) v += __shfl_down_sync(~0u, v, d, 8);
  if (threadIdx.x % 8 == 0) out[i / 8] = v;
}

extern "C" int launch(const void *kernel, const dim3 &groups, const dim3 &group, void **params, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, groups, group, params, 0, stream);
}

// See `Algorithm` in src/cub.rs.
#define RIVAL(name) \
  extern "C" int rival_##name(void *room, size_t &bytes, unsigned **x, unsigned *host, size_t len, cudaStream_t stream)

static int to_host(int status, const void *room, unsigned *host, const unsigned *from, size_t len, cudaStream_t stream) {
  if (status || !room) return status;
  status = cudaMemcpyAsync(host, from, len * sizeof *host, cudaMemcpyDeviceToHost, stream);
  return status ? status : cudaStreamSynchronize(stream);
}

// A result for the host goes through the start of the room.
#define WITH_RESULT(call)                                         \
  unsigned *result = (unsigned *)room;                            \
  void *rest = room ? result + 64 : nullptr;                      \
  size_t own = bytes - (room ? 256 : 0);                          \
  int status = call;                                              \
  bytes = own + 256;                                              \
  return to_host(status, room, host, result, 1, stream);

RIVAL(reduce) { WITH_RESULT(cub::DeviceReduce::Sum(rest, own, x[0], result, int(len), stream)) }
RIVAL(compact) { WITH_RESULT(cub::DeviceSelect::Flagged(rest, own, x[0], (unsigned char *)x[2], x[1], result, int(len), stream)) }
RIVAL(scan) { return cub::DeviceScan::InclusiveSum(room, bytes, x[0], x[0], int(len), stream); }

RIVAL(sort) {
  if (room) cudaMemcpyAsync(x[1], x[0], len * sizeof **x, cudaMemcpyDeviceToDevice, stream);
  return cub::DeviceRadixSort::SortKeys(room, bytes, x[0], x[1], int(len), 0, 32, stream);
}

RIVAL(sort_by_key) {
  for (int k = 0; room && k < 4; k += 2) cudaMemcpyAsync(x[k + 1], x[k], len * sizeof **x, cudaMemcpyDeviceToDevice, stream);
  return cub::DeviceRadixSort::SortPairs(room, bytes, x[0], x[1], x[2], x[3], int(len), 0, 32, stream);
}

RIVAL(upload) { return room ? cudaMemcpyAsync(x[0], host, len * sizeof *host, cudaMemcpyHostToDevice, stream) : 0; }
RIVAL(download) { return to_host(0, room, host, x[0], len, stream); }

// OpenCL's words in CUDA's. `global` is one in both.
#undef __global__
#undef __shared__
#define kernel extern "C" __attribute__((__global__))
#define global
#define local __attribute__((__shared__))
#define restrict __restrict__
#define static __device__ inline
#define size_t int
#define uchar unsigned char
#define reqd_work_group_size(x, y, z) launch_bounds(x * y * z)
#define intel_reqd_sub_group_size(width)
#define ALONG(dimension, v) int(dimension == 0 ? v.x : dimension == 1 ? v.y : v.z)
#define get_local_id(d) ALONG(d, threadIdx)
#define get_group_id(d) ALONG(d, blockIdx)
#define get_global_id(d) (ALONG(d, blockIdx) * ALONG(d, blockDim) + ALONG(d, threadIdx))
#define get_global_size(d) (ALONG(d, gridDim) * ALONG(d, blockDim))
#define barrier(memory) __syncthreads()
#define atomic_inc(place) atomicAdd(place, 1)
#define atomic_add atomicAdd
#define cl_khr_subgroup_shuffle_relative
#define sub_group_shuffle_down(v, d) __shfl_down_sync(~0u, v, d)
#define get_sub_group_local_id() (threadIdx.x % 32)
#define get_sub_group_id() (threadIdx.x / 32)

#include "../suite.cl"
