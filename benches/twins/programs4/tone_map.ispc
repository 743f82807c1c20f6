// A row must be a whole number of gangs.

#include "common.isph"

static const uniform int BAYER[16] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};

static inline int byte_of(float light, float dither) {
  float linear = light * (2.51f * light + 0.03f) / (light * (2.43f * light + 0.59f) + 0.14f);
  float encoded = select(linear <= 0.0031308f, 255.0f * 12.92f * linear,
                         255.0f * 1.055f * pow(linear, 1.0f / 2.4f) - 255.0f * 0.055f);
  return clamp((int)(encoded + dither), 0, 255);
}

TWIN(OUT(int) image, uniform float radiance[], INT h, INT w) {
  for (uniform int y = start; y < end; y++) {
    float dither = BAYER[(y & 3) * 4 + (programIndex & 3)] * (1.0f / 16);
    uniform float v = (uniform float)y / h - 0.5f, scale = 1.0f / w;
    for (uniform int first = 0; first < w; first += programCount) {
      float r, g, b, u = (first + programIndex) * scale - 0.5f;
      float gain = 1.0f - v * v - u * u;
      aos_to_soa3(radiance + 3 * (y * w + first), &r, &g, &b);
      (image + y * w + first)[programIndex] =
          byte_of(r * gain, dither) | byte_of(g * gain, dither) << 8 | byte_of(b * gain, dither) << 16 | 255 << 24;
    }
  }
}
