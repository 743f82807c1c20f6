#include "common.isph"

static inline Vec3 position(IN(float) depths, INT h, INT w, int x, int y) {
  float depth = depths[clamp(y, 0, h - 1) * w + clamp(x, 0, w - 1)];
  float scale = depth * (1.0f / 400);
  return vec3((x - w / 2) * scale, (y - h / 2) * scale, depth);
}

TWIN(OUT(float) light, IN(float) depths, IN(float) spiral, INT count, INT h, INT w) {
  foreach (y = start ... end, x = 0 ... w) {
    Vec3 centre = position(depths, h, w, x, y);
    Vec3 normal = normalize(cross(position(depths, h, w, x, y + 1) - centre, position(depths, h, w, x + 1, y) - centre));
    float s, c, radius = 60.0f / centre.z, sum = 0.0f;
    sincos(((3 * x + 5 * y) & 15) * 0.39f, &s, &c);
    s *= radius, c *= radius;
    for (uniform int i = 0; i < count; i++) {
      uniform float u = spiral[2 * i], v = spiral[2 * i + 1];
      Vec3 towards = position(depths, h, w, x + (int)(c * u - s * v), y + (int)(s * u + c * v)) - centre;
      sum += max(dot(towards, normal) - 0.01f, 0.0f) * rcp(dot(towards, towards) + 0.01f);
    }
    light[y * w + x] = max(1.0f - sum * (0.3f / count), 0.0f);
  }
}
