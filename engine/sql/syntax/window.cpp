#include "engine/sql/limits.h"
#include "engine/sql/syntax/parser.h"

namespace reweave::engine::syntax {

/// Null if the call has no window.
std::shared_ptr<const Window> Parser::over() {
  if (!tokens_.at("OVER")) return nullptr;
  const bool is_reference = !tokens_.peek(1).is("(");
  // With neither a name nor a parenthesis after it, OVER is an alias.
  if (is_reference && !tokens_.at_name(1)) return nullptr;
  tokens_.take();
  return std::make_shared<Window>(is_reference ? Window{tokens_.expect_name("a window name"), true} : window());
}

NamedWindow Parser::named_window() {
  NamedWindow named{.name = tokens_.expect_name("a window name")};
  tokens_.expect("AS");
  named.window = window();
  return named;
}

Window Parser::window() {
  const DepthGuard guard(depth_, tokens_.offset(), subquery_depth);
  const auto at_frame = [this] { return tokens_.at("ROWS") || tokens_.at("RANGE") || tokens_.at("GROUPS"); };
  Window window;
  tokens_.expect("(");
  if (tokens_.at_name() && !tokens_.at("PARTITION") && !at_frame()) window.base = tokens_.expect_name("a window name");
  if (tokens_.accept("PARTITION")) {
    tokens_.expect("BY");
    window.partition_by = expression_list();
  }
  window.order_by = order_by();
  if (at_frame()) window.frame = frame();
  tokens_.expect(")");
  return window;
}

Frame Parser::frame() {
  const Token& unit = tokens_.take();
  Frame frame{.offset = unit.offset};
  if (unit.is("ROWS")) frame.unit = Frame::Unit::rows;
  if (unit.is("GROUPS")) frame.unit = Frame::Unit::groups;
  const bool has_end = tokens_.accept("BETWEEN");
  frame.start = frame_bound();
  if (has_end) {
    tokens_.expect("AND");
    frame.end = frame_bound();
  }
  if (frame.start.kind > frame.end.kind || frame.start.kind == FrameBound::Kind::unbounded_following ||
      frame.end.kind == FrameBound::Kind::unbounded_preceding) {
    reject(frame.offset, "this frame ends before it starts");
  }
  if (const std::size_t offset = tokens_.offset(); tokens_.accept("EXCLUDE") && !tokens_.accept("NO", "OTHERS")) {
    refuse(offset, "EXCLUDE in a window frame");
  }
  return frame;
}

FrameBound Parser::frame_bound() {
  using Kind = FrameBound::Kind;
  if (tokens_.accept("UNBOUNDED", "PRECEDING")) return {Kind::unbounded_preceding};
  if (tokens_.accept("UNBOUNDED", "FOLLOWING")) return {Kind::unbounded_following};
  if (tokens_.accept("CURRENT", "ROW")) return {Kind::current_row};
  FrameBound bound{Kind::preceding, expression()};
  if (tokens_.accept("FOLLOWING")) {
    bound.kind = Kind::following;
  } else if (!tokens_.accept("PRECEDING")) {
    tokens_.fail("PRECEDING or FOLLOWING");
  }
  return bound;
}

}  // namespace reweave::engine::syntax
