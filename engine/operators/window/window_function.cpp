#include "engine/operators/window/window_function.h"

#include <algorithm>

#include "engine/data/vector_writer.h"
#include "engine/expr/scalar/sqlite_call.h"
#include "engine/operators/aggregate/function/accumulator.h"
#include "engine/operators/window/units.h"

namespace reweave::engine {

namespace {

class RankingFunction final : public WindowFunction {
 public:
  RankingFunction(const Window& window, Ranking ranking) : window_(window), ranking_(ranking) {}

  void read(const Batch& /*batch*/) override {}
  std::uint64_t settled_rows() const override { return UINT64_MAX; }
  std::uint64_t bytes() const override { return 0; }

  Vector output(const Batch& batch) override {
    if (ranking_ == Ranking::row_number)
      return rank(batch, [](std::int64_t number, std::int64_t, bool) { return number; });
    if (ranking_ == Ranking::rank) {
      return rank(batch, [](std::int64_t number, std::int64_t last, bool ties) { return ties ? last : number; });
    }
    return rank(batch, [](std::int64_t, std::int64_t last, bool ties) { return ties ? last : last + 1; });
  }

 private:
  /// `next_rank` takes a row's number, the rank of the row before it, and whether the two tie.
  template <typename NextRank>
  Vector rank(const Batch& batch, NextRank next_rank) {
    const auto* partition_starts = batch.columns[window_.partition_start].values<std::int64_t>();
    const std::int64_t* peers = peer_starts(window_, batch);
    VectorWriter writer(Type::integer, batch.rows);
    auto* ranks = writer.values<std::int64_t>();
    std::int64_t number = number_;
    std::int64_t last = last_;
    for (std::uint32_t row = 0, rows = batch.rows; row < rows; ++row) {
      const bool is_first = partition_starts[row] != 0;
      number = is_first ? 1 : number + 1;
      last = is_first ? 1 : next_rank(number, last, peers[row] == 0);
      ranks[row] = last;
    }
    number_ = number;
    last_ = last;
    return std::move(writer).finish();
  }

  const Window& window_;
  Ranking ranking_;
  std::int64_t number_ = 0;
  std::int64_t last_ = 0;
};

/// Whether dropping the first `dead` of `kept` items pays for moving the rest.
bool is_worth_dropping(std::int64_t dead, std::int64_t kept) { return dead > 0 && dead >= kept - dead; }

class ShiftFunction final : public WindowFunction {
 public:
  ShiftFunction(const Window& window, const Shift& shift) : shift_(shift), rows_(window, Unit::row) {}

  void read(const Batch& batch) override {
    const Vector& column = batch.columns[shift_.value];
    if (rows_.count() == 0) values_ = VectorBuilder(column.type());
    rows_.read(batch);
    values_.append(column);
  }

  std::uint64_t settled_rows() const override { return rows_.settled_rows(shift_.rows_later); }
  std::uint64_t bytes() const override { return values_.allocated_bytes(); }

  Vector output(const Batch& batch) override {
    sources_.resize(batch.rows);
    std::int64_t first_needed = 0;
    rows_.output(batch, [&](std::uint32_t row, const Place& place) {
      const std::int64_t source = place.offset_by(shift_.rows_later);
      const bool exists = source >= place.partition_first && source < place.partition_end;
      sources_[row] = exists ? static_cast<std::uint32_t>(source - dropped_) : no_row;
      first_needed = std::clamp(source, place.partition_first, place.partition_end);
    });
    const Vector values = values_.view();
    Vector shifted =
        shift_.fallback ? shift_or(values, batch.columns[*shift_.fallback]) : values.gather_or_null(sources_);
    if (is_worth_dropping(first_needed - dropped_, values.size())) {
      const auto dead = static_cast<std::uint32_t>(first_needed - dropped_);
      values_ = VectorBuilder(values.type());
      if (dead < values.size()) values_.append(values, dead, values.size() - dead);
      dropped_ = first_needed;
    }
    return shifted;
  }

 private:
  Vector shift_or(const Vector& values, const Vector& fallback) const {
    VectorWriter writer(values.type(), fallback.size());
    writer.borrow_from(values);
    writer.borrow_from(fallback);
    with_element(values.type(), [&]<typename Element>(std::type_identity<Element>) {
      for (std::uint32_t row = 0; row < fallback.size(); ++row) {
        const Vector& from = sources_[row] == no_row ? fallback : values;
        const std::uint32_t source = sources_[row] == no_row ? row : sources_[row];
        writer.values<Element>()[row] = from.values<Element>()[source];
        if (from.is_null(source)) writer.nulls()[row] = 1;
      }
    });
    return std::move(writer).finish();
  }

  const Shift& shift_;
  Units rows_;
  /// Those of the rows read, less the first `dropped_`.
  VectorBuilder values_{Type::integer};
  std::int64_t dropped_ = 0;
  std::vector<std::uint32_t> sources_;
};

Vector null_if_empty(const Vector& texts) {
  std::vector<std::uint32_t> rows(texts.size());
  for (std::uint32_t row = 0; row < texts.size(); ++row)
    rows[row] = texts.values<Text>()[row].size() > 0 ? row : no_row;
  return texts.gather_or_null(rows);
}

/// Aggregates each unit as a group, and slides over those. Rows that share a frame share a unit, and so one result.
class FramedFunction final : public WindowFunction {
 public:
  FramedFunction(const Window& window, const FramedAggregate& framed)
      : call_(framed.call), frame_(framed.frame), units_(window, unit_of(frame_)), states_(make_accumulator(call_)) {}

  void read(const Batch& batch) override {
    const Selection bounds = units_.read(batch);
    const auto groups = static_cast<std::uint32_t>(units_.count() - dropped_);
    states_->grow(groups, groups + groups / 2);
    read_arguments(call_, batch, arguments_);
    states_->add(arguments_,
                 Runs{.first_group = groups - static_cast<std::uint32_t>(bounds.size() - 1), .bounds = bounds});
  }

  std::uint64_t settled_rows() const override { return units_.settled_rows(frame_.last); }
  std::uint64_t bytes() const override { return states_->bytes(); }

  Vector output(const Batch& batch) override {
    ranges_.clear();
    range_of_row_.resize(batch.rows);
    std::int64_t unit = -1;
    units_.output(batch, [&](std::uint32_t row, const Place& place) {
      if (std::exchange(unit, place.unit) != place.unit) ranges_.push_back(range_at(place));
      range_of_row_[row] = static_cast<std::uint32_t>(ranges_.size() - 1);
    });
    Vector results = states_->slide(ranges_);
    if (drops_empty_text_) results = null_if_empty(results);

    const auto first_needed = static_cast<std::int64_t>(frame_.first ? ranges_.back().first : ranges_.back().end);
    if (is_worth_dropping(first_needed - dropped_, units_.count() - dropped_)) {
      states_->forget(static_cast<std::uint32_t>(first_needed - dropped_));
      dropped_ = first_needed;
    }
    return ranges_.size() == batch.rows ? results : results.gather(range_of_row_);
  }

 private:
  static Unit unit_of(const Frame& frame) {
    if (!frame.first && !frame.last) return Unit::partition;
    return frame.includes_peers ? Unit::peers : Unit::row;
  }

  GroupRange range_at(const Place& place) const {
    const std::int64_t end =
        frame_.last ? std::clamp(place.offset_by(*frame_.last) + 1, place.partition_first, place.partition_end)
                    : place.partition_end;
    const std::int64_t first =
        frame_.first ? std::clamp(place.offset_by(*frame_.first), place.partition_first, end) : place.partition_first;
    return {.first = static_cast<std::uint64_t>(first), .end = static_cast<std::uint64_t>(end)};
  }

  const AggregateCall& call_;
  bool drops_empty_text_ = call_.function == AggregateFunction::group_concat && window_concat_drops_empty_text();
  Frame frame_;
  Units units_;
  /// One for each unit read, less the first `dropped_`.
  std::unique_ptr<Accumulator> states_;
  std::int64_t dropped_ = 0;
  std::vector<Vector> arguments_;
  std::vector<GroupRange> ranges_;
  std::vector<std::uint32_t> range_of_row_;
};

}  // namespace

std::unique_ptr<WindowFunction> make_window_function(const Window& window, const WindowCall& call) {
  if (const auto* ranking = std::get_if<Ranking>(&call)) return std::make_unique<RankingFunction>(window, *ranking);
  if (const auto* shift = std::get_if<Shift>(&call)) return std::make_unique<ShiftFunction>(window, *shift);
  return std::make_unique<FramedFunction>(window, std::get<FramedAggregate>(call));
}

}  // namespace reweave::engine
