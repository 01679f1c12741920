// libFuzzer's entry points. The build compiles this once for each target, which REWEAVE_FUZZ_TARGET names.

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "fuzz/worker/crash_watch.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace {

using namespace reweave::fuzz;

/// libFuzzer clears these before each input, and keeps an input that lights one in a new way.
[[gnu::section("__libfuzzer_extra_counters"), gnu::used]] std::uint8_t feature_counters[std::size_t{1} << 15];

Worker& worker() {
  // Never destroyed, since handlers use it to the end.
  static auto* const only =
      new Worker(REWEAVE_FUZZ_TARGET,
                 {REWEAVE_FUZZ_TARGET_NAME, REWEAVE_FUZZ_BUILD, std::filesystem::read_symlink("/proc/self/exe")},
                 [](std::uint64_t feature) { feature_counters[feature % sizeof feature_counters] = 1; });
  return *only;
}

/// Returns the size written to `out`, or 0 if the target has no mutation that fits.
std::size_t mutate_into(std::span<std::uint8_t> out, Input input, Input other, unsigned seed) {
  auto random = reweave::props::Choices::from_seed(seed);
  const std::optional<Bytes> mutated = REWEAVE_FUZZ_TARGET.mutate(input, other, random);
  if (!mutated || mutated->size() > out.size()) return 0;
  std::ranges::copy(*mutated, out.begin());
  return mutated->size();
}

/// Puts flags that suit these targets before those of the command line, which therefore win.
void add_default_flags(int& argc, char**& argv) {
  // Over a case's many schedules, the count of an edge is noise that would put nearly every input in the corpus.
  // Weighing inputs by the entropy of so many features would take two fifths of the time.
  static std::array<std::string, 3> defaults{"-use_counters=0", "-entropic=0", "-max_len=16384"};
  static std::vector<char*> arguments{argv[0]};
  for (std::string& flag : defaults) arguments.push_back(flag.data());
  arguments.insert(arguments.end(), argv + 1, argv + argc + 1);
  argc += std::ssize(defaults);
  argv = arguments.data();
}

/// libFuzzer begins by clearing 20 MB of tables. In small pages, that takes longer than finding a shallow defect.
/// tcmalloc hands this block out again; with another allocator it does nothing.
void leave_huge_pages_in_the_heap() {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  constexpr std::size_t bytes = 16 * huge_page;
  void* const block = std::aligned_alloc(huge_page, bytes);
  madvise(block, bytes, MADV_HUGEPAGE);
  std::free(block);
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  leave_huge_pages_in_the_heap();
  add_default_flags(*argc, *argv);
  worker().shrink_if_ordered();
  watch_for_crashes(worker());
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  worker().run({data, size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  const std::size_t written = mutate_into({data, max_size}, {data, size}, {}, seed);
  return written > 0 ? written : LLVMFuzzerMutate(data, size, max_size);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size, const std::uint8_t* other,
                                                 std::size_t other_size, std::uint8_t* out, std::size_t max_size,
                                                 unsigned seed) {
  return mutate_into({out, max_size}, {data, size}, {other, other_size}, seed);
}
