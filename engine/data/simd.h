#pragma once

namespace reweave::engine {

#ifdef __x86_64__
template <typename Loop>
[[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]] auto run_with_avx2(Loop loop) {
  return loop();
}
#endif

/// Runs `loop`, compiled for the widest vectors that this CPU has. It is `target_clones` for templates, which clang
/// lacks. `loop` should capture by value, so that the compiler knows that its stores leave the captures alone.
template <typename Loop>
auto vectorised(Loop loop) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) return run_with_avx2(loop);
#endif
  return loop();
}

}  // namespace reweave::engine
