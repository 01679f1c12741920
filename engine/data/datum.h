#pragma once

#include <cstdint>
#include <string_view>

#include "engine/data/type.h"

namespace reweave::engine {

/// One of SQLite's values, with its storage class. It does not own the bytes of a text or a BLOB. A real is never NaN.
/// `Datum{}` and all-zero bytes are NULL.
class Datum {
 public:
  enum class Kind : std::uint32_t { null, integer, real, text, blob };

  Datum() = default;
  static Datum of_integer(std::int64_t value) { return {Kind::integer, 0, {.integer = value}}; }
  static Datum of_real(double value) { return {Kind::real, 0, {.real = value}}; }
  static Datum of_text(std::string_view bytes) { return of_bytes(Kind::text, bytes); }
  static Datum of_blob(std::string_view bytes) { return of_bytes(Kind::blob, bytes); }
  static Datum of_bytes(Kind kind, std::string_view bytes) {
    return {kind, static_cast<std::uint32_t>(bytes.size()), {.bytes = bytes.data()}};
  }

  Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Kind::null; }
  bool is_number() const { return kind_ == Kind::integer || kind_ == Kind::real; }
  bool has_bytes() const { return kind_ >= Kind::text; }

  /// Each of these needs the matching kind; none converts.
  std::int64_t integer() const { return payload_.integer; }
  double real() const { return payload_.real; }
  std::string_view bytes() const { return {payload_.bytes, size_}; }

 private:
  union Payload {
    std::int64_t integer;
    double real;
    const char* bytes;
  };

  Datum(Kind kind, std::uint32_t size, Payload payload) : kind_(kind), size_(size), payload_(payload) {}

  Kind kind_;
  std::uint32_t size_;
  Payload payload_;
};

/// Negative, zero or positive, in SQLite's order: NULL, numbers (an integer and a real compare exactly), text, BLOBs.
int compare(const Datum& a, const Datum& b, Collation collation = Collation::binary);
int compare(std::string_view a, std::string_view b, Collation collation);
int compare(std::int64_t a, double b);

}  // namespace reweave::engine
