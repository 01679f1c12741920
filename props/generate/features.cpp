#include "props/generate/features.h"

#include <initializer_list>
#include <utility>

namespace reweave::props {
namespace {

/// The share of cases that have each feature, in percent.
constexpr std::pair<Feature, unsigned> feature_shares[] = {
    {Feature::nulls, 65},          {Feature::mixed_types, 45},    {Feature::collations, 20},
    {Feature::extreme_values, 10}, {Feature::wide_rows, 8},       {Feature::large_tables, 8},
    {Feature::tiny_tables, 30},    {Feature::colliding_keys, 15}, {Feature::indexes, 55},
    {Feature::partitions, 12},     {Feature::filters, 60},        {Feature::joins, 75},
    {Feature::outer_joins, 55},    {Feature::compound_keys, 25},  {Feature::grouping, 60},
    {Feature::distinct, 35},       {Feature::ordering, 70},       {Feature::limits, 50},
    {Feature::derived_tables, 40}, {Feature::subqueries, 40},     {Feature::set_operators, 25},
    {Feature::windows, 25},        {Feature::expressions, 50},    {Feature::functions, 40},
    {Feature::hints, 30},          {Feature::little_memory, 20},  {Feature::many_threads, 12}};

/// What a focus switches on. The first is its subject.
std::vector<Feature> features_of(Focus focus) {
  switch (focus) {
    case Focus::anything:
      break;
    case Focus::exchanges:
      return {Feature::ordering, Feature::limits, Feature::grouping};
    case Focus::joins:
      return {Feature::joins, Feature::outer_joins};
    case Focus::aggregates:
      return {Feature::grouping};
    case Focus::ordering:
      return {Feature::ordering, Feature::limits};
    case Focus::subqueries:
      return {Feature::subqueries, Feature::filters, Feature::derived_tables};
    case Focus::sets:
      return {Feature::set_operators, Feature::distinct};
    case Focus::windows:
      return {Feature::windows};
    case Focus::expressions:
      return {Feature::expressions, Feature::functions, Feature::filters};
    case Focus::memory:
      return {Feature::little_memory, Feature::large_tables, Feature::joins, Feature::grouping, Feature::ordering};
  }
  return {};
}

}  // namespace

Features::Features(Choices& choices, Focus focus) : choices_(choices) {
  for (const auto& [feature, percent] : feature_shares) {
    enabled_[static_cast<std::size_t>(feature)] = choices.chance(percent);
  }
  if (focus == Focus::anything && choices.chance(40)) {
    focus = static_cast<Focus>(1 + choices.below(static_cast<std::size_t>(Focus::memory)));
  }
  for (const Feature feature : features_of(focus)) {
    enabled_.set(static_cast<std::size_t>(feature));
    if (!subject_) subject_ = feature;
  }
  if (has(Feature::large_tables)) enabled_.reset(static_cast<std::size_t>(Feature::tiny_tables));
}

bool Features::use(Feature feature, unsigned percent) {
  if (subject_ != feature) return has(feature) && choices_.chance(percent);
  subject_.reset();
  return true;
}

}  // namespace reweave::props
