#pragma once

#include <cstdint>
#include <string>

#include <span>
#include "engine/data/datum.h"

namespace reweave::engine {

/// A datum that owns its bytes: for literals, boundaries and statistics.
class Value {
 public:
  /// NULL.
  Value() = default;
  explicit Value(const Datum& datum) : datum_(datum), bytes_(datum.has_bytes() ? datum.bytes() : std::string_view()) {}
  static Value of_integer(std::int64_t value) { return Value(Datum::of_integer(value)); }
  static Value of_real(double value) { return Value(Datum::of_real(value)); }
  static Value of_text(std::string_view bytes) { return Value(Datum::of_text(bytes)); }

  /// Valid until this value changes or moves.
  Datum datum() const { return datum_.has_bytes() ? Datum::of_bytes(datum_.kind(), bytes_) : datum_; }

  bool is_null() const { return datum_.is_null(); }

  /// The narrowest type that holds it. NULL fits any type, and gives `integer`.
  Type type() const;

  /// Identity rather than SQL's equality: 1 differs from 1.0, and NULL equals NULL.
  friend bool operator==(const Value& a, const Value& b);

 private:
  Datum datum_{};
  std::string bytes_;
};

/// Which of the ranges that ascending `boundaries` part holds `key`, from 0. A boundary belongs to the range above it.
std::uint32_t range_of(const Datum& key, std::span<const Value> boundaries, Collation collation);

/// The value as a literal that SQLite reads back exactly.
std::string to_sql(const Datum& datum);

}  // namespace reweave::engine
