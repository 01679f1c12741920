#pragma once

#include <string>

#include "props/choice/choices.h"
#include "props/model/database.h"

namespace reweave::fuzz {

/// A plan put together operator by operator, with exchanges wherever they are legal, and the case that it must answer.
struct ExchangeGraph {
  props::Case equivalent;
  std::string plan_json;
};

ExchangeGraph draw_exchange_graph(props::Choices& choices);

}  // namespace reweave::fuzz
