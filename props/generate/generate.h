#pragma once

#include <cstdint>
#include <functional>

#include "props/choice/choices.h"
#include "props/model/database.h"

namespace reweave::props {

/// What a case should be about. Each focus makes its subject certain, and leaves the rest to chance.
/// `anything` often draws one of the others.
enum class Focus { anything, exchanges, joins, aggregates, ordering, subqueries, sets, windows, expressions, memory };

struct GenerateOptions {
  Focus focus = Focus::anything;

  /// The thread to which hash routing sends an integer key. With it, some cases have keys that all land on one thread.
  std::function<std::uint32_t(std::int64_t key, std::uint32_t dop)> route;
};

/// Draws settings, tables and a query over them. Any stream gives a valid case, and an empty one the simplest.
/// What is left of the stream can go on to choose plans.
Case generate_case(Choices& choices, const GenerateOptions& options = {});

}  // namespace reweave::props
