#include "props/trace/rows.h"

#include <bit>

#include "engine/data/hash.h"

namespace reweave::props {
namespace {

void assign_row(const engine::Batch& batch, std::uint32_t position, Row& row) {
  row.resize(batch.columns.size());
  for (std::size_t column = 0; column < row.size(); ++column) {
    const engine::Datum datum = batch.columns[column].at(position);
    auto* text = std::get_if<std::string>(&row[column]);
    if (text != nullptr && datum.kind() == engine::Datum::Kind::text) {
      *text = datum.bytes();
    } else {
      row[column] = to_value(datum);
    }
  }
}

}  // namespace

Value to_value(const engine::Datum& datum) {
  using Kind = engine::Datum::Kind;
  switch (datum.kind()) {
    case Kind::integer:
      return datum.integer();
    case Kind::real:
      return datum.real();
    case Kind::text:
      return std::string(datum.bytes());
    case Kind::blob:
      return Blob{std::string(datum.bytes())};
    case Kind::null:
      break;
  }
  return Null{};
}

void append_rows(const engine::Batch& batch, std::vector<Row>& rows) {
  for (std::uint32_t position = 0; position < batch.rows; ++position) assign_row(batch, position, rows.emplace_back());
}

void assign_rows(std::span<const engine::Batch> batches, std::vector<Row>& rows) {
  std::size_t count = 0;
  for (const engine::Batch& batch : batches) count += batch.rows;
  rows.resize(count);
  auto row = rows.begin();
  for (const engine::Batch& batch : batches) {
    for (std::uint32_t position = 0; position < batch.rows; ++position) assign_row(batch, position, *row++);
  }
}

void add_to_digest(const engine::Batch& batch, OutputDigest& digest) {
  std::vector<std::uint64_t> hashes(batch.rows);
  for (const engine::Vector& column : batch.columns) mix_in_column(column, engine::Collation::binary, hashes.data());
  constexpr std::uint64_t odd_multiplier = 0x9e3779b97f4a7c15;
  for (const std::uint64_t hash : hashes) digest.hash = (std::rotl(digest.hash, 29) ^ hash) * odd_multiplier;
  digest.rows += batch.rows;
}

}  // namespace reweave::props
