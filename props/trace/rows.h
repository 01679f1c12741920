#pragma once

#include <span>
#include <vector>

#include "engine/data/batch.h"
#include "props/model/value.h"
#include "props/trace/trace.h"

namespace reweave::props {

Value to_value(const engine::Datum& datum);

void append_rows(const engine::Batch& batch, std::vector<Row>& rows);

/// Makes `rows` those of `batches`, reusing its memory.
void assign_rows(std::span<const engine::Batch> batches, std::vector<Row>& rows);

/// The result does not depend on how the rows are cut into batches.
void add_to_digest(const engine::Batch& batch, OutputDigest& digest);

}  // namespace reweave::props
