// Ten of the suite's twins in GLSL. Each is compiled with its name defined.
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_control_flow_attributes : require

#define GROUP(x, y) layout(local_size_x = x, local_size_y = y) in;
#define OUT(T, name) layout(binding = 0) restrict buffer Output { T name[]; };
#define IN(index, T, name) layout(binding = index) restrict readonly buffer Input##index { T name[]; };
// Each number has a word of 64 bits.
#define NUMBERS(first, second) layout(push_constant) uniform Numbers { first; layout(offset = 8) second; };
#define ID gl_GlobalInvocationID
#define LOCAL gl_LocalInvocationID

#if defined(saxpy)
GROUP(256, 1) OUT(float, y) IN(1, float, x) NUMBERS(float a, int unused)
void main() { y[ID.x] += a * x[ID.x]; }

#elif defined(stencil7)
GROUP(64, 1) OUT(float, r) IN(1, float, x) NUMBERS(uint m, int unused)
void main() {
  uint plane = m * m, c = (ID.z + 1) * plane + (ID.y + 1) * m + ID.x + 1;
  r[c] = x[c - 1] + x[c + 1] + x[c - m] + x[c + m] + x[c - plane] + x[c + plane] - 6.0 * x[c];
}

#elif defined(transpose_tiled)
GROUP(32, 32) OUT(float, b) IN(1, float, a) NUMBERS(uint n, int unused)
shared float tile[32][33];
void main() {
  uvec2 corner = gl_WorkGroupID.xy * 32;
  tile[LOCAL.y][LOCAL.x] = a[ID.y * n + ID.x];
  barrier();
  b[(corner.x + LOCAL.y) * n + corner.y + LOCAL.x] = tile[LOCAL.x][LOCAL.y];
}

#elif defined(matmul_tiled)
GROUP(16, 16) OUT(float, c) IN(1, float, a) IN(2, float, b) NUMBERS(uint n, int unused)
shared float a_tile[16][16], b_tile[16][16];
void main() {
  float sum = 0.0;
  for (uint start = 0; start < n; start += 16) {
    a_tile[LOCAL.y][LOCAL.x] = a[ID.y * n + start + LOCAL.x];
    b_tile[LOCAL.y][LOCAL.x] = b[(start + LOCAL.y) * n + ID.x];
    barrier();
    [[unroll]] for (uint k = 0; k < 16; k++) sum += a_tile[LOCAL.y][k] * b_tile[k][LOCAL.x];
    barrier();
  }
  c[ID.y * n + ID.x] = sum;
}

#elif defined(reduce_tree)
GROUP(256, 1) OUT(double, sums) IN(1, double, x)
shared double partial[256];
void main() {
  partial[LOCAL.x] = x[ID.x];
  barrier();
  for (uint stride = 128; stride > 0; stride >>= 1) {
    if (LOCAL.x < stride) partial[LOCAL.x] += partial[LOCAL.x + stride];
    barrier();
  }
  if (LOCAL.x == 0) sums[gl_WorkGroupID.x] = partial[0];
}

#elif defined(reduce_builtin)
GROUP(256, 1) OUT(double, sums) IN(1, double, x)
shared double partial[64];
void main() {
  double sum = subgroupAdd(x[ID.x]);
  if (subgroupElect()) partial[gl_SubgroupID] = sum;
  barrier();
  if (LOCAL.x == 0) {
    for (uint k = 1; k < gl_NumSubgroups; k++) sum += partial[k];
    sums[gl_WorkGroupID.x] = sum;
  }
}

#elif defined(histogram)
GROUP(256, 1) OUT(uint, bins) IN(1, uint8_t, bytes)
shared uint counts[256];
void main() {
  counts[LOCAL.x] = 0;
  barrier();
  for (uint k = 0; k < 16; k++) atomicAdd(counts[uint(bytes[gl_WorkGroupID.x * 4096 + LOCAL.x + 256 * k])], 1);
  barrier();
  atomicAdd(bins[LOCAL.x], counts[LOCAL.x]);
}

#elif defined(black_scholes)
GROUP(256, 1) OUT(float, call) IN(1, float, spot) IN(2, float, strike) IN(3, float, years) NUMBERS(float r, float v)
float cnd(float d) {
  float k = 1.0 / (1.0 + 0.2316419 * abs(d));
  float p = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
  float w = 0.39894228 * exp(-0.5 * d * d) * p;
  return d > 0.0 ? 1.0 - w : w;
}
void main() {
  float s = spot[ID.x], x = strike[ID.x], t = years[ID.x], vt = v * sqrt(t);
  float d1 = (log(s / x) + (r + 0.5 * v * v) * t) / vt;
  call[ID.x] = s * cnd(d1) - x * exp(-r * t) * cnd(d1 - vt);
}

#elif defined(mandelbrot)
GROUP(32, 8) OUT(int, counts) NUMBERS(float pitch, int limit)
void main() {
  float cx = -2.0 + ID.x * pitch, cy = -1.5 + ID.y * pitch, x = 0.0, y = 0.0;
  int n = 0;
  for (; n < limit && x * x + y * y <= 4.0; n++) {
    float t = x * x - y * y + cx;
    y = 2.0 * x * y + cy;
    x = t;
  }
  counts[ID.y * gl_NumWorkGroups.x * 32 + ID.x] = n;
}

#elif defined(nbody)
GROUP(256, 1) OUT(float, acc) IN(1, float, p) NUMBERS(uint n, int unused)
void main() {
  vec3 own = vec3(p[ID.x], p[n + ID.x], p[2 * n + ID.x]), sum = vec3(0.0);
  for (uint j = 0; j < n; j++) {
    vec3 d = vec3(p[j], p[n + j], p[2 * n + j]) - own;
    float inverse = inversesqrt(dot(d, d) + 0.01);
    sum += p[3 * n + j] * inverse * inverse * inverse * d;
  }
  acc[ID.x] = sum.x;
  acc[n + ID.x] = sum.y;
  acc[2 * n + ID.x] = sum.z;
}
#endif
