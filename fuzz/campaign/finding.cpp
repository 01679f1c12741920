#include "fuzz/campaign/finding.h"

#include <algorithm>
#include <format>

#include "fuzz/campaign/json_file.h"
#include "props/io/files.h"
#include "props/trace/checksum.h"

namespace reweave::fuzz {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, id, kind, signature, message, target, build, program)

std::uintmax_t Finding::size() const {
  std::error_code missing;
  return std::filesystem::file_size(trace_path(), missing);
}

std::optional<props::Blame> Finding::blame() const try {
  if (kind != name_of(props::FailureKind::wrong_rows) || !has_trace()) return std::nullopt;
  return props::read_trace(trace_path()).failure.and_then([](const props::Failure& failure) { return failure.blame; });
} catch (const props::BadTrace&) {
  return std::nullopt;
}

Finding Findings::describe(const props::Failure& failure, const Program& program) const {
  // One broken invariant may or may not show in the rows. Its signature starts with its own kind either way.
  const std::string_view cause = std::string_view(failure.signature).substr(0, failure.signature.find(':'));
  const std::string id = std::format("{}-{:.8}", cause, props::checksum_of_text(failure.signature));
  return {id,
          std::string(name_of(failure.kind)),
          failure.signature,
          failure.message,
          program.target,
          program.build,
          std::filesystem::absolute(program.path),
          campaign_ / "findings" / id};
}

bool Findings::add(const Finding& finding, std::string_view input) const {
  const std::filesystem::path description = finding.folder / "finding.json";
  if (std::filesystem::exists(description)) return false;
  write(finding.input_path(), input);
  write(description, to_text(finding));
  return true;
}

void Findings::offer_trace(const Finding& finding, const props::Trace& trace) const {
  const std::filesystem::path description = finding.folder / "finding.json";
  if (finding.is_shrunk() || (exists(description) && read_json_file<Finding>(description).kind != finding.kind)) return;
  const std::string text = to_json_text(trace);
  if (text.size() < finding.size()) write(finding.trace_path(), text);
}

void Findings::set_shrunk_trace(const Finding& finding, const props::Trace& trace) const {
  write(finding.trace_path(), to_json_text(trace));
  write(finding.folder / "shrunk", "");
}

std::vector<Finding> Findings::list() const {
  std::vector<Finding> findings;
  std::error_code none_yet;
  for (const auto& entry : std::filesystem::directory_iterator(campaign_ / "findings", none_yet)) {
    if (!std::filesystem::exists(entry.path() / "finding.json")) continue;
    findings.push_back(read_json_file<Finding>(entry.path() / "finding.json"));
    findings.back().folder = entry.path();
  }
  std::ranges::sort(findings, {}, &Finding::id);
  return findings;
}

void Findings::reserve_space() const {
  constexpr std::size_t reserved_bytes = std::size_t{8} << 20;
  if (!has_reserve()) props::write_file(reserve_path(), std::string(reserved_bytes, '#'));
}

bool Findings::has_reserve() const { return std::filesystem::exists(reserve_path()); }

void Findings::release_reserve() const { std::filesystem::remove(reserve_path()); }

void Findings::write(const std::filesystem::path& path, std::string_view contents) const {
  try {
    props::write_file(path, contents);
  } catch (const std::runtime_error&) {
    release_reserve();
    props::write_file(path, contents);
  }
}

}  // namespace reweave::fuzz
