#include "common.isph"

#define FAR 5.0f

static inline float estimate(Vec3 point, INT iterations) {
  float x = point.x, y = point.y, z = point.z, w = 0.0f, size = dot(point, point), slope = 1.0f;
  // Only these two are needed afterwards, so the others take no masks.
  bool going = true;
  for (uniform int i = 0; i < iterations; i++) {
    slope = select(going, slope * 4.0f * size, slope);
    float twice = x + x;
    x = twice * x - size - 0.291f, y = twice * y - 0.399f, z = twice * z + 0.339f, w = twice * w + 0.437f;
    size = select(going, x * x + y * y + z * z + w * w, size);
    going = size <= 16.0f;
    if (!any(going)) break;
  }
  return 0.25f * sqrt(size / slope) * log(size);
}

TWIN(OUT(float) image, INT iterations, INT h, INT w) {
  FOREACH_PIXEL(y, x, w) {
    Ray ray = from_camera(y, x, h, w);
    float travelled = 1.5f;
    for (uniform int step = 0; step < 64; step++) {
      float gap = estimate(at(ray, travelled), iterations);
      travelled += gap;
      if (or(gap < 2e-3f, travelled > FAR)) break;
    }
    image[y * w + x] = min(travelled, FAR);
  }
}
