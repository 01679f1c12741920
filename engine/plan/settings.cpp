#include "engine/plan/settings.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <format>
#include <variant>

#include "engine/data/collation.h"
#include "engine/data/error.h"
#include "engine/data/spelling.h"

namespace reweave::engine {
namespace {

struct CountSetting {
  std::uint32_t Settings::* field;
  std::uint32_t least;
  std::uint32_t most;
};
using SwitchSetting = bool Settings::*;
using SizeSetting = std::uint64_t Settings::*;
using ListSetting = std::vector<std::string> Settings::*;

struct SettingSpec {
  std::string_view name;
  std::variant<CountSetting, SwitchSetting, SizeSetting, ListSetting> kind;
  std::string_view meaning;
};

constexpr std::uint32_t most_rows_at_once = 1U << 20;

constexpr std::array setting_specs{
    SettingSpec{"dop", CountSetting{&Settings::dop, 1, max_dop}, "threads in each parallel branch"},
    SettingSpec{"page_rows", CountSetting{&Settings::page_rows, 1, most_rows_at_once}, "rows in a page of a table"},
    SettingSpec{"batch_rows", CountSetting{&Settings::batch_rows, 1, most_rows_at_once},
                "most rows that pass between two operators at once"},
    SettingSpec{"packet_rows", CountSetting{&Settings::packet_rows, 1, most_rows_at_once},
                "rows in a full packet of an exchange"},
    SettingSpec{"grant_pages", CountSetting{&Settings::grant_pages, 1, UINT32_MAX},
                "most pages in one grant of the page supplier"},
    SettingSpec{"exchange_packets", CountSetting{&Settings::exchange_packets, 1, UINT32_MAX},
                "packets that may wait between one producer and one consumer; sets merging_packets too"},
    SettingSpec{"merging_packets", CountSetting{&Settings::merging_packets, 1, UINT32_MAX},
                "the same, for a merging exchange"},
    SettingSpec{"exchange_spill", &Settings::exchange_spill,
                "on: a stalled exchange overflows; off: the stall is a deadlock"},
    SettingSpec{"memory_limit", &Settings::memory_limit, "the query's memory grant, such as 64MB"},
    SettingSpec{"force_parallel", &Settings::force_parallel, "plan in parallel even when that costs more"},
    SettingSpec{"few_outer_rows", &Settings::few_outer_rows, "spread a loop join's few outer rows over its threads"},
    SettingSpec{"few_outer_pages", CountSetting{&Settings::few_outer_pages, 0, UINT32_MAX},
                "pages for each thread up to which outer rows count as few"},
    SettingSpec{"parallel_threshold", CountSetting{&Settings::parallel_threshold, 0, UINT32_MAX},
                "estimated work, in rows, below which a plan stays serial"},
    SettingSpec{"broadcast_rows", CountSetting{&Settings::broadcast_rows, 0, UINT32_MAX},
                "largest estimated build side that is broadcast"},
    SettingSpec{"partition", &Settings::partitions, "range-partitions a table, as table.column:10,20,30"},
};

/// Reads the digits at the front of `text`, and steps past them.
std::optional<std::uint64_t> take_whole_number(std::string_view& text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc()) return std::nullopt;
  text = {end, text.end()};
  return number;
}

/// Stores one setting's value.
struct SettingWriter {
  Settings& settings;
  std::string_view name;
  std::string_view value;

  [[noreturn]] void refuse(std::string_view expected) const {
    throw Error(ErrorKind::bad_input, std::format("setting {} takes {}, not '{}'", name, expected, value));
  }

  void operator()(const CountSetting& count) const {
    std::string_view rest = value;
    const auto number = take_whole_number(rest);
    if (!number || !rest.empty() || *number < count.least || *number > count.most) {
      refuse(std::format("a whole number from {} to {}", count.least, count.most));
    }
    settings.*count.field = static_cast<std::uint32_t>(*number);
  }

  void operator()(SwitchSetting field) const {
    const bool on = same_name(value, "on") || same_name(value, "true") || value == "1";
    if (!on && !same_name(value, "off") && !same_name(value, "false") && value != "0") refuse("on or off");
    settings.*field = on;
  }

  void operator()(SizeSetting field) const {
    static constexpr std::array<std::array<std::string_view, 3>, 5> units{
        {{"", "B", "bytes"}, {"K", "KB", "KiB"}, {"M", "MB", "MiB"}, {"G", "GB", "GiB"}, {"T", "TB", "TiB"}}};
    std::string_view unit = value;
    const auto number = take_whole_number(unit);
    if (unit.starts_with(' ')) unit.remove_prefix(1);
    for (std::size_t power = 0; number && power < units.size(); ++power) {
      if (std::ranges::none_of(units[power], [&](auto spelling) { return same_name(unit, spelling); })) continue;
      if (*number == 0 || *number > UINT64_MAX >> (10 * power)) break;
      settings.*field = *number << (10 * power);
      return;
    }
    refuse("a size such as 512KB, 64MB or 2GB");
  }

  void operator()(ListSetting field) const {
    if (std::ranges::count(settings.*field, value) == 0) (settings.*field).emplace_back(value);
  }
};

/// Gives one setting's values as text.
struct SettingReader {
  const Settings& settings;

  std::vector<std::string> operator()(const CountSetting& count) const {
    return {std::to_string(settings.*count.field)};
  }
  std::vector<std::string> operator()(SwitchSetting field) const { return {settings.*field ? "on" : "off"}; }
  std::vector<std::string> operator()(SizeSetting field) const { return {std::to_string(settings.*field)}; }
  std::vector<std::string> operator()(ListSetting field) const { return settings.*field; }
};

const SettingSpec& find_setting(std::string_view name) {
  std::vector<std::string_view> names;
  for (const SettingSpec& spec : setting_specs) {
    if (same_name(spec.name, name)) return spec;
    names.push_back(spec.name);
  }
  throw Error(ErrorKind::bad_input,
              std::format("there is no setting '{}'; the nearest is {}", name, nearest_name(name, names)));
}

}  // namespace

void Settings::set(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  const SettingSpec& spec = find_setting(without_outer_spaces(assignment.substr(0, equals)));
  if (equals == std::string_view::npos) {
    throw Error(ErrorKind::bad_input, std::format("setting {0} needs a value, as {0}=VALUE", spec.name));
  }
  std::visit(SettingWriter{*this, spec.name, without_outer_spaces(assignment.substr(equals + 1))}, spec.kind);
  if (spec.name == "exchange_packets") merging_packets = exchange_packets;
}

std::vector<std::string> Settings::assignments() const {
  std::vector<std::string> all;
  for (const SettingSpec& spec : setting_specs) {
    for (const std::string& value : std::visit(SettingReader{*this}, spec.kind)) {
      all.push_back(std::format("{}={}", spec.name, value));
    }
  }
  return all;
}

std::vector<SettingHelp> list_settings() {
  std::vector<SettingHelp> help;
  help.reserve(setting_specs.size());
  for (const SettingSpec& spec : setting_specs) help.push_back({spec.name, spec.meaning});
  return help;
}

}  // namespace reweave::engine
