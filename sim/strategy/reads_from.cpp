#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sim/strategy/sampler.h"
#include "sim/support/hash.h"

namespace reweave::sim {
namespace {

/// Schedules kinds of access rather than threads. A kind is an operation on one object, at one line, by threads that
/// run the same callable; so a hundred like threads compete as one. Taking a lock, waiting and notifying both read and
/// write.
///
/// Each run aims at a few pairs of a reading kind and a writing kind, favouring those seen least: the read is held
/// back until that write is the object's latest, and then other writes are held back until the read has happened.
/// Everything else runs by random priorities of kinds.
class ReadsFrom final : public Sampler {
 public:
  using Sampler::Sampler;
  bool watches_every_step() const override { return true; }

 private:
  using KindId = std::uint32_t;
  /// Stands for an object's initial value, and for steps that are not accesses.
  static constexpr KindId no_kind = 0;
  /// Bounds the memory of a long search; learning starts again beyond it.
  static constexpr std::size_t most_remembered = 100'000;

  struct Kind {
    std::uint32_t place = 0;
    bool reads = false;
    bool writes = false;
    std::uint64_t run = 0;  ///< In which `priority` was drawn.
    std::uint64_t priority = 0;
  };

  /// An object, as it is known across runs.
  struct Place {
    std::vector<KindId> writers{no_kind};
    std::uint64_t run = 0;  ///< In which `last_write` was set.
    KindId last_write = no_kind;
  };

  struct Aim {
    KindId read = no_kind;
    KindId write = no_kind;
  };

  struct Pending {
    std::uint32_t steps = ~0U;  ///< The task's count when `kind` was looked up.
    KindId kind = no_kind;
    std::uint64_t tie_break = 0;
  };

  enum class Urgency : std::uint8_t { paused, held_back, normal, aimed, free };

  void start() override {
    if (kinds_.size() + tries_.size() > most_remembered) forget();
    ++run_;
    pending_.clear();
    aims_.clear();
    redraw_rarity_ = random().among(std::array<std::uint32_t, 3>{2, 16, 1'024});
    for (std::uint32_t count = readers_.empty() ? 0 : 1 + random().below(3); count > 0; --count) add_aim();
  }

  void forget() {
    kinds_.resize(1);
    places_.clear();
    readers_.clear();
    kind_ids_.clear();
    place_ids_.clear();
    tries_.clear();
  }

  std::uint32_t& tries(Aim aim) { return tries_[std::uint64_t{aim.read} << 32U | aim.write]; }

  /// Adds the least tried of a few candidates. Later aims often share the first's reader's neighbourhood in the code,
  /// since a bug usually needs one thread to see two things.
  void add_aim() {
    const auto draw = [&] {
      const bool near = !aims_.empty() && random().one_in(2);
      const std::size_t index = near ? (first_reader_ + readers_.size() * 2 + random().below(5) - 2) % readers_.size()
                                     : random().below(readers_.size());
      return std::pair(index, Aim{readers_[index], random().among(places_[kinds_[readers_[index]].place].writers)});
    };
    auto best = draw();
    for (std::uint32_t others = aims_.empty() ? 3 : 0; others > 0; --others) {
      const auto other = draw();
      if (tries(other.second) < tries(best.second)) best = other;
    }
    if (std::ranges::contains(aims_, best.second.read, &Aim::read)) return;
    if (aims_.empty()) first_reader_ = best.first;
    ++tries(best.second);
    aims_.push_back(best.second);
  }

  KindId kind_of(const RunState& state, const TaskState& task) {
    if (!is_access(task) && task.op < Op::wait) return no_kind;
    const std::uint64_t object = state.objects[contested(task)].key;
    // The role's address only tells kinds apart. They are numbered in order of discovery, which a seed decides.
    const std::uint64_t key = mix(mix(mix(object, reinterpret_cast<std::uintptr_t>(task.role)), task.site.line),
                                  static_cast<unsigned>(task.op));
    const auto [entry, is_new] = kind_ids_.try_emplace(key, kinds_.size());
    if (!is_new) return entry->second;
    const std::uint32_t place = place_ids_.try_emplace(object, places_.size()).first->second;
    if (place == places_.size()) places_.emplace_back();
    const bool shares = task.op == Op::lock_shared || task.op == Op::try_lock_shared;
    const Kind& kind = kinds_.emplace_back(Kind{place, task.op != Op::store, task.op != Op::load && !shares});
    if (kind.reads) readers_.push_back(entry->second);
    if (kind.writes) places_[place].writers.push_back(entry->second);
    return entry->second;
  }

  KindId last_write(std::uint32_t place) const {
    return places_[place].run == run_ ? places_[place].last_write : no_kind;
  }

  Urgency urgency_of(KindId id) const {
    const Kind& kind = kinds_[id];
    Urgency urgency = Urgency::normal;
    for (const Aim& aim : aims_) {
      if (kinds_[aim.read].place != kind.place) continue;
      const bool ready = last_write(kind.place) == aim.write;
      if (id == aim.read && ready) urgency = Urgency::aimed;
      if (id == aim.write) continue;
      if (id == aim.read ? !ready : ready && kind.writes) return Urgency::held_back;
    }
    return urgency;
  }

  TaskId pick(const RunState& state) override {
    pending_.resize(state.tasks.size());
    const TaskId next = highest(state, [&](TaskId id) {
      const TaskState& task = state.tasks[id];
      Pending& pending = pending_[id];
      if (pending.steps != task.steps) {
        pending.steps = task.steps;
        pending.kind = kind_of(state, task);
        pending.tie_break = random().next();
      }
      Kind& kind = kinds_[pending.kind];
      if (std::exchange(kind.run, run_) != run_) kind.priority = random().next();
      // Other steps go first, which brings every thread to its next access.
      Urgency urgency = pending.kind == no_kind ? Urgency::free : urgency_of(pending.kind);
      if (task.is_pausing() || task.rereads > 2)
        urgency = pending.tie_break % 4 == 0 ? Urgency::normal : Urgency::paused;
      return std::tuple(urgency, kind.priority, pending.tie_break);
    });
    if (pending_[next].kind != no_kind) perform(pending_[next].kind);
    return next;
  }

  void perform(KindId id) {
    Kind& kind = kinds_[id];
    if (kind.reads) {
      const Aim seen{id, last_write(kind.place)};
      ++tries(seen);
      std::erase_if(aims_, [&](const Aim& aim) { return aim.read == id && aim.write == seen.write; });
    }
    if (kind.writes) {
      places_[kind.place].run = run_;
      places_[kind.place].last_write = id;
    }
    if (random().one_in(redraw_rarity_)) kind.priority = random().next();
  }

  std::vector<Kind> kinds_{1};
  std::vector<Place> places_;
  std::vector<KindId> readers_;
  std::unordered_map<std::uint64_t, KindId> kind_ids_;
  std::unordered_map<std::uint64_t, std::uint32_t> place_ids_;
  std::unordered_map<std::uint64_t, std::uint32_t> tries_;  ///< How often each pair was aimed at or seen.

  std::uint64_t run_ = 0;
  std::uint32_t redraw_rarity_ = 1;
  std::size_t first_reader_ = 0;
  std::vector<Aim> aims_;
  std::vector<Pending> pending_;
};

}  // namespace

std::unique_ptr<Sampler> make_reads_from(std::uint64_t seed) { return std::make_unique<ReadsFrom>(seed); }

}  // namespace reweave::sim
