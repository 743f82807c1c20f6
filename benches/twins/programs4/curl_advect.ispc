#include "common.isph"

#define X_PRIME 0x8da6b343u
#define Y_PRIME 0xd8163841u

// It is 2^24 times too large.
static inline float value(uint32 hash) { return (int)((hash ^ (hash >> 13)) * 0x85ebca6bu >> 8); }

static inline void add_gradient(float x, float y, uniform float weight, float &dx, float &dy) {
  float column = floor(x), row = floor(y);
  float s = x - column, t = y - row;
  uint32 left = (int)column * X_PRIME, top = (int)row * Y_PRIME;
  uint32 right = left + X_PRIME, bottom = top + Y_PRIME;
  float a = value(left ^ top), b = value(right ^ top), c = value(left ^ bottom), d = value(right ^ bottom);
  float twist = (d - c) - (b - a);
  uniform float scale = 6.0f * 0x1p-24f * weight;
  dx += scale * (s - s * s) * (b - a + twist * t * t * (3.0f - 2.0f * t));
  dy += scale * (t - t * t) * (c - a + twist * s * s * (3.0f - 2.0f * s));
}

TWIN(uniform float moved[], uniform float points[], INT steps) {
  FOREACH_GANG(first) {
    float x, y;
    aos_to_soa2(points + 2 * first, &x, &y);
    for (uniform int step = 0; step < steps; step++) {
      float dx = 0.0f, dy = 0.0f;
      add_gradient(x, y, 1.0f, dx, dy);
      add_gradient(2.0f * x + 17.0f, 2.0f * y + 17.0f, 0.5f, dx, dy);
      x -= 0.02f * dy, y += 0.02f * dx;
    }
    soa_to_aos2(x, y, moved + 2 * first);
  }
}
