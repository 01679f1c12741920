#include "engine/plan/json/parts.h"

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <format>
#include <limits>

#include "engine/data/error.h"
#include "engine/plan/names.h"

namespace reweave::engine::plan_file {
namespace {

Collation read_collation(const PlanField& object) {
  const std::optional<PlanField> field = object.find("collation");
  return field ? static_cast<Collation>(field->word(collation_names)) : Collation::binary;
}

Encoding read_encoding(const PlanField& object) {
  const std::optional<PlanField> field = object.find("encoding");
  return field ? static_cast<Encoding>(field->word(encoding_names)) : Encoding::utf8;
}

std::string read_hex(const PlanField& field) {
  try {
    return boost::algorithm::unhex(field.text());
  } catch (const boost::algorithm::hex_decode_error&) {
    field.refuse("expected pairs of hexadecimal digits");
  }
}

Expr read_typed_literal(const PlanField& field) {
  field.allow_only({"value", "type"});
  const Value value = read_value(field.at("value"));
  const Type type = field.optional("type", read_type).value_or(value.type());
  if (!value.is_null() && type != value.type() && type != Type::mixed) {
    field.refuse(std::format("the value is not {}", name_of(type)));
  }
  return convert(Expr::literal(value), type);
}

Expr read_call(const PlanField& field, const Columns& columns, const ParameterTypes& parameters) {
  field.allow_only({"call", "arguments", "collation", "encoding"});
  const std::string name = field.at("call").text();
  const std::optional<Function> function = function_named(name);
  if (!function) field.refuse(std::format("there is no function \"{}\"", name));
  std::vector<Expr> arguments =
      field.list("arguments", [&](const PlanField& argument) { return read_expr(argument, columns, parameters); });
  const Collation collation = read_collation(field);
  const Encoding encoding = read_encoding(field);
  try {
    return Expr::call(*function, std::move(arguments), collation, encoding);
  } catch (const Error& error) {
    field.refuse(error.what());
  }
}

AggregateCall read_call_fields(const PlanField& field, AggregatePhase phase, const Columns& columns) {
  AggregateCall call{
      .function = static_cast<AggregateFunction>(field.at("function").word(aggregate_function_names)),
      .arguments = field.list("arguments", [&](const PlanField& argument) { return read_column(argument, columns); }),
      .collation = read_collation(field),
      .distinct = field.flag("distinct"),
      .filter = field.optional("filter", &PlanField::position),
      .encoding = read_encoding(field)};
  if (phase == AggregatePhase::global) {
    call.argument_types = field.list("argument_types", read_type);
  } else {
    for (const ColumnIndex argument : call.arguments) call.argument_types.push_back(columns[argument].type);
  }
  return call;
}

}  // namespace

Type read_type(const PlanField& field) {
  const std::array names{name_of(Type::integer), name_of(Type::real), name_of(Type::text), name_of(Type::mixed)};
  return static_cast<Type>(field.word(names));
}

Value read_value(const PlanField& field) {
  if (field.kind() == PlanField::Kind::null) return {};
  if (field.kind() == PlanField::Kind::integer) return Value::of_integer(field.integer());
  if (field.kind() == PlanField::Kind::real) return Value::of_real(field.real());
  if (field.kind() == PlanField::Kind::text) return Value::of_text(field.text());
  field.allow_only({"infinity", "text_hex", "blob_hex"});
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (const auto sign = field.find("infinity")) return Value::of_real(sign->integer() < 0 ? -infinity : infinity);
  if (const auto hex = field.find("text_hex")) return Value::of_text(read_hex(*hex));
  return Value(Datum::of_blob(read_hex(field.at("blob_hex"))));
}

SortKey read_sort_key(const PlanField& field) {
  if (field.kind() != PlanField::Kind::object) return {field.position()};
  field.allow_only({"column", "descending", "nulls_first", "collation"});
  const bool descending = field.flag("descending");
  return {field.at("column").position(), descending,
          field.optional("nulls_first", &PlanField::boolean).value_or(!descending), read_collation(field)};
}

Key read_key(const PlanField& field) {
  if (field.kind() != PlanField::Kind::object) return {field.position()};
  field.allow_only({"column", "collation"});
  return {field.at("column").position(), read_collation(field)};
}

JoinKey read_join_key(const PlanField& field) {
  field.allow_only({"left", "right", "collation", "nulls_match"});
  return {field.at("left").position(), field.at("right").position(), read_collation(field), field.flag("nulls_match")};
}

ColumnIndex read_column(const PlanField& field, const Columns& columns) {
  const ColumnIndex column = field.position();
  if (column >= columns.size()) field.refuse(std::format("it is {}, but there are {} to read", column, columns.size()));
  return column;
}

Expr read_expr(const PlanField& field, const Columns& columns, const ParameterTypes& parameters) {
  if (field.kind() != PlanField::Kind::object) return Expr::literal(read_value(field));
  if (const auto position = field.find("column")) {
    field.allow_only({"column"});
    const ColumnIndex column = read_column(*position, columns);
    return Expr::column(column, columns[column].type);
  }
  if (const auto slot = field.find("parameter")) {
    field.allow_only({"parameter"});
    const auto bound = parameters.find(slot->position());
    if (bound == parameters.end()) slot->refuse(std::format("no enclosing loop join binds {}", slot->position()));
    return Expr::parameter(bound->first, bound->second);
  }
  return field.find("value") ? read_typed_literal(field) : read_call(field, columns, parameters);
}

AggregateCall read_aggregate_call(const PlanField& field, AggregatePhase phase, const Columns& columns) {
  field.allow_only({"function", "arguments", "argument_types", "collation", "encoding", "distinct", "filter"});
  return read_call_fields(field, phase, columns);
}

WindowCall read_window_call(const PlanField& field, const Columns& columns) {
  if (const auto ranking = field.find("ranking")) {
    field.allow_only({"ranking"});
    return static_cast<Ranking>(ranking->word(ranking_names));
  }
  if (const auto value = field.find("shift")) {
    field.allow_only({"shift", "rows_later", "fallback"});
    return Shift{value->position(), field.at("rows_later").integer(), field.optional("fallback", &PlanField::position)};
  }
  field.allow_only({"function", "arguments", "collation", "encoding", "filter", "first", "last", "includes_peers"});
  return FramedAggregate{read_call_fields(field, AggregatePhase::complete, columns),
                         {field.optional("first", &PlanField::integer), field.optional("last", &PlanField::integer),
                          field.flag("includes_peers")}};
}

}  // namespace reweave::engine::plan_file
