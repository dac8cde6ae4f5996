// Closes what support/isa_begin.hpp opened.

#if (defined(GAMECHEST_AVX512) && !defined(GAMECHEST_EMULATE_AVX512)) || defined(GAMECHEST_AVX2)
#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
#endif
